// START_MODULE_CONTRACT
//   PURPOSE: The page's whole state is the part of its address after #.
//   SCOPE: Everything that can be chosen is a plain link, so sharing, reload and Back need no more.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

/**
 * `view` is the tab. `in`, `module`, `file`, `rule` and `cut` say what the stage shows; `from` and
 * `to` choose an arrow there. `mark` is a row to point out, and `q` a search.
 */
const STAGE_KEYS = ["view", "in", "module", "file", "rule", "cut", "all"];

let here = {};

function readAddress() {
  here = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isBare = !STAGE_KEYS.some((key) => key in here);
  here.view ??= isBare && report.base ? "change" : "map";
}

function hrefOf(address) {
  const isImplied = ([key]) => key === "view" && (address.module || address.file);
  const pairs = Object.entries(address).filter((pair) => pair[1] && !isImplied(pair));
  return `#${new URLSearchParams(pairs)}`.replaceAll("%2F", "/");
}

const go = (address) => (location.hash = hrefOf(address));
const anchor = (name, address, ...children) =>
  html("a", { class: name || null, href: hrefOf(address) }, children);

/** The same picture, with nothing chosen in it. */
const stageAddress = () => Object.fromEntries(STAGE_KEYS.map((key) => [key, here[key]]));
const placeAddress = (place) =>
  place.module ? { module: place.key } : { view: "map", in: place.key };
const cutAddress = (edge) => ({ view: "cycles", cut: pairOf(edge.user, edge.used) });
const ruleAddress = (rule) => ({ view: "rules", rule: rule.name });
const findingAddress = (finding) => ({ view: "findings", mark: finding.id });

/** A picture that is sure to hold this dependency. */
function edgeAddress(edge) {
  const ends = { from: edge.user, to: edge.used };
  if (here.view === "change" && changeEdges.includes(edge)) return { view: "change", ...ends };
  return { module: here.module === edge.used ? edge.used : edge.user, ...ends };
}

/** One level up, which is where Esc leads. */
function addressAbove() {
  if (here.q) return { ...here, q: "" };
  if (here.from || (here.mark && !here.module && !here.file)) return stageAddress();
  if (here.file) return placeAddress(places.get(files.get(here.file)?.module) ?? root);
  if (here.module) return placeAddress(places.get(here.module)?.parent ?? root);
  return { view: here.view, in: here.in && places.get(here.in)?.parent?.key };
}
