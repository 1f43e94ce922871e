# START_MODULE_CONTRACT
#   PURPOSE: Says which files could not be read or fully parsed.
#   SCOPE: Source files, and the manifests and configs that imports resolve through.
#   DEPENDS: M-CHECKING, M-CORE, M-PROJECT, M-REPO
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - it stops no gate: repairing old code is no part of adopting the tool
# END_MODULE_MAP

from collections.abc import Iterator

from doubled_graph.checking.rule import Rule
from doubled_graph.findings import Finding
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import SealedError

_SEALED = "It was not checked. List it under `exclude` in the settings if that is intended."
_UNUSABLE = "Fix the file, or list it under `exclude` in the settings if it is not code."
_PARTLY = "What could be read of it was checked."


def _check(project: Project) -> Iterator[Finding]:
    for path in project.source_files:
        project.sources.dependencies(path)  # resolvers meet their configs on the way
    for path, problem in project.unanalysed():
        is_sealed = isinstance(project.snapshot.unread.get(path), SealedError)
        yield Finding(
            kind="not_analysed",
            message=problem.message,
            hint=_SEALED if is_sealed else _UNUSABLE if problem.fatal else _PARTLY,
            file=path,
            line=problem.line,
            severity="error" if problem.fatal and not is_sealed else "warning",
            module_id=project.owner(path),
        )
    for path, line, cause in project.sources.config_problems():
        if project.roles.by_path(path).kind == "source":
            yield Finding(
                kind="not_analysed",
                message=cause,
                hint="Imports that resolve through this file may be missing from the graph.",
                file=path,
                line=line,
                severity="warning",
            )


RULE = Rule(
    kind="not_analysed",
    explanation="""
    A source file could not be read or fully parsed.

    A check that skipped it in silence would call the repository clean without looking. It is an
    error when the file cannot be read, its imports cannot be recovered, or a second parser
    confirms the fault. Otherwise it is a warning, because grammars lag behind languages, and
    whatever could be parsed is still checked. A file that git holds encrypted or in LFS is a
    warning too.

    Example: `def open_(:` in a Python file.

    Fix the file. If it is a template or a fixture, list it under `exclude` in the settings.
    """,
    check=_check,
    severity="case by case",
    reach="file",
    supersedes={"analysis.adapter-failed": ("file",)},
    stops_gate=False,
)
