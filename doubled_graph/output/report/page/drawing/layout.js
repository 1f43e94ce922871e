// START_MODULE_CONTRACT
//   PURPOSE: Places the boxes of a picture in the room that there is, at their full size.
//   SCOPE: By dagre where its result fits. It knows neither a width nor bands, so the rest goes in rows.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MARGIN = 22;
const BOX_GAP = 22;
const ROW_GAPS = { least: 34, airy: 52, most: 96 };
const BAND_TITLE = 16;

/** Each unit has a `box` with its size, and is given its centre and its row. */
function layOut(picture, room) {
  return (!picture.bands && byDagre(picture, room)) || inRows(picture, room);
}

function byDagre({ units, links }, room) {
  if (links.length > FEW_LINKS || units.length > FEW_LINKS) return null;
  const order = inOrder(units, links);
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({
    ranksep: ROW_GAPS.least + 10,
    nodesep: BOX_GAP,
    edgesep: 14,
    marginy: MARGIN,
  });
  order.forEach((unit, at) => graph.setNode(String(at), unit.box));
  const paths = new Map(links.map((link) => [link, {}]));
  for (const [link, path] of paths) {
    const ends = [link.from, link.to].map((unit) => order.indexOf(unit));
    graph.setEdge(String(Math.min(...ends)), String(Math.max(...ends)), path, ends.join());
  }
  dagre.layout(graph);
  // dagre's own width leaves out the arrows that pass beside the boxes.
  const bends = [...paths.values()].flatMap(({ points }) => points.map(({ x }) => x));
  const extent = [...bends, ...units.flatMap(({ box }) => [leftOf(box), rightOf(box)])];
  const [least, most] = [Math.min(...extent), Math.max(...extent)];
  if (most - least > room.width - 2 * MARGIN || graph.graph().height > room.height) return null;
  const left = (room.width - least - most) / 2;
  for (const { box } of units) box.x += left;
  const ranks = groupBy(
    descending(units, (unit) => -unit.box.y),
    (unit) => Math.round(unit.box.y),
  );
  const rows = [...ranks.values()].map((rank) => ({
    units: descending(rank, (unit) => -unit.box.x),
  }));
  // dagre's points fall on a rank and between two ranks in turn.
  const onRanks = ({ points }) => points.slice(1, -1).filter((_, at) => at % 2);
  const lanes = new Map(
    [...paths].map(([link, path]) => [link, onRanks(path).map(({ x }) => x + left)]),
  );
  return { ...stacked(rows, room, ROW_GAPS.least), drawn: links, lanes };
}

function inRows({ units, links, bands, drawsAll, usesBrackets, mayScroll }, room) {
  const inner = room.width - 2 * MARGIN;
  const fits = (row) => sum(row, (unit) => unit.box.width + BOX_GAP) - BOX_GAP <= inner;
  const ranked = (band) => {
    const inside = new Set(band.units);
    const own = links.filter((link) => inside.has(link.from) && inside.has(link.to));
    const ranks = band.isFlat ? [band.units] : ranksOf(band.units, own);
    return ranks.flatMap((rank) => wrapped(rank, fits)).map((row) => ({ band, units: row }));
  };
  const isTooTall = (rows) => !mayScroll && heightOf(rows, ROW_GAPS.least) > room.height;
  const rows = squeezed((bands ?? [{ units }]).flatMap(ranked), links, fits, isTooTall);
  const isAiry = mayScroll || units.some((unit) => unit.chips && unit.isPart);
  const layout = stacked(rows, room, isAiry ? ROW_GAPS.airy : ROW_GAPS.least);
  const drawn = drawsAll ? links : linksToDraw(links, (unit) => unit.box.row);
  untangle(rows, drawn, room.width);
  return { ...layout, drawn, usesBrackets, lanes: new Map() };
}

const rowHeight = (row) => Math.max(...row.units.map((unit) => unit.box.height));
const opensBand = (row, at, rows) => Boolean(row.band?.title) && row.band !== rows[at - 1]?.band;

function heightOf(rows, gap) {
  const titles = BAND_TITLE * rows.filter(opensBand).length;
  return sum(rows, rowHeight) + gap * (rows.length - 1) + titles + 2 * (MARGIN + 6);
}

/** Spare height goes between the rows, where the arrows bend. */
function stacked(rows, room, leastGap) {
  const spare = (room.height - heightOf(rows, 0)) / Math.max(1, rows.length - 1);
  const gap = clamp(spare, leastGap, ROW_GAPS.most);
  const height = Math.max(narrowScreen.matches ? 0 : room.height, heightOf(rows, gap));
  let top = MARGIN + 6 + (height - heightOf(rows, gap)) / 2;
  rows.forEach((row, at) => {
    if (opensBand(row, at, rows)) top += BAND_TITLE;
    Object.assign(row, { top, bottom: top + rowHeight(row) });
    for (const { box } of row.units) Object.assign(box, { row: at, y: (row.top + row.bottom) / 2 });
    top = row.bottom + gap;
  });
  return { rows, gap, width: room.width, height };
}

/** Sweeps down and up, moving each box towards its neighbours. */
function untangle(rows, links, width) {
  const place = (row) => {
    const used = sum(row.units, (unit) => unit.box.width);
    const gap = clamp((width - 2 * MARGIN - used) / row.units.length, BOX_GAP, 110);
    let left = (width - used - gap * (row.units.length - 1)) / 2;
    for (const { box } of row.units) {
      box.x = left + box.width / 2;
      left += box.width + gap;
    }
  };
  const ends = links.flatMap(({ from, to }) => [
    [from, to],
    [to, from],
  ]);
  const neighbours = groupBy(ends, ([unit]) => unit);
  const pull = (unit) => {
    const others = (neighbours.get(unit) ?? []).map(([, other]) => other.box.x);
    return others.length ? sum(others, (x) => x) / others.length : unit.box.x;
  };
  rows.forEach(place);
  for (let sweep = 0; sweep < 6; sweep++) {
    for (const row of sweep % 2 ? [...rows].reverse() : rows) {
      row.units = descending(row.units, (unit) => -pull(unit));
      place(row);
    }
  }
}
