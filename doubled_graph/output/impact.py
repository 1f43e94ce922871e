# START_MODULE_CONTRACT
#   PURPOSE: Writes an impact as text.
#   SCOPE: What binds the edit, then the users outside tests, then the tests. Nothing twice.
#   DEPENDS: M-QUERIES
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_impacts - the text for one or more targets
#   render_diff_impact - the text for a change, with what it broke first
#   obstacle_lines - locks, beliefs and bundles, one to a line
#   without_repeats - several answers as one text
# END_MODULE_MAP

from collections.abc import Sequence

from doubled_graph.output.companions import companion_lines, left_out_lines
from doubled_graph.output.entry_points import entry_lines, reached_from
from doubled_graph.output.hits import hit_lines, part
from doubled_graph.output.rules import rule_lines
from doubled_graph.output.terminal import plural, styled
from doubled_graph.output.tests import ALL_TESTS, test_lines
from doubled_graph.queries.common.results import HitRow, Obstacles
from doubled_graph.queries.common.several import Answers
from doubled_graph.queries.impact.mentions import Mention
from doubled_graph.queries.impact.results import ChangedSymbol, DiffImpact, Place, TargetImpact

_RISK_COLOURS = {"LOW": "green", "MEDIUM": "yellow", "HIGH": "red", "CRITICAL": "red"}
_MOST_WITH_NAMES, _MOST_BESIDE_HEIRS = 30, 8
_COMPLETE = "This list is complete outside tests."
_NOWHERE_ELSE = "Nothing else outside tests names it."
_THE_REST = "For indirect callers, entry points and uses in tests, add --limit 0"

_Impact = TargetImpact | DiffImpact


def render_impacts(answers: Answers[TargetImpact]) -> str:
    results = answers["results"]
    text = without_repeats(list(map(_target_parts, results)), answers["not_found"])
    closing = sorted({line for result in results for line in _closing(result)})
    gap = [""] * bool(closing and (results[1:] or answers["not_found"]))
    return "\n".join([text, *gap, *closing])


def without_repeats(answers: list[list[list[str]]], not_found: list[str]) -> str:
    """Each answer is a list of parts. Of those after the first, one that was said is left out."""
    said: list[list[str]] = []
    texts = []
    for first, *rest in answers:
        new = [lines for lines in rest if lines not in said]
        said += new
        texts.append("\n".join(line for lines in (first, *new) for line in lines))
    return "\n\n".join([*texts, *not_found])


def _target_parts(result: TargetImpact) -> list[list[str]]:
    target = result["target_resolved"]
    line = f"line {target['line']}" if "line" in target else ""
    module = (
        target["module_id"] if target["kind"] != "module" and result["affected_modules"] else ""
    )
    details = ", ".join(filter(None, [target["kind"], line, module]))
    usual = "references" * (target["kind"] not in ("function", "method"))
    is_upstream = result["direction"] != "downstream"
    users = _direct(result, usual) + _verdict(result) if is_upstream else []
    rest = _rest(result, result["other_mentions"], target["id"])
    is_entry = target["kind"] in ("route", "page") and "name" in target
    details = (
        details.replace(line, f"{target['file']}:{target['line']} {target['name']}")
        if is_entry
        else details
    )
    return [
        [f"{styled(target['id'], 'bold')} ({details}), {_risk(result)}", *users, *rest],
        part("Rules", rule_lines(result["rules"])),
        companion_lines(result["changes_with"]),
    ]


def render_diff_impact(result: DiffImpact) -> str:
    totals = result["totals"]
    if not totals["files"]:
        return f"{result['diff']}: no file is changed"
    lines = [
        f"{result['diff']}: {plural(totals['files'], 'file')} changed, "
        f"{plural(totals['broken'], 'use')} broken, {_risk(result)}",
        *part(
            "Broken", [f"{_place(r)}: {r['reason']}" for r in result["broken"]], totals["broken"]
        ),
    ]
    for key in ("removed", "changed", "added"):
        lines += part(key.capitalize(), list(map(_change, result[key])), totals[key])
    lines += [*_direct(result), *_rest(result), *left_out_lines(result["left_out"])]
    return "\n".join(lines + _closing(result))


def _risk(result: _Impact) -> str:
    return f"risk {styled(result['risk']['level'], _RISK_COLOURS[result['risk']['level']])}"


def _direct(result: _Impact, usual: str = "") -> list[str]:
    users, totals = _users(result["direct"]), result["totals"]
    in_tests = [row for row in result["direct"] if row.get("test") and "used_in" not in row]
    unsure = [row for row in result["guesses"] + result["unresolved"] if "used_in" not in row]
    places = plural(totals["users"], "place")
    heading = f"Used in {places} outside tests and {totals['direct_in_tests']:,} in tests"
    shown = f" ({len(users)} shown)" if len(users) < totals["users"] else ""
    lines = _user_lines(users, usual) + hit_lines(in_tests, usual=usual)
    if not totals["users"] and result.get("other_mentions"):
        heading = f"No direct use outside tests, and {totals['direct_in_tests']:,} in tests"
    more = f" ({len(unsure)} of {totals['unsure']:,})" if len(unsure) < totals["unsure"] else ""
    return [
        *(part(heading + shown, lines) or [f"{heading}."]),
        *part(f"May be used by (only the name matches){more}", hit_lines(unsure)),
    ]


