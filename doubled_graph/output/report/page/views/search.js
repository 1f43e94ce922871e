// START_MODULE_CONTRACT
//   PURPOSE: Search over all that the page holds.
//   SCOPE: A result leads to the view that shows it, with its row marked.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

/** `texts` are searched too, and shown if they are what matched. */
const result = (kind, title, address, ...texts) => ({
  kind,
  title,
  address,
  texts: texts.flat().filter(Boolean),
});

function resultsOfModule(module) {
  const at = (mark) => ({ module: module.id, mark });
  const verification = [...module.commands, ...module.scenarios, ...module.tests];
  return [
    module.beliefs.map((each) =>
      result("Beliefs", each.belief, at(each.id), placeText(each), each.id),
    ),
    module.decisions.map((each) =>
      result("Decisions", each.decision, at(each.id), each.rationale, each.id),
    ),
    module.entryPoints.map((each) =>
      result(
        "Entry points",
        each.name,
        at(entryPointMark(each)),
        dotted(each.kind, each.symbol, each.detail),
        placeText(each),
      ),
    ),
    module.definitions.map((each) =>
      result("Names", each.id.split("::").at(-1), at(each.id), each.id, each.doc),
    ),
    module.exports.map((name) => result("Names", name, at(name), module.id)),
    module.removedFiles.map((path) => result("Files", path, at(path), "removed")),
    verification.map((text) => result("Verification", text, at(text), module.id)),
    module.gate
      ? result("Gates", `Gate of ${module.id}`, at("gate"), `${module.gate.by} ${module.gate.on}`)
      : [],
  ].flat();
}

function resultsOfEdge(edge) {
  const address = { module: edge.user, from: edge.user, to: edge.used };
  const site = (kind) => (each) =>
    result(
      kind,
      placeText(each),
      { ...address, mark: placeText(each) },
      each.text.replace(/\s+/g, " "),
    );
  return [
    result("Dependencies", `${edge.user} → ${edge.used}`, address, STATES[stateOf(edge)].name),
    ...edge.sites.map(site("Import lines")),
    ...edge.requests.map(site("Requests")),
    ...(edge.cut?.steps ?? []).map(stepResult(cutAddress(edge), "to end a cycle")),
  ];
}

const stepResult = (address, reason) => (step) =>
  result(
    "Imports to remove",
    placeText(step),
    { ...address, mark: stepMark(step) },
    dotted(step.target, reason),
    step.names,
  );

function resultsOfRule(rule) {
  const wrongImports = ({ from, to, wrong }) => {
    const arrow = {
      ...ruleAddress(rule),
      from: ruleBoxKey(rule.boxes[from]),
      to: ruleBoxKey(rule.boxes[to]),
    };
    return wrong.map((each) =>
      result(
        "Imports against a rule",
        placeText(each),
        { ...arrow, mark: stepMark(each) },
        dotted(each.target, rule.name),
      ),
    );
  };
  return [
    ...rule.steps.map(stepResult(ruleAddress(rule), rule.name)),
    ...rule.arrows.flatMap(wrongImports),
  ];
}

let searchIndex = null;

function buildSearchIndex() {
  const entryAddress = ({ id, modules: [first] }) =>
    modules.has(first) ? { module: first, mark: id } : { view: "map", mark: id };
  const results = [
    report.modules.map((each) =>
      result("Modules", each.id, { module: each.id }, each.purpose, each.derived, each.paths),
    ),
    [...places.values()]
      .filter((each) => each.isGroup && each.parent)
      .map((each) => result("Parts and folders", each.key, placeAddress(each))),
    report.files.map((each) =>
      result(
        "Files",
        each.path,
        { file: each.path, mark: "file" },
        each.purpose,
        Object.values(each.contract ?? {}),
      ),
    ),
    report.rules.map((each) => result("Rules", each.name, ruleAddress(each), each.says, each.why)),
    report.entries.map((each) =>
      result(
        "In DRIFT.md",
        each.id,
        entryAddress(each),
        each.reason,
        dotted(each.state, each.owner, each.deadline),
        each.modules,
      ),
    ),
    report.modules.flatMap(resultsOfModule),
    report.findings.map((each) =>
      result(
        "Findings",
        each.message,
        findingAddress(each),
        placeText(each),
        each.kind,
        each.id,
        each.hint,
      ),
    ),
    report.warnings.map((text) => result("Warnings", text, { view: "map", mark: text })),
    report.edges.flatMap(resultsOfEdge),
    report.rules.flatMap(resultsOfRule),
  ].flat();
  return results.map((each) => ({
    ...each,
    haystack: [each.title, ...each.texts].join("\n").toLowerCase().replaceAll("\\", "/"),
  }));
}

/** Takes a path as editors and tracebacks give it, such as `./a/b.py:93:5`. */
function wordsOf(query) {
  const asPath = (word) =>
    word
      .replaceAll("\\", "/")
      .replace(/^\.\//, "")

      .replace(/(:\d+)(:\d+)?:?$/, "$1");
  return query.toLowerCase().split(/\s+/).map(asPath).filter(Boolean);
}

/** The files that `path:line` or an absolute path names, whether or not the page holds that line. */
function filesNamed(words) {
  const [, path, line] = (words.length === 1 && words[0].match(/^(.+?)(?::(\d+))?$/)) || [];
  if (!path) return [];
  const isMeant = (own) => path.endsWith(`/${own}`) || (line && `/${own}`.endsWith(`/${path}`));
  return report.files
    .filter((file) => isMeant(file.path.toLowerCase()))
    .map((file) =>
      result(
        "Files",
        placeText({ file: file.path, line }),
        { file: file.path, mark: line ?? "file" },
        file.purpose,
      ),
    );
}

function searchFor(words) {
  searchIndex ??= buildSearchIndex();
  const phrase = words.join(" ");
  const closeness = (each) => {
    const title = each.title.toLowerCase();
    const isIt = [phrase, `m-${phrase}`].includes(title) || title.endsWith(`/${phrase}`);
    return 2 * isIt + title.includes(phrase);
  };
  const found = searchIndex.filter((each) => words.every((word) => each.haystack.includes(word)));
  const kinds = [...groupBy(found, (each) => each.kind).values()].map((some) =>
    descending(some, closeness),
  );
  return [...filesNamed(words), ...descending(kinds, ([best]) => closeness(best) > 1).flat()];
}

function highlighted(text, words) {
  if (!words.length) return text;
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text
    .split(new RegExp(`(${pattern})`, "i"))
    .map((part, at) => (at % 2 ? html("mark", {}, part) : part));
}

function searchView() {
  const words = wordsOf(here.q);
  const render = ({ title, address, texts }) => {
    const [text] = descending(texts, (each) =>
      sum(
        words,
        (word) => each.toLowerCase().includes(word) && !title.toLowerCase().includes(word),
      ),
    );
    return row(address, [highlighted(title, words), text && note(highlighted(text, words))]);
  };
  const kinds = groupBy(searchFor(words), (each) => each.kind);
  const sections = [...kinds].map(([kind, results]) =>
    listSection(kind, results, render, { shown: 5 }),
  );
  const contents = () =>
    kinds.size
      ? html("div", { class: "results" }, sections)
      : html("p", { class: "empty" }, "Nothing matches.");
  return sheetView("Search", contents, "Enter opens the first result. ↓ and ↑ move among them.");
}
