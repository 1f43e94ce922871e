// START_MODULE_CONTRACT
//   PURPOSE: Starts the page, and draws it afresh whenever its address changes.
//   SCOPE: The heading, the tabs, and bringing what was chosen into view.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const TABS = {
  change: { title: "Change", view: changeView, isHidden: !report.base },
  map: { title: "Map", view: () => (here.file ? fileView : here.module ? moduleView : mapView)() },
  matrix: { title: "Matrix", view: matrixView },
  rules: { title: "Rules", view: rulesView, count: report.rules.length },
  cycles: { title: "Cycles", view: cyclesView, count: cycles.size },
  findings: { title: "Findings", view: findingsView, count: report.findings.length },
};

/** An address from an older report can name what is gone. */
function goneView() {
  const name = here.file ?? here.module ?? here.rule ?? here.cut ?? here.in ?? here.view;
  const contents = () =>
    html(
      "p",
      { class: "empty" },
      `This report has no “${name}”. `,
      anchor("", { view: "map" }, "Open the map"),
    );
  return sheetView("Not found", contents);
}

function currentView() {
  if (here.q?.trim()) return searchView();
  return (Object.hasOwn(TABS, here.view) && TABS[here.view].view()) || goneView();
}

function drawHeading() {
  const blockers = report.findings.filter((found) => found.blocking);
  const waiting = report.findings.filter((found) => labelOf(found) === "to do");
  const verdict = blockers.length
    ? anchor(
        "tag bad",
        findingAddress(blockers[0]),
        `Blocked by ${plural(blockers.length, "finding")}`,
      )
    : tag("good", icon("gate"), "Nothing blocks");
  const facts = [
    plural(liveModules.length, "module"),
    plural(files.size, "source file"),
    report.phase === "migration" && "in migration",
  ];
  fill(
    byId("heading"),
    html("h1", {}, report.name),
    !report.phase && tag("plain", "Proposed modules"),
    wasChecked && verdict,
    waiting.length > 0 &&
      anchor("tag warn", findingAddress(waiting[0]), `${number(waiting.length)} to do`),
    muted(dotted(...facts)),
  );
}

function drawTabs() {
  const tab = ([view, { title, count }]) =>
    html(
      "a",
      { href: hrefOf({ view }), tabindex: -1, "data-view": view },
      title,
      count > 0 && span("count", number(count)),
    );
  fill(
    byId("tabs"),
    Object.entries(TABS)
      .filter(([, { isHidden }]) => !isHidden)
      .map(tab),
  );
}

function markTab() {
  const tabs = stopsIn(byId("tabs"));
  for (const tab of tabs)
    tab.ariaCurrent = tab.dataset.view === here.view && !here.q ? "page" : null;
  makeTabStop(tabs.find((tab) => tab.ariaCurrent) ?? tabs[0]);
}

function drawTrail({ trail, tools }) {
  const crumb = ({ name, address }, at) =>
    html("li", {}, address && at < trail.length - 1 ? anchor("", address, name) : name);
  fill(byId("trail"), html("ol", {}, trail.map(crumb)), tools);
  document.title = printable(unique([trail.at(-1).name, report.name, "doubled-graph"]).join(" · "));
}

function drawPanel(view, link) {
  const panel = byId("panel");
  const back = anchor("back", stageAddress(), `← ${view.trail.at(-1).name}`);
  panel.hidden = !view.panel;
  fill(panel, link ? [back, linkPanel(link)] : view.panel?.()).scrollTop = 0;
  document.body.classList.toggle("panel-first", Boolean(link || view.leadsWithPanel));
}

/** The footer's height decides the picture's, and the picture decides what the footer says. */
function drawStage(view) {
  const stage = byId("view");
  for (let tries = 2, height = -1; tries-- && stage.clientHeight !== height;) {
    height = stage.clientHeight;
    const { caption, legend } = view.draw(stage);
    fill(byId("caption"), caption);
    fill(byId("legend"), legend);
    if (narrowScreen.matches) break;
  }
}

function render() {
  const view = currentView();
  markTab();
  drawTrail(view);
  drawPanel(view, view.links?.find(isChosen));
  drawStage(view);
  const group = byId("view").querySelector(".roving");
  const stop =
    group &&
    (group.querySelector(".cell.selected, .centre.box[tabindex], .centre .title") ??
      stopsIn(group)[0]);
  if (stop) makeTabStop(stop);
}

function reveal() {
  const subjects = [
    ".sign.selected",
    ".selected",
    ".centre",
    ".sign.bad:not(.old)",
    ".sign.warn:not(.old)",
  ];
  const highest = (subject) =>
    descending(
      byId("view").querySelectorAll(subject),
      (each) => -each.getBoundingClientRect().top,
    )[0];
  const target = subjects.map(highest).find(Boolean);
  // On a narrow screen the page scrolls as a whole, and a map or a panel starts at its top.
  const staysAtTop =
    narrowScreen.matches && (here.view === "map" || document.body.matches(".panel-first"));
  if (!staysAtTop) target?.scrollIntoView({ block: "nearest", inline: "nearest" });
  document.querySelector(".marked")?.scrollIntoView({ block: "center" });
}

/** What had the focus is usually gone, and the keyboard must not start again at the top. */
function keepFocus(before, cameFrom) {
  const isTyping = before === byId("search") && here.q;
  if (isTyping || byId("tabs").contains(before)) return;
  const stage = byId("view");
  const parent = [...stage.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key === cameFrom,
  );
  if (parent) makeTabStop(parent);
  const inStage = stage.querySelector("[tabindex='0']") ?? stage;
  const showsDetails =
    document.body.matches(".panel-first") && !parent && !inStage.matches(".cell");
  const marked = document.querySelector("li.marked");
  (marked ?? (showsDetails ? byId("panel") : inStage)).focus({ preventScroll: true });
}

function navigate() {
  const [before, stageBefore] = [document.activeElement, hrefOf(stageAddress())];
  const cameFrom = !here.from && (here.file ?? here.module ?? here.in);
  const { scrollTop, scrollLeft } = byId("view");
  readAddress();
  if (byId("search").value !== (here.q ?? "")) byId("search").value = here.q ?? "";
  render();
  const isSameStage = stageBefore === hrefOf(stageAddress()) && !here.q;
  byId("view").scrollTo(isSameStage ? scrollLeft : 0, isSameStage ? scrollTop : 0);
  scrollTo(0, 0);
  reveal();
  return () => keepFocus(before, !isSameStage && cameFrom);
}

/** One search is one step back, however many keys it took. */
function onSearch({ target }) {
  history[here.q ? "replaceState" : "pushState"](null, "", hrefOf({ ...here, q: target.value }));
  navigate();
}

function onResize() {
  // A phone's height changes with every scroll.
  if (narrowScreen.matches && innerWidth === onResize.width) return;
  onResize.width = innerWidth;
  render();
}

history.scrollRestoration = "manual";
onResize.width = innerWidth;
drawHeading();
drawTabs();
navigate();
addEventListener("hashchange", () => navigate()());
addEventListener("resize", onResize);
document.addEventListener("keydown", onKey);
byId("search").addEventListener("input", onSearch);
