// START_MODULE_CONTRACT
//   PURPOSE: One module: its users above it, its files in it, what it uses below, and its panel.
//   SCOPE: Where it has many neighbours, the distant ones are folded into their groups.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MOST_NEIGHBOURS = 18;
const MOST_FILE_CHIPS = 14;

const importsOf = groupBy(fileImports, (each) => each.user);
const importersOf = groupBy(fileImports, (each) => each.used);
const filesOf = (module) => module.files.map((path) => files.get(path));
const isVerified = (module) =>
  module.commands.length + module.scenarios.length + module.tests.length > 0;

/** As few last steps of the path as tell it from the others. */
function shortPath(file, others) {
  const ending = (path, count) => path.split("/").slice(-count).join("/");
  let count = 1;
  const isShared = () =>
    others.some(
      (other) => other !== file && ending(other.path, count) === ending(file.path, count),
    );
  while (isShared()) count++;
  return ending(file.path, count);
}

function fileUnit(file, others) {
  return {
    key: file.path,
    name: shortPath(file, others),
    hint: dotted(file.path, file.purpose),
    address: { file: file.path },
    look: classes("file", file.change),
  };
}

function fileChips(module) {
  const ranked = descending(
    filesOf(module),
    (file) => 1e4 * Boolean(file.change) + (importersOf.get(file)?.length ?? 0),
  );
  const shown = ranked.slice(0, MOST_FILE_CHIPS);
  const rest = ranked.length - shown.length;
  const more = {
    name: `and ${number(rest)} more`,
    look: "rest",
    address: { module: module.id, mark: ranked[shown.length]?.path },
  };
  return [...shown.map((file) => fileUnit(file, shown)), ...(rest ? [more] : [])];
}

/** A neighbour that both uses and is used stands on the side with more imports. */
function bandsAround(centre, others, links) {
  const balance = (unit) =>
    sum(links, (link) => ((link.from === unit) - (link.to === unit)) * (link.weight + 0.5));
  const above = others.filter((unit) => balance(unit) > 0);
  const below = others.filter((unit) => !above.includes(unit));
  const bands = [
    { title: "Used by", units: descending(above, (unit) => -balance(unit)) },
    { units: [centre] },
    { title: "Uses", units: descending(below, (unit) => -balance(unit)) },
  ];
  return bands.filter((band) => band.units.length).map((band) => ({ ...band, isFlat: true }));
}

function moduleView() {
  const module = modules.get(here.module);
  if (!module) return null;
  const own = report.edges.filter((edge) => edge.user === module.id || edge.used === module.id);
  const isAskedFor = (edge) => edge.user === here.from && edge.used === here.to;
  const apart = [module, ...endsOf(own.filter((edge) => isDrift(edge) || isAskedFor(edge)))];
  const neighbours = endsOf(own).filter((each) => each !== module);
  const others = foldedTo(MOST_NEIGHBOURS, neighbours, apart).map(unitOf);
  const unit = unitOf(places.get(module.id));
  const centre = { ...unit, chips: fileChips(module), look: classes(unit.look, "centre") };
  const units = [centre, ...others];
  const links = linksAmong(units, own);
  const picture = { units, links, bands: bandsAround(centre, others, links), drawsAll: true };
  return pictureView(
    picture,
    "The files that are imported most come first. Choose an arrow for its import lines.",
    {
      trail: trailOf(places.get(module.id)).map(crumbOf),
      panel: () => modulePanel(module),
      leadsWithPanel: true,
    },
  );
}

