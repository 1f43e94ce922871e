// START_MODULE_CONTRACT
//   PURPOSE: The keyboard: / searches, Esc goes up, and the arrow keys move within a picture.
//   SCOPE: A picture, a matrix and the tabs are each one stop for Tab.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const stopsIn = (group) => [...group.querySelectorAll("a[tabindex][href]:not(.link, .sign)")];

/** The one link in its group that Tab reaches. */
function makeTabStop(stop) {
  for (const other of stopsIn(stop.closest(".roving"))) other.tabIndex = other === stop ? 0 : -1;
}

function nearestTowards([dx, dy], from, others) {
  const start = from.getBoundingClientRect();
  const distance = (other) => {
    const end = other.getBoundingClientRect();
    const [x, y] = [
      (end.left + end.right - start.left - start.right) / 2,
      (end.top + end.bottom - start.top - start.bottom) / 2,
    ];
    const along = dx * x + dy * y;
    const aside = dx ? Math.abs(y) : Math.max(0, Math.abs(x) - (end.width + start.width) / 2 + 4);
    return along > 4 ? along + 4 * aside + (dx && aside > 8 ? 1e5 : 0) : Infinity;
  };
  const reachable = others
    .map((other) => [other, distance(other)])
    .filter(([, far]) => far < Infinity);
  return descending(reachable, ([, far]) => -far)[0]?.[0];
}

function moveFocus(event) {
  const direction = DIRECTIONS[event.key];
  const group = event.target.closest(".roving");
  const results = [byId("search"), ...document.querySelectorAll(".results :is(a, button)")];
  let next = null;
  if (group) next = nearestTowards(direction, event.target, stopsIn(group));
  else if (direction[1] && results.includes(event.target))
    next = results[results.indexOf(event.target) + direction[1]];
  if (!next) return;
  event.preventDefault();
  if (group) makeTabStop(next);
  next.focus();
}

function onKey(event) {
  const search = byId("search");
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.key in DIRECTIONS) return moveFocus(event);
  if (event.key === "/" && event.target !== search) search.select();
  else if (event.key === "Escape") go(addressAbove());
  else if (event.key === "Enter" && event.target === search)
    document.querySelector(".results a")?.click();
  else return;
  event.preventDefault();
}
