# START_MODULE_CONTRACT
#   PURPOSE: Gathers what the report shows.
#   SCOPE: Only from the snapshot being judged: nothing of the conversation log or of any session.
#   DEPENDS: M-ADOPTION, M-ARCHITECTURE, M-CHECKING, M-CORE, M-GOVERNANCE, M-PROJECT, M-QUERIES,
#     M-RULES
#   LINKS: M-REPORT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   report_contents - the data behind the page
# END_MODULE_MAP

from typing import Any

from msgspec.structs import replace

from doubled_graph.architecture.model import has_rules
from doubled_graph.checking.policy import Verdict
from doubled_graph.checking.remedies import remedies
from doubled_graph.checking.results import verdict_result
from doubled_graph.checking.rules.drift import code_without_module
from doubled_graph.checking.run import Report, judge
from doubled_graph.checking.scopes import Scope
from doubled_graph.governance.entries import list_drift
from doubled_graph.output.report.dependencies import dependency_rows
from doubled_graph.output.report.modules import Modules, file_rows
from doubled_graph.output.report.rules import rule_rows
from doubled_graph.project.project import Project
from doubled_graph.queries.brief.facts import project_name
from doubled_graph.queries.graph.overlay import overlay, proposed_overlay
from doubled_graph.version import __version__


def report_contents(scope: Scope) -> dict[str, Any]:
    """Where none are declared, it shows the modules that `setup` would propose."""
    project = Project(scope.repository, scope.result)
    if project.declared.exists or any(base.under(".grace/graph") for base in scope.bases):
        return _contents(judge(scope))
    from doubled_graph.adoption.setup import with_proposed_modules

    proposal = with_proposed_modules(project)
    if has_rules(project.snapshot):
        return _contents(judge(scope), proposal)
    warnings = [
        f"{path}:{problem.line}: not fully analysed: {problem.message}"
        for path, problem in proposal.unanalysed()
    ]
    return _contents(Report(scope, proposal, [], warnings), proposal)


def _contents(report: Report, proposal: Project | None = None) -> dict[str, Any]:
    project = proposal or report.project
    scope = _with_proposal(report.scope, proposal) if proposal else report.scope
    project.require_graph()
    graph = proposed_overlay(project, scope) if proposal else overlay(project, scope)
    base = project.beside(scope.bases[0]) if scope.bases else project
    changed = set(scope.changed_paths() if scope.bases else ())
    return {
        "name": project_name(project),
        "version": __version__,
        "phase": None if proposal else project.settings.phase,
        "scope": scope.name,
        "base": scope.bases[0].label if scope.bases else None,
        "changedFiles": len(changed),
        "unownedFiles": len(list(code_without_module.RULE.findings(project))),
        "warnings": report.warnings,
        "modules": list(map(Modules(project, base).describe, graph.nodes)),
        "files": file_rows(project, base, changed),
        "edges": dependency_rows(project, base, graph),
        "rules": rule_rows(project),
        "entries": list(map(_drift_entry, list_drift(project)["entries"])),
        "findings": [_finding(report, verdict) for verdict in report.verdicts],
    }


def _with_proposal(scope: Scope, proposal: Project) -> Scope:
    """On both sides, so that the proposed modules are no part of the change."""
    paths = proposal.snapshot.changed_from(scope.result)
    proposed = {path: proposal.snapshot.read(path) for path in paths}
    bases = tuple(base.with_edits(proposed) for base in scope.bases)
    return replace(scope, result=proposal.snapshot, bases=bases)


def _finding(report: Report, verdict: Verdict) -> dict[str, Any]:
    result = verdict_result(report, verdict)
    del result["sites"]  # the edges hold them
    return result | {"hint": verdict.finding.hint, "ways": remedies(report, verdict)}


def _drift_entry(row: dict[str, Any]) -> dict[str, Any]:
    steps = row["hint"].splitlines()
    if row["state"] == "locked":
        unlock = f'doubled-graph drift unlock {row["id"]} --for 2h --reason "hotfix"'
        steps.append(f"lift the lock for a hotfix (a person): {unlock}")
    kept = ("id", "state", "modules", "reason", "owner", "deadline")
    return {key: row[key] for key in kept} | {"steps": steps}
