# START_MODULE_CONTRACT
#   PURPOSE: Finds a finding by the id that a refusal printed.
#   SCOPE: In the working tree, the index or the branch, whichever has it.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-CHECKING
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   find_finding - the report that holds it, and its verdict
#   find_all - every finding of one kind, new or old
#   find_findings - the same for several ids at once
# END_MODULE_MAP

from collections.abc import Iterator, Sequence
from itertools import tee

from msgspec.structs import replace

from doubled_graph.checking.policy import Verdict
from doubled_graph.checking.run import Report, judge
from doubled_graph.checking.scopes import Scope, resolve_scope, uncommitted_scope
from doubled_graph.errors import NotFoundError, UserError
from doubled_graph.repo.repository import Repository

_SHORTEST_PREFIX = 4


def find_finding(
    repository: Repository, given: str, base_ref: str | None = None
) -> tuple[Report, Verdict]:
    """`given` is a finding's id, the start of one, or the DRIFT.md entry that records it."""
    return find_findings(repository, [given], base_ref)[0]


def find_findings(
    repository: Repository, ids: Sequence[str], base_ref: str | None = None
) -> list[tuple[Report, Verdict]]:
    """Each scope is judged at most once, however many ids there are."""
    reports = (judge(scope, old=True) for scope in _scopes(repository, base_ref))
    return [_find(*each) for each in zip(ids, tee(reports, len(ids)), strict=True)]


def _find(given: str, reports: Iterator[Report]) -> tuple[Report, Verdict]:
    for report in reports:
        if report.project.declared.exists:
            report.project.require_graph()
        found = _matches(report, given)
        if len({verdict.finding.identity for verdict in found}) > 1:
            ids = ", ".join(verdict.finding.id for verdict in found)
            raise NotFoundError(f"{given} stands for several findings: {ids}", "Name one of them.")
        if found:
            return report, found[-1]
    raise NotFoundError(
        f"no finding has the id {given}",
        "It may be fixed already; `doubled-graph check` lists the rest.",
    )


def find_all(repository: Repository, kind: str) -> list[tuple[Report, Verdict]]:
    report = judge(uncommitted_scope(repository), old=True)
    found = [(report, verdict) for verdict in report.verdicts if verdict.finding.kind == kind]
    if not found:
        raise NotFoundError(f"there is no {kind}", "`doubled-graph check` lists the findings.")
    return found


def _matches(report: Report, given: str) -> list[Verdict]:
    # An entry comes first: a hand-written D-2024 is not the start of a finding's id.
    if recorded := [verdict for verdict in report.verdicts if verdict.recorded_as == given]:
        return recorded
    prefix = given.lower().removeprefix("d-")
    if len(prefix) < _SHORTEST_PREFIX:
        return []
    return [verdict for verdict in report.verdicts if verdict.finding.id.startswith(prefix)]


def _scopes(repository: Repository, base_ref: str | None) -> Iterator[Scope]:
    uncommitted = uncommitted_scope(repository)
    if base_ref:
        yield replace(resolve_scope(repository, "branch", base_ref), result=uncommitted.result)
    yield uncommitted
    if repository.git:
        yield resolve_scope(repository, "staged")
        try:
            branch = resolve_scope(repository, "branch")
        except UserError:
            return  # there is no base branch, so no finding can have come from that scope
        yield replace(branch, result=uncommitted.result)
