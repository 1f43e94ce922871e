// START_MODULE_CONTRACT
//   PURPOSE: Sorts the modules into a tree of parts and folders, so that no level is crowded.
//   SCOPE: A group and a module both have a key, a name, a parent and members.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MOST_SIDE_BY_SIDE = 20;

/** By key, which is a module's id, or what an address calls a group. */
const places = new Map();

function foldersOf(module) {
  const steps = (module.paths[0] ?? module.files[0] ?? "").split("/");
  return steps.slice(0, -1).concat(steps.at(-1).match(/^[^*.]+$/) ?? []);
}

function makeGroup(key, name, members, children) {
  return { key, name, members, children, isGroup: true };
}

const leafOf = (module) => ({ key: module.id, name: module.id, members: [module], module });

/**
 * Divides by the first folder in which the modules differ, or else by their ids' first word.
 * A folder that holds nearly the whole project is no level of its own.
 */
function divided(members, depth = 0, isTop = true) {
  if (members.length <= MOST_SIDE_BY_SIDE) return members.map(leafOf);
  const byFolder = groupBy(members, (module) => foldersOf(module)[depth]);
  const loose = byFolder.get(undefined) ?? [];
  byFolder.delete(undefined);
  const children = [];
  for (const [name, inside] of byFolder) {
    const path = foldersOf(inside[0]).slice(0, depth + 1);
    if (inside.length === 1) loose.push(inside[0]);
    else if (inside.length >= members.length * (isTop ? 0.8 : 1))
      children.push(...divided(inside, depth + 1, isTop));
    else
      children.push(
        makeGroup(`${path.join("/")}/`, `${name}/`, inside, divided(inside, depth + 1, false)),
      );
  }
  return [...children, ...byFirstWord(loose)];
}

function byFirstWord(members) {
  const words = groupBy(members, (module) => module.id.match(/^M-[^-]+-/)?.[0] ?? module.id);
  const isCrowded = members.length > MOST_SIDE_BY_SIDE;
  return [...words].flatMap(([word, alike]) =>
    isCrowded && alike.length > 1 && alike.length < 0.8 * members.length
      ? makeGroup(`${word}*`, `${word}*`, alike, alike.map(leafOf))
      : alike.map(leafOf),
  );
}

function topLevel() {
  const parts = groupBy(report.modules, (module) => module.part);
  const partless = parts.get("") ?? [];
  parts.delete("");
  const bySize = descending(parts, ([, members]) => sum(members, (module) => module.files.length));
  const groups = bySize.map(([name, members], at) => ({
    ...makeGroup(name, name, members, divided(members)),
    isPart: true,
    tint: `tint-${at % 4}`,
  }));
  return [...groups, ...divided(partless)];
}

function register(place, parent) {
  // Two parts can have modules in one folder.
  while (places.has(place.key)) place.key = `${parent.key}:${place.key}`;
  Object.assign(place, { parent, tint: place.tint ?? parent?.tint });
  places.set(place.key, place);
  place.children?.forEach((child) => register(child, place));
  return place;
}

const root = register(makeGroup("", report.name, report.modules, topLevel()));

/** From the root down to the place itself. */
const trailOf = (place) => (place ? [...trailOf(place.parent), place] : []);

/** Some modules, folded into their groups from the bottom up until few enough are left. */
function foldedTo(most, members, keptApart = []) {
  const open = new Set(keptApart.flatMap((module) => trailOf(places.get(module.id).parent)));
  const foldAt = (depth, closing) =>
    groupBy(members, (module) => {
      const trail = trailOf(places.get(module.id));
      if (keptApart.includes(module)) return trail.at(-1);
      return trail.slice(depth).find((place) => closing || !open.has(place)) ?? trail.at(-1);
    });
  const tries = [[Infinity], [3], [2], [1], [2, true], [1, true]];
  let folded;
  for (const attempt of tries) if (!folded || folded.size > most) folded = foldAt(...attempt);
  return [...folded].map(([place, inside]) =>
    inside.length > 1 ? { ...place, members: inside } : places.get(inside[0].id),
  );
}
