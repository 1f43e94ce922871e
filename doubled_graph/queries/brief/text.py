# START_MODULE_CONTRACT
#   PURPOSE: Writes the brief as Markdown.
#   SCOPE: It lies here, not in output/, because the budget is measured on this text.
#   DEPENDS: M-CORE, M-DECLARED
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   brief_text - a brief, whole or cut down, as text
#   way_text - one way to start or test the project
# END_MODULE_MAP

from collections.abc import Callable, Iterator
from typing import TypeVar

from doubled_graph.errors import first_few
from doubled_graph.grace.declared.model import DERIVED
from doubled_graph.queries.brief import results
from doubled_graph.queries.common.results import BundleRow
from doubled_graph.queries.rules.binding import BindingRule

_Item = TypeVar("_Item")
_MOST_IN_DETAIL, _MOST_COMMITS, _MOST_COMMANDS, _LONGEST_COMMAND = 10, 3, 3, 160
_PHASES = {
    "migration": "only approved modules are enforced, and other findings are a to-do list",
    "post_migration": "commits that drift from .grace/ are refused",
}
# Where to read the rest of a list that the budget cut short.
_REST: dict[results.Section, tuple[str, str]] = {
    "about": ("statements", ".grace/context/"),
    "modules": ("modules", ".grace/graph/"),
    "flows": ("data flows", ".grace/graph/"),
    "verification": ("test commands", "`doubled-graph verify MODULE`"),
    "locks": ("locks", "`doubled-graph drift list`"),
    "rules": ("rules", "`doubled-graph rules list`"),
    "bundles": ("active changes", "`doubled-graph change list`"),
    "tasks": ("open tasks", "`doubled-graph conversation task list`"),
    "decisions": ("decisions", ".grace/decisions/ and .conversation-esaa/decisions.md"),
    "beliefs": ("beliefs", "`doubled-graph belief list`"),
}


def brief_text(brief: results.Brief) -> str:
    sections = [
        (f"# {_short(brief['name'])}", [*_overview(brief), *_each(_about(brief["about"]), str)]),
        ("## Rules", _each(brief["rules"], _rule)),
        ("## Modules", list(_modules(brief))),
        ("## Data flows", _each(brief["flows"], _flow)),
        ("## How to run and test", _each(_running(brief), str)),
        ("## Locked: do not edit", _each(brief["locks"], _lock)),
        ("## Active changes", _each(brief["bundles"], _bundle)),
        ("## Open findings (`doubled-graph check` has all)", list(_findings(brief))),
        ("## Recent commits", _each(brief["commits"][:_MOST_COMMITS], _commit)),
        ("## Open tasks", _each(brief["tasks"], _task)),
        ("## Decisions", _each(brief["decisions"], _decision)),
        ("## Beliefs", _each(brief["beliefs"], _belief)),
        ("## Not shown", list(_left_out(brief))),
    ]
    return "\n\n".join("\n".join([title, *lines]) for title, lines in sections if lines)


def _each(items: list[_Item], line: Callable[[_Item], str]) -> list[str]:
    """A file's name may hold a line break too."""
    return ["- " + line(item).replace("\n", "\\n") for item in items]


def _short(text: str, limit: int = 200) -> str:
    """One line, so that a user's text cannot pass for a heading or crowd out the rest."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    last_gap = line.rfind(" ", limit * 3 // 4, limit + 1)
    return f"{line[: last_gap if last_gap > 0 else limit].rstrip(',;:')}..."


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."


def _overview(brief: results.Brief) -> Iterator[str]:
    totals, gates = brief["totals"], brief["gates_passed"]
    passed = f" Gates passed: {gates} of {totals['modules']}." if gates else ""
    yield (
        f"Modules: {totals['modules']}. Source files: {brief['source_files']}. "
        f"Phase: {brief['phase']} ({_PHASES[brief['phase']]}).{passed}"
    )
    if work := brief["uncommitted"]:
        where = f", in {first_few(work['modules'], 4)}" if work["modules"] else ""
        files = f" Uncommitted files: {work['files']}{where}." if work["files"] else ""
        yield f"Branch: {work['branch'] or '(detached)'}.{files}"
    if totals["findings"]:
        yield f"Open findings: {totals['findings']}, of which {brief['blocking']} block."
    if totals["modules"] and not totals["verification"]:
        yield "No module declares a command that verifies it."
    yield from (f"Warning: {_short(warning)}" for warning in brief["warnings"])


def _about(statements: list[results.Statement]) -> list[str]:
    texts: dict[str, list[str]] = {}
    for item in statements:
        is_general = item["label"] in ("Summary", "Source")
        label = item["topic"].capitalize() if is_general else item["label"]
        texts.setdefault(label, []).append(_short(item["text"], 300))
    if "Manifest" in texts:
        texts.pop("Dependencies", None)  # it lists them all, and is up to date
    lines = (f"{label}: {_joined(each)}" for label, each in texts.items())
    return [line.removeprefix("Requirements: ") for line in lines]


def _joined(texts: list[str]) -> str:
    between = " " if texts[0].endswith(".") else ", "
    return between.join(texts)


def _running(brief: results.Brief) -> list[str]:
    """Many modules' commands are one runner with different files, so the runner stands for them."""
    is_few = 0 < brief["totals"]["verification"] <= _MOST_COMMANDS
    ways = [way for way in brief["running"] if way["job"] == "start" or not is_few]
    runners = tuple(way["command"] for way in ways if way["job"] == "test")
    declared = [each for each in brief["verification"] if not each["command"].startswith(runners)]
    declared = [each for each in declared if is_few or len(each["command"]) <= _LONGEST_COMMAND]
    lines = [*map(way_text, ways), *map(_command, declared[:_MOST_COMMANDS])]
    return lines + ["Test an edit: `doubled-graph verify --affected --run`"] * bool(runners)


