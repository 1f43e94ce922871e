// START_MODULE_CONTRACT
//   PURPOSE: Turns a layout into the curves of its arrows.
//   SCOPE: An arrow crosses a row between two boxes and bends between rows, so it stays in the picture.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const PORT_SPACING = 14;
const LANE_SPACING = 9;

const leftOf = (box) => box.x - box.width / 2;
const rightOf = (box) => box.x + box.width / 2;

/** The path of each link. */
function routesOf(links, layout) {
  const isAlone = ({ box }) => layout.rows[box.row].units.length === 1;
  const climbs = ({ from, to }) => from.box.row > to.box.row && isAlone(from) && isAlone(to);
  const brackets = bracketsOf(layout.usesBrackets ? links.filter(climbs) : [], layout);
  const load = new Map();
  const trips = links
    .filter((link) => !brackets.has(link))
    .map((link) => tripOf(link, layout, load));
  const stops = trips.flatMap((trip) => trip.stops);
  for (const sharing of groupBy(stops, (stop) => stop.slot).values()) spread(sharing);
  return new Map([...brackets, ...trips.map((trip) => [trip.link, pathOf(trip, layout)])]);
}

/** In a stack, an arrow that climbs goes round the side, the longer ones further out. */
function bracketsOf(links, { rows, width }) {
  const placed = [];
  for (const link of descending(links, ({ from, to }) => to.box.row - from.box.row)) {
    const [top, bottom] = [link.to.box.row, link.from.box.row];
    const inTheWay = (side) =>
      placed.filter((each) => each.side === side && each.top < bottom && top < each.bottom);
    const levelOn = (side) => 1 + Math.max(0, ...inTheWay(side).map((each) => each.level));
    const side = levelOn(-1) < levelOn(1) ? -1 : 1;
    placed.push({ link, top, bottom, side, level: levelOn(side) });
  }
  const boxes = rows.flatMap((row) => row.units.map((unit) => unit.box));
  const half = Math.max(...boxes.map((box) => Math.abs(box.x - width / 2) + box.width / 2));
  const step = Math.min(
    52,
    (width / 2 - half - 14) / Math.max(...placed.map((each) => each.level)),
  );
  // Arrivals take the lower part of a box's side and departures the upper, so that they do not cross.
  const heightAt = (bracket, row) => {
    const meeting = placed.filter(
      (each) => each.side === bracket.side && [each.top, each.bottom].includes(row),
    );
    const inTurn = descending(meeting, (each) =>
      each.top === row ? each.level - 1e3 : -each.level,
    );
    const { y, height } = rows[row].units[0].box;
    return y + ((inTurn.indexOf(bracket) + 1) / (inTurn.length + 1) - 0.5) * height;
  };
  const path = (bracket) => {
    const { link, top, bottom, side, level } = bracket;
    const edgeOf = ({ box }) => box.x + (side * box.width) / 2;
    const [x, start, end] = [
      width / 2 + side * (half + step * level),
      heightAt(bracket, bottom),
      heightAt(bracket, top),
    ];
    const bend = Math.min(22, step * level);
    const turn = x - side * bend;
    return `M${point(edgeOf(link.from), start)}H${turn}Q${point(x, start)} ${point(x, start - bend)}V${end + bend}Q${point(x, end)} ${point(turn, end)}H${edgeOf(link.to)}`;
  };
  return new Map(step < 6 ? [] : placed.map((bracket) => [bracket.link, path(bracket)]));
}

/** Its stops go from the upper end to the lower; those with one `slot` share a stretch. */
function tripOf(link, layout, load) {
  const isUpward = link.from.box.row > link.to.box.row;
  const [upper, lower] = isUpward ? [link.to.box, link.from.box] : [link.from.box, link.to.box];
  if (upper.row === lower.row) {
    const side = upper.x < lower.x ? -1 : 1;
    return { link, side, stops: [port(upper, side, lower), port(lower, side, upper)] };
  }
  const lanes = [];
  for (let row = upper.row + 1; row < lower.row; row++) {
    const given = layout.lanes.get(link)?.[lanes.length];
    const before = lanes.at(-1)?.x ?? upper.x;
    const wanted = before + (lower.x - before) / (lower.row - row + 1);
    lanes.push(
      given
        ? { x: given, row, slot: {}, least: given, most: given }
        : lane(layout, row, wanted, load),
    );
  }
  const stops = [
    port(upper, 1, lanes[0] ?? lower),
    ...lanes,
    port(lower, -1, lanes.at(-1) ?? upper),
  ];
  return { link, isUpward, stops };
}

