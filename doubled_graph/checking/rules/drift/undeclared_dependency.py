# START_MODULE_CONTRACT
#   PURPOSE: Finds code that depends on a module which the graph does not allow.
#   SCOPE: One finding per pair of modules, with every site as evidence.
#   DEPENDS: M-CHECKING, M-CORE, M-LANGUAGES, M-PROJECT, M-RECORDS
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - accepting a finding declares the dependency
#   undeclared_uses - the uses behind each undeclared pair
# END_MODULE_MAP

from collections.abc import Iterator

from doubled_graph.checking.rule import Rule
from doubled_graph.findings import Finding, Site
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.languages.facts import Dependency
from doubled_graph.project.project import Project


def _check(project: Project) -> Iterator[Finding]:
    for (user, used), uses in undeclared_uses(project).items():
        path, first = uses[0]
        yield Finding(
            kind="undeclared_dependency",
            message=f"{user} imports {first.text}, but does not declare {used}",
            file=path,
            line=first.line,
            module_id=user,
            to_module=used,
            identity=(user, used),
            extent=frozenset(use.target for _, use in uses),
            sites=tuple(Site(path, use.line, use.text, use.target) for path, use in uses),
        )


def undeclared_uses(
    project: Project, kind: str = "undeclared_dependency"
) -> dict[tuple[str, str], list[tuple[str, Dependency]]]:
    """Uses in files where the settings turn `kind` off are left out."""
    found = {}
    for (user, used), uses in project.module_dependencies.items():
        if all(link.target != used for link in project.declared.modules[user].links):
            found[user, used] = [
                use for use in uses if project.settings.level(kind, use[0]) != "off"
            ]
    return {pair: uses for pair, uses in found.items() if uses}


RULE = Rule(
    kind="undeclared_dependency",
    explanation="""
    The code depends on a module that the graph does not allow.

    A module depends on another when one of its non-test files imports something that the other
    owns. If the graph does not list that dependency, it misleads everyone who reads it.

    Example: `ui/cart.py` gains `from db import rows`, but `<M-UI>` does not hold `<M-DB />`.

    Declare it (`drift accept ID`), undo it (`drift revert ID`), or postpone the decision
    (`drift record ID`).
    """,
    check=_check,
    reach="file",
    accept=lambda _, finding, __: [Edit("add_dependency", *finding.identity)],
    revert="imports",
    to_do="sync",
)
