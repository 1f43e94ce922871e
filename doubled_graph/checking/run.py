# START_MODULE_CONTRACT
#   PURPOSE: Judges a scope: which findings it answers for, and which of them block.
#   SCOPE: What `check`, `detect-changes`, the hooks and the MCP server share.
#   DEPENDS: M-ARCHITECTURE, M-CORE, M-DECLARED, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-CHECKING
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Report - the verdicts, and what they were reached from
#   judge - the entry point
#   judge_everything - the report on a whole project, which must have a graph
# END_MODULE_MAP

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.architecture.model import has_rules
from doubled_graph.checking.authority import Authority
from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.locks import erased_locks, lapsed_entries
from doubled_graph.checking.policy import Policy, Verdict
from doubled_graph.checking.project_findings import ProjectFindings
from doubled_graph.checking.quick import concerned_rules
from doubled_graph.checking.rule import all_rules, rule_for, rules_for
from doubled_graph.checking.scopes import Scope, amended_scope
from doubled_graph.checking.sound_base import with_sound_artifacts
from doubled_graph.checking.unread import account_for_unread
from doubled_graph.errors import UserError
from doubled_graph.findings import Finding
from doubled_graph.grace.declared.reader import preload_artifacts
from doubled_graph.grace.records.approvals import APPROVALS_FOLDER, Edit
from doubled_graph.grace.records.drift_file import DRIFT_FILES, read_entries
from doubled_graph.grace.records.gates import read_gates
from doubled_graph.grace.records.store import as_conflict
from doubled_graph.project.project import Project
from doubled_graph.project.settings import SETTINGS_FILE
from doubled_graph.repo.journal import Journal
from doubled_graph.repo.snapshot import Edits


class Report(Struct, frozen=True):
    scope: Scope
    project: Project
    """The result, under the settings by which it was judged."""
    verdicts: list[Verdict]
    warnings: list[str] = []
    to_stage: dict[str, list[str]] = {}
    """Files that resolve a finding but are not staged yet, by finding id."""

    @property
    def blocking(self) -> int:
        return sum(verdict.blocking for verdict in self.verdicts)


# START_CONTRACT: judge
#   PURPOSE: Report what a scope answers for, and what of it blocks.
#   INPUTS: { scope: Scope, lint: bool - lint too, old: bool - keep what the base had }
#   OUTPUTS: { Report }
#   SIDE_EFFECTS: Fills the cache.
#   CHECKED: 2026-12-31
# END_CONTRACT: judge
def judge(scope: Scope, *, lint: bool = True, old: bool = False) -> Report:
    report = _judge(scope, lint=lint, old=old)
    if scope.name == "staged" and report.blocking and (amended := amended_scope(scope)):
        scope, report = amended, _judge(amended, lint=lint, old=old)
    if scope.name == "staged" and report.blocking and not old:
        with suppress(UserError):  # what is not staged may be half written
            report = replace(report, to_stage=_resolved_by_staging(report, lint=lint))
    if report.blocking:
        return _with_doubt(report)
    reported = {verdict.finding.file for verdict in report.verdicts}
    unread = account_for_unread(scope, report.project, reported)
    return replace(report, warnings=[*report.warnings, *unread])


def judge_everything(project: Project) -> Report:
    project.require_graph()
    return judge(Scope("all", project.repository, project.snapshot))


def _resolved_by_staging(report: Report, *, lint: bool) -> dict[str, list[str]]:
    fixable = {v.finding.file for v in report.verdicts if v.blocking and v.finding.fixable}
    if not (edits := _unstaged_records(report.scope, fixable)):
        return {}
    staged = replace(report.scope, result=report.scope.result.with_edits(edits))
    before, after = (
        {verdict.finding.id for verdict in each.verdicts if verdict.blocking}
        for each in (report, _judge(staged, lint=lint, old=False))
    )
    return dict.fromkeys(before - after, sorted(edits)) if after < before else {}


def _unstaged_records(scope: Scope, fixable: set[str]) -> Edits:
    """Approvals, DRIFT.md and fixes that were written but not staged, as edits to the index."""
    root, index = scope.repository.root, scope.result
    approvals = (f"{APPROVALS_FOLDER}/{p.name}" for p in (root / APPROVALS_FOLDER).glob("*.json"))
    has_drift_file = any((root / path).is_file() for path in DRIFT_FILES)
    if not fixable and not has_drift_file and all(path in index for path in approvals):
        return {}  # the usual case, told without listing the working tree
    tree = scope.repository.working_tree()
    return {
        path: tree.read(path) if path in tree else None
        for path in tree.changed_from(index)
        if path.startswith(".grace/") or path in DRIFT_FILES or path in fixable
    }


