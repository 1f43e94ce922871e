# START_MODULE_CONTRACT
#   PURPOSE: Writes a target's context as text.
#   SCOPE: Its code, what binds it and its neighbours. A placeholder is never printed.
#   DEPENDS: M-ANCHORS, M-CORE, M-DECLARED, M-QUERIES
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_contexts - the text for one or more targets
#   contract_lines - a contract, one field to a line
# END_MODULE_MAP

from textwrap import dedent
from typing import Any

from doubled_graph.errors import first_few
from doubled_graph.grace.anchors.missing import MISSING
from doubled_graph.grace.declared.model import DERIVED
from doubled_graph.output.companions import companion_lines
from doubled_graph.output.entry_points import entry_lines
from doubled_graph.output.hits import hit_lines, part
from doubled_graph.output.impact import obstacle_lines, without_repeats
from doubled_graph.output.rules import rule_lines
from doubled_graph.output.terminal import plural, styled
from doubled_graph.output.tests import command_line
from doubled_graph.queries.common.several import Answers
from doubled_graph.queries.context.results import Context, ModuleContext

_BOOKKEEPING = ("DEPENDS", "LINKS", "MAP_MODE", "ROLE")
_LONGEST_COMMAND = 160


def render_contexts(answers: Answers[Context]) -> str:
    return without_repeats(list(map(_parts, answers["results"])), answers["not_found"])


def _parts(result: Context) -> list[list[str]]:
    symbol, module = result["symbol"], result["module"]
    span = f", lines {symbol['line']}-{symbol['end_line']}" if "line" in symbol else ""
    inside = _inside(module, result) if module and "files" in module else []
    own = [
        f"{styled(symbol['id'], 'bold')} ({symbol['kind']}{span})",
        *part("Keep in mind", obstacle_lines(result)),
        *_code(result),
        *inside,
        *_neighbours(result),
        *part("Declared as", entry_lines(result["entry_points"][:3]), len(result["entry_points"])),
        *(f"Note: {warning}" for warning in result["warnings"]),
    ]
    return [
        own,
        part("File", _stated(result.get("file_contract"))[:2]),
        _module(module) if module else [],
        part("Rules", rule_lines(result["rules"])),
        companion_lines(result["changes_with"]),
        *_history(result),
    ]


def _code(result: Context) -> list[str]:
    lines = part("Contract", _stated(result["contract"]))
    source, omitted = result.get("source"), result.get("source_lines_omitted", 0)
    if source:
        lines += [f"  {line}".rstrip() for line in dedent(source).split("\n")]
    if omitted:
        end = result["symbol"]["end_line"]
        lines.append(f"  ... {plural(omitted, 'more line')}, from line {end - omitted + 1}")
    if not source or omitted:
        lines += part("Members", result.get("members", []), result.get("member_count", 0))
    blocks = [f"{b['name']} (lines {b['line']}-{b['end_line']})" for b in result.get("blocks", [])]
    return lines + part("Blocks", blocks)


def _inside(module: ModuleContext, result: Context) -> list[str]:
    entries = [
        f"{e['id']}{e['signature'].partition(e['id'].rpartition('::')[2])[2]}"
        + (f"  # {e['doc']}" if e["doc"] else "")
        for e in module["entry_points"]
    ]
    files = [f"{row['file']}: {row['purpose']}".removesuffix(": ") for row in module["files"]]
    commands = [
        command_line(command, entry.get("cwd", ""))
        if len(command) <= _LONGEST_COMMAND
        else f"doubled-graph verify {module['id']} --run"
        for entry in result["verification"]
        for command in entry["commands"]
    ]
    return [
        *part("Most used", entries),
        *part("Files", files, module["file_count"]),
        *part("Verify with", list(dict.fromkeys(commands))),
    ]


def _neighbours(result: Context) -> list[str]:
    totals, callers, callees = result["totals"], result["callers"], result["callees"]
    users, is_unsure = totals["users"], bool(totals["guesses"] + totals["unresolved"])
    in_tests = totals["direct_callers"] - users
    heading = f"Used in {plural(users, 'place')} outside tests and {in_tests:,} in tests"
    heading += ", and perhaps in others" * is_unsure
    heading += " (`impact` has the rest)" * (len(callers) < users or is_unsure)
    uses = f"Uses {totals['direct_callees']:,}"
    uses += f" ({len(callees)} shown)" * (len(callees) < totals["direct_callees"])
    return (part(heading, hit_lines(callers)) or [f"{heading}."]) + part(uses, hit_lines(callees))


def _history(result: Context) -> list[list[str]]:
    decisions = [
        f"{d['decision']}" + (f" ({d['rationale']})" if d["rationale"] else "")
        for d in result["decisions"]
    ]
    tasks = [f"{task['id']} ({task['status']}): {task['title']}" for task in result["tasks"]]
    turns = [f"{t['ts'][:10]} {t['agent'] or t['actor']}: {t['summary']}" for t in result["turns"]]
    passages = [line for row in result["passages"] for line in _passage(row)]
    remarks = [
        f'{r["ts"][:10]} {"user" if r["actor"] == "user" else r["agent"]}: "{r["summary"]}"'
        for r in result["remarks"]
    ]
    return [
        part("Ruled out, dropped or chosen here (picked out)", remarks),
        part("Decisions", decisions),
        part("Tasks", tasks),
        part("Said about it", turns),
        part("From past sessions", passages),
    ]


def _passage(row: dict[str, Any]) -> list[str]:
    return [
        " ".join(row["text"].split()),
        styled(f"  {row['agent']}, {row['ts']}: {row['get']}", "dim"),
    ]


def contract_lines(contract: dict[str, str] | None) -> list[str]:
    return [f"{key}: {value}" for key, value in (contract or {}).items()]


def _stated(contract: dict[str, str] | None) -> list[str]:
    fields = (contract or {}).items()
    return contract_lines({k: v for k, v in fields if k not in _BOOKKEEPING and MISSING not in v})


def _module(module: ModuleContext) -> list[str]:
    is_said = not module["purpose"].startswith((MISSING, DERIVED))
    purpose = f": {module['purpose']}" * is_said
    lines = [f"may use: {first_few(module['depends_on'], 8) or 'nothing'}"]
    if "used_by" in module:
        lines += [
            f"may be used by: {first_few(module['used_by'], 8) or 'nothing'}",
            f"paths: {', '.join(module['paths'])}",
        ]
    return [f"Module {module['id']}{purpose}", *(f"  {line}" for line in lines)]
