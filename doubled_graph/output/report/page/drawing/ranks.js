// START_MODULE_CONTRACT
//   PURPOSE: Orders the units of a picture into rows that fit, and chooses the links to draw.
//   SCOPE: Users come before what they use.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const FEW_LINKS = 24;
const HEAVIEST_LINKS = 3;
const MOST_NOTABLE_LINKS = 60;

/** Greedy, after Eades, Lin and Smyth: few imports, and wrong ones first, point backwards. */
function inOrder(units, links) {
  const weight = (link) => (isProblem(link.state) ? 0.01 : link.weight || 0.001);
  const first = [];
  const last = [];
  for (let left = units; left.length;) {
    const flow = new Map(left.map((unit) => [unit, { out: 0, in: 0 }]));
    links = links.filter((link) => flow.has(link.from) && flow.has(link.to));
    for (const link of links) {
      flow.get(link.from).out += weight(link);
      flow.get(link.to).in += weight(link);
    }
    const share = (unit) => flow.get(unit).out / (flow.get(unit).out + flow.get(unit).in);
    const sinks = left.filter((unit) => !flow.get(unit).out);
    const taken = sinks.length ? sinks : descending(left, share).slice(0, 1);
    if (sinks.length) last.unshift(...taken);
    else first.push(...taken);
    left = left.filter((unit) => !taken.includes(unit));
  }
  return [...first, ...last];
}

/** Each unit lies below all its users. Those with no link at all come last. */
function ranksOf(units, links) {
  const linked = new Set(links.flatMap((link) => [link.from, link.to]));
  const incoming = groupBy(links, (link) => link.to);
  const depth = new Map();
  for (const unit of inOrder(
    units.filter((each) => linked.has(each)),
    links,
  )) {
    const above = (incoming.get(unit) ?? []).map((link) => depth.get(link.from) ?? -1);
    depth.set(unit, 1 + Math.max(-1, ...above));
  }
  const ranks = [
    ...groupBy(
      descending(depth.keys(), (unit) => -depth.get(unit)),
      (unit) => depth.get(unit),
    ).values(),
  ];
  return [...ranks, units.filter((unit) => !linked.has(unit))].filter((rank) => rank.length);
}

/** Rows of about the same length, none of them too wide. */
function wrapped(rank, fits) {
  const rowsOf = (most) =>
    rank.reduce((rows, unit) => {
      const row = rows.at(-1);
      if (row && row.length < most && fits([...row, unit])) row.push(unit);
      else rows.push([unit]);
      return rows;
    }, []);
  const full = rowsOf(Infinity);
  const even = rowsOf(Math.ceil(rank.length / full.length));
  return even.length > full.length ? full : even;
}

/** While there are too many rows, joins the two neighbours that have least to do with each other. */
function squeezed(rows, links, fits, isTooTall) {
  const tie = (a, b) =>
    sum(links, ({ from, to, weight, isNotable }) => {
      const joins = (a.includes(from) && b.includes(to)) || (b.includes(from) && a.includes(to));
      return joins * (isNotable ? 1e4 : Math.log2(2 + weight));
    });
  while (isTooTall(rows)) {
    const joints = rows.slice(1).map((row, at) => ({ at, row, above: rows[at] }));
    const open = joints.filter(
      ({ row, above }) => row.band === above.band && fits([...above.units, ...row.units]),
    );
    const [joint] = descending(open, ({ row, above }) => -tie(above.units, row.units));
    if (!joint) break;
    rows.splice(joint.at, 2, {
      band: joint.row.band,
      units: [...joint.above.units, ...joint.row.units],
    });
  }
  return rows;
}

/** In a busy picture: the notable, the heaviest, and each unit's strongest that no longer path implies. */
function linksToDraw(links, rowOf) {
  if (links.length <= FEW_LINKS) return links;
  const down = links.filter((link) => rowOf(link.from) < rowOf(link.to) && !link.isNotable);
  const outgoing = groupBy(down, (link) => link.from);
  const reach = new Map();
  const direct = [];
  for (const unit of descending(outgoing.keys(), rowOf)) {
    const reached = new Set();
    for (const link of descending(outgoing.get(unit), (each) => -rowOf(each.to))) {
      if (!reached.has(link.to)) direct.push(link);
      for (const further of [link.to, ...(reach.get(link.to) ?? [])]) reached.add(further);
    }
    reach.set(unit, reached);
  }
  const strongest = (end) =>
    [...groupBy(direct, end).values()].map((some) => descending(some, (link) => link.weight)[0]);
  const notable = descending(
    links.filter((link) => link.isNotable),
    (link) => !link.isOld,
  );
  return unique([
    ...strongest((link) => link.from),
    ...strongest((link) => link.to),
    ...descending(down, (link) => link.weight).slice(0, HEAVIEST_LINKS),
    ...notable.slice(0, MOST_NOTABLE_LINKS),
  ]);
}
