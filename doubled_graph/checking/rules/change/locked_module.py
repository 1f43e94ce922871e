# START_MODULE_CONTRACT
#   PURPOSE: Finds changes to modules that the base's DRIFT.md locks.
#   SCOPE: An unlock lifts a lock for a time, and the change that removes the drift passes.
#   DEPENDS: M-CHECKING, M-CORE, M-RECORDS
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - its remedies are those of the drift behind the lock
# END_MODULE_MAP

from collections.abc import Iterator
from datetime import UTC, datetime

from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.locks import Lock, active_locks, base_locks, lifted_until, unlocks_of
from doubled_graph.checking.remedies import remedies_for_recorded
from doubled_graph.checking.rule import Remedy, Rule
from doubled_graph.checking.scopes import Scope
from doubled_graph.errors import UserError
from doubled_graph.findings import Finding, Site
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.grace.records.drift_file import read_entries
from doubled_graph.grace.records.store import now


class _Locked(Finding, frozen=True, kw_only=True):
    drift: Finding | None


def _check(comparison: Comparison) -> Iterator[Finding]:
    for lock in _standing_locks(comparison):
        recorded = _recorded_again(lock, comparison)
        touched = [path for path in _touched(lock, comparison) if path not in recorded]
        if touched and not _is_lifted(lock, comparison, touched):
            entry, drift = lock.entry, next(iter(lock.findings), None)
            yield _Locked(
                kind="locked_module",
                message=f"{lock.subject} is locked by {entry.id} ({entry.file}:{entry.line})"
                + (f": {entry.reason}" if entry.reason else ""),
                hint=f"The drift: {drift.file_and_line}: {drift.message}" if drift else "",
                file=touched[0],
                module_id=next(iter(lock.modules), None),
                identity=(entry.id, *(found.id for found in lock.findings[:1])),
                sites=tuple(Site(path, 1) for path in touched),
                drift=drift,
            )


def _is_resolved(lock: Lock, comparison: Comparison) -> bool:
    if lock.findings:
        return not any(map(comparison.remains, lock.findings))
    entries = read_entries(comparison.result.project.snapshot)
    return all(entry.closed for entry in entries if entry.id == lock.entry.id)


def _standing_locks(comparison: Comparison) -> list[Lock]:
    locks = base_locks(comparison)
    resolved = [lock for lock in locks if _is_resolved(lock, comparison)]
    # Resolving one of a module's locks must be possible while its others stand. Closing an entry
    # that no rule can check does not count: anyone could write one, in order to close it.
    opened = {module for lock in resolved if lock.findings for module in lock.modules}
    return [lock for lock in locks if lock not in resolved and opened.isdisjoint(lock.modules)]


def _touched(lock: Lock, comparison: Comparison) -> list[str]:
    projects = (comparison.base.project, comparison.result.project)
    return [
        path
        for path in comparison.changed
        if any(path in project.snapshot and lock.holds(project, path) for project in projects)
    ]


def _recorded_again(lock: Lock, comparison: Comparison) -> set[str]:
    """The files of the drift, where the change recorded it too, not knowing of the lock."""
    before, after = (
        sum(e.times for e in read_entries(side) if e.id == lock.entry.id and not e.closed)
        for side in (comparison.base_snapshot, comparison.scope.result)
    )
    locks = active_locks(comparison.result) if after > before else []
    return {path for each in locks if each.entry.id == lock.entry.id for path in each.files}


def _is_lifted(lock: Lock, comparison: Comparison, paths: list[str]) -> bool:
    """A hotfix made under an unlock still passes when CI runs after the unlock has ended."""
    scope = comparison.scope
    if lifted_until(scope.result, lock, now()):
        return True
    when = _time_of_change(scope, paths).timestamp()
    earlier = {unlock.act for unlock in unlocks_of(comparison.base_snapshot, lock)}
    # Someone else's hotfix of last week is no excuse for a branch that is older still.
    return any(
        unlock.act not in earlier or unlock.approved_at.timestamp() <= when
        for unlock in unlocks_of(scope.result, lock)
        if unlock.until and when < unlock.until.timestamp()
    )


def _time_of_change(scope: Scope, paths: list[str]) -> datetime:
    git = scope.repository.git
    merged = (b for b in scope.bases[1:] if set(paths).isdisjoint(scope.result.changed_from(b)))
    commits = next((f"{scope.bases[0].commit}..{base.commit}" for base in merged), scope.commits)
    if not (git and commits):
        return now()
    literal = (f":(literal){path}" for path in paths[:200])
    times = (
        git.answer("log", "--no-merges", "--format=%at", commits, "--", *literal) or ""
    ).split()
    return datetime.fromtimestamp(max(map(int, times)), UTC) if times else now()


def _remedies(finding: Finding) -> list[Remedy]:
    entry = finding.identity[0]
    unlock = ("hotfix (a person)", f'doubled-graph drift unlock {entry} --for 2h --reason "hotfix"')
    if isinstance(finding, _Locked) and finding.drift:
        return [*remedies_for_recorded(finding.drift), unlock]
    return [("close the entry", f'doubled-graph drift resolve {entry} --reason "why"'), unlock]


def _refuse(*_: object) -> list[Edit]:
    raise UserError(
        "a lock cannot be accepted; accept the finding that caused it",
        "`doubled-graph drift list` shows that, and how to resolve it.",
    )


RULE = Rule(
    kind="locked_module",
    explanation="""
    The change touches a module that DRIFT.md locks.

    Someone recorded that the module's code and `.grace/` disagree, and nobody has decided yet
    which is right. You can still edit the module's tests, and a change that fixes or approves
    the drift passes.

    Example: DRIFT.md has an open entry for M-CART, and a commit edits `shop/cart.py`.

    Resolve the entry with `drift accept` or `drift revert`. For a hotfix, a person can lift the
    lock for a stated time with `drift unlock`.
    """,
    check_change=_check,
    binds_merges=True,
    recordable=False,
    about_whole_file=True,
    accept=_refuse,
    remedies=_remedies,
)
