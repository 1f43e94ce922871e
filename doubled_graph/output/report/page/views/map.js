// START_MODULE_CONTRACT
//   PURPOSE: The map: one level of parts, folders or modules, and its panel.
//   SCOPE: The top level's panel is the overview of the whole project.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MOST_CARDS = 6;
const MOST_CHIPS = 64;

/** A few groups have room to show what they hold. */
function cardOf(group) {
  const inside = group.children.map(unitOf);
  const chips = inOrder(inside, linksAmong(inside));
  for (const chip of chips)
    chip.count = number(sum(chip.members.filter(isLive), (each) => each.files.length));
  const card = unitOf(group);
  return { ...card, chips, icons: [], look: classes(group.tint, chips.length > 8 && "wide") };
}

function mapView() {
  const group = places.get(here.in ?? "");
  if (!group?.isGroup) return null;
  const groups = group.children.filter((child) => child.isGroup);
  const hasCards =
    group.children.length <= MOST_CARDS &&
    groups.length > 0 &&
    sum(groups, (each) => each.children.length) <= MOST_CHIPS;
  const units = group.children.map((child) =>
    hasCards && child.isGroup ? cardOf(child) : unitOf(child),
  );
  const caption = [
    "An arrow points at what is used.",
    hasCards && " The number beside a name counts its files.",
  ];
  return pictureView({ units, links: linksAmong(units) }, caption, {
    trail: trailOf(group).map(crumbOf),
    panel: () => groupPanel(group),
  });
}

const crumbOf = (place) => ({ name: place.name, address: placeAddress(place) });

function groupPanel(group) {
  const inside = new Set(group.members.map((module) => module.id));
  const own = report.edges.filter((edge) => inside.has(edge.user));
  const incoming = report.edges.filter((edge) => !inside.has(edge.user) && inside.has(edge.used));
  const title = group.children.some((child) => child.isPart) ? "Parts" : "Contents";
  const bySize = descending(group.children, (child) =>
    sum(child.members, (each) => each.files.length),
  );
  const children = listSection(title, bySize, placeRow, { shown: 5 });
  const drift = edgeSection("Drift", own.filter(isDrift));
  if (group === root) return overviewPanel(drift, children);
  return [
    html("h2", {}, group.key),
    muted(sizeOf(group)),
    drift,
    children,
    edgeSection(
      "Uses outside it",
      own.filter((edge) => !inside.has(edge.used)),
      { shown: 5 },
    ),
    edgeSection("Used from outside", incoming, { shown: 5 }),
  ];
}

const warningList = () =>
  list(report.warnings, (text) => html("p", { class: "notice" }, withCode(text)), {
    shown: 3,
    markOf: (text) => text,
  });

function overviewPanel(drift, children) {
  const cycleRow = ([key, members]) => {
    const own = cuts.filter((edge) => modules.get(edge.user).cycle === key);
    const advice = note(`Removing ${plural(sum(own, cutLines), "import line")} ends it.`);
    return row(cutAddress(own[0]), [`${members.length} modules that all reach each other`, advice]);
  };
  return [
    html("h2", {}, "Overview"),
    !report.phase && proposalSection(),
    warningList(),
    drift,
    entrySection(report.entries),
    children,
    listSection("Rules", report.rules, ruleRow, { shown: 6 }),
    listSection("Cycles", [...cycles], cycleRow, { shown: 3 }),
    report.phase && coverageSection(),
    html(
      "p",
      { class: "credit" },
      `Made by doubled-graph ${report.version}, with dagre (MIT licence).`,
    ),
  ];
}

function proposalSection() {
  return html(
    "section",
    { class: "notice" },
    html("p", {}, "This project has declared no modules yet."),
    html(
      "p",
      {},
      "These are proposed from its manifests and folders. A folder that holds much of the code is " +
        "divided, and small ones stay with their parent. The arrows come from the imports.",
    ),
    command("To adopt these modules:", "doubled-graph setup"),
    command("For one module per folder, two levels down:", "doubled-graph setup --depth 2"),
  );
}

function coverageSection() {
  const bar = (label, items, isDone, remark) =>
    progressBar(
      label,
      sum(items, (item) => Boolean(isDone(item))),
      items.length,
      remark,
    );
  const isMigrating = report.phase === "migration";
  const needNone = sum(report.files, (file) => !file.module) - report.unownedFiles;
  const expected = report.files.filter((file) => file.contract || file.lacksContract);
  const empty = sum(expected, (file) => Boolean(file.contract && !file.contract.PURPOSE));
  return section(
    isMigrating ? "Migration progress" : "Coverage",
    isMigrating && bar("Gates passed", liveModules, (module) => module.gate),
    bar(
      "Files in a module",
      report.files,
      (file) => file.module,
      needNone && `Empty files need none: ${number(needNone)}.`,
    ),
    bar(
      "Contracts that state a purpose",
      expected,
      (file) => file.contract?.PURPOSE,
      empty && `Contracts that are still a placeholder: ${number(empty)}.`,
    ),
    bar("Modules with a stated purpose", liveModules, (module) => module.purpose),
    bar("Modules with verification", liveModules, isVerified),
  );
}
