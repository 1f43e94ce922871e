// START_MODULE_CONTRACT
//   PURPOSE: What a branch changes: the modules that it touches, and its drift.
//   SCOPE: A large change is folded into groups, but the ends of new drift never are.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MOST_CHANGED_BOXES = 20;
const MOST_OLD_DRIFT = 6;

const touchedModules = report.modules.filter((module) => module.change);
const newDrift = report.edges.filter((edge) => isDrift(edge) && isNew(edge));
const oldDrift = report.edges.filter((edge) => isDrift(edge) && !isNew(edge));
const otherChanges = report.edges.filter((edge) => isNew(edge) && !isDrift(edge));
const nearOldDrift = descending(oldDrift, (edge) => Boolean(modules.get(edge.user).change)).slice(
  0,
  MOST_OLD_DRIFT,
);

/** Those that have an arrow of their own in this view. */
const changeEdges = [
  ...newDrift,
  ...nearOldDrift,
  ...(otherChanges.length <= MOST_CHANGED_BOXES / 2 ? otherChanges : []),
];

const endsOf = (some) =>
  unique(some.flatMap((edge) => [edge.user, edge.used])).map((id) => modules.get(id));

/** One band for each part, the users' first. */
function bandsByPart(units, links) {
  const partOf = (unit) => places.get(unit.members[0].part);
  const bands = new Map(
    [...groupBy(units, partOf)].map(([part, own]) => [
      part,
      { title: part.isPart ? part.name : "other", tint: part.tint, units: own },
    ]),
  );
  const between = links.map((link) => ({
    ...link,
    from: bands.get(partOf(link.from)),
    to: bands.get(partOf(link.to)),
  }));
  return bands.size > 1
    ? inOrder(
        descending(bands.values(), (band) => band.units.length),
        between.filter((link) => link.from !== link.to),
      )
    : undefined;
}

function changeView() {
  if (!report.base) return null;
  const shown = unique([...endsOf([...changeEdges, ...otherChanges]), ...touchedModules]);
  const units = foldedTo(MOST_CHANGED_BOXES, shown, endsOf(changeEdges)).map(unitOf);
  const links = linksAmong(units);
  const picture = {
    units,
    links,
    bands: bandsByPart(units, links),
    whenEmpty: "This change touches no module.",
  };
  return pictureView(picture, "Blue modules are changed. Pale arrows were there before.", {
    trail: [{ name: `What changed since ${baseLabel}` }],
    panel: changePanel,
  });
}

const baseLabel = report.base?.replace(/\b([0-9a-f]{8})[0-9a-f]{32}\b/, "$1");

function changePanel() {
  return [
    html("h2", {}, "This change"),
    muted(
      `${plural(report.changedFiles, "file")} changed, in ${plural(touchedModules.length, "module")}.`,
    ),
    warningList(),
    edgeSection("New drift", newDrift),
    listSection(
      "Other findings",
      report.findings.filter((found) => !newDrift.includes(edgeOfFinding(found))),
      findingRow,
      { shown: 4 },
    ),
    edgeSection("Dependencies changed", otherChanges),
    edgeSection("Drift from before", oldDrift, { shown: 4 }),
    listSection("Modules touched", touchedModules, moduleRow),
    listSection(
      "Source files changed",
      report.files.filter((file) => file.change),
      fileRow,
    ),
  ];
}
