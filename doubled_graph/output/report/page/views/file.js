// START_MODULE_CONTRACT
//   PURPOSE: One file: what imports it, what it imports, and its panel.
//   SCOPE: Where there are many, the files of other modules are shown as their modules or groups.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

/** The unit that stands for each file. */
function unitsForFiles(others, home) {
  const isApart = (file) => others.length <= MOST_NEIGHBOURS || !file.module;
  const own = others.filter((file) => file.module === home);
  const apart = others.filter(
    (file) => isApart(file) || (own.length <= MOST_NEIGHBOURS / 2 && own.includes(file)),
  );
  const units = new Map(
    apart.map((file) => [file, { ...fileUnit(file, apart), note: file.module }]),
  );
  const rest = others.filter((file) => !units.has(file));
  const owners = unique(rest.map((file) => modules.get(file.module)));
  for (const place of foldedTo(MOST_NEIGHBOURS - apart.length, owners)) {
    const inside = rest.filter((file) => place.members.includes(modules.get(file.module)));
    const unit = {
      ...unitOf(place),
      note: `${number(inside.length)} of its files`,
      icons: [],
      alarms: 0,
    };
    for (const file of inside) units.set(file, unit);
  }
  return units;
}

function fileView() {
  const file = files.get(here.file);
  if (!file) return null;
  const imports = (importsOf.get(file) ?? []).filter((each) => each.used !== file);
  const importers = (importersOf.get(file) ?? []).filter((each) => each.user !== file);
  const units = unitsForFiles(
    unique([...importers.map((each) => each.user), ...imports.map((each) => each.used)]),
    file.module,
  );
  const centre = { ...fileUnit(file, []), note: file.module, look: "file centre" };
  const link = (from, to, some) => ({
    from,
    to,
    weight: some.length,
    state: "computed",
    tone: "plain",
    isInert: true,
    isNotable: false,
    label: `${from.name} → ${to.name}`,
  });
  const links = [
    ...[...groupBy(importers, (each) => units.get(each.user))].map(([unit, some]) =>
      link(unit, centre, some),
    ),
    ...[...groupBy(imports, (each) => units.get(each.used))].map(([unit, some]) =>
      link(centre, unit, some),
    ),
  ];
  const others = unique(units.values());
  const picture = {
    units: [centre, ...others],
    links,
    bands: bandsAround(centre, others, links),
    drawsAll: true,
  };
  return pictureView(
    picture,
    "Imports among source files. Tests and outside packages are left out.",
    {
      trail: [...trailOf(places.get(file.module) ?? root).map(crumbOf), { name: centre.name }],
      panel: () => filePanel(file, imports, importers),
      leadsWithPanel: true,
    },
  );
}

function filePanel(file, imports, importers) {
  const module = modules.get(file.module);
  const inFile = (rows) => (rows ?? []).filter((each) => each.file === file.path);
  const fields = Object.entries(file.contract ?? {}).filter(([key]) => key !== "PURPOSE");
  const importRow = ({ used, line }) =>
    row({ file: used.path }, pathCode(used.path), span("count", `line ${line}`));
  const isImportLine = imports.some(({ line }) => String(line) === here.mark);
  const heading = [
    html("h2", {}, baseName(file.path)),
    pathCode(placeText({ file: file.path, line: /^\d+$/.test(here.mark) && here.mark }), "place"),
  ];
  return [
    html(
      "div",
      { class: /^(\d+|file)$/.test(here.mark) && !isImportLine ? "marked" : null },
      heading,
    ),
    tags(
      module ? anchor("tag plain", { module: module.id }, module.id) : tag("plain", "in no module"),
      file.change && tag("change", file.change),
    ),
    file.purpose ? html("p", {}, file.purpose) : note("It states no purpose."),
    fields.length > 0 &&
      section(
        "Contract",
        html(
          "dl",
          {},
          fields.map(([key, value]) => [html("dt", {}, key), html("dd", {}, value)]),
        ),
      ),
    listSection("Findings", inFile(report.findings), findingRow, { shown: 3 }),
    beliefSection(inFile(module?.beliefs)),
    entryPointSection(inFile(module?.entryPoints)),
    listSection(
      "Imports",
      descending(imports, (each) => -each.line),
      importRow,
      { markOf: (each) => String(each.line) },
    ),
    listSection("Imported by", importers, ({ user, line }) => placeOf({ file: user.path, line })),
  ];
}
