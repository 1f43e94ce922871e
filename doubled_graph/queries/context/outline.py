# START_MODULE_CONTRACT
#   PURPOSE: What a module's files are for, and what it offers to other modules.
#   SCOPE: Shared by `context` and the HTML report.
#   DEPENDS: M-ANCHORS, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   file_purpose - from its contract, or else its docstring
#   public_definitions - those that other modules import most often first
# END_MODULE_MAP

from collections import Counter

from doubled_graph.grace.anchors.missing import MISSING
from doubled_graph.project.project import Project
from doubled_graph.queries.common.contracts import contract_of
from doubled_graph.queries.context.results import EntryPoint


def file_purpose(project: Project, path: str) -> str:
    stated = (contract_of(project, path, None) or {}).get("PURPOSE", MISSING)
    return (project.sources.facts(path).doc if stated == MISSING else stated)[:160]


def public_definitions(project: Project, module_id: str, files: list[str]) -> list[EntryPoint]:
    sources = project.sources
    sites = {
        (path, use.line)
        for (_, used), uses in project.module_dependencies.items()
        if used == module_id
        for path, use in uses
    }
    asked = Counter(
        name
        for path in {p for p, _ in sites}
        for i in sources.facts(path).imports
        if (path, i.line) in sites
        for name in i.names
    )
    sources.preload("definitions", files)
    public = {
        (path, d.name): d
        for path in files
        for d in sources.definitions(path)
        if d.public and "." not in d.name
    }
    ranked = sorted(public, key=lambda key: (-asked[key[1]], public[key].kind == "variable"))
    return [
        {
            "id": f"{path}::{name}",
            "signature": public[path, name].signature[:120],
            "doc": public[path, name].doc[:100],
        }
        for path, name in ranked
    ]
