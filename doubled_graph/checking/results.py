# START_MODULE_CONTRACT
#   PURPOSE: A report as the JSON that `check` and `detect-changes` promise.
#   SCOPE: Shared by the command line and the MCP server.
#   DEPENDS: M-CORE, M-PROJECT
#   LINKS: M-CHECKING
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   check_result - the flat list
#   detect_changes_result - findings by kind, in the shape of 2.0.2
#   verdict_result - one finding
# END_MODULE_MAP

from typing import Any

from doubled_graph.checking.policy import Verdict
from doubled_graph.checking.remedies import remedies
from doubled_graph.checking.run import Report
from doubled_graph.kinds import DRIFT_KINDS
from doubled_graph.project.meta import meta

_BY_PHASE = {
    "migration": "The project is not enforced yet: `doubled-graph sync` updates .grace/ to "
    "match the code.",
    "post_migration": "The project is enforced: approve a change to .grace/, undo the change to "
    "the code, or postpone the finding in DRIFT.md.",
}


def check_result(report: Report) -> dict[str, Any]:
    return {
        "version": 1,
        "scope": report.scope.name,
        "phase": report.project.settings.phase,
        "blocking": report.blocking,
        "findings": [verdict_result(report, verdict) for verdict in report.verdicts],
        "warnings": report.warnings,
    }


def detect_changes_result(report: Report) -> dict[str, Any]:
    drift: dict[str, list[dict[str, Any]]] = {kind: [] for kind in DRIFT_KINDS}
    for verdict in report.verdicts:
        drift.setdefault(verdict.finding.kind, []).append(verdict_result(report, verdict))
    scope, project = report.scope, report.project
    return {
        "scope_used": scope.name,
        "files_examined": scope.changed_paths() if scope.bases else project.source_files,
        "blocking": report.blocking,
        "drift": drift,
        "resolution_hint_by_phase": _BY_PHASE,
        "warnings": report.warnings,
        "meta": meta(project),
    }


def verdict_result(report: Report, verdict: Verdict) -> dict[str, Any]:
    finding = verdict.finding
    steps = [f"{purpose}: {command}" for purpose, command in remedies(report, verdict)]
    if not steps and not finding.hint:
        steps = [f"doubled-graph explain {finding.kind}"]
    result = {
        "id": finding.id,
        "kind": finding.kind,
        "severity": finding.severity,
        "blocking": verdict.blocking,
        "file": finding.file,
        "line": finding.line,
        "module_id": finding.module_id,
        "message": finding.message,
        "hint": "\n".join(filter(None, [finding.hint, *steps])),
        "fixable": finding.fixable,
        "recorded_as": verdict.recorded_as,
        "sites": [
            {"file": site.file, "line": site.line, "text": site.text} for site in finding.sites
        ],
    }
    if finding.rule:
        result |= {"rule": finding.rule, "why": finding.why}
    if finding.chain:
        result["chain"] = list(finding.chain)
    if finding.to_module:
        result |= {"from_module": finding.module_id, "to_module": finding.to_module}
    return result
