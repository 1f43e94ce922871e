// START_MODULE_CONTRACT
//   PURPOSE: The matrix: a row for each user, and a column for each unit that is used.
//   SCOPE: Only filled cells are elements, so hundreds of modules stay quick.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MOST_MATRIX_ROWS = 40;

function matrixView() {
  const group = places.get(here.in ?? "");
  if (!group?.isGroup) return null;
  const isSmall = group.members.length <= MOST_MATRIX_ROWS;
  const shown =
    isSmall || here.all ? group.members.map((module) => places.get(module.id)) : group.children;
  const unordered = shown.map(unitOf);
  const between = linksAmong(unordered);
  const units = (bandsByPart(unordered, between) ?? [{ units: unordered }]).flatMap((band) =>
    inOrder(band.units, between),
  );
  const folded = units.filter((unit) => unit.inner);
  const links = [...between, ...folded.map((unit) => linkOf(unit, unit, unit.inner))];
  const address = (place) => ({ view: "matrix", in: place.key });
  for (const unit of units) if (places.get(unit.key).isGroup) unit.address = address(unit);
  const canUnfold = !isSmall && group.children.some((child) => child.isGroup);
  return {
    links,
    trail: trailOf(group).map((place) => ({ name: place.name, address: address(place) })),
    tools:
      canUnfold &&
      anchor(
        "",
        { ...address(group), all: here.all ? "" : "1" },
        here.all ? "Fold into groups" : "Show every module",
      ),
    panel: () => groupPanel(group),
    draw: (container) => drawMatrix(container, units, links),
  };
}

function drawMatrix(container, units, links) {
  if (!units.length) {
    fill(container, html("p", { class: "empty" }, "There are no modules."));
    return {};
  }
  const position = new Map(units.map((unit, at) => [unit, at]));
  const heading = (unit) =>
    unitLink(
      unit,
      unit.look,
      span("name", unit.change && `${CHANGE_SIGNS[unit.change]} `, unit.name),
    );
  const square = (column, line) => ({
    gridArea: `${position.get(line) + 1} / ${position.get(column) + 1}`,
  });
  const cells = descending(
    links,
    (link) => -(position.get(link.from) * units.length + position.get(link.to)),
  ).map((link) => matrixCell(link, square(link.to, link.from)));
  const diagonal = units.map((unit) =>
    html("span", { class: "diagonal", style: square(unit, unit) }),
  );
  const rows = html("div", { class: "rows" }, units.map(heading));
  const columns = html(
    "div",
    { class: "columns", "aria-hidden": true },
    units.map((unit) => span("name", unit.name)),
  );
  const matrix = html(
    "div",
    { class: "matrix roving" },
    html("div", { class: "corner" }, "row uses column"),
    columns,
    rows,
    html("div", { class: "cells" }, diagonal, cells),
  );
  fill(container, matrix);
  const room =
    Math.min(
      container.clientWidth - rows.offsetWidth,
      container.clientHeight - columns.offsetHeight,
    ) - 20;
  matrix.style.setProperty("--side", `${clamp(Math.floor(room / units.length), 24, 44)}px`);
  matrix.style.setProperty("--count", units.length);
  matrix.style.setProperty(
    "--headings",
    `${columns.offsetHeight + 30}px 40px 40px ${rows.offsetWidth + 30}px`,
  );
  const round =
    links.some((link) => link.hasCut) &&
    " A round cell holds imports to remove to end the cycles; choose it to see which.";
  return { caption: ["Users come first. A number counts import lines.", round] };
}

function matrixCell(link, style) {
  const imports = sum(link.edges, (edge) => edge.imports);
  const attributes = {
    class: classes(
      "cell",
      link.tone === "plain" && link.hasCut ? "cycle" : link.tone,
      link.hasCut && "round",
      imports > 9 && "heavy",
      isChosen(link) && "selected",
    ),
    style,
    href: hrefOf(linkAddress(link)),
    tabindex: -1,
    title: `${link.label}; ${plural(imports, "import line")}`,
    "aria-label": link.label,
  };
  return html(
    "a",
    attributes,
    link.sign ||
      (imports > 999 ? `${Math.floor(imports / 1000)}k` : imports) ||
      STATES[link.state].mark,
  );
}