def _judge(scope: Scope, *, lint: bool, old: bool) -> Report:
    preload_artifacts(scope.result, SETTINGS_FILE, ".gitattributes")
    own = Project(scope.repository, scope.result)
    authorities = [Authority(with_sound_artifacts(own, base), own) for base in scope.bases]
    # A parent from before the adoption demands nothing, and excuses nothing either.
    governing = [each for each in authorities if each.governed or each.has_rules]
    if not (own.declared.exists or governing or has_rules(scope.result)):
        return _without_a_graph(scope, own)
    if own.declared.unreadable:
        return _unreadable(scope, own, lint=lint)
    if has_rules(scope.result) and (report := _with_invalid_rules(scope, own, lint=lint)):
        return report
    edits = _common([authority.unapproved() for authority in governing])
    project = _without_relaxations(own, governing, edits)
    result = ProjectFindings(project)
    comparisons = [Comparison(scope, base, result) for base in scope.bases]
    rules = concerned_rules(comparisons[0]) if len(comparisons) == 1 and not old else None
    for authority, comparison in zip(authorities, comparisons, strict=True):
        # Unlike other edits, a lock may not be lost on either side of a merge.
        erased = erased_locks(comparison)
        edits += [edit for edit in erased if not authority.approves(edit) and edit not in edits]
        comparison.unapproved = edits

    findings = _change_findings(comparisons)
    if own.declared.exists or has_rules(scope.result):
        found = result.of_rules(rules_for(project) if rules is None else rules, lint=lint)
        findings += _answerable(project, found, comparisons, keep_old=old)
    verdicts = _policy(project, comparisons, edits).judge(_without_echoes(findings))
    return Report(scope, project, verdicts, _warnings(scope))


def _without_a_graph(scope: Scope, project: Project) -> Report:
    found = (f for rule in all_rules() if not rule.needs_graph for f in rule.findings(project))
    if verdicts := Policy(project.settings).judge(found):
        return Report(scope, project, verdicts, ["drift was not checked: there is no .grace/"])
    if scope.name != "staged" or not (scope.repository.root / ".grace").is_dir():
        project.require_graph()
    return Report(scope, project, [], ["nothing was checked: .grace/ is not staged yet"])


def _unreadable(scope: Scope, project: Project, *, lint: bool) -> Report:
    """With part of the graph missing, every drift finding would be noise, in any phase."""
    if not lint:
        project.require_graph()
    verdicts = Policy.judge_unreadable(project.declared.unreadable)
    warning = "drift was not checked: the declared graph cannot be read"
    return Report(scope, project, verdicts, [warning])


def _with_invalid_rules(scope: Scope, project: Project, *, lint: bool) -> Report | None:
    from doubled_graph.architecture.state import architecture_of

    if not (findings := architecture_of(project).invalid()):
        return None
    if not lint:
        architecture_of(project).require()
    findings = [as_conflict(scope.result, finding) for finding in findings]
    warning = "drift was not checked: the rules cannot be read"
    return Report(scope, project, Policy.judge_unreadable(findings), [warning])


def _common(lists: list[list[Edit]]) -> list[Edit]:
    """A merge answers only for what is new against every parent."""
    return [edit for edit in lists[0] if all(edit in other for other in lists)] if lists else []


def _without_relaxations(own: Project, authorities: list[Authority], edits: list[Edit]) -> Project:
    settings = own.settings
    for edit in edits:
        if undo := authorities[0].undo.get(edit):
            settings = undo(settings)
    return own if settings is own.settings else own.beside(own.snapshot, settings)


def _change_findings(comparisons: list[Comparison]) -> list[Finding]:
    found: list[Finding] = []
    for rule in all_rules() if comparisons else ():
        if rule.check_change:
            judged = comparisons[:1] if rule.binds_merges else comparisons
            first, *others = (rule.with_severity(rule.check_change(each)) for each in judged)
            ids = [{finding.id for finding in other} for other in others]
            found += (finding for finding in first if all(finding.id in each for each in ids))
    return found


def _without_echoes(findings: list[Finding]) -> list[Finding]:
    broken = {(s.file, s.line) for f in findings if f.kind == "broken_import" for s in f.sites}
    return [f for f in findings if f.kind != "unresolved_import" or (f.file, f.line) not in broken]


def _answerable(
    project: Project, findings: list[Finding], comparisons: list[Comparison], *, keep_old: bool
) -> Iterator[Finding]:
    for finding in findings:
        views = [comparison.if_new(finding) for comparison in comparisons]
        new = views[0] if views and all(views) else None
        if views and new is None and not keep_old:
            continue
        finding, refine = new or finding, rule_for(finding.kind).refine
        if refined := refine(project, finding, comparisons if new else []) if refine else finding:
            yield refined


def _policy(project: Project, comparisons: list[Comparison], unapproved: list[Edit]) -> Policy:
    gated = {edit.module for edit in unapproved if edit.action == "revoke_gate"}
    if project.settings.phase == "migration":
        gated |= read_gates(project.snapshot).keys()
    entries = read_entries(project.snapshot)
    if entries and comparisons:
        lapsed = set.intersection(*map(lapsed_entries, comparisons))
        entries = [entry for entry in entries if entry.id not in lapsed]
    return Policy(project.settings, gated, entries)


def _with_doubt(report: Report) -> Report:
    git = report.scope.repository.git
    if not (git and git.history_ran_out):
        return report
    doubt = f"a file may have moved. {git.missing_history_hint('the commit that moved it')}"
    return replace(report, warnings=[*report.warnings, doubt])


def _warnings(scope: Scope) -> list[str]:
    if Journal(scope.repository.root).is_open:
        return ["a command that changes files was interrupted; run it again to finish it"]
    # A clean merge differs from no parent in anything of its own, and that is as it should be.
    if len(scope.bases) != 1 or scope.changed_paths():
        return []
    what = (
        "nothing is staged"
        if scope.name == "staged"
        else f"nothing differs from {scope.bases[0].label}"
    )
    return [f"{what}, so no change was judged; --scope all judges everything"]
