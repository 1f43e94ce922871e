# START_MODULE_CONTRACT
#   PURPOSE: Shows findings to a person.
#   SCOPE: Grouped by kind, each with its source line and next step; a long list is summarised.
#   DEPENDS: M-ARCHITECTURE, M-CHECKING, M-CORE, M-PROJECT
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_report - the text of `check` and `detect-changes`
#   outcome - a report in one line
#   render_lint - the text of `lint`
#   lint_summary - its last lines, which count what lint read
# END_MODULE_MAP

import re
from collections import Counter
from collections.abc import Set
from typing import Any

from doubled_graph.architecture.model import has_rules
from doubled_graph.checking.rule import rule_for
from doubled_graph.checking.run import Report
from doubled_graph.findings import Finding
from doubled_graph.output.excerpts import excerpt
from doubled_graph.output.notices import Notice, report_notices
from doubled_graph.output.terminal import one_line, plural, styled
from doubled_graph.project.project import Project

_FEW, _LONG_LIST = 2, 12
_SHOWN_BLOCKING, _SHOWN_OTHERS = 8, 3
_SHOWN_SITES = 3
_COLOURS = {"error": "red", "recorded": "cyan"}


def render_report(report: Report, *, everything: bool = False) -> str:
    notices = report_notices(report)
    head, rest = outcome(report)
    summary = [f"{styled(head, 'red' if report.blocking else 'green')}{rest}."]
    blocks = _render_notices(report.project, notices, everything=everything)
    return "\n\n".join([*blocks, "\n".join([*summary, *_remedies(report, notices)])])


def _render_notices(
    project: Project, notices: list[Notice], *, everything: bool, ids: bool = True
) -> list[str]:
    groups: dict[tuple[str, str], list[Notice]] = {}
    for notice in notices:
        groups.setdefault((notice.label, notice.finding.kind), []).append(notice)
    is_long = len(notices) > _LONG_LIST
    blocks = []
    for (label, kind), group in groups.items():
        causes = {n.finding.identity for n in groups.get(("error", rule_for(kind).follows), ())}
        most = _SHOWN_BLOCKING if label == "error" else _SHOWN_OTHERS
        shown = group[:most] if is_long and not everything else group
        project.snapshot.preload(
            n.finding.file for n in shown if n.finding.file in project.snapshot
        )
        for before, notice in zip([None, *shown], shown, strict=False):
            is_explained = notice.finding.identity in causes
            is_terse = ids and len(group) > _FEW
            details = [] if is_explained else _details(project, notice, before, is_terse)
            blocks.append("\n".join([_headline(notice, ids), *details]))
        if hidden := len(group) - len(shown):
            blocks.append(styled(f"... and {hidden:,} more {kind}; --verbose lists them", "dim"))
    return [*blocks, _tally(groups)] if is_long else blocks


def _headline(notice: Notice, with_id: bool) -> str:
    finding = notice.finding
    label = styled(notice.label, _COLOURS.get(notice.label, "yellow"))
    name = styled(f" [{notice.recorded_as or finding.id}]", "dim") if with_id else ""
    place = styled(one_line(notice.place), "bold")
    return f"{place}: {label} {finding.kind}: {one_line(finding.message)}{name}"


def _details(project: Project, notice: Notice, before: Notice | None, is_terse: bool) -> list[str]:
    finding = notice.finding
    lines = [*_source(project, notice), *_other_sites(finding)]
    if finding.hint not in ("", before and before.finding.hint):
        lines.append(f"  {styled('help:', 'cyan')} {one_line(finding.hint)}")
    if is_terse and before and notice.ways and _any_id(notice) == _any_id(before):
        return [*lines, styled(f"  the same commands apply, with the id {finding.id}", "dim")]
    width = max((len(purpose) for purpose, _ in notice.ways), default=0) + 1
    return lines + [f"  {why + ':':{width}} {styled(how, 'cyan')}" for why, how in notice.ways]


def _any_id(notice: Notice) -> list[str]:
    id_or_bundle = rf"{notice.finding.id}(?:-\w+)?"
    return [re.sub(id_or_bundle, "", how.lower()) for _, how in notice.ways]


