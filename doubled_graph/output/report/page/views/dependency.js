// START_MODULE_CONTRACT
//   PURPOSE: The panel of an arrow or a cell: one dependency, or several folded together.
//   SCOPE: Only the cuts of `rules plan` are ever called imports to remove.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const siteRow = (site) => [placeOf(site), code(site.text)];
const cutRow = (edge) =>
  row(
    cutAddress(edge),
    arrowText(edge.user, edge.used),
    span("count", plural(cutLines(edge), "line")),
  );

function linkPanel(link) {
  if (link.wrong) return ruleArrowPanel(link);
  if (link.edges.length === 1) return edgePanel(link.edges[0]);
  const toCut = cuts.filter((edge) => link.edges.includes(edge));
  const imports = sum(link.edges, (edge) => edge.imports);
  const requests = sum(link.edges, (edge) => edge.requests.length);
  return [
    html(
      "h2",
      {},
      link.from === link.to ? `Inside ${link.from.name}` : arrowText(link.from.name, link.to.name),
    ),
    muted(
      dotted(
        imports && plural(imports, "import line"),
        requests && plural(requests, "request"),
        toCut.length > 0 && `${number(sum(toCut, cutLines))} to remove to end the cycles`,
      ),
    ),
    listSection("To cut", toCut, cutRow),
    edgeSection("Dependencies", link.edges, { shown: 16 }),
  ];
}

function edgeTitle(edge) {
  return html(
    "h2",
    {},
    arrowText(...[edge.user, edge.used].map((id) => anchor("", { module: id }, id))),
  );
}

function edgePanel(edge) {
  const state = stateOf(edge);
  const unlisted = edge.imports - edge.sites.length;
  const options = { shown: 8, markOf: placeText };
  const findingWithAdvice = (found) => [
    html("p", {}, findingTag(found), " ", withCode(found.message)),
    advice(found),
  ];
  return [
    edgeTitle(edge),
    tags(
      stateTag(state),
      edge.change && state !== "removed" && tag("change", edge.change),
      report.base && isDrift(edge) && !isNew(edge) && tag("plain", "from before"),
      edge.cut && anchor("tag cycle", cutAddress(edge), icon("cycle"), "closes a cycle"),
      edge.typeOnly && tag("plain", "types only"),
    ),
    html("p", {}, STATES[state].meaning),
    edge.imports > 0 &&
      section(
        ["Import lines", span("count", number(edge.imports))],
        list(edge.sites, siteRow, options),
        unlisted &&
          command(
            `The page holds the first ${edge.sites.length}. For the other ${number(unlisted)}:`,
            `doubled-graph graph --level file --focus ${edge.user}`,
          ),
      ),
    listSection("Requests", edge.requests, siteRow, options),
    edge.declaredAt && section("Declared at", placeOf({ file: edge.declaredAt })),
    listSection("Findings", findingsOn.get(edge) ?? [], findingWithAdvice),
  ];
}
