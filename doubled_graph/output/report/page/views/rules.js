// START_MODULE_CONTRACT
//   PURPOSE: One architecture rule as bands, with its debt as arrows, and the plan that pays it.
//   SCOPE: The bands, the imports and the plan all arrive with the data.
//   DEPENDS: none
//   LINKS: M-REPORT
//   MAP_MODE: NONE
// END_MODULE_CONTRACT

const MOST_RULE_ARROWS = 40;
const MOST_QUIET_BOXES = 15;
const RULE_CAPTIONS = {
  layers:
    "A layer may use those below it. Numbered arrows count the imports that go the wrong way.",
  acyclic: "What lies on a cycle. Numbered arrows count the imports that close one.",
};

const sentence = (text) =>
  `${text.replace(/^(imports|in|only|no|nothing|outsiders|of)\b(?= )/, (word) => word[0].toUpperCase() + word.slice(1))}.`;

function ruleTag({ state, broken, debt }) {
  if (state === "kept") return tag("good", "kept");
  return broken ? tag("bad", `broken by ${number(broken)}`) : tag("warn", `debt ${number(debt)}`);
}

const ruleRow = (rule) => row(ruleAddress(rule), html("b", {}, rule.name), ruleTag(rule));
const urgentRules = descending(
  report.rules,
  (rule) => 4 * Boolean(rule.broken) + 2 * Boolean(rule.debt) + (rule.kind === "layers"),
);

/** Drops the folders that all the names share. */
function withoutCommonStart(names) {
  const steps = names.map((name) => name.split("/"));
  let shared = 0;
  while (steps.every((each) => each.length > shared + 1 && each[shared] === steps[0][shared]))
    shared++;
  return steps.map((each) => each.slice(shared).join("/"));
}

function ruleLink(arrow, units) {
  const [from, to] = [units[arrow.from], units[arrow.to]];
  const broken = sum(arrow.wrong, (each) => each.kind === "broken");
  const count = arrow.wrong.length;
  const state = broken ? "broken" : count ? "debt" : "allowed";
  const counts = [
    broken && `${number(broken)} forbidden`,
    count > broken && `${number(count - broken)} in debt`,
  ];
  return {
    from,
    to,
    state,
    wrong: arrow.wrong,
    tone: STATES[state].tone ?? "plain",
    sign: count ? `${broken ? `${STATES.broken.sign} ` : ""}${number(count)}` : "",
    weight: count || arrow.allowed,
    isNotable: count > 0,
    isInert: !count,
    label: `${from.name} → ${to.name}: ${counts.filter(Boolean).join(", ") || `${number(arrow.allowed)} allowed`}`,
  };
}

const ruleBoxKey = (box) => `${box.band + 1}:${box.name}`;

function ruleUnits(rule) {
  const byBand = groupBy(rule.boxes, (box) => box.band);
  // The band of a cycle is a folder, which its title names.
  const alike = rule.kind === "acyclic" ? [...byBand.values()] : [rule.boxes];
  const names = alike.flatMap((boxes) => withoutCommonStart(boxes.map((box) => box.name)));
  const addressOf = ({ name }) =>
    (files.has(name) && { file: name }) || (modules.has(name) && { module: name });
  return rule.boxes.map((box, at) => ({
    key: ruleBoxKey(box),
    name: names[at].replace(/^package:/, ""),
    band: box.band,
    hint: box.name,
    note: box.name.startsWith("package:") ? "package" : box.files > 1 && plural(box.files, "file"),
    look: classes("slim", rule.kind === "layers" && byBand.get(box.band).length === 1 && "layer"),
    address: addressOf(box) || null,
  }));
}

/** Of the units that no wrong arrow touches, a band shows only the first. */
function ruleBands(rule, units, wrong) {
  const involved = new Set(wrong.flatMap((link) => [link.from, link.to]));
  return [...groupBy(units, (unit) => unit.band)].map(([at, own]) => {
    const quiet = own.filter((unit) => !involved.has(unit));
    const rest = new Set(quiet.length > MOST_QUIET_BOXES ? quiet.slice(MOST_QUIET_BOXES - 1) : []);
    const more = rest.size ? [{ name: `and ${number(rest.size)} more`, look: "slim rest" }] : [];
    return { title: rule.bands[at], units: [...own.filter((unit) => !rest.has(unit)), ...more] };
  });
}

