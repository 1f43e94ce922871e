# START_MODULE_CONTRACT
#   PURPOSE: Records a finding in DRIFT.md, as undecided.
#   SCOPE: The third way out of a finding.
#   DEPENDS: M-CHECKING, M-CORE, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   record_drift - write an entry, which locks its module
# END_MODULE_MAP

from datetime import date
from typing import Any

from doubled_graph.checking.lookup import find_finding
from doubled_graph.checking.policy import covers
from doubled_graph.checking.rule import rule_for
from doubled_graph.errors import UserError
from doubled_graph.findings import Finding
from doubled_graph.governance.action import Action, require_reason, unused_name
from doubled_graph.governance.drift_log import append_section, close_entry
from doubled_graph.grace.records.drift_file import read_entries
from doubled_graph.grace.records.store import git_identity, now
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits


def record_drift(
    project: Project,
    finding_id: str,
    reason: str | None,
    *,
    owner: str | None = None,
    deadline: str | None = None,
    base_ref: str | None = None,
) -> Action:
    reason = require_reason(reason, "recording drift")
    _, verdict = find_finding(project.repository, finding_id, base_ref)
    finding = verdict.finding
    if not rule_for(finding.kind).recordable:
        hint = f"See: doubled-graph explain {finding.kind}"
        raise UserError(f"{finding.kind} cannot be recorded", hint)
    if name := verdict.recorded_as:
        return Action(result=_recorded(name, finding), done=f"Already recorded as {name}.")
    edits = _close_lapsed_entries(project, finding)
    name = unused_name(f"D-{finding.id}", {entry.id for entry in read_entries(project.snapshot)})
    owner = owner or git_identity(project.repository)
    section = _entry_text(name, finding, reason, owner, _deadline(deadline))
    return Action(
        edits=edits | append_section(project.with_edits(edits), section),
        result=_recorded(name, finding),
        done=f"Recorded as {name}. From the commit after this one, "
        f"{finding.module_id or finding.file} is locked.",
    )


def _close_lapsed_entries(project: Project, finding: Finding) -> Edits:
    edits: Edits = {}
    for entry in read_entries(project.snapshot):
        if not entry.closed and covers(entry, finding):
            reason = "it was fixed, and came back"
            edits |= close_entry(project.with_edits(edits), entry.id, reason, "superseded")
    return edits


def _entry_text(name: str, finding: Finding, reason: str, owner: str, deadline: str) -> str:
    fields = {
        # A union merge interleaves two entries that have more than three lines alike in a row.
        "Place": f"`{' '.join(finding.file.split())}`",
        "Finding": f"{finding.id}: {' '.join(finding.message.split())}",
        "Reason": reason,
        "Owner": " ".join(owner.split()),
        "Deadline": deadline,
        # It would also share a last line that is alike, so this one names the entry.
        "Next": f"fix or accept it, then run `doubled-graph drift resolve {name}`",
    }
    subject = " ".join(filter(None, [finding.module_id, finding.kind]))
    title = f"## {name} — {subject} ({now():%Y-%m-%d})"
    lines = (f"- **{label}:** {value}" for label, value in fields.items() if value)
    return "\n".join([title, "", *lines, ""])


def _recorded(name: str, finding: Finding) -> dict[str, Any]:
    return {"entry": name, "finding": finding.id, "module_id": finding.module_id}


def _deadline(text: str | None) -> str:
    try:
        return date.fromisoformat(text).isoformat() if text else ""
    except ValueError:
        raise UserError(
            f"the deadline {text!r} is not a date", "Write it like 2031-03-09."
        ) from None
