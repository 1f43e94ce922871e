# START_MODULE_CONTRACT
#   PURPOSE: Accepts drift: drafts, approves and applies a bundle in one step.
#   SCOPE: What needs no approval, such as a stale map, is simply mended.
#   DEPENDS: M-CHECKING, M-CORE, M-FIXES, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   accept_drift - the edits that make some findings right, and what a person must approve
# END_MODULE_MAP

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from doubled_graph.checking.fixes.graph import edit_graph
from doubled_graph.checking.fixing import fix_findings
from doubled_graph.checking.remedies import bundle_id_for
from doubled_graph.checking.rule import rule_for
from doubled_graph.checking.rule_edits import RULE_ACTIONS, record_debt
from doubled_graph.checking.run import Report
from doubled_graph.errors import RefusedError
from doubled_graph.findings import Finding
from doubled_graph.governance.action import (
    Action,
    new_approval,
    refuse_over,
    require_reason,
    unused_name,
    with_cycles,
)
from doubled_graph.governance.changes import apply_change, approve_change, taken_ids
from doubled_graph.governance.drafts import draft_files, edits_for_all, look_up_findings
from doubled_graph.grace.records.approvals import Edit, live_approvals, save_approval
from doubled_graph.grace.records.store import git_identity
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits, Snapshot

_NO_BUNDLE = (*RULE_ACTIONS, "close_cycle")


def accept_drift(
    project: Project,
    findings: Sequence[str],
    reason: str | None,
    *,
    module_id: str | None = None,
    base_ref: str | None = None,
) -> Action:
    reason = require_reason(reason, "accepting drift")
    found = look_up_findings(project, findings, base_ref)
    # `check --fix` leaves recorded drift alone, so its anchors are mended here.
    in_anchors = [f for _, f in found if f.fixable and not rule_for(f.kind).accept]
    edits = fix_findings(project, in_anchors) if in_anchors else {}
    if in_anchors and not edits:
        refuse_over("this has to be fixed by hand", in_anchors)
    in_graph = [(report, finding) for report, finding in found if finding not in in_anchors]
    if not in_graph:
        result: dict[str, Any] = {"change": None, "status": "mended", "edits": []}
        return Action(edits=edits, result=result, done="Fixed. That needs no approval.")
    salt = (git_identity(project.repository), reason)
    name = unused_name(bundle_id_for(project.snapshot, in_graph[0][1], *salt), taken_ids(project))
    needed, bases = edits_for_all(in_graph, module_id), in_graph[0][0].scope.bases
    also = _still_blocking(in_graph)
    if not project.declared.exists or all(edit.action in _NO_BUNDLE for edit in needed):
        return _approve_alone(project, needed, reason, edits, also)
    if bases and _is_accepted(project, bases[0], needed):
        raise RefusedError("this drift is already accepted", "Stage it: git add .grace")
    edits |= draft_files(project, name, needed, reason)
    approved = approve_change(project.with_edits(edits), name, reason)
    edits = edits | approved.edits
    applied = apply_change(project.with_edits(edits), name)
    done = applied.done + also
    return replace(applied, edits=edits | applied.edits, approves=approved.approves, done=done)


def _approve_alone(
    project: Project, needed: list[Edit], reason: str, fixes: Edits, also: str
) -> Action:
    """Cycles, and edits to rules and debt, change no graph, so they need no bundle."""
    approval = with_cycles(project, new_approval(project.repository, needed, reason))
    return Action(
        edits=fixes | record_debt(project, needed) | save_approval(approval),
        result={"change": None, "status": "applied", "edits": list(map(str, needed))},
        approves="\n".join([reason, *(f"  - {edit}" for edit in needed)]),
        done=f"Approved.{also}",
    )


def _still_blocking(found: list[tuple[Report, Finding]]) -> str:
    """One import can need a declared dependency, and debt for each file that it leads to."""
    sites = {(site.file, site.line) for _, finding in found for site in finding.sites}
    others = {
        verdict.finding.id: verdict.finding
        for report, _ in found
        for verdict in report.verdicts
        if verdict.blocking and verdict.finding.kind in ("broken_rule", "undeclared_dependency")
        if any((site.file, site.line) in sites for site in verdict.finding.sites)
    }
    return "".join(
        f"\nThat is not enough. The same import has another finding: {other.message}. "
        f"To accept that too, name {other.id}."
        for other in others.values()
        if all(other.id != finding.id for _, finding in found)
    )


def _is_accepted(project: Project, base: Snapshot, edits: Sequence[Edit]) -> bool:
    """A staged finding still shows while the bundle that accepts it is only in the working tree."""
    applied = (a for a in live_approvals(base, project.snapshot) if a.applied)
    return any(set(edits) <= set(a.edits) for a in applied) and not edit_graph(project, edits)
