# START_MODULE_CONTRACT
#   PURPOSE: Finds the smallest patch that takes a finding out.
#   SCOPE: The patch is tried in memory before it is offered.
#   DEPENDS: M-CHECKING, M-CORE, M-LANGUAGES, M-PROJECT, M-REPO
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Reversal - the patch, and where the drift came from
#   plan_reversal - the reversal of one finding
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from doubled_graph.checking.lookup import find_finding
from doubled_graph.checking.project_findings import ProjectFindings
from doubled_graph.checking.rule import rule_for
from doubled_graph.checking.run import Report
from doubled_graph.errors import RefusedError
from doubled_graph.findings import Finding, Site
from doubled_graph.governance.reverting.hunks import Hunk, apply_hunks, undo_hunks
from doubled_graph.governance.reverting.import_removal import import_hunks, remaining_uses
from doubled_graph.governance.reverting.origin import Origin, find_origin, part_to_revert, still_has
from doubled_graph.languages.table import language_name
from doubled_graph.project.project import Project
from doubled_graph.repo.repository import Repository
from doubled_graph.repo.snapshot import Edits, Snapshot


class Reversal(Struct, frozen=True):
    finding: Finding
    origin: Origin
    edits: Edits
    """For the working tree."""
    staged_edits: Edits
    """For the index, where the drift is staged."""
    remaining_uses: list[Site]


def plan_reversal(repository: Repository, finding_id: str, base_ref: str | None = None) -> Reversal:
    report, verdict = find_finding(repository, finding_id, base_ref)
    finding = part_to_revert(report, verdict)
    origin = find_origin(report, finding)
    tree, index = repository.working_tree(), repository.index()
    edits = _patch(report, finding, origin, tree)
    if edits is None:
        raise RefusedError(
            f"{finding.id} comes from {origin.description}, and no patch takes it out without "
            "touching other work",
            f"Fix {finding.file_and_line} by hand: {finding.message}",
        )
    staged = {}
    if origin.commit is None and origin.before is not origin.after:
        staged = _patch(report, finding, Origin(origin.before, index, ""), index) or {}
    uses = []
    if edits and rule_for(finding.kind).revert == "imports":
        before, after = report.project.beside(tree), report.project.beside(tree.with_edits(edits))
        uses = [
            use
            for sites in _sites(before, finding).values()
            for use in remaining_uses(before, sites, after)
        ]
    return Reversal(finding, origin, edits, staged, uses)


def _patch(report: Report, finding: Finding, origin: Origin, current: Snapshot) -> Edits | None:
    if not still_has(report, finding, current):
        return {}
    project, revert = report.project.beside(current), rule_for(finding.kind).revert

    def works(hunks: Sequence[Hunk]) -> bool:
        edits = apply_hunks(current, hunks)
        patched = current.with_edits(edits)
        return not still_has(report, finding, patched) and not _breaks(
            project, project.beside(patched), edits
        )

    def undo(path: str) -> list[Hunk]:
        return undo_hunks(path, origin.before, origin.after, current)

    if revert == "imports" and _imports_are_the_cause(project, finding, origin):
        by_file = _sites(project, finding).items()
        hunks = [h for path, sites in by_file for h in import_hunks(project, sites, undo(path))]
        return apply_hunks(current, hunks) if works(hunks) else None
    for paths in _suspects(project, finding, origin.after.changed_from(origin.before)):
        if (hunks := [hunk for path in paths for hunk in undo(path)]) and works(hunks):
            # Any one file would end the finding, but half a module is no use.
            return apply_hunks(current, hunks if revert == "module" else _smallest(hunks, works))
    return None


def _suspects(project: Project, finding: Finding, changed: list[str]) -> list[list[str]]:
    """Ever wider sets of files: the finding's own first, though the cause may lie anywhere."""
    own = {finding.file, *(site.file for site in finding.sites)}
    revert = rule_for(finding.kind).revert
    if revert == "module":
        own = {path for path in changed if finding.module_id in project.ownership.covering(path)}
    nearby = [path for path in changed if path in own]
    artifacts = [path for path in changed if path.startswith(".grace/")]
    code = [path for path in changed if not path.startswith(".grace/")]
    if revert == "imports":
        return [artifacts, changed]
    return [nearby, changed] if revert == "artifacts" else [nearby, code, changed]


def _sites(project: Project, finding: Finding) -> dict[str, list[Site]]:
    by_file = defaultdict(list)
    for found in ProjectFindings(project).of_kind(finding.kind):
        for site in found.sites if found.id == finding.id else ():
            if not finding.extent or site.target in finding.extent:
                by_file[site.file].append(site)
    return by_file


def _imports_are_the_cause(project: Project, finding: Finding, origin: Origin) -> bool:
    """False when the imports are old and the change lies elsewhere, as when a link was dropped."""
    if origin.before is origin.after:
        return True
    changed = origin.after.changed_from(origin.before)
    user, used = finding.identity
    old_uses = project.beside(origin.before).module_dependencies.get((user, used), [])
    was_used = any(not finding.extent or use.target in finding.extent for _, use in old_uses)
    return not was_used and any(path in changed for path in _sites(project, finding))


def _breaks(before: Project, after: Project, edits: Edits) -> bool:
    def is_broken(project: Project, path: str) -> bool:
        return path in project.snapshot and bool(project.sources.facts(path).problems)

    code = filter(language_name, edits)
    return bool(after.declared.unreadable) or any(
        is_broken(after, p) and not is_broken(before, p) for p in code
    )


def _smallest(hunks: list[Hunk], works: Callable[[Sequence[Hunk]], bool]) -> list[Hunk]:
    """Drop halves, then quarters and so on, for as long as what is left still works."""
    size = len(hunks)
    while size > 1:
        size = (size + 1) // 2
        start = 0
        while start < len(hunks):
            rest = hunks[:start] + hunks[start + size :]
            if rest and works(rest):
                hunks = rest
            else:
                start += size
    return hunks
