# START_MODULE_CONTRACT
#   PURPOSE: Shows modules, their health and their verification as text.
#   SCOPE: The results of `module`, `health` and `verify`.
#   DEPENDS: M-QUERIES
#   LINKS: M-OUTPUT
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_* - one for each result
# END_MODULE_MAP

from collections import Counter
from collections.abc import Iterable
from typing import Any

from doubled_graph.output.agents import activity_lines
from doubled_graph.output.terminal import plural, styled
from doubled_graph.queries.modules.results import (
    Entries,
    Entry,
    Health,
    Matches,
    ModuleDetails,
    Neighbour,
    Runs,
)

_HEALTH_ADVICE = (
    "These states say how completely a module's tests are described. They never block a commit.\n"
    "For one module, run: doubled-graph module health ID"
)


def render_module(module: ModuleDetails, offset: int = 0) -> str:
    labels = ", ".join(filter(None, (module["name"], module["type"], module["status"])))
    files = list(module["files"])
    if (hidden := module["file_count"] - (shown := offset + len(files))) > 0:
        command = f"doubled-graph module show {module['id']} --offset {shown}"
        files.append(f"and {hidden} more: {command} (--limit 0 shows all)")
    lines = [
        styled(module["id"], "bold") + (f" ({labels})" if labels else ""),
        *_field("Purpose", module["summary"]),
        *_field("Declared", f"{module['file']}:{module['line']}"),
        *_field("Paths", module["paths"]),
        *_field("Depends on", ", ".join(map(_edge, module["depends_on"])) or "nothing"),
        *_field("Used by", ", ".join(map(_edge, module["used_by"])) or "nothing"),
        *_field("External", ", ".join(module["external"])),
        *_field("Flows", ", ".join(module["flows"])),
        *_field("Files", files or "none"),
    ]
    if "verification" in module:
        entry = module["verification"]
        lines += _entry(entry) if entry else ["It has no verification entry."]
    return "\n".join(lines)


def render_matches(result: Matches) -> str:
    modules = result["modules"]
    if not modules:
        return f"No module matches {result['query']!r}."
    width = max(len(module["id"]) for module in modules)
    lines = [
        f"{m['id']:{width}}  {', '.join(m['paths'][:2])}  {m['summary']}"
        f"  {styled('(in ' + ', '.join(m['matched']) + ')', 'dim')}"
        for m in modules
    ]
    hidden = result["total"] - len(modules)
    return "\n".join(lines + ([f"and {hidden} more; add a word to the query"] if hidden else []))


def render_module_health(result: Health) -> str:
    issues = (
        f"{i['file']}:{i['line']}: {i['severity']}: {i['code']}: {i['message']}"
        for i in result["issues"]
    )
    return "\n".join([f"{result['module_id']}: {result['state']}", *issues])


def render_project_health(result: dict[str, Any]) -> str:
    states = Counter(result["modules"].values())
    hooks = [hook for hook, is_installed in result["hooks"].items() if is_installed]
    verdict = styled("ok", "green") if result["ok"] else styled("not ok", "red")
    lines = [
        f"doubled-graph {result['tool_version']}: {verdict}",
        *_field("Phase", result["phase"] or ""),
        *_field("Git hooks", ", ".join(hooks) or "none"),
        *_field("Agents", ", ".join(result["agents"]) or "none"),
        *(line for agent in result["agent_activity"] for line in activity_lines(agent)),
        *_field(
            "Modules", ", ".join(f"{count} {state}" for state, count in sorted(states.items()))
        ),
        *_field("Issues", [f"{count} {code}" for code, count in sorted(result["issues"].items())]),
        *(f"error: {problem}" for problem in result["problems"]),
        *(f"warning: {warning}" for warning in result["warnings"]),
    ]
    details = [_HEALTH_ADVICE] if result["issues"] else []
    return "\n".join(lines + details)


def render_entries(result: Entries) -> str:
    entries = result["entries"]
    count = plural(len(entries), "verification entry", "verification entries")
    advice = " Nothing was run; --run does that." if any(e["commands"] for e in entries) else ""
    return "\n".join([*(line for entry in entries for line in _entry(entry)), f"{count}.{advice}"])


def render_runs(result: Runs) -> str:
    lines = []
    for run in result["runs"]:
        verdict = styled("passed", "green") if run["passed"] else styled("FAILED", "red")
        asked_by = ", ".join(run["entries"]) or "the affected tests"
        lines.append(f"{verdict}  {asked_by}  ({run['seconds']:.1f} s)")
        if not run["passed"]:
            lines += [f"  {run['command']}", f"  {run['failure']}"]
            lines += [f"  | {line}".rstrip() for line in run["output"]]
    counts = f"{plural(len(result['runs']), 'command')}: {result['passed']} passed"
    return "\n".join([*lines, f"{counts}, {result['failed']} failed."]) if lines else "Nothing ran."


def _entry(entry: Entry) -> list[str]:
    lines = [
        *_field("Priority", entry["priority"]),
        *_field("In", entry["cwd"]),
        *_field("Run", entry["commands"]),
        *_field("Tests", entry["test_files"]),
        *_field("Scenarios", entry["scenarios"]),
        *_field("Markers", entry["markers"]),
        *_field("Traces", entry["trace_assertions"]),
    ]
    return [styled(entry["id"], "bold"), *(lines or ["  (empty)"])]


def _edge(edge: Neighbour) -> str:
    if edge["runtime"]:
        return f"{edge['id']} (runtime)"
    if not edge["declared"]:
        return f"{edge['id']} (undeclared)"
    return edge["id"] if edge["computed"] else f"{edge['id']} (no import)"


def _field(label: str, value: str | Iterable[str]) -> list[str]:
    values = filter(None, [value] if isinstance(value, str) else value)
    return [f"  {'' if n else label + ':':12}{text}" for n, text in enumerate(values)]
