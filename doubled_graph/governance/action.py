# START_MODULE_CONTRACT
#   PURPOSE: What a governing command would do, before anything is written.
#   SCOPE: The command line and the MCP server decide whether to ask and to write.
#   DEPENDS: M-CHECKING, M-CORE, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-GOVERNANCE
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Action - edits, with what to show before and after
#   new_approval - an approval by whoever is acting, now
#   require_reason - a reason on one line
#   unused_name - an id, numbered if it is taken
#   refuse_over - refuse, listing the findings, if there are any
#   with_cycles - an approval, with the cycles that its links lie in
# END_MODULE_MAP

from collections.abc import Container, Iterable, Sequence
from itertools import chain, count
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.checking.cycles import Link, cycles_through
from doubled_graph.checking.history import was_used_when_declared
from doubled_graph.errors import RefusedError, UserError
from doubled_graph.findings import Finding
from doubled_graph.grace.records.approvals import Approval, Edit
from doubled_graph.grace.records.store import git_identity, now
from doubled_graph.project.project import Project
from doubled_graph.repo.repository import Repository
from doubled_graph.repo.snapshot import Edits


class Action(Struct, frozen=True, kw_only=True):
    edits: Edits = {}
    result: dict[str, Any] = {}
    """For JSON."""
    done: str
    """For a person, afterwards."""
    next_command: str = ""
    """Shown at the end of `done`, which leads up to it."""
    approves: str = ""
    """What a person must see and agree to first; empty when no approval is needed."""


def new_approval(repository: Repository, edits: Iterable[Edit], reason: str) -> Approval:
    return Approval(
        approved_by=git_identity(repository), approved_at=now(), reason=reason, edits=tuple(edits)
    )


def with_cycles(project: Project, approval: Approval) -> Approval:
    """Notes what the person could see, so that a cycle which a merge closes later stands out."""
    if approval.scope:
        return approval
    linking = ("add_dependency", "close_cycle")
    approved = [(edit.module, edit.value) for edit in approval.edits if edit.action in linking]
    links = {*project.declared.links(), *approved}
    cycles = list(map(set, cycles_through(links, approved)))
    inside = {link for link in links if any(cycle.issuperset(link) for cycle in cycles)}
    live = {link for link in inside if link in approved or not _has_lapsed(project, link)}
    return replace(approval, cycles=tuple(cycles_through(live, approved)))


def _has_lapsed(project: Project, link: Link) -> bool:
    """A link that only waits to be tidied away closes no cycle that anyone is shown."""
    if project.settings.block_on_bookkeeping or link in project.module_dependencies:
        return False
    return bool(was_used_when_declared(project, link))


def require_reason(reason: str | None, job: str) -> str:
    if not (line := " ".join((reason or "").split())):
        raise UserError(f"{job} needs a reason", 'Add --reason "...".')
    if line.lower().strip(".<>?") in ("", "why", "reason"):
        raise UserError(
            f"{job} needs a real reason, and {line!r} is only a placeholder",
            "Say after --reason what the next reader should know; it goes on the record.",
        )
    return line


def refuse_over(heading: str, findings: Sequence[Finding]) -> None:
    if findings:
        lines = (f"{f.file_and_line}: {f.message}" for f in findings)
        raise RefusedError("\n  ".join([f"{heading}:", *lines]), findings[0].hint)


def unused_name(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}-{number}" for number in count(2))
    return next(name for name in chain([stem], numbered) if name not in taken)
