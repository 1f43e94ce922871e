# START_MODULE_CONTRACT
#   PURPOSE: Works out which entries of DRIFT.md lock something.
#   SCOPE: A lock lapses wherever its finding is gone, so it never traps.
#   DEPENDS: M-CORE, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-CHECKING
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Lock - an entry in force, with its findings
#   standing_entries - the entries that lock for as long as their drift is there
#   active_locks - the locks of one snapshot
#   unlocks_of - every unlock of a lock, ended or not
#   lifted_until - when an unlock that is in force ends
#   locks_in_force - the active locks that nobody has lifted for now
#   project_locks - the active locks of a project, which must have a graph
#   base_locks - the locks that a change started from
#   erased_locks - entries deleted or closed while their drift remains
#   lapsed_entries - open entries whose drift the base no longer had
# END_MODULE_MAP

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec import Struct

from doubled_graph.checking.policy import covers
from doubled_graph.checking.project_findings import ProjectFindings
from doubled_graph.findings import Finding
from doubled_graph.grace.records.approvals import Approval, Edit, read_approvals
from doubled_graph.grace.records.drift_file import Entry, read_entries
from doubled_graph.grace.records.store import now
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Snapshot

if TYPE_CHECKING:  # the edit guard has no use for it
    from doubled_graph.checking.comparison import Comparison, Findings


class Lock(Struct, frozen=True):
    entry: Entry
    findings: tuple[Finding, ...]
    """Empty for a hand-written entry about something that no rule can see."""

    @property
    def modules(self) -> tuple[str, ...]:
        # Taken from the finding too, so that rewording the heading frees nothing.
        found = (finding.module_id for finding in self.findings if finding.module_id)
        return tuple(dict.fromkeys([*self.entry.modules, *found]))

    @property
    def files(self) -> set[str]:
        """Where the drift itself is."""
        return {f.file for f in self.findings} | {
            site.file for f in self.findings for site in f.sites
        }

    @property
    def subject(self) -> str:
        return ", ".join(self.modules or sorted(self.files))

    def holds(self, project: Project, path: str) -> bool:
        """A module's tests stay open, and so do the artifacts."""
        if path.startswith(".grace/") or path == self.entry.file:
            return False
        if not self.modules:
            return path in self.files
        is_owned = any(owner in self.modules for owner in project.owners(path))
        return is_owned and not project.roles.is_test(path)


def standing_entries(snapshot: Snapshot) -> list[Entry]:
    entries = read_entries(snapshot)
    superseded = {entry.finding for entry in entries if not entry.closed or entry.verified}
    # Closing one of our entries by hand lifts nothing while its finding stands.
    return [e for e in entries if not e.closed or (e.finding and e.finding not in superseded)]


def active_locks(found: "Findings") -> list[Lock]:
    locks = []
    for entry in standing_entries(found.project.snapshot):
        candidates = found.of_kind(entry.kind) if entry.kind else found.everything()
        findings = tuple(finding for finding in candidates if covers(entry, finding))
        if findings or (not entry.finding and entry.modules):
            locks.append(Lock(entry, findings))
    return locks


def project_locks(project: Project) -> list[Lock]:
    project.require_graph()
    return active_locks(ProjectFindings(project))


def locks_in_force(project: Project, locks: list[Lock] | None = None) -> list[Lock]:
    locks = active_locks(ProjectFindings(project)) if locks is None else locks
    return [lock for lock in locks if not lifted_until(project.snapshot, lock, now())]


def unlocks_of(snapshot: Snapshot, lock: Lock) -> list[Approval]:
    return [
        approval
        for approval in read_approvals(snapshot).values()
        if any(edit.action == "unlock" and edit.value == lock.entry.id for edit in approval.edits)
    ]


def lifted_until(snapshot: Snapshot, lock: Lock, when: datetime) -> datetime | None:
    ends = [
        unlock.until
        for unlock in unlocks_of(snapshot, lock)
        if unlock.until and when.timestamp() < unlock.until.timestamp()
    ]
    return max(ends, key=datetime.timestamp, default=None)


def base_locks(comparison: "Comparison") -> list[Lock]:
    return active_locks(comparison.base) if read_entries(comparison.base_snapshot) else []


def erased_locks(comparison: "Comparison") -> Iterator[Edit]:
    locks = base_locks(comparison)
    entries = read_entries(comparison.result.project.snapshot) if locks else []
    for lock in locks:
        remaining = [finding for finding in lock.findings if comparison.remains(finding)]
        kept = [entry for entry in entries if not entry.closed or entry.closed == lock.entry.closed]
        is_kept = any(covers(e, f) and not e.verified for e in kept for f in remaining)
        if remaining and not is_kept:
            yield Edit("erase_lock", next(iter(lock.modules), ""), lock.entry.id)


def lapsed_entries(comparison: "Comparison") -> set[str]:
    """Such an entry does not excuse the same drift when it comes back."""
    earlier = {entry.id for entry in read_entries(comparison.base_snapshot) if not entry.closed}
    return earlier - {lock.entry.id for lock in base_locks(comparison) if lock.findings}