/** `side` is -1 for the top of a box, and 1 for its bottom. */
function port(box, side, towards) {
  const [least, most] = [leftOf(box) + 12, rightOf(box) - 12];
  const isCovered = towards.width > box.width && Math.abs(towards.x - box.x) < towards.width / 2;
  const lean = isCovered ? 0 : (towards.x - box.x) * (box.width > 260 ? 1 : 0.2);
  return {
    x: clamp(box.x + lean, least, most),
    order: towards.x,
    y: box.y + (side * box.height) / 2,
    row: box.row,
    slot: `port ${box.row} ${box.x} ${side}`,
    spacing: PORT_SPACING,
    least,
    most,
  };
}

/** The nearest place between two boxes of a row, or beside them all, that is not crowded. */
function lane({ rows, width }, row, wanted, load) {
  const boxes = rows[row].units.map((unit) => unit.box);
  const gaps = [null, ...boxes].map((box, at) => ({
    least: box ? rightOf(box) + 8 : 6,
    most: boxes[at] ? leftOf(boxes[at]) - 8 : width - 6,
    slot: `lane ${row} ${at}`,
  }));
  const within = ({ least, most }) => {
    const air = Math.min(14, (most - least) / 2);
    return clamp(wanted, least + air, most - air);
  };
  const crowding = ({ slot, least, most }) =>
    Math.max(0, (load.get(slot) ?? 0) - (most - least) / LANE_SPACING);
  const [gap] = descending(gaps, (each) => -Math.abs(within(each) - wanted) - 80 * crowding(each));
  load.set(gap.slot, (load.get(gap.slot) ?? 0) + 1);
  return { ...gap, row, x: within(gap), order: wanted, spacing: LANE_SPACING };
}

/** Moves the stops of one stretch apart, and keeps them in it. */
function spread(sharing) {
  if (sharing.length < 2) return;
  const stops = descending(
    descending(sharing, (stop) => -stop.order),
    (stop) => -stop.x,
  );
  const { least, most } = stops[0];
  const spacing = Math.min(stops[0].spacing, (most - least) / (stops.length - 1));
  const wanted = sum(stops, (stop) => stop.x);
  stops.slice(1).forEach((stop, at) => (stop.x = Math.max(stop.x, stops[at].x + spacing)));
  const shift = (wanted - sum(stops, (stop) => stop.x)) / stops.length;
  stops.forEach((stop, at) => {
    stop.x = clamp(stop.x + shift, least + spacing * at, most - spacing * (stops.length - 1 - at));
  });
}

const point = (x, y) => `${x.toFixed(1)},${y.toFixed(1)}`;

function pathOf({ stops, side, isUpward }, { rows, gap }) {
  const [first, last] = [stops[0], stops.at(-1)];
  if (side) {
    const rise = clamp(Math.abs(last.x - first.x) / 6, 22, Math.min(gap, 34));
    const y = (side < 0 ? rows[first.row].top : rows[first.row].bottom) + side * rise;
    return `M${point(first.x, first.y)}C${point(first.x, y)} ${point(last.x, y)} ${point(last.x, last.y)}`;
  }
  // The straight bit at the end gives the head its direction.
  const [start, end] = isUpward ? [7, 0] : [0, 7];
  const corners = [
    [first.x, first.y],
    [first.x, rows[first.row].bottom + start],
    ...stops.slice(1, -1).flatMap(({ x, row }) => [
      [x, rows[row].top],
      [x, rows[row].bottom],
    ]),
    [last.x, rows[last.row].top - end],
    [last.x, last.y],
  ];
  if (isUpward) corners.reverse();
  const bends = corners.slice(1).map(([x, y], at) => {
    const middle = (corners[at][1] + y) / 2;
    return `C${point(corners[at][0], middle)} ${point(x, middle)} ${point(x, y)}`;
  });
  return `M${point(...corners[0])}${bends.join("")}`;
}
