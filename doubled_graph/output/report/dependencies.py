# START_MODULE_CONTRACT
#   PURPOSE: What the report says of each dependency: its imports, its requests, and if to cut it.
#   SCOPE: The cuts are those of `rules plan`, so they hold however the page folds the modules.
#   DEPENDS: M-CHECKING, M-DECLARED, M-PROJECT, M-QUERIES
#   LINKS: M-REPORT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   dependency_rows - the edges of an overlay, and the requests that go from one part to another
# END_MODULE_MAP

from collections import defaultdict
from functools import cache
from textwrap import dedent
from typing import Any

from msgspec.structs import asdict

from doubled_graph.checking.cycles import shortest_path
from doubled_graph.grace.declared.model import Module
from doubled_graph.project.project import Project
from doubled_graph.queries.graph.overlay import Edge, Overlay
from doubled_graph.queries.rules.plan import Step, plan_cycles

_MOST_SITES = 100
_LONGEST_LINE = 200
_MOST_LINES = 8

_Pair = tuple[str, str]


def dependency_rows(project: Project, base: Project, graph: Overlay) -> list[dict[str, Any]]:
    here, before = _Imports(project), _Imports(base)
    rows = {
        (edge.user, edge.used): (before if edge.change == "removed" else here).describe(edge)
        for edge in graph.edges
    }
    for pair, requests in _requests(project, graph).items():
        rows.setdefault(pair, here.describe(Edge(*pair)) | {"state": "requests"})
        rows[pair]["requests"] = requests
    cyclic = [(edge.user, edge.used) for edge in graph.edges if edge.cycle]
    cuts = _cuts(project, cyclic)
    kept = [pair for pair in cyclic if pair not in cuts]
    for (user, used), steps in cuts.items():
        # A loop that holds no other cut shows why this one is needed. Only where a file has
        # several owners can there be none.
        way_back = shortest_path(kept, used, user) or shortest_path(cyclic, used, user)
        rows[user, used]["cut"] = {"steps": steps, "wayBack": way_back}
    return list(rows.values())


def _cuts(project: Project, cyclic: list[_Pair]) -> dict[_Pair, list[Step]]:
    steps = {(step["file"], step["target"]): step for step in plan_cycles(project)["steps"]}
    counts_types, cuts = project.settings.type_only_cycles, {}
    for pair in cyclic:
        uses = project.module_dependencies[pair]
        ends = {(path, use.target) for path, use in uses if counts_types or not use.type_only}
        if ends <= steps.keys():
            cuts[pair] = [step for key, step in steps.items() if key in ends]
    return cuts


def _requests(project: Project, graph: Overlay) -> dict[_Pair, list[dict[str, Any]]]:
    """No import joins a front end to its back end, so without these they would stand apart."""
    parts = {node.id: node.part for node in graph.nodes if node.part}
    sources = set(project.source_files)
    found = defaultdict(set)
    for trigger in project.calls.triggers if parts else ():
        path, entry = trigger.source.file, trigger.entry
        if entry.kind != "route" or trigger.confidence == "guess" or path not in sources:
            continue
        user, used = project.owner(path), project.owner(entry.symbol.file)
        if user and used and parts.get(user) != parts.get(used):
            found[user, used].add((path, trigger.line, entry.name))
    return {
        pair: [{"file": path, "line": line, "text": name} for path, line, name in sorted(sites)]
        for pair, sites in sorted(found.items())
    }


class _Imports:
    def __init__(self, project: Project) -> None:
        self._project, self._lines = project, cache(project.lines)
        self._is_loaded = False

    def describe(self, edge: Edge) -> dict[str, Any]:
        uses = self._project.module_dependencies.get((edge.user, edge.used), [])
        places = sorted({(path, use.line) for path, use in uses})
        module = self._project.declared.modules.get(edge.user, Module(id=edge.user))
        link = next((link for link in module.links if link.target == edge.used), None)
        return asdict(edge) | {
            "imports": len(places),
            "typeOnly": bool(uses) and all(use.type_only for _, use in uses),
            "sites": [
                {"file": path, "line": line, "text": self._statement(path, line)}
                for path, line in places[:_MOST_SITES]
            ],
            "requests": [],
            "declaredAt": link and f"{module.file}:{link.line}",
        }

    def _statement(self, path: str, line: int) -> str:
        """A long one keeps its end, where some languages name what is imported."""
        project = self._project
        if not self._is_loaded:
            project.snapshot.preload({file for file, _ in project.crossings})
            self._is_loaded = True
        spans = ((each.line, each.end_line) for each in project.sources.facts(path).imports)
        first, last = next(((a, b) for a, b in spans if a <= line <= b), (line, line))
        lines = [text.rstrip() for text in self._lines(path)[first - 1 : last]]
        lines = [text[:_LONGEST_LINE] for text in dedent("\n".join(lines)).split("\n")]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 2 : -1] = ["    …"]
        return "\n".join(lines)
