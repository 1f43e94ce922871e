// START_MODULE_CONTRACT
//   PURPOSE: The sections and rows that panels and sheets are made of.
//   SCOPE: A list opens far enough to show the row that the address marks.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const section = (title, ...children) => html("section", {}, html("h3", {}, title), children);
const code = (text) => html("pre", {}, text);
const note = (...children) => span("note", children);
const tags = (...children) => html("p", { class: "tags" }, children);
const row = (address, main, ...marks) => anchor("row", address, span("", main), marks);

/** A long path breaks after a slash. */
const pathCode = (path, look = null) =>
  html(
    "code",
    { class: look },
    path.split(/(?<=\/)/).map((step) => span("whole", step)),
  );
const arrowText = (from, to) => [span("whole", from, " →"), " ", span("whole", to)];

/** Text between backticks is code. */
const withCode = (text) =>
  text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));

/** Shows its first items, and the rest on request. `markOf` gives what an address calls an item. */
function list(items, render, { shown = 8, markOf = () => null } = {}) {
  const isMarked = (item) => Boolean(here.mark) && markOf(item) === here.mark;
  const element = html("ul", { class: "list" });
  const entry = (item) =>
    html(
      "li",
      { tabindex: -1, class: isMarked(item) ? "marked" : null },
      render(item, isMarked(item)),
    );
  const showAll = () => {
    fill(element, items.map(entry));
    element.children[shown].focus();
  };
  if (items.length <= shown + 1 || items.findIndex(isMarked) >= shown)
    return fill(element, items.map(entry));
  const more = button("more", showAll, `Show all ${number(items.length)}`);
  return fill(element, items.slice(0, shown).map(entry), html("li", {}, more));
}

function listSection(title, items, render, options) {
  return (
    items.length > 0 &&
    section([title, span("count", number(items.length))], list(items, render, options))
  );
}

/** A link, where the page holds that file. */
function placeOf(place) {
  const text = pathCode(placeText(place), "place");
  return files.has(place.file)
    ? anchor("quiet", { file: place.file, mark: place.line }, text)
    : text;
}

function moduleRow(module) {
  const marks = [module.locked && icon("lock"), module.change && tag("change", module.change)];
  return row(
    { module: module.id },
    [html("b", {}, module.id), span("note brief", aboutModule(module))],
    marks,
  );
}

function placeRow(place) {
  if (place.module) return moduleRow(place.module);
  return row(placeAddress(place), html("b", {}, place.name), span("count", sizeOf(place)));
}

function fileRow(file) {
  const words = [pathCode(file.path), file.purpose && span("note brief", file.purpose)];
  return row({ file: file.path }, words, file.change && tag("change", file.change));
}

const stateTag = (state) => tag(STATES[state].tone ?? "plain", STATES[state].name);

function edgeRow(edge, name = arrowText(edge.user, edge.used)) {
  const state = stateOf(edge);
  const unit = edge.imports
    ? plural(edge.imports, "import line")
    : plural(edge.requests.length, "request");
  return row(
    edgeAddress(edge),
    name,
    edge.change && state !== "removed" && !isDrift(edge) && tag("change", edge.change),
    !["agreed", "computed"].includes(state) && stateTag(state),
    weightOf(edge) && html("span", { class: "count", title: unit }, number(weightOf(edge))),
  );
}

const edgeSection = (title, some, options) =>
  listSection(title, urgentFirst(some), (edge) => edgeRow(edge), options);

/** One import to remove, from `rules plan`. */
function stepRow(step) {
  if (!step.target) return [placeOf({ file: step.file }), note("It is in no layer.")];
  const names = step.names.slice(0, 3).join(", ") + (step.names.length > 3 ? ", …" : "");
  const cost = step.mentions ? `used on ${plural(step.mentions, "line")}` : "not mentioned";
  return html(
    "div",
    { class: "step" },
    placeOf(step),
    pathCode(`→ ${step.target}`, "target"),
    note(dotted(names, cost, step.type_only && "types only", step.movable && "could be moved")),
  );
}

const command = (purpose, text) => html("div", { class: "command" }, note(purpose), code(text));

/** An entry of DRIFT.md, with the commands that end it. */
function entryRow({ id, state, reason, owner, deadline, steps }) {
  const step = (text) => {
    const found = text.match(/^(.*?): (doubled-graph .*)$/);
    return found ? command(found[1], found[2]) : note(text);
  };
  return [
    html(
      "p",
      {},
      tag(state === "locked" ? "bad" : "plain", state),
      " ",
      html("b", {}, id),
      " ",
      reason,
    ),
    note(dotted(owner, deadline && `due ${deadline}`)),
    steps.map(step),
  ];
}

const entrySection = (entries) =>
  listSection("In DRIFT.md", entries, entryRow, { markOf: (entry) => entry.id });

function progressBar(label, done, total, remark) {
  const count = span("count", `${number(done)} of ${number(total)}`);
  const meter = html("progress", { max: total, value: done });
  return (
    total > 0 && html("label", { class: "progress" }, label, count, meter, remark && note(remark))
  );
}
