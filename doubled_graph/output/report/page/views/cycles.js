// START_MODULE_CONTRACT
//   PURPOSE: Cycles among modules: each dependency to cut, in the loop that it closes.
//   SCOPE: Cutting all of them leaves no cycle.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

function cyclesView() {
  if (!cuts.length)
    return sheetView("Cycles", () => html("p", { class: "empty" }, "No module is in a cycle."));
  const cut = here.cut ? edges.get(here.cut) : cuts[0];
  if (!cut?.cut) return null;
  const loop = cut.cut.wayBack;
  const units = loop.map((id) => unitOf(places.get(id)));
  for (const unit of units)
    Object.assign(unit, { icons: [], look: classes(unit.look, "slim layer") });
  const steps = loop.slice(1).map((used, at) => edges.get(pairOf(loop[at], used)));
  const links = linksAmong(units, [...steps, cut]);
  for (const link of links) {
    const lines = plural(link.edges[0].imports, "line");
    link.address = { ...linkAddress(link), ...cutAddress(cut) };
    link.sign = link.hasCut ? `cut ${plural(cutLines(cut), "line")}` : lines;
  }
  const bands = units.map((unit) => ({ units: [unit] }));
  const picture = { units, links, bands, drawsAll: true, usesBrackets: true };
  return pictureView(
    picture,
    "The shortest loop that this dependency closes, with the import lines behind each arrow.",
    {
      trail: [{ name: "Cycles" }, { name: `${cut.user} → ${cut.used}`, address: cutAddress(cut) }],
      panel: () => cyclePanel(cut),
    },
  );
}

function cyclePanel(cut) {
  const key = modules.get(cut.user).cycle;
  const isOwn = (edge) => modules.get(edge.user).cycle === key;
  const own = cuts.filter(isOwn);
  const members = cycles.get(key);
  const stepWithText = (step) => {
    const site = cut.sites.find((each) => placeText(each) === placeText(step));
    return [stepRow(step), site && code(site.text)];
  };
  return [
    html("h2", {}, "Cut ", arrowText(cut.user, cut.used)),
    html(
      "p",
      {},
      "It closes the loop",
      [cut.user, ...cut.cut.wayBack].map((id, at) => [" ", span("whole", at > 0 && "→ ", id)]),
    ),
    listSection("Imports to remove", cut.cut.steps, stepWithText, { shown: 4, markOf: stepMark }),
    section(
      ["All cuts in this cycle, cheapest first", span("count", number(own.length))],
      note(
        `${members.length} modules all reach each other. Removing ${plural(sum(own, cutLines), "import line")} ends that; a smaller set may exist.`,
      ),
      list(own, (edge) => html("div", { class: edge === cut ? "current" : null }, cutRow(edge)), {
        shown: Math.max(8, own.indexOf(cut) + 3),
      }),
    ),
    listSection(
      "Cuts in other cycles",
      cuts.filter((edge) => !isOwn(edge)),
      cutRow,
    ),
    listSection("Modules in this cycle", members, moduleRow, { shown: 4 }),
  ];
}
