# START_MODULE_CONTRACT
#   PURPOSE: Mends a commit's bookkeeping as part of that commit.
#   SCOPE: The edits come from the index alone. A file that is unsafe to change is noted in the
#     cache, and a later commit mends it.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-CHECKING
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.checking.rule import rule_for
from doubled_graph.checking.run import Report, judge
from doubled_graph.findings import Finding
from doubled_graph.repo.cache_folder import cache_folder
from doubled_graph.repo.committing import change_in_commit, safe_to_change
from doubled_graph.repo.snapshot import Edits
from doubled_graph.repo.writes import write_file

_NOTE = "unmended"


class Upkeep(Struct, frozen=True):
    report: Report
    """Of what will be committed."""
    mended: list[str] = []
    postponed: list[str] = []


def keep_up(report: Report) -> Upkeep:
    """`report` is of the staged scope, in a pre-commit hook."""
    scope, git = report.scope, report.scope.repository.require_git("updating a commit")
    is_strict = report.project.settings.block_on_bookkeeping
    if is_strict or report.blocking or len(git.parents_to_be()) != 1:
        return Upkeep(report)
    if (folder := cache_folder(scope.repository.root)) is None:
        return Upkeep(report)
    note = folder / _NOTE
    noted = {path for path in _read(note) if path in scope.result}
    due = {v.finding.file for v in report.verdicts if _is_bookkeeping(v.finding)}
    if not (due := due | (safe_to_change(git, noted, note) if noted else set())):
        return Upkeep(report)
    edits = _edits(report, due.union(scope.changed_paths()))
    safe = safe_to_change(git, edits, note)
    ready: Edits = {path: edits[path] for path in sorted(safe)}
    if ready:
        mended = judge(replace(scope, result=scope.result.with_edits(ready)))
        if mended.blocking:  # half of a fix, or one in a locked module
            ready = {}
        else:
            change_in_commit(git, ready)
            report = replace(mended, scope=replace(scope, result=scope.repository.index()))
    postponed = sorted(edits.keys() - safe)
    left = (noted - due).union(postponed)
    write_file(note, os.fsencode("\0".join(sorted(left))))
    return Upkeep(report, list(ready), postponed)


def _is_bookkeeping(finding: Finding) -> bool:
    return finding.fixable and rule_for(finding.kind).is_bookkeeping


def _edits(report: Report, files: set[str]) -> Edits:
    """Older leftovers in these files go too; other files are no business of this commit."""
    from doubled_graph.checking.fixing import fix_snapshot

    staged = report.scope.result
    edits = fix_snapshot(
        report.scope, lambda found: found.file in files and _is_bookkeeping(found), old=True
    )
    return {
        path: content
        for path, content in edits.items()
        if content is not None and path in staged and content != staged.read(path)
    }


def _read(note: Path) -> list[str]:
    return os.fsdecode(note.read_bytes()).split("\0") if note.is_file() else []
