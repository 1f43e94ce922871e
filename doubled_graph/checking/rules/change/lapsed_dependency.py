# START_MODULE_CONTRACT
#   PURPOSE: Finds an import that rests on a permission which had fallen out of use.
#   SCOPE: Only where bookkeeping does not block; elsewhere the link went with its last import.
#   DEPENDS: M-CHECKING, M-CORE, M-LANGUAGES, M-PROJECT, M-RECORDS
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - accepting a finding approves the dependency anew
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from doubled_graph.checking.authority import Authority
from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.history import was_used_when_declared
from doubled_graph.checking.rule import Rule
from doubled_graph.checking.rules.drift.stale_crosslinks import is_unused
from doubled_graph.errors import LostContentError
from doubled_graph.findings import Finding, Site
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.languages.table import language_name
from doubled_graph.project.project import Project

_Pair = tuple[str, str]


def _check(change: Comparison) -> Iterator[Finding]:
    result = change.result.project
    if result.settings.block_on_bookkeeping or not change.base_snapshot.under(".grace/graph"):
        return
    before, after = (_uses(side, change.changed) for side in (change.base.project, result))
    for (user, used), sites in after.items():
        if (user, used) not in before and _has_lapsed(change, (user, used)):
            yield Finding(
                kind="lapsed_dependency",
                message=f"{user} imports {sites[0].text}, but had stopped depending on {used}",
                file=sites[0].file,
                line=sites[0].line,
                module_id=user,
                to_module=used,
                identity=(user, used),
                extent=frozenset(site.target for site in sites),
                sites=tuple(sites),
            )


def _uses(project: Project, paths: list[str]) -> dict[_Pair, list[Site]]:
    """What these files make of the declared dependencies."""
    links, found = project.declared.links(), defaultdict(list)
    code = [path for path in paths if path in project.snapshot and language_name(path)]
    project.sources.preload("facts", code)
    for path in (path for path in code if project.roles.of(path).kind == "source"):
        for use in project.sources.dependencies(path):
            counts = project.settings.type_only_dependencies or not use.type_only
            for pair in product(project.owners(path), project.dependency_owners(use.target)):
                if counts and pair in links and not links[pair].runtime:
                    found[pair].append(Site(path, use.line, use.text, use.target))
    return found


def _has_lapsed(change: Comparison, pair: _Pair) -> bool:
    base, result = change.base.project, change.result.project
    if pair not in base.declared.links() or not is_unused(base, *pair):
        return False
    if Authority(change.base_snapshot, result).approves(Edit("add_dependency", *pair)):
        return False
    was_used = was_used_when_declared(base, pair, change.base_snapshot.commit)
    if was_used is None:
        message = f"only the history can tell whether {pair[0]} may still depend on {pair[1]}"
        raise LostContentError(message, base.repository.require_git("").missing_history_hint("it"))
    return was_used


RULE = Rule(
    kind="lapsed_dependency",
    explanation="""
    An import brings back a dependency that the code had dropped.

    With `block_on_bookkeeping = false`, a link stays in the graph after its last import is gone,
    until someone runs `check --fix`. Meanwhile it allows nothing, so the verdict is the same
    whether or not the graph was tidied. This does not apply to a link that was declared before
    its code was written.

    Example: `ui` lost its last `import db` a month ago, and this commit adds one.

    Approve it again (`drift accept ID`), or take the import out (`drift revert ID`).
    """,
    check_change=_check,
    accept=lambda _, finding, __: [Edit("add_dependency", *finding.identity)],
    revert="imports",
)