def _user_lines(users: list[HitRow], usual: str) -> list[str]:
    """Subclasses go first and by name, since their methods would bury them."""
    heirs = [row for row in users if row["kind"] == "inherits"]
    others = [row for row in users if row["kind"] != "inherits"]
    is_few = len(others) <= (_MOST_BESIDE_HEIRS if heirs else _MOST_WITH_NAMES)
    return [
        *(f"inherited in {line}" for line in hit_lines(heirs, usual="inherits")),
        *hit_lines(others, with_names=is_few, usual=usual),
    ]


def _users(rows: list[HitRow]) -> list[HitRow]:
    return [row for row in rows if not row.get("test") and "used_in" not in row]


def _verdict(result: TargetImpact) -> list[str]:
    totals, mentions = result["totals"], result["other_mentions"]
    if (count := totals["other_mentions"]) is None:
        is_symbol = result["target_resolved"]["kind"] not in ("file", "module", "route", "page")
        return ["A search for its name cannot confirm this list."] * is_symbol
    texts = [f"{each['file']}:{each['line']}  {each['text']}" for each in mentions]
    lines = part("The name also appears at", texts, count)
    if not _has_all_users(result) or len(mentions) < count:
        return [*lines, "This list was shortened, so a use may be missing."]
    return [*lines, _COMPLETE if result["complete"] else _NOWHERE_ELSE]


def _rest(result: _Impact, mentions: Sequence[Mention] = (), own: str = "") -> list[str]:
    totals = result["totals"]
    listed = result["direct"] + result["guesses"] + result["transitive"]
    # A note that only points at a use or a mention would repeat the list above it.
    shown = [(each["file"], each["line"]) for each in mentions]
    shown += [(row["file"], n) for row in listed for n in row.get("lines", [row["line"]])]
    places = tuple(f"a setting, at {file}:{line}" for file, line in shown)
    further = [row for row in result["transitive"] if "used_in" not in row]
    modules = [
        row["id"] + " (at run time)" * row.get("runtime", False)
        for row in result["affected_modules"]
    ]
    more = f" and {totals['modules'] - len(modules)} more" * (totals["modules"] > len(modules))
    entries = [row for row in result["entry_points"] if row["name"] != own]
    entry_count = totals["entry_points"] - (len(result["entry_points"]) - len(entries))
    return [
        *(f"Note: {note}" for note in result["warnings"] if not note.endswith(places)),
        *part("Keep in mind", obstacle_lines(result)),
        *part("Uses", hit_lines([row for row in listed if "used_in" in row])),
        *part("Further callers", hit_lines(further)),
        # The shortest answer leaves out the modules, and the places of entry points.
        *(
            part("Reached from", entry_lines(entries), entry_count)
            if modules and entries
            else reached_from(entries, entry_count)
        ),
        *[f"Modules: {', '.join(modules)}{more}"] * (len(modules) > 1),
        *test_lines(result, totals["tests"], totals["test_files"]),
        *_left_out(result),
    ]


def _closing(result: _Impact) -> list[str]:
    """What is said once for all targets."""
    has_more_tests = len(result["tests"]) < result["totals"]["tests"]
    has_more_entries = len(result["entry_points"]) < result["totals"]["entry_points"]
    has_more_uses = bool(result["page"]["omitted"] or has_more_entries) and not _left_out(result)
    return [ALL_TESTS] * has_more_tests + [_THE_REST] * has_more_uses


def _left_out(result: _Impact) -> list[str]:
    """A bare count would cast doubt on a list of users that is whole."""
    page, is_upstream = result["page"], result.get("direction", "upstream") == "upstream"
    if not page["omitted"] or (is_upstream and _has_all_users(result) and not page["next_offset"]):
        return []
    next_page = f"--offset {page['next_offset']} or " * (page["next_offset"] is not None)
    return [f"{page['omitted']:,} more: {next_page}--limit 0"]


def _has_all_users(result: _Impact) -> bool:
    shown = len(_users(result["direct"] + result["guesses"] + result["unresolved"]))
    return shown >= result["totals"]["users"] + result["totals"]["unsure"]


def _place(row: Place) -> str:
    return f"{row['file']}:{row['line']} {row['name'] or '(top level)'}"


def _change(row: ChangedSymbol) -> str:
    signatures = f": {row['old_signature']} -> {row['signature']}" if "signature" in row else ""
    return _place(row) + signatures


def obstacle_lines(result: Obstacles) -> list[str]:
    return [
        *(
            f"lock {row['id']} on {', '.join(row['modules'])}: {row['reason']}"
            for row in result["locks"]
        ),
        *(
            f"belief {row['id']} ({row['state']}) at {row['anchor']}: {row['belief']}"
            for row in result["beliefs"]
        ),
        *(f"bundle {row['id']} ({row['status']}): {row['summary']}" for row in result["changes"]),
    ]
