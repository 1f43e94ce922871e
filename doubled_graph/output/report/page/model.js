// START_MODULE_CONTRACT
//   PURPOSE: The report's data, its indexes, and the words for it.
//   SCOPE: Each state of a dependency has a name and a sign, so that colour is never alone.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

/** A file name that is not UTF-8 arrives with lone surrogates, which no address can hold. */
function spellOutBytes(_, value) {
  if (typeof value !== "string") return value;
  return value.replace(
    /[\udc80-\udcff]/gu,
    (byte) => `\\x${byte.charCodeAt(0).toString(16).slice(2)}`,
  );
}

const report = JSON.parse(byId("data").textContent, spellOutBytes);
const modules = new Map(report.modules.map((module) => [module.id, module]));
const files = new Map(report.files.map((file) => [file.path, file]));
const rules = new Map(report.rules.map((rule) => [rule.name, rule]));
const wasChecked = Boolean(report.phase || report.rules.length || report.findings.length);
const isLive = (module) => !module.missing && module.change !== "removed";
const liveModules = report.modules.filter(isLive);
const findingsOf = groupBy(report.findings, (finding) => finding.module_id);
const fileImports = report.files.flatMap((user) =>
  user.imports.map(([position, line]) => ({ user, used: report.files[position], line })),
);

const pairOf = (user, used) => `${user} ${used}`;
const edges = new Map(report.edges.map((edge) => [pairOf(edge.user, edge.used), edge]));

/** A broken rule names files, and no dependency. */
function edgeOfFinding(finding) {
  if (finding.to_module) return edges.get(pairOf(finding.from_module, finding.to_module));
  const isThere = (site) => site.file === finding.file && site.line === finding.line;
  return finding.rule && report.edges.find((edge) => edge.sites.some(isThere));
}

const findingsOn = groupBy(report.findings, edgeOfFinding);

/** The most urgent first: a link that stands for several dependencies takes the first that applies. */
const STATES = {
  undeclared: {
    name: "undeclared",
    tone: "bad",
    sign: "!",
    meaning: "The code has this dependency, but the graph does not allow it.",
  },
  broken: {
    name: "breaks a rule",
    tone: "bad",
    sign: "✕",
    meaning: "One of its imports breaks an architecture rule.",
  },
  stale: {
    name: "stale",
    tone: "warn",
    sign: "?",
    meaning: "The graph declares this dependency, but nothing in the code supports it.",
  },
  debt: { name: "debt", tone: "warn" },
  agreed: { name: "declared and used", meaning: "It is declared, and found in the code." },
  computed: { name: "in the code", meaning: "It is found in the code. Nothing is declared yet." },
  allowed: { name: "allowed" },
  runtime: {
    name: "at run time",
    mark: "~",
    meaning: "It is declared as a dependency that no import shows, such as HTTP or a queue.",
  },
  requests: {
    name: "HTTP requests",
    mark: "~",
    meaning: "The code requests these routes at run time. That needs no declaration.",
  },
  declared: {
    name: "no import",
    mark: "·",
    meaning: "It is declared. No import shows it, yet a call does, or the code cannot be analysed.",
  },
  removed: {
    name: "removed",
    meaning: "The base had this dependency, and this change takes it out.",
  },
};
const CHANGE_SIGNS = { added: "+", changed: "Δ", removed: "−" };

function stateOf(edge) {
  if (edge.change === "removed") return "removed";
  const breaksRule = findingsOn.get(edge)?.some((finding) => finding.kind === "broken_rule");
  return breaksRule && edge.state !== "undeclared" ? "broken" : edge.state;
}

const isProblem = (state) => Boolean(STATES[state].tone);
const isDrift = (edge) => isProblem(stateOf(edge));
/** Against a base, the findings are only those that the change brings. */
const isNew = (edge) => Boolean(report.base && (edge.change || findingsOn.has(edge)));
const weightOf = (edge) => edge.imports + edge.requests.length;
const cutLines = (edge) => sum(edge.cut?.steps ?? [], (step) => step.lines.length);
const urgentFirst = (some) =>
  descending(descending(some, weightOf), (edge) => 2 * isDrift(edge) + isNew(edge));

/** The cheapest first. */
const cuts = descending(
  report.edges.filter((edge) => edge.cut),
  (edge) => -sum(edge.cut.steps, (step) => 1 + step.mentions),
);
const cycles = groupBy(
  report.modules.filter((module) => module.cycle),
  (module) => module.cycle,
);

function labelOf(finding) {
  if (finding.blocking) return "blocks";
  if (finding.recorded_as) return "recorded";
  return finding.severity === "error" ? "to do" : "warning";
}

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const placeText = ({ file, line }) => (line ? `${file}:${line}` : file);
const aboutModule = (module) => module.purpose || module.derived || module.paths.join(", ");
