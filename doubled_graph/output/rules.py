# START_MODULE_CONTRACT
#   PURPOSE: Shows architecture rules, their debt and the plan to pay it, as text.
#   SCOPE: The results of queries/rules/.
#   DEPENDS: M-CORE, M-QUERIES
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_rules - `rules list`
#   render_plans - `rules plan`
#   render_permission - `rules may-use`
#   rule_lines - the rules that bind a file, for `context` and the brief
# END_MODULE_MAP

from __future__ import annotations

from typing import TYPE_CHECKING

from doubled_graph.errors import capped, first_few
from doubled_graph.output.terminal import one_line, plural, styled

if TYPE_CHECKING:
    from doubled_graph.queries.rules.binding import BindingRule
    from doubled_graph.queries.rules.listing import RuleList, RuleRow
    from doubled_graph.queries.rules.may_use import Permission
    from doubled_graph.queries.rules.plan import Plans, Step

_COLOURS = {"kept": "green", "in debt": "yellow", "broken": "red"}
_MOST_STEPS = 10


def render_rules(result: RuleList, *, with_imports: bool = False) -> str:
    if not result["rules"]:
        return "There are no rules yet. For suggestions, run: doubled-graph rules propose"
    lines = [line for row in result["rules"] for line in _rule(row, with_imports)]
    lines += [f"Note: {one_line(warning)}" for warning in result["warnings"]]
    if any(row["imports"] for row in result["rules"]):
        lines.append("To see which imports to remove, easiest first, run: doubled-graph rules plan")
    return "\n".join(lines)


def _rule(row: RuleRow, with_imports: bool) -> list[str]:
    counts = [f"by {plural(row['broken'], 'import')}"] if row["broken"] else []
    if row["debt"] or row["debt_at_start"]:
        counts.append(f"debt {row['debt']:,}, from {row['debt_at_start']:,} when it was added")
    state = styled(row["state"], _COLOURS[row["state"]])
    details = [row["says"], *([f"Why: {row['why']}"] if row["why"] else [])]
    details += [f"Note: {each}" for each in row["unmatched"]]
    if with_imports:
        details += [_import(i["file"], str(i["line"]), i["target"]) for i in row["imports"]]
    head = f"{styled(row['name'], 'bold')}: {state}" + (f" ({'; '.join(counts)})" if counts else "")
    return [head, *(f"  {one_line(line)}" for line in details)]


def render_plans(result: Plans, *, whole: bool) -> str:
    blocks = [f"Note: {one_line(warning)}" for warning in result["warnings"]]
    for plan in result["plans"]:
        steps = list(map(_step, plan["steps"]))
        shown = steps if whole else capped(steps, _MOST_STEPS, "; --verbose lists them")
        head = f"{styled(plan['name'], 'bold')}: {plural(len(steps), 'import')} to remove"
        blocks.append("\n".join([head, *(f"  {one_line(line)}" for line in shown)]))
    return "\n\n".join(blocks if result["plans"] else [*blocks, "There is nothing to remove."])


def _step(step: Step) -> str:
    text = _import(step["file"], ",".join(map(str, step["lines"])), step["target"])
    if not step["target"]:
        return text
    notes = [f"used on {plural(step['mentions'], 'line')}" if step["mentions"] else "not mentioned"]
    notes += ["type-only"] * step["type_only"] + ["could be moved"] * step["movable"]
    names = f"{first_few(step['names'], 3)}: " if step["names"] else ""
    return f"{text} ({names}{', '.join(notes)})"


def _import(file: str, lines: str, target: str) -> str:
    return f"{file}:{lines} -> {target}" if target else f"{file} is in no layer"


def render_permission(result: Permission) -> str:
    answer = "Yes: {} may use {}." if result["allowed"] else "No: {} may not use {}."
    lines = [answer.format(result["file"], result["target"])]
    for each in result["objections"]:
        lines += [f"  {each['message']}", *([f"    {each['hint']}"] if each["hint"] else [])]
    return "\n".join([*lines, *(f"Note: {warning}" for warning in result["warnings"])])


def rule_lines(rows: list[BindingRule]) -> list[str]:
    return [
        one_line(f"{row['name']}: {row['says']}. {row['why']}".strip())
        + (f" ({plural(row['debt'], 'old exception')}; add none)" if row["debt"] else "")
        for row in rows
    ]