function modulePanel(module) {
  const uses = urgentFirst(report.edges.filter((edge) => edge.user === module.id));
  const users = urgentFirst(report.edges.filter((edge) => edge.used === module.id));
  const usedBy = listSection("Used by", users, (edge) => edgeRow(edge, edge.user), { shown: 5 });
  const title = [html("h2", {}, module.id), moduleTags(module)];
  if (module.missing)
    return [title, muted("A link names this module, but the graph does not declare it."), usedBy];
  return [
    title,
    purposeOf(module),
    entrySection(report.entries.filter((entry) => entry.modules.includes(module.id))),
    listSection("Findings", findingsOf.get(module.id) ?? [], findingRow, { shown: 3 }),
    entryPointSection(module.entryPoints),
    listSection("Rules", module.rules, bindingRow, { shown: 4 }),
    beliefSection(module.beliefs),
    listSection("Decisions", module.decisions, decisionRow, {
      shown: 3,
      markOf: (each) => each.id,
    }),
    listSection("Most used names", module.definitions, definitionRow, {
      shown: 4,
      markOf: (each) => each.id,
    }),
    listSection("Depends on", uses, (edge) => edgeRow(edge, edge.used), { shown: 5 }),
    usedBy,
    listSection("Exports", module.exports, (name) => name, { markOf: (name) => name }),
    listSection("Paths", module.paths, (path) => placeOf({ file: path || "." }), { shown: 3 }),
    listSection("Files", filesOf(module), fileRow, { markOf: (file) => file.path }),
    listSection("Files removed", module.removedFiles, (file) => placeOf({ file }), {
      markOf: (path) => path,
    }),
    report.phase && [verificationSection(module), gateSection(module)],
  ];
}

function purposeOf({ purpose, derived }) {
  if (purpose) return html("p", {}, purpose);
  return html(
    "p",
    { class: "derived" },
    span("muted", "No purpose is stated. "),
    derived && `It ${derived}`,
  );
}

function moduleTags(module) {
  const cut =
    cuts.find((edge) => edge.cut.wayBack.includes(module.id)) ??
    cuts.find((edge) => modules.get(edge.user).cycle === module.cycle);
  return tags(
    module.part && tag("plain", module.part),
    module.change && tag("change", module.change),
    module.locked && tag("bad", icon("lock"), "locked"),
    cut && anchor("tag cycle", cutAddress(cut), icon("cycle"), "in a cycle"),
    module.gate && tag("good", icon("gate"), "gate passed"),
  );
}

function bindingRow({ name, says, why, debt }) {
  const words = [html("b", {}, name), note(sentence(says), why && ` ${why}`)];
  return rules.has(name)
    ? row({ view: "rules", rule: name }, words, debt && tag("warn", `debt ${number(debt)}`))
    : words;
}

function beliefSection(beliefs) {
  const render = (each) => [
    html("p", {}, each.state === "stale" && [tag("warn", "stale"), " "], each.belief),
    each.state === "stale" && note("Its code has changed since this was written."),
    placeOf(each),
  ];
  return listSection("Beliefs", beliefs, render, { shown: 3, markOf: (each) => each.id });
}

function decisionRow({ decision, rationale, ts }) {
  return [html("p", {}, decision), note(dotted(ts.slice(0, 10), rationale))];
}

const entryPointMark = (entry) => `${entry.kind} ${entry.name}`;

function entryPointSection(entryPoints) {
  const render = (entry) =>
    row(
      { file: entry.file, mark: entryPointMark(entry) },
      [
        html("code", {}, entry.name),
        span("note brief", dotted(entry.symbol || baseName(entry.file), entry.detail)),
      ],
      tag("plain", entry.kind),
    );
  return listSection("Entry points", entryPoints, render, { shown: 3, markOf: entryPointMark });
}

function definitionRow({ id, signature, doc }) {
  const at = id.lastIndexOf("::");
  return row({ file: id.slice(0, at) }, [
    html("code", { title: signature }, id.slice(at + 2)),
    span("note brief", doc || baseName(id.slice(0, at))),
  ]);
}

function verificationSection(module) {
  const options = { shown: 3, markOf: (text) => text };
  return section(
    "Verification",
    !isVerified(module) && muted("None is declared."),
    module.cwd && muted(`Run in ${module.cwd}`),
    list(module.commands, code, options),
    list(module.scenarios, (text) => html("p", {}, text), options),
    list(module.tests, (file) => placeOf({ file }), options),
  );
}

function gateSection({ id, gate }) {
  const approval = () => html("p", {}, `Approved by ${gate.by} on ${gate.on}.`);
  if (gate) return section("Gate", list([gate], approval, { markOf: () => "gate" }));
  const advice = command(
    "Not passed yet, so its drift does not block.",
    `doubled-graph gate approve ${id}`,
  );
  return report.phase === "migration" && section("Gate", advice);
}