def way_text(way: results.Way) -> str:
    where = "" if way["cwd"] == "." else f" in {way['cwd']}"
    return f"{way['job'].capitalize()}: `{_short(way['command'])}`{where}"


def _modules(brief: results.Brief) -> Iterator[str]:
    shown, total = brief["modules"], brief["totals"]["modules"]
    if total <= _MOST_IN_DETAIL:
        yield from _each(sorted(shown, key=lambda m: (-m["layer"], m["id"])), _module_in_detail)
        return
    parts = list(dict.fromkeys(module["part"] for module in shown))
    if 0 < len(shown) < total:
        yield f"The {len(shown)} most connected or largest."
        areas = [f"{area} ({count})" for area, count in brief["areas"].items()]
        if areas and not any(parts):
            yield f"Most lie in: {_short(', '.join(areas), 300)}."
    # What was only derived from the code is not worth the place of another module.
    left = [m | {"purpose": None} if (m["purpose"] or "").startswith(DERIVED) else m for m in shown]
    left.sort(key=lambda module: module["paths"])
    for part in parts:
        yield from [f"### {_short(part or 'others')}"] * any(parts)
        yield from _each([module for module in left if module["part"] == part], _module)


def _module(module: results.Module) -> str:
    place = first_few([path or "." for path in module["paths"]], 1)
    status = module["status"] if module["status"] in ("planned", "deprecated") else ""
    aside = "; ".join(filter(None, [place, status, "gate passed" * module["gated"]]))
    purpose = f": {_sentence(_short(module['purpose'], 120))}" if module["purpose"] else ""
    return module["id"] + f" ({aside})" * bool(aside) + purpose


def _module_in_detail(module: results.Module) -> str:
    parts = [f"[{module['layer']}] {_module(module)}"]
    if module["entry_points"] and module["entry_points"] != module["paths"]:
        folder = f"{module['paths'][0]}/" if len(module["paths"]) == 1 else ""
        parts.append(f"Entry: {', '.join(p.removeprefix(folder) for p in module['entry_points'])}.")
    if downwards := [used for used in module["uses"] if used not in module["uses_upwards"]]:
        parts.append(f"Uses {first_few(downwards, 4)}.")
    if module["uses_upwards"]:
        parts.append(f"Uses, in a cycle, {first_few(module['uses_upwards'], 2)}.")
    return " ".join(parts)


def _rule(rule: BindingRule) -> str:
    return _short(f"{rule['name']}: {rule['says']}. {rule['why']}", 600)


def _flow(flow: results.Flow) -> str:
    return f"{flow['id']}: {_short(flow['summary'])}".removesuffix(": ")


def _command(entry: results.Command) -> str:
    # Half a command would be worse than none.
    is_long = len(entry["command"]) > _LONGEST_COMMAND
    command = f"doubled-graph verify {entry['modules'][0]} --run" if is_long else entry["command"]
    where = "" if entry["cwd"] == "." or is_long else f" in {entry['cwd']}"
    return (
        f"{first_few(entry['modules'], 3 if len(entry['modules']) == 3 else 1)}: `{command}`{where}"
    )


def _lock(lock: results.Lock) -> str:
    details = [f"{lock['id']}, {lock['file']}:{lock['line']}"]
    details += [
        f"{key.replace('_', ' ')} {_short(value, 60)}"
        for key in ("owner", "deadline", "lifted_until")
        if (value := lock[key])
    ]
    return f"{lock['locks']} ({'; '.join(details)}): {_short(lock['reason'] or 'no reason given')}"


def _bundle(bundle: BundleRow) -> str:
    return f"{bundle['id']} ({bundle['status']}): {_short(bundle['summary'])}"


def _findings(brief: results.Brief) -> Iterator[str]:
    """Those that block nothing are no concern of most tasks."""
    if brief["blocking"]:
        yield from _each(brief["findings"], _finding)


def _finding(finding: results.Finding) -> str:
    place = f"{finding['file']}:{finding['line']}" if finding["line"] else finding["file"]
    return f"{place}: {_short(finding['message'])} [{finding['kind']} {finding['id']}]"


def _commit(commit: results.Commit) -> str:
    modules = f" ({first_few(commit['modules'], 3)})" if commit["modules"] else ""
    return f"{commit['date']} {commit['commit']} {_short(commit['subject'], 100)}{modules}"


def _task(task: results.Task) -> str:
    step = f" Next: {_short(task['next_step'])}" if task["next_step"] else ""
    return f"{task['id']} ({task['status']}): {_sentence(_short(task['title'] or ''))}{step}"


def _decision(decision: results.Decision) -> str:
    why = f" Why: {_short(decision['rationale'])}" if decision["rationale"] else ""
    return f"{(decision['ts'] or '')[:10]} {_sentence(_short(decision['decision']))}{why}"


def _belief(belief: results.Belief) -> str:
    stale = " (stale: its code has changed)" if belief["state"] == "stale" else ""
    place = "::".join(filter(None, [belief["file"], belief["symbol"]]))
    return f"{place}{stale}: {_short(belief['belief'])}"


def _left_out(brief: results.Brief) -> Iterator[str]:
    for section, (noun, source) in _REST.items():
        is_covered = section == "verification" and any(w["job"] == "test" for w in brief["running"])
        if (missing := brief["totals"][section] - len(brief[section])) and not is_covered:
            yield f"- {noun}: {missing} more, see {source}"
