// START_MODULE_CONTRACT
//   PURPOSE: Draws a picture of boxes, bands and arrows on the stage.
//   SCOPE: Nothing is ever scaled down. Pointing at a box shows all of its arrows.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const alarm = (count) =>
  count > 0 && html("span", { class: "alarm", title: plural(count, "problem") }, number(count));

function unitLink(unit, look, ...children) {
  const attributes = {
    class: look,
    href: unit.address && hrefOf(unit.address),
    tabindex: -1,
    "data-key": unit.key,
    "aria-label": unit.label ?? unit.name,
    title: unit.hint || null,
  };
  return html("a", attributes, children);
}

function drawBox(unit) {
  const icons = (unit.icons ?? []).map((name) => icon(name));
  const words = [
    span("name", unit.name),
    (unit.note || icons.length > 0) && span("size", unit.note, icons),
  ];
  if (!unit.chips) return unitLink(unit, classes("box", unit.look), words, alarm(unit.alarms));
  const chip = (each) =>
    unitLink(
      each,
      classes("chip", each.look),
      each.name,
      each.count && span("count", each.count),
      each.icons?.includes("lock") && icon("lock"),
      alarm(each.alarms),
    );
  return html(
    "div",
    { class: classes("box card", unit.look) },
    unitLink(unit, "title", words),
    html("div", { class: "chips" }, unit.chips.map(chip)),
  );
}

function drawBands({ rows, gap }) {
  const titled = groupBy(
    rows.filter((row) => row.band?.title),
    (row) => row.band,
  );
  const air = Math.min(gap / 2 - 3, 20);
  return [...titled].map(([band, own]) => {
    const top = own[0].top - BAND_TITLE - air;
    const style = { top: `${top}px`, height: `${own.at(-1).bottom + air - top}px` };
    return html("div", { class: classes("band", band.tint), style }, band.title);
  });
}

/** Returns the links that are drawn before anything is pointed at. */
function drawPicture(container, picture) {
  const { units, links } = picture;
  const boxes = new Map(units.map((unit) => [unit, drawBox(unit)]));
  const canvas = html("div", { class: "picture roving" }, [...boxes.values()]);
  fill(container, canvas);
  // On a narrow screen the stage is as tall as what it holds.
  const height = narrowScreen.matches ? 0.75 * innerHeight : container.clientHeight;
  const room = { width: container.clientWidth, height };
  for (const [unit, box] of boxes) unit.box = { width: box.offsetWidth, height: box.offsetHeight };
  const layout = layOut(picture, room);
  for (const [{ box }, element] of boxes) {
    Object.assign(element.style, {
      left: `${leftOf(box)}px`,
      top: `${box.y - box.height / 2}px`,
      width: `${box.width + 1}px`,
    });
  }
  const layer = svg("g", {});
  canvas.style.height = `${layout.height}px`;
  fill(
    canvas,
    drawBands(layout),
    svg("svg", { class: "arrows" }, arrowheads(), layer),
    layout.rows.map((row) => row.units.map((unit) => boxes.get(unit))),
  );

  const chosen = links.find(isChosen);
  const resting = unique([...layout.drawn, ...(chosen ? [chosen] : [])]);
  const restingRoutes = routesOf(resting, layout);
  function showLinks(pointed) {
    const own = links.filter((link) => link.from === pointed || link.to === pointed);
    const lit = pointed ? own : chosen ? [chosen] : null;
    const hasMore = own.some((link) => !resting.includes(link));
    const routes = new Map([...restingRoutes, ...(hasMore ? routesOf(own, layout) : [])]);
    const prominence = (link) =>
      4 * Boolean(lit?.includes(link)) + link.isNotable * (2 - Boolean(link.isOld));
    const inTurn = descending(routes.keys(), (link) => -prominence(link));
    const lookOf = (link) => lit && !lit.includes(link) && "faded";
    const arrows = new Map(
      inTurn.map((link) => [link, drawArrow(link, routes.get(link), lookOf(link))]),
    );
    fill(layer, [...arrows.values()]);
    layer.append(...signsOf(arrows, layout, lookOf));
    const near = new Set([pointed, ...(lit ?? []).flatMap((link) => [link.from, link.to])]);
    for (const [unit, box] of boxes)
      box.classList.toggle("faded", Boolean(pointed) && !near.has(unit));
  }
  for (const [unit, box] of boxes) {
    if (unit.chips) continue;
    // A box that merely appears under a resting pointer is not being pointed at.
    box.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && !box.matches(".pointed")) showLinks(unit);
      box.classList.add("pointed");
    });
    box.addEventListener("focus", () => box.matches(":focus-visible") && showLinks(unit));
    for (const leaving of ["pointerleave", "blur"]) {
      box.addEventListener(leaving, () => {
        box.classList.remove("pointed");
        showLinks(null);
      });
    }
  }
  showLinks(null);
  return resting;
}

/** A view that is a picture. `caption` says how to read it. */
function pictureView(picture, caption, rest) {
  const { units, links } = picture;
  function draw(container) {
    if (!units.length) {
      fill(container, html("p", { class: "empty" }, picture.whenEmpty ?? "There are no modules."));
      return {};
    }
    const drawn = drawPicture(container, picture);
    const some = ` ${number(drawn.length)} of ${number(links.length)} arrows are drawn; point at a box for all of its own.`;
    return {
      caption: [caption, drawn.length < links.length && some],
      legend: legendOf(units, drawn),
    };
  }
  return { draw, links, ...rest };
}
