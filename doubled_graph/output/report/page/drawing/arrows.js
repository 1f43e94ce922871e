// START_MODULE_CONTRACT
//   PURPOSE: Draws links as arrows, with their signs, and explains them in a legend.
//   SCOPE: A sign takes the first place on its arrow that no box or other sign has.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const SIGN_HEIGHT = 20;
const SIGN_PLACES = Array.from(
  { length: 25 },
  (_, at) => 0.5 + (at % 2 ? 1 : -1) * Math.ceil(at / 2) * 0.037,
);

function arrowheads() {
  const box = { viewBox: "0 0 10 10", refX: 8.5, refY: 5, markerWidth: 10, markerHeight: 10 };
  const head = (tone) =>
    svg(
      "marker",
      { id: `head-${tone}`, class: tone, orient: "auto", markerUnits: "userSpaceOnUse", ...box },
      svg("path", { d: "M0 .8L10 5L0 9.2z" }),
    );
  return svg("defs", {}, ["plain", "bad", "warn", "cycle", "change"].map(head));
}

/** What an arrow and its sign share. */
function attributesOf(link, ...looks) {
  const isPale = link.isOld && here.view === "change";
  return {
    class: classes(...looks, link.tone, isPale && "old", isChosen(link) && "selected"),
    href: link.isInert ? null : hrefOf(link.address ?? linkAddress(link)),
    tabindex: link.isInert ? null : -1,
    "aria-label": link.label,
  };
}

function drawArrow(link, d, look) {
  const strokeWidth = clamp(
    0.9 + Math.log10(1 + link.weight),
    link.tone === "plain" ? 1.2 : 2,
    3.6,
  );
  return svg(
    "a",
    attributesOf(link, "link", `is-${link.state}`, look),
    svg("title", {}, link.label),
    svg("path", { class: "target", d }),
    svg("path", {
      class: "line",
      d,
      style: { strokeWidth },
      "marker-end": `url(#head-${link.tone})`,
    }),
  );
}

const signWidth = (text) => Math.max(SIGN_HEIGHT, 7.2 * text.length + 11);

function drawSign(text, { x, y }, attributes) {
  const width = signWidth(text);
  return svg(
    "a",
    { ...attributes, transform: `translate(${x} ${y})` },
    svg("rect", { x: -width / 2, y: -SIGN_HEIGHT / 2, width, height: SIGN_HEIGHT, rx: 10 }),
    svg("text", { y: 4.3 }, text),
  );
}

/** The arrows must be in the document, to be measured. */
function signsOf(arrows, layout, lookOf) {
  const signs = [];
  const taken = layout.rows.flatMap((row) => row.units.map((unit) => unit.box));
  const overlap = (a, b) =>
    Math.max(0, (a.width + b.width) / 2 + 2 - Math.abs(a.x - b.x)) *
    Math.max(0, (a.height + b.height) / 2 + 2 - Math.abs(a.y - b.y));
  const signed = [...arrows]
    .filter(([link]) => link.sign)
    .map(([link, arrow]) => [link, arrow.querySelector(".line")]);
  // A short arrow has the least choice.
  for (const [link, line] of descending(signed, ([, each]) => -each.getTotalLength())) {
    const [length, width] = [line.getTotalLength(), signWidth(link.sign)];
    const spots = SIGN_PLACES.map((share) => {
      const { x, y } = line.getPointAtLength(share * length);
      return {
        x: clamp(x, width / 2 + 2, layout.width - width / 2 - 2),
        y,
        width,
        height: SIGN_HEIGHT,
      };
    });
    const [spot] = descending(spots, (each) => -sum(taken, (other) => overlap(each, other)));
    taken.push(spot);
    signs.push(drawSign(link.sign, spot, attributesOf(link, "sign", lookOf(link))));
  }
  return signs;
}

const ICON_NAMES = { lock: "locked", cycle: "in a cycle", gate: "gate passed" };

/** Only what the picture has. */
function legendOf(units, links) {
  const item = (sample, name) => html("li", {}, sample, name);
  const line = (look, sign) =>
    svg(
      "svg",
      { width: 40, height: 22, "aria-hidden": true },
      svg(
        "g",
        { class: look },
        svg("path", { class: "line", d: "M0 11H40" }),
        sign && drawSign(sign, { x: 20, y: 11 }, { class: "sign" }),
      ),
    );
  const states = Object.entries(STATES).filter(([state]) =>
    links.some((link) => link.state === state),
  );
  const changes = ["added", "changed"].filter((change) =>
    links.some((link) => link.change === change),
  );
  return [
    states.map(([state, { name, tone, sign }]) =>
      state === "removed"
        ? item(line("link change is-removed", CHANGE_SIGNS.removed), name)
        : item(line(`link ${tone ?? "plain"} is-${state}`, sign), name),
    ),
    links.some((link) => link.tone === "cycle") && item(line("link cycle"), "closes a cycle"),
    changes.map((change) => item(line("link change", CHANGE_SIGNS[change]), change)),
    unique(units.flatMap((unit) => unit.icons ?? [])).map((name) =>
      item(icon(name), ICON_NAMES[name]),
    ),
  ];
}