function rulePicture(rule) {
  const all = ruleUnits(rule);
  const every = rule.arrows.map((arrow) => ruleLink(arrow, all));
  const urgency = (link) => 1e6 * (link.state === "broken") + link.weight;
  const wrong = descending(
    every.filter((link) => link.isNotable),
    urgency,
  );
  const drawn = wrong.filter((link, at) => at < MOST_RULE_ARROWS || isChosen(link));
  const bands = ruleBands(rule, all, drawn);
  const units = bands.flatMap((band) => band.units);
  const isShown = (link) => !link.isNotable && units.includes(link.from) && units.includes(link.to);
  // Between neighbouring layers, the allowed arrows show the direction; more would hide the debt.
  const isNext = (link) => rule.kind !== "layers" || link.to.band === link.from.band + 1;
  const links = [...drawn, ...every.filter(isShown).filter(isNext)];
  return {
    units,
    links,
    bands: rule.bands.length ? bands : undefined,
    usesBrackets: rule.kind === "layers",
    mayScroll: rule.kind === "acyclic",
    leftOut: wrong.length - drawn.length,
    whenEmpty: "This rule matches no file.",
  };
}

function rulesView() {
  if (!report.rules.length) return sheetView("Rules", noRules);
  const rule = here.rule ? rules.get(here.rule) : urgentRules[0];
  if (!rule) return null;
  const picture = rulePicture(rule);
  for (const link of picture.links) link.address = { ...linkAddress(link), rule: rule.name };
  const caption = [
    rule.state === "kept"
      ? "Nothing breaks this rule."
      : (RULE_CAPTIONS[rule.kind] ?? "Numbered arrows count the imports that the rule forbids."),
    picture.leftOut &&
      ` ${plural(picture.leftOut, "smaller arrow")} did not fit; the plan covers them.`,
  ];
  return pictureView(picture, caption, {
    trail: [{ name: "Rules" }, { name: rule.name, address: ruleAddress(rule) }],
    panel: () => rulePanel(rule),
  });
}

function noRules() {
  const mistakes = report.findings.filter((found) => found.kind === "rules.invalid");
  if (mistakes.length) return section("The rules cannot be read", list(mistakes, findingRow));
  return section(
    "This project has no rules yet",
    html(
      "p",
      {},
      "A rule says which code may use which, and why. Each is drawn here, with the imports that break it.",
    ),
    command("For rules that the code already keeps, or nearly:", "doubled-graph rules propose"),
  );
}

const stepMark = (step) => `${placeText(step)} ${step.target}`;

function rulePanel(rule) {
  const paid = Math.max(0, rule.debt_at_start - rule.debt);
  const broken = rule.arrows
    .flatMap((arrow) => arrow.wrong)
    .filter((each) => each.kind === "broken");
  return [
    html("h2", {}, rule.name),
    tags(
      ruleTag(rule),
      rule.broken && rule.debt && tag("warn", `debt ${number(rule.debt)}`),
      tag("plain", rule.kind),
    ),
    html("p", {}, sentence(rule.says)),
    rule.why && html("p", {}, html("b", {}, "Why: "), rule.why),
    rule.unmatched.map((text) => html("p", { class: "notice" }, text)),
    progressBar("Debt paid", paid, rule.debt_at_start),
    listSection("Breaking it now", broken, wrongImportRow, { shown: 4 }),
    listSection("The plan: imports to remove, cheapest first", rule.steps, stepRow, {
      shown: 4,
      markOf: stepMark,
    }),
    listSection(
      "Other rules",
      urgentRules.filter((each) => each !== rule),
      ruleRow,
      { shown: 12 },
    ),
  ];
}

function wrongImportRow(each) {
  return html(
    "div",
    { class: "step" },
    placeOf(each),
    each.kind === "broken" && [" ", tag("bad", "not debt")],
    pathCode(`→ ${each.target}`, "target"),
    each.chain.length > 1 && note(`The chain: ${each.chain.map(placeText).join(" → ")}`),
  );
}

function ruleArrowPanel(link) {
  return [
    html("h2", {}, arrowText(link.from.name, link.to.name)),
    muted("The rule forbids these imports. Those that are recorded as debt do not block."),
    listSection("Imports", link.wrong, wrongImportRow, { shown: 16, markOf: stepMark }),
  ];
}
