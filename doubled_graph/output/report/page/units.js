// START_MODULE_CONTRACT
//   PURPOSE: Turns modules and groups into the boxes and links of a picture.
//   SCOPE: A group shows the worst of what it holds.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

function sizeOf(place) {
  const live = place.members.filter(isLive);
  const count = plural(new Set(live.flatMap((module) => module.files)).size, "file");
  if (place.isGroup) return dotted(plural(live.length, "module"), count);
  return place.module.missing ? "not declared" : live.length ? count : "";
}

function unitOf(place) {
  const { members } = place;
  const change = place.module?.change ?? (members.some((each) => each.change) ? "changed" : "");
  const blocking = members
    .flatMap((each) => findingsOf.get(each.id) ?? [])
    .filter((f) => f.blocking);
  const states = {
    lock: members.some((each) => each.locked) && "locked",
    cycle: members.some((each) => each.cycle) && "in a cycle",
    gate: report.phase === "migration" && members.every((each) => each.gate) && "gate passed",
  };
  const icons = Object.keys(states).filter((name) => states[name]);
  const missing = place.module?.missing && "not declared";
  return {
    key: place.key,
    name: place.name,
    members,
    isPart: place.isPart,
    note: dotted(sizeOf(place), change),
    label: [place.name, ...Object.values(states), missing, change].filter(Boolean).join(", "),
    hint: place.module && aboutModule(place.module),
    address: placeAddress(place),
    look: classes(place.isGroup && "group", place.tint, change, missing && "missing", states.lock),
    icons,
    alarms: blocking.length,
  };
}

function linkOf(from, to, inside) {
  // What a change brings must not hide behind an older problem.
  const leading = inside.some(isNew) ? inside.filter(isNew) : inside;
  const states = new Set(inside.map(stateOf));
  const state = Object.keys(STATES).find((each) => states.has(each));
  const changes = unique(leading.map((edge) => edge.change));
  const change = changes.length > 1 ? "changed" : changes[0];
  const requests = sum(inside, (edge) => edge.requests.length);
  const hasCut = inside.some((edge) => edge.cut);
  const isCut = inside.every((edge) => edge.cut) && here.view !== "change";
  const isOld = Boolean(report.base) && !inside.some(isNew);
  const notes = [STATES[state].name, hasCut && "closes a cycle", change];
  const sign = (CHANGE_SIGNS[change] ?? "") + (STATES[state].sign ?? "");
  return {
    from,
    to,
    edges: inside,
    state,
    change,
    hasCut,
    isOld,
    tone: STATES[state].tone ?? (change ? "change" : isCut ? "cycle" : "plain"),
    sign: sign || (requests && from.isPart && to.isPart ? plural(requests, "request") : ""),
    weight: sum(inside, weightOf),
    isNotable: isProblem(state) || Boolean(change) || Boolean(requests && from.isPart && to.isPart),
    label: `${from.name} → ${to.name}: ${unique(notes.filter(Boolean)).join(", ")}`,
  };
}

/** The dependencies inside a unit become its `inner`. */
function linksAmong(units, some = report.edges) {
  const holder = new Map(units.flatMap((unit) => unit.members.map((each) => [each.id, unit])));
  const held = some.filter((edge) => holder.has(edge.user) && holder.has(edge.used));
  const links = [];
  for (const [from, outgoing] of groupBy(held, (edge) => holder.get(edge.user))) {
    for (const [to, inside] of groupBy(outgoing, (edge) => holder.get(edge.used))) {
      if (from !== to) links.push(linkOf(from, to, inside));
      else
        Object.assign(from, { inner: inside, alarms: Math.max(from.alarms, sum(inside, isDrift)) });
    }
  }
  return links;
}

const isChosen = (link) => link.from.key === here.from && link.to.key === here.to;
const linkAddress = (link) => ({ ...stageAddress(), from: link.from.key, to: link.to.key });
