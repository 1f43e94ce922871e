# START_MODULE_CONTRACT
#   PURPOSE: What stands around some affected code: modules, tests, locks, beliefs and bundles.
#   SCOPE: Shared by `impact` and `context`.
#   DEPENDS: M-BELIEFS, M-CORE, M-DECLARED, M-GOVERNANCE, M-LANGUAGES, M-PROJECT, M-RECORDS
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   affected_modules - the modules that hits lie in, the target's first
#   verification_rows - how those modules are verified
#   in_the_way - locks, beliefs and open bundles
#   blind_spots - what the graph could not see
# END_MODULE_MAP

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from doubled_graph.errors import first_few
from doubled_graph.grace.declared.bundles import list_bundles
from doubled_graph.grace.records.drift_file import read_entries
from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.table import has_graph, is_component, language_name
from doubled_graph.project.beliefs.listing import list_beliefs
from doubled_graph.project.project import Project
from doubled_graph.queries.common.paging import is_test
from doubled_graph.queries.common.reach import Hit
from doubled_graph.queries.common.results import AffectedModule, BeliefRow, Commands, Obstacles

_PURPOSE_WIDTH = 140


def affected_modules(
    project: Project, own: Sequence[str], hits: Iterable[Hit]
) -> list[AffectedModule]:
    modules = project.declared.modules
    sources = [hit for hit in hits if not is_test(project, hit)]
    direct = Counter(
        m for hit in sources if hit.depth == 1 for m in project.owners(hit.symbol.file)
    )
    further = Counter(
        m for hit in sources if hit.depth > 1 for m in project.owners(hit.symbol.file)
    )
    # No import shows these, so the graph's word is all there is.
    at_runtime = [
        m.id
        for m in modules.values()
        if any(link.runtime and link.target in own for link in m.links)
    ]
    others = sorted({*direct, *further}, key=lambda name: (-direct[name], -further[name], name))
    rows = [
        AffectedModule(
            id=name,
            purpose=_shortened(modules[name].summary),
            direct=direct[name],
            transitive=further[name],
        )
        for name in dict.fromkeys([*own, *at_runtime, *others])
        if name in modules
    ]
    return [row | {"runtime": True} if row["id"] in at_runtime else row for row in rows]


def verification_rows(project: Project, module_ids: Iterable[str]) -> list[Commands]:
    rows = []
    for entry in filter(None, map(project.declared.verification.get, module_ids)):
        row = Commands(id=entry.id, commands=list(entry.commands))
        rows.append(row | {"cwd": entry.cwd} if entry.cwd else row)
    return rows


def in_the_way(
    project: Project, module_ids: Collection[str], symbols: Collection[Symbol]
) -> Obstacles:
    found: Obstacles = {"locks": [], "beliefs": _belief_rows(project, symbols), "changes": []}
    if not project.declared.exists:
        return found
    if read_entries(project.snapshot):
        from doubled_graph.governance.entries import list_drift

        rows = (row for row in list_drift(project)["entries"] if row["state"] == "locked")
        found["locks"] = [
            {"id": row["id"], "modules": row["modules"], "reason": row["reason"]}
            for row in rows
            if set(row["modules"]) & set(module_ids)
        ]
    if list_bundles(project.snapshot, archived=False):
        from doubled_graph.governance.changes import list_changes

        rows = (
            row for row in list_changes(project)["changes"] if set(row["modules"]) & set(module_ids)
        )
        found["changes"] = [
            {"id": r["id"], "status": r["status"], "summary": _shortened(r["summary"])}
            for r in rows
        ]
    return found


def _belief_rows(project: Project, symbols: Collection[Symbol]) -> list[BeliefRow]:
    """A file's top level, the symbol "", stands for the whole file."""
    return [
        {
            "id": row["id"],
            "belief": row["belief"],
            "anchor": row["anchor"],
            "state": row["state"],
            "session_id": row["session_id"],
        }
        for row in list_beliefs(project)["beliefs"]
        if Symbol(row["file"], row["symbol"]) in symbols or Symbol(row["file"], "") in symbols
    ]


def blind_spots(project: Project, names: Collection[str]) -> list[str]:
    """Files that may use one of the names without the graph showing it."""
    notes = []
    if broken := [path for path, problem in project.unanalysed() if problem.fatal]:
        where = first_few(broken, 1)
        notes.append(f"{where} could not be fully read, so uses there may be missing")
    if unseen := _mentions_outside_the_graph(project, names):
        where, language = first_few(unseen, 1), language_name(unseen[0])
        notes.append(f"the name also appears in {where}; {language} has no call graph")
    if components := _mentions_in_components(project, names):
        where = first_few(components, 1)
        notes.append(f"the name appears in {where}; part of that file cannot be read")
    return notes


def _mentions_outside_the_graph(project: Project, names: Collection[str]) -> list[str]:
    sources = project.sources
    if not (languages := [name for name in sources.by_language if not has_graph(name)]):
        return []
    paths = {path for name in names for path in sources.mentioning(name, *languages)}
    return sorted(path for path in paths if project.roles.by_path(path).kind != "vendored")


def _mentions_in_components(project: Project, names: Collection[str]) -> list[str]:
    sources = project.sources
    languages = [n for n, files in sources.by_language.items() if any(map(is_component, files))]
    paths = {p for name in names for each in languages for p in sources.mentioning(name, each)}
    return sorted(path for path in paths if is_component(path) and sources.facts(path).problems)


def _shortened(text: str) -> str:
    return (
        text if len(text) <= _PURPOSE_WIDTH else f"{text[:_PURPOSE_WIDTH].rpartition(' ')[0]} ..."
    )
