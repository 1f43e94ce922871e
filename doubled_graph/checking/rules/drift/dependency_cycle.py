# START_MODULE_CONTRACT
#   PURPOSE: Finds runtime cycles between modules that nobody has approved.
#   SCOPE: Each is reported at the dependency that closes it; a declared cycle only if its links
#     were approved separately.
#   DEPENDS: M-CHECKING, M-CORE, M-LANGUAGES, M-PROJECT, M-RECORDS
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - one decision with the undeclared dependency that closes the cycle
# END_MODULE_MAP

from collections.abc import Iterator

from msgspec.structs import replace

from doubled_graph.checking.cycles import Link, links_of_unseen_cycles, shortest_path
from doubled_graph.checking.rule import Rule
from doubled_graph.checking.rules.drift.undeclared_dependency import undeclared_uses
from doubled_graph.findings import Finding, Site
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.languages.facts import Dependency
from doubled_graph.project.project import Project


def _check(project: Project) -> Iterator[Finding]:
    declared, running = project.declared.links(), project.running_dependencies()
    for (user, used), uses in undeclared_uses(project, "dependency_cycle").items():
        if not (shortest_path(declared, user, used) and shortest_path(declared, used, user)):
            yield from _closing(project, running, user, used, uses)
    for user, used in links_of_unseen_cycles(project):
        uses = project.module_dependencies[user, used]
        for finding in _closing(project, running, user, used, uses):
            hint = "Its links were approved separately, and nobody has approved the cycle."
            yield replace(finding, hint=hint)


def _closing(
    project: Project, running: list[Link], user: str, used: str, uses: list[tuple[str, Dependency]]
) -> Iterator[Finding]:
    counts_types = project.settings.type_only_cycles
    sites = [Site(p, u.line, u.text, u.target) for p, u in uses if counts_types or not u.type_only]
    if sites and (way_back := shortest_path(running, used, user)):
        yield Finding(
            kind="dependency_cycle",
            message=f"importing {sites[0].text} closes the cycle {' -> '.join([user, *way_back])}",
            file=sites[0].file,
            line=sites[0].line,
            module_id=user,
            to_module=used,
            identity=(user, used),
            sites=tuple(sites),
        )


def _accept(project: Project, finding: Finding, module_id: str | None) -> list[Edit]:
    is_declared = finding.identity in project.declared.links()
    return [Edit("close_cycle" if is_declared else "add_dependency", *finding.identity)]


RULE = Rule(
    kind="dependency_cycle",
    explanation="""
    Modules depend on each other at run time, in a cycle that nobody has approved.

    Modules in a cycle cannot be understood, tested or replaced one at a time. A cycle that the
    graph declares is reported only if its links were approved separately, such as on two
    branches, so that nobody saw it. Type-only imports count only if `type_only_cycles` is set.

    Example: M-UI declares M-DB, and `db/rows.py` gains `import ui.cart`.

    Invert the dependency with a callback or an interface, or move what both need into a third
    module. `drift accept ID` approves the cycle, and declares the dependency if need be.
    """,
    check=_check,
    reach="structure",
    follows="undeclared_dependency",
    accept=_accept,
    revert="imports",
)
