# START_MODULE_CONTRACT
#   PURPOSE: Moves the artifacts to the code during migration.
#   SCOPE: Modules, dependencies, verification, anchors; approved modules are left alone.
#   DEPENDS: M-CHECKING, M-CORE, M-DECLARED, M-FIXES, M-PROJECT, M-RECORDS, M-REPO, M-RULES
#   LINKS: M-ADOPTION
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   sync - the edits, and what they do
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from doubled_graph.adoption.inference.modules import propose_modules
from doubled_graph.adoption.inference.verification import VerificationDrafter
from doubled_graph.checking.fixes.anchors import sync_anchors
from doubled_graph.checking.fixing import fix_findings
from doubled_graph.checking.locks import active_locks
from doubled_graph.checking.policy import with_severities
from doubled_graph.checking.project_findings import ProjectFindings
from doubled_graph.checking.rules.drift.stale_crosslinks import supported_by_call
from doubled_graph.checking.scopes import uncommitted_scope
from doubled_graph.errors import UserError, first_few
from doubled_graph.findings import Finding
from doubled_graph.grace.declared.editor import GraphEditor
from doubled_graph.grace.records.gates import read_gates
from doubled_graph.project.project import Project
from doubled_graph.repo.moves import find_moves
from doubled_graph.repo.snapshot import Edits

_Step = Callable[["_Work", GraphEditor], Iterator[str]]


class _Work:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.edits: Edits = {}
        locked = {
            module for lock in active_locks(ProjectFindings(project)) for module in lock.modules
        }
        self.settled = locked | read_gates(project.snapshot).keys()

    def findings(self, kind: str) -> list[Finding]:
        found = with_severities(self.project.settings, ProjectFindings(self.project).of_kind(kind))
        return [finding for finding in found if finding.module_id not in self.settled]

    def take(self, edits: Edits) -> None:
        if edits:
            self.edits |= edits
            self.project = self.project.with_edits(edits)


def sync(project: Project) -> tuple[Edits, list[str], list[str]]:
    """The edits, a line for each change to the graph, and the modules that were left alone."""
    project.require_graph()
    if project.settings.phase != "migration":
        raise UserError(
            "the project is enforced (post_migration), so sync does not change .grace/",
            "`doubled-graph check --fix` fixes maps and stale links; "
            "`doubled-graph check` shows what to do about the rest.",
        )
    work = _Work(project)
    changes: list[str] = []
    steps: tuple[_Step, ...] = (
        _moved_paths,
        _new_modules,
        _empty_modules,
        _dependencies,
        _verification,
    )
    for step in steps:
        editor = GraphEditor(work.project.snapshot)
        changes += step(work, editor)
        work.take(editor.edits())
    _mend_anchors(work)
    return work.edits, changes, sorted(work.settled)


def _mend_anchors(work: _Work) -> None:
    owners = work.project.owners
    free = [path for path in work.project.anchored_files if work.settled.isdisjoint(owners(path))]
    work.take(sync_anchors(work.project, free))
    findings = [f for f in ProjectFindings(work.project).lint() if f.module_id not in work.settled]
    work.take(fix_findings(work.project, findings))


def _moved_paths(work: _Work, editor: GraphEditor) -> Iterator[str]:
    """A module whose files were just moved keeps its id, its purpose and its verification."""
    project = work.project
    for base in uncommitted_scope(project.repository).bases[:1]:
        moves = find_moves(base, project.snapshot)
        for module in project.declared.modules.values():
            gone = [path for path in module.paths if not project.snapshot.matching(path)]
            for path in gone if module.id not in work.settled else ():
                heirs = {
                    moves[old].removesuffix(old[len(path) :])
                    for old in base.matching(path)
                    if old in moves
                    and old.startswith(path)
                    and not project.ownership.decide(moves[old]).modules
                }
                for heir in sorted(heirs):
                    editor.add_path(module.id, heir)
                    editor.remove_path(module.id, path)
                    yield f"{module.id} moved from {path} to {heir}"


def _new_modules(work: _Work, editor: GraphEditor) -> Iterator[str]:
    unowned = [finding.file for finding in work.findings("code_without_module")]
    proposed = propose_modules(work.project, unowned) if unowned else []
    taken = {module.id for module in proposed}
    for module in proposed:
        files = {file for path in module.paths for file in work.project.snapshot.matching(path)}
        name = _id_in_links(work.project, unowned, files)
        name = name if name and name not in taken else module.id
        editor.add_module(replace(module, id=name))
        yield f"added {name} for {first_few(module.paths, 3)}"


def _id_in_links(project: Project, unowned: list[str], files: set[str]) -> str | None:
    """The undeclared module that these files, and no others, put first in their LINKS."""
    claims = defaultdict(set)
    for path in unowned:
        if ids := [link for link in project.sources.anchors(path).links if link.startswith("M-")]:
            claims[ids[0]].add(path)
    names = [name for name, paths in claims.items() if paths & files]
    return names[0] if len(names) == 1 and claims[names[0]] <= files else None


def _empty_modules(work: _Work, editor: GraphEditor) -> Iterator[str]:
    modules = work.project.declared.modules
    needed = {
        link.target for name in work.settled if name in modules for link in modules[name].links
    }
    for finding in work.findings("module_without_code"):
        # With no path it was never tied to code, so the code cannot say that it is gone.
        if (module := modules[finding.identity[0]]).paths and module.id not in needed:
            editor.remove_module(module.id)
            yield f"removed {module.id}, which owns no file"


def _dependencies(work: _Work, editor: GraphEditor) -> Iterator[str]:
    for finding in work.findings("undeclared_dependency"):
        editor.add_link(*finding.identity)
        yield "{} now depends on {}".format(*finding.identity)
    for finding in work.findings("stale_crosslinks"):
        if finding.fixable or not supported_by_call(work.project, *finding.identity):
            editor.remove_link(*finding.identity)
            yield "{} no longer depends on {}".format(*finding.identity)


def _verification(work: _Work, editor: GraphEditor) -> Iterator[str]:
    drafter = VerificationDrafter(work.project)
    for finding in work.findings("missing_verification"):
        (name,) = finding.identity
        for path in sorted(finding.extent):
            editor.remove_test_file(name, path)
            yield f"V-{name} no longer lists {path}"
        if not finding.extent and (
            (entry := drafter.draft(name)).test_files or finding.severity == "error"
        ):
            editor.add_verification(entry)
            yield f"drafted V-{name}"
