# START_MODULE_CONTRACT
#   PURPOSE: Finds declared dependencies that nothing supports.
#   SCOPE: Silent wherever the code could hold a use that cannot be seen.
#   DEPENDS: M-CHECKING, M-CORE, M-FIXES, M-LANGUAGES, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - fixing or accepting a finding drops the link
#   is_unused - whether it is certain that no file of one module imports the other
#   supported_by_call - the slower second look, for findings about to be reported
# END_MODULE_MAP

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.history import was_used_when_declared
from doubled_graph.checking.rule import Rule
from doubled_graph.errors import did_you_mean
from doubled_graph.findings import Finding
from doubled_graph.grace.records.approvals import Edit, renamed_modules
from doubled_graph.languages.table import has_graph, language_name, syntax_of
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits

# Files are read one by one here, which is slow when the cache is empty.
_PLAIN_USES = 300


def _check(project: Project) -> Iterator[Finding]:
    graph = project.declared
    for module in graph.modules.values():
        for link in module.links:
            target = link.target
            if target in graph.flows or (module.id, target) in project.module_dependencies:
                continue
            is_gone = not graph.defines(target)
            if is_gone:
                message = f"{module.id} declares {target}, which does not exist"
                heir = renamed_modules(project.snapshot, graph.modules).get(target)
                hint = f"It is now {heir}." if heir else did_you_mean(target, graph.modules)
            elif link.runtime or not is_unused(project, module.id, target):
                continue
            else:
                message = f"{module.id} declares {target}, but no import or call uses it"
                hint = "Remove the link, or move it into <RuntimeDepends> if no import can show it."
            yield Finding(
                kind="stale_crosslinks",
                message=message,
                hint=hint,
                file=module.file,
                line=link.line,
                severity="error" if is_gone else "warning",
                fixable=is_gone,
                module_id=module.id,
                to_module=target,
                identity=(module.id, target),
            )


def supported_by_call(project: Project, user: str, used: str) -> bool:
    files, sources = project.module_files[user], project.sources
    sources.preload("bodies", files)
    return any(
        use.confidence != "guess"
        and not use.via_override
        and used in project.owners(use.target.file)
        for path in files
        for use in sources.uses_in(path)
    )


def is_unused(project: Project, user: str, used: str) -> bool:
    if user == used or _is_plainly_used(project, user, used):
        return False
    if not project.module_files[user] or not _can_be_imported(project, used):
        return False
    for path in project.files_of(user):
        if project.roles.is_test(path):
            continue
        if _hides_imports(project, path) or used in project.owners(path):
            return False
        if any(used in project.owners(use.target) for use in project.sources.dependencies(path)):
            return False
    return True


def _is_plainly_used(project: Project, user: str, used: str) -> bool:
    """Most links are, and the files at the module's paths show it without reading all others."""
    paths = project.declared.modules[user].paths
    code = (
        file for path in paths for file in project.snapshot.matching(path) if language_name(file)
    )
    own = (f for f in code if project.roles.of(f).kind == "source" and user in project.owners(f))
    uses = (use for file in own for use in project.sources.dependencies(file))
    return any(used in project.owners(use.target) for use in islice(uses, _PLAIN_USES))


def _can_be_imported(project: Project, module_id: str) -> bool:
    return any(has_graph(language_name(path)) for path in project.files_of(module_id))


def _hides_imports(project: Project, path: str) -> bool:
    language = language_name(path)
    if language is None:
        return (syntax := syntax_of(path)) is not None and syntax.is_script
    return not has_graph(language) or any(p.fatal for p in project.sources.facts(path).problems)


def _refine(project: Project, finding: Finding, changes: list[Comparison]) -> Finding | None:
    if finding.severity == "error":
        return finding
    user, used = finding.identity
    if any((user, used) in change.base.project.module_dependencies for change in changes):
        message = f"{user} declares {used}, but this change removed the last import of it"
        return replace(finding, severity="error", fixable=True, message=message)
    if not project.settings.block_on_bookkeeping and was_used_when_declared(project, (user, used)):
        message = f"{user} declares {used}, but the last import of it is gone"
        return replace(finding, fixable=True, message=message)
    # Resolving calls is slow, so it waits until the warning is about to be reported.
    return None if supported_by_call(project, user, used) else finding


def _fix(project: Project, findings: list[Finding]) -> Edits:
    from doubled_graph.checking.fixes.graph import edit_graph

    renamed = renamed_modules(project.snapshot, project.declared.modules)
    pairs = [found.identity for found in findings]
    edits = [Edit("add_dependency", user, renamed[used]) for user, used in pairs if used in renamed]
    return edit_graph(project, [*edits, *(Edit("remove_dependency", *pair) for pair in pairs)])


RULE = Rule(
    kind="stale_crosslinks",
    explanation="""
    A declared dependency that no import or call supports, or whose target is gone.

    An unused permission lets the next import through unexamined. It is an error when the target
    is gone or the change being judged removed the last use, and otherwise a warning.

    Example: `<M-UI>` holds `<M-DB />`, and the last `import db` was just deleted.

    `check --fix` drops it, with no approval. A dependency that no import shows (HTTP, a queue, a
    settings string) belongs inside `<RuntimeDepends>`, where it is never stale.
    """,
    check=_check,
    severity="case by case",
    reach="structure",
    supersedes={"projection.graph.dangling-link": ("module_id", "to_module")},
    refine=_refine,
    worse_when_new=True,
    fix=_fix,
    accept=lambda _, finding, __: [Edit("remove_dependency", *finding.identity)],
    to_do="sync",
)