def _source(project: Project, notice: Notice) -> list[str]:
    finding = notice.finding
    if not finding.line or (rule_for(finding.kind).about_whole_file and finding.line == 1):
        return []
    here = [s.text for s in finding.sites if (s.file, s.line) == (finding.file, finding.line)]
    # `from shop import cart` spells only the end of shop.cart.
    subjects = [*here, finding.to_module or "", *(text.rpartition(".")[2] for text in here)]
    return excerpt(
        project, finding.file, finding.line, subjects, _COLOURS.get(notice.label, "yellow")
    )


def _other_sites(finding: Finding) -> list[str]:
    others = (s for s in finding.sites if (s.file, s.line) != (finding.file, finding.line or 1))
    places = list(dict.fromkeys(f"{s.file}:{s.line}" if s.text else s.file for s in others))
    more = f" and {len(places) - _SHOWN_SITES:,} more" if places[_SHOWN_SITES:] else ""
    return [one_line(f"  also at {', '.join(places[:_SHOWN_SITES])}{more}")] if places else []


def _tally(groups: dict[tuple[str, str], list[Notice]]) -> str:
    rows = [f"{len(group):7,}  {label:8}  {kind}" for (label, kind), group in groups.items()]
    return "\n".join([*rows, styled("`doubled-graph explain KIND` says what each means.", "dim")])


def outcome(report: Report) -> tuple[str, str]:
    """The verdict, and the rest of its sentence."""
    project, scope = report.project, report.scope
    if project.declared.unreadable:
        return "Blocked: the declared graph cannot be read", ""
    counts = Counter(Notice(v.finding, v.blocking, v.recorded_as).label for v in report.verdicts)
    others = [f", {counts[label]:,} {label}" for label in ("to do", "recorded") if counts[label]]
    if counts["warning"]:
        others.append(f", {plural(counts['warning'], 'warning')}")
    looked_at = (
        plural(len(scope.changed_paths()), "changed file")
        if scope.bases
        else f"{plural(len(project.source_files), 'source file')} in "
        f"{plural(len(project.declared.modules), 'module')}"
    )
    phase: str = project.settings.phase
    if not project.declared.exists and has_rules(project.snapshot):
        looked_at, phase = looked_at.removesuffix(" in 0 modules"), "rules only"
    head = (
        f"Blocked by {plural(report.blocking, 'finding')}" if report.blocking else "Nothing blocks"
    )
    return head, f"{''.join(others)} ({looked_at}; {phase})"


def _remedies(report: Report, notices: list[Notice]) -> list[str]:
    """Commands for the to-do list; what blocks has remedies of its own."""
    locked = {notice.finding.module_id for notice in notices if notice.recorded_as} - {None}
    free = [notice for notice in notices if notice.finding.module_id not in locked]
    counts = Counter(_remedy(report.project, n.finding, locked) for n in free if n.label == "to do")
    counts["check --fix"] += sum(n.label == "warning" and n.finding.fixable for n in free)
    return [
        f"{purpose} ({counts[name]:,} of them): {styled(f'doubled-graph {name}', 'cyan')}"
        for name, purpose in (
            ("sync", "To update .grace/ to match the code"),
            ("annotate", "To write the missing contracts"),
            ("check --fix", "To fix the findings that need no decision"),
        )
        if counts[name]
    ]


def _remedy(project: Project, finding: Finding, locked: Set[str | None]) -> str:
    to_do = rule_for(finding.kind).to_do
    command = to_do if isinstance(to_do, str) else to_do(project, finding, locked)
    return command or ("check --fix" if finding.fixable else "")


def render_lint(
    project: Project, notices: list[Notice], report: dict[str, Any], verbose: bool
) -> str:
    blocks = _render_notices(project, notices, everything=verbose, ids=False)
    return "\n\n".join([*blocks, lint_summary(report)])


def lint_summary(report: dict[str, Any]) -> str:
    counts = report["summary"]
    found = f"{plural(counts['errors'], 'error')} and {plural(counts['warnings'], 'warning')}"
    artifacts = plural(report["xmlFilesChecked"], "XML file")
    anchored = plural(report["governedFiles"], "file")
    lines = [
        f"{found if counts['issues'] else 'No issues'} in {artifacts} and {anchored} with anchors."
    ]
    if fixable := sum(issue["fixable"] for issue in report["issues"]):
        lines.append(f"`doubled-graph lint --fix` fixes {fixable:,} of them.")
    return "\n".join(lines)
