// START_MODULE_CONTRACT
//   PURPOSE: The findings, and one finding wherever it is shown.
//   SCOPE: Grouped by kind, with what blocks first.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const FINDING_TONES = { blocks: "bad", "to do": "warn", warning: "plain", recorded: "cycle" };

const findingTag = (finding) => tag(FINDING_TONES[labelOf(finding)], labelOf(finding));

/** A view that is text, and has no panel. */
function sheetView(name, contents, caption) {
  function draw(container) {
    fill(container, html("div", { class: "sheet" }, contents()));
    return { caption };
  }
  return { draw, trail: [{ name }] };
}

function findingsView() {
  const blockingFirst = descending(report.findings, (found) => found.blocking);
  const groups = groupBy(blockingFirst, (found) => `${labelOf(found)} ${found.kind}`);
  const none = wasChecked ? "No findings." : "Nothing is declared, so nothing was checked.";
  const contents = () =>
    groups.size ? [...groups.values()].map(findingGroup) : html("p", { class: "empty" }, none);
  return sheetView(
    "Findings",
    contents,
    report.base && "Only what this change brings; older findings are left out.",
  );
}

function findingGroup(findings) {
  const [first] = findings;
  const isOneMessage =
    findings.length > 1 && findings.every((found) => found.message === first.message);
  const render = (found, isMarked) => {
    const edge = edgeOfFinding(found);
    const links = [
      edge && anchor("", edgeAddress(edge), "Show the dependency"),
      rules.has(found.rule) && anchor("", { view: "rules", rule: found.rule }, "Show the rule"),
      modules.has(found.module_id) &&
        anchor("", { module: found.module_id }, `Show ${found.module_id}`),
    ];
    const summary = html("summary", {}, html("code", { class: "place" }, placeText(found)));
    const isOpen = isMarked || (found.blocking && findings.length <= 3);
    return [
      !isOneMessage && html("p", {}, withCode(found.message)),
      html(
        "details",
        { open: isOpen ? "" : null },
        summary,
        advice(found),
        html("p", { class: "onward" }, links),
      ),
    ];
  };
  return section(
    [span("", findingTag(first), " ", first.kind), span("count", number(findings.length))],
    isOneMessage && html("p", {}, withCode(first.message)),
    list(findings, render, { shown: 5, markOf: (found) => found.id }),
  );
}

function advice({ hint, ways, kind, id, recorded_as }) {
  const steps = ways.length ? ways : [["what it means", `doubled-graph explain ${kind}`]];
  return html(
    "div",
    { class: "advice" },
    hint && html("p", {}, withCode(hint)),
    steps.map((step) => command(...step)),
    note(recorded_as ? `recorded as ${recorded_as}` : `id ${id}`),
  );
}

function findingRow(finding) {
  return row(findingAddress(finding), [
    findingTag(finding),
    " ",
    withCode(finding.message),
    span("note brief", placeText(finding)),
  ]);
}
