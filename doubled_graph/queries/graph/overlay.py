# START_MODULE_CONTRACT
#   PURPOSE: Lays the declared and the computed module graph over each other.
#   SCOPE: What diagrams and the HTML report draw. A link is stale only where `check` says so.
#   DEPENDS: M-CHECKING, M-PROJECT, M-RULES
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Node - a module, with what stands out about it
#   Edge - a dependency, and how the two graphs see it
#   Overlay - nodes and edges
#   overlay - both graphs of a project, and what a scope changes in them
#   proposed_overlay - the computed graph of modules that nobody has declared yet
# END_MODULE_MAP

from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.checking.locks import locks_in_force
from doubled_graph.checking.rules.drift import stale_crosslinks
from doubled_graph.checking.scopes import Scope
from doubled_graph.project.parts import part_names
from doubled_graph.project.project import Project

_Pair = tuple[str, str]
_State = Literal["agreed", "undeclared", "stale", "runtime", "declared", "computed"]


class Node(Struct, frozen=True):
    id: str
    cycle: int = 0
    """Modules that can all reach each other share a number above 0."""
    locked: bool = False
    missing: bool = False
    """Named by a link, but not declared."""
    change: Literal["", "added", "changed", "removed"] = ""
    part: str = ""
    """Such as the back end, in a project that has several."""


class Edge(Struct, frozen=True):
    user: str
    used: str
    state: _State = "computed"
    """`declared`: no import shows it, yet it is not known to be stale. `computed`: there is no
    declared graph to compare it with."""
    cycle: bool = False
    change: Literal["", "added", "changed", "removed"] = ""


class Overlay(Struct, frozen=True):
    nodes: list[Node]
    edges: list[Edge]

    def only(self, ids: Collection[str]) -> "Overlay":
        return Overlay(
            [node for node in self.nodes if node.id in ids],
            [edge for edge in self.edges if edge.user in ids and edge.used in ids],
        )

    def around(self, ids: Collection[str]) -> "Overlay":
        """These nodes, their own edges, and the nodes at the other ends."""
        edges = [edge for edge in self.edges if edge.user in ids or edge.used in ids]
        kept = {*ids, *(end for edge in edges for end in (edge.user, edge.used))}
        return Overlay([node for node in self.nodes if node.id in kept], edges)


def overlay(project: Project, scope: Scope | None = None) -> Overlay:
    states = _states(project)
    cycles, running = _cycles(project)
    modules, locked = project.declared.modules, _locked(project)
    parts = part_names(project)
    nodes = [
        Node(
            name,
            cycles.get(name, 0),
            name in locked,
            missing=name not in modules,
            part=parts.get(name, ""),
        )
        for name in sorted({*modules, *(used for _, used in states)})
    ]
    edges = [Edge(*pair, state, pair in running) for pair, state in sorted(states.items())]
    graph = Overlay(nodes, edges)
    return _with_changes(graph, project, scope) if scope and scope.bases else graph


def proposed_overlay(project: Project, scope: Scope | None = None) -> Overlay:
    """The base of the scope must have the same proposed modules."""
    cycles, running = _cycles(project)
    parts = part_names(project)
    graph = Overlay(
        [
            Node(name, cycles.get(name, 0), part=parts.get(name, ""))
            for name in sorted(project.declared.modules)
        ],
        [Edge(*pair, cycle=pair in running) for pair in project.module_dependencies],
    )
    if not (scope and scope.bases):
        return graph
    base = project.beside(scope.bases[0])
    before, after = base.module_dependencies, project.module_dependencies
    edges = [e if (e.user, e.used) in before else replace(e, change="added") for e in graph.edges]
    edges += (Edge(*pair, change="removed") for pair in before if pair not in after)
    return Overlay(_changed_nodes(graph, project, base, scope), edges)


def _links(project: Project) -> dict[_Pair, bool]:
    """Each declared dependency, and whether it is one at run time only."""
    graph = project.declared
    return {
        (user, used): link.runtime
        for (user, used), link in graph.links().items()
        if used != user and used not in graph.flows
    }


def _states(project: Project) -> dict[_Pair, _State]:
    links = _links(project)
    states: dict[_Pair, _State] = {
        pair: "runtime" if runtime else "declared" for pair, runtime in links.items()
    }
    for finding in stale_crosslinks.RULE.findings(project):
        user, used = finding.identity
        if finding.fixable or not stale_crosslinks.supported_by_call(project, user, used):
            states[user, used] = "stale"
    for pair in project.module_dependencies:
        states[pair] = "agreed" if pair in links else "undeclared"
    return states


def _cycles(project: Project) -> tuple[dict[str, int], set[_Pair]]:
    """The number of each module's cycle, the largest first, and the dependencies inside one."""
    import networkx

    running = project.running_dependencies()
    groups = networkx.strongly_connected_components(networkx.DiGraph(running))
    cycles = sorted((sorted(g) for g in groups if len(g) > 1), key=lambda g: (-len(g), g))
    numbers = {name: number for number, cycle in enumerate(cycles, 1) for name in cycle}
    return numbers, {(a, b) for a, b in running if a in numbers and numbers[a] == numbers.get(b)}


def _locked(project: Project) -> set[str]:
    return {module for lock in locks_in_force(project) for module in lock.modules}


def _with_changes(graph: Overlay, project: Project, scope: Scope) -> Overlay:
    base = project.beside(scope.bases[0])
    if base.declared.unreadable:
        base = project  # what differs from half a graph would be noise
    return Overlay(
        _changed_nodes(graph, project, base, scope), _changed_edges(graph, project, base)
    )


def _changed_nodes(graph: Overlay, project: Project, base: Project, scope: Scope) -> list[Node]:
    before, after = base.declared.modules, project.declared.modules
    touched = {
        owner
        for path in scope.changed_paths()
        for side in (project, base)
        if path in side.snapshot
        for owner in side.owners(path)
    }
    touched |= {user for (user, _), _ in _links(project).items() ^ _links(base).items()}
    nodes = {node.id: node for node in graph.nodes}
    for name, module in after.items():
        if name not in before:
            nodes[name] = replace(nodes[name], change="added")
        elif name in touched or module.paths != before[name].paths:
            nodes[name] = replace(nodes[name], change="changed")
    nodes |= {name: Node(name, change="removed") for name in before.keys() - after.keys()}
    return [nodes[name] for name in sorted(nodes)]


def _changed_edges(graph: Overlay, project: Project, base: Project) -> list[Edge]:
    before, after = _sides(base), _sides(project)
    edges = [
        edge
        if before.get(pair := (edge.user, edge.used)) == after.get(pair)
        else replace(edge, change="changed" if pair in before else "added")
        for edge in graph.edges
    ]
    gone = (pair for pair in before.keys() - after.keys() if pair[1] in base.declared.modules)
    return edges + [Edge(*pair, change="removed") for pair in sorted(gone)]


def _sides(project: Project) -> dict[_Pair, tuple[bool, bool]]:
    """Whether each dependency is declared, and whether it is computed."""
    links, computed = _links(project), project.module_dependencies
    return {pair: (pair in links, pair in computed) for pair in (*links, *computed)}
