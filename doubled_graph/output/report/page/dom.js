// START_MODULE_CONTRACT
//   PURPOSE: Builds elements, and holds the small helpers that every script uses.
//   SCOPE: Text only ever becomes text nodes, with control characters spelled out.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

function printable(text) {
  return String(text).replace(CONTROL, (found) => {
    const code = found.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** Replaces an element's children. Lists are flattened, and what is falsy is left out. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, printable(value));
  }
  return fill(element, children);
}

function html(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const narrowScreen = matchMedia("(max-width: 860px)");
const byId = (id) => document.getElementById(id);
const classes = (...names) => names.filter(Boolean).join(" ");
const span = (name, ...children) => html("span", { class: name }, children);
const muted = (...children) => html("p", { class: "muted" }, children);
const button = (name, onclick, ...children) => html("button", { class: name, onclick }, children);
const tag = (tone, ...children) => span(`tag ${tone}`, children);
const number = (count) => count.toLocaleString("en");
const sum = (items, value) => items.reduce((total, item) => total + Number(value(item)), 0);
const unique = (items) => [...new Set(items)];
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const descending = (items, value) => [...items].sort((a, b) => value(b) - value(a));
const dotted = (...parts) => parts.filter(Boolean).join(" · ");

function plural(count, noun, several = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : several}`;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const ICONS = {
  lock: "M3 6.5h8v6H3zM4.7 6.5V4.3a2.3 2.3 0 0 1 4.6 0v2.2",
  cycle: "M11.5 5A4.8 4.8 0 1 0 11.7 8.5M12 1.6V5H8.6",
  gate: "M2.5 7.5l3 3 6-7",
};

function icon(name) {
  const box = { width: 14, height: 14, viewBox: "0 0 14 14" };
  return svg(
    "svg",
    { class: `icon ${name}`, "aria-hidden": true, ...box },
    svg("path", { d: ICONS[name] }),
  );
}
