# START_MODULE_CONTRACT
#   PURPOSE: Lists the imports to remove, cheapest first, to pay a debt or break a cycle.
#   SCOPE: An import's cost is how many lines mention what it brings; nothing is edited.
#   DEPENDS: M-ARCHITECTURE, M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Step - one import to remove
#   Plan - the steps for one rule, or for the cycles among modules
#   Plans - the answer
#   plan_rules - for every rule and cycle, one rule, or one module's cycles
#   plan_cycles - for the cycles among modules alone
# END_MODULE_MAP

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from typing import TypedDict

from doubled_graph.architecture import cycles
from doubled_graph.architecture.cuts import imports_to_remove
from doubled_graph.architecture.model import ArchitectureRule
from doubled_graph.architecture.selectors import PACKAGE
from doubled_graph.architecture.state import Architecture, architecture_of
from doubled_graph.architecture.uses import Use
from doubled_graph.languages.folders import reachable
from doubled_graph.project.project import Project

_MODULE_CYCLES = "cycles among modules"


class Step(TypedDict):
    file: str
    line: int
    lines: list[int]
    target: str
    """Empty for a file that needs a layer."""
    names: list[str]
    mentions: int
    """The lines that use what is imported, here or by taking it from this file."""
    type_only: bool
    deferred: bool
    movable: bool
    """What it takes needs nothing that is out of reach, so it could move to the user's side."""


class Plan(TypedDict):
    name: str
    steps: list[Step]


class Plans(TypedDict):
    plans: list[Plan]
    warnings: list[str]


def plan_rules(project: Project, name: str | None = None) -> Plans:
    state = architecture_of(project)
    planner = _Planner(state)
    if name and name.startswith("M-"):
        plans = [planner.for_modules(project.module(name).id)]
    elif name:
        plans = [planner.for_rule(state.rule(name))]
    else:
        plans = [*map(planner.for_rule, state.require()), planner.for_modules(None)]
    return {"plans": [plan for plan in plans if plan["steps"]], "warnings": state.blind_spots()}


def plan_cycles(project: Project) -> Plan:
    """No step is called `movable`: finding that out takes most of a plan's time."""
    return _Planner(architecture_of(project), tries_moving=False).for_modules(None)


class _Planner:
    def __init__(self, state: Architecture, *, tries_moving: bool = True) -> None:
        self._state, self._project, self._tries_moving = state, state.project, tries_moving
        self._lines = cache(state.project.lines)

    def for_rule(self, rule: ArchitectureRule) -> Plan:
        engine = self._state.engine(rule)
        removed = imports_to_remove(self._state, rule, lambda uses: 1 + self._mentions(uses))
        files = {user for user, _ in removed}
        uses = [use for file in files for use in engine.uses_of(file) if use.ends in removed]
        uses += [Use(user, "", 1) for user, used in removed if not used]
        may_move = rule.kind in ("layers", "independent", "acyclic")
        return self._plan(rule.name, uses, engine.forbids if may_move and not rule.within else None)

    def for_modules(self, module_id: str | None) -> Plan:
        project = self._project
        if not project.declared.exists:
            return {"name": _MODULE_CYCLES, "steps": []}
        project.require_graph()
        links = cycles.on_cycles(
            {
                pair: [
                    Use(path, d.target, d.line, d.text, d.type_only, d.deferred)
                    for path, d in project.module_dependencies[pair]
                    if project.settings.type_only_cycles or not d.type_only
                ]
                for pair in project.running_dependencies()
            }
        )
        if module_id:
            tangle = reachable(module_id, lambda user: (b for a, b in links if a == user))
            links = {pair: uses for pair, uses in links.items() if pair[0] in tangle}
        undeclared = links.keys() - project.declared.links().keys()
        cut = [use for uses in cycles.links_to_cut(links, undeclared).values() for use in uses]
        return self._plan(_MODULE_CYCLES, cut, None)

    def _plan(self, name: str, uses: list[Use], forbids: Callable[[Use], bool] | None) -> Plan:
        by_import: dict[tuple[str, str], list[Use]] = defaultdict(list)
        written = {(u.file, u.target) for u in uses if not u.via}
        for use in sorted(uses, key=lambda each: (bool(each.via), each)):
            # What lies behind a barrel goes with the import of the barrel, so that is one step.
            by_import[use.file, use.via if (use.file, use.via) in written else use.target] += [use]
        steps = (self._step(group, forbids) for group in by_import.values())
        return {"name": name, "steps": sorted(steps, key=_cheapest_first)}

    def _step(self, uses: list[Use], forbids: Callable[[Use], bool] | None) -> Step:
        first, names = uses[0], self._names(uses)
        homes = {name: use.target for use in uses for name in self._names([use])}
        movable = (
            self._could_move(Use(first.file, home), [n for n in names if homes[n] == home], forbids)
            for home in set(homes.values())
        )
        return {
            "file": first.file,
            "line": first.line,
            "lines": sorted({use.line for use in uses}),
            "target": first.target,
            "names": names,
            "mentions": self._mentions(uses),
            "type_only": all(use.type_only for use in uses),
            "deferred": all(use.deferred for use in uses),
            "movable": self._tries_moving and bool(names) and all(movable),
        }

    def _names(self, uses: list[Use]) -> list[str]:
        own = (use for use in uses if use.target and not use.target.startswith(PACKAGE))
        taken = (n for use in own for n in self._state.uses.names(use, by_attribute=True))
        return sorted(set(taken) - {""})

    def _mentions(self, uses: list[Use]) -> int:
        words = self._names(uses) or re.findall(r"\w+", uses[0].text)[-1:]
        if not words:
            return 0
        mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b")
        sites = self._project.sources.facts(uses[0].file).imports
        imports = {n for s in sites for n in range(s.line, max(s.line, s.end_line) + 1)}
        lines = enumerate(self._lines(uses[0].file), 1)
        here = sum(number not in imports and bool(mention.search(text)) for number, text in lines)
        elsewhere = (self._passed_on.get((uses[0].file, word), ()) for word in words)
        return here + len(set().union(*elsewhere))

    @cached_property
    def _passed_on(self) -> dict[tuple[str, str], set[tuple[str, int]]]:
        """For a file and a name that it re-exports, the lines that take the name from there."""
        takers = defaultdict(set)
        for path in self._state.uses.files:
            for origin in self._project.sources.origins(path):
                if origin.via != origin.target:
                    takers[origin.via, origin.name].add((path, origin.line))
        return takers

    def _could_move(
        self, use: Use, names: list[str], forbids: Callable[[Use], bool] | None
    ) -> bool:
        """Without `forbids`, any other file of the project may be out of reach."""
        sources = self._project.sources
        defined = {d.name for d in sources.definitions(use.target) if d.kind != "variable"}
        if not defined.issuperset(names):
            return False
        needs = (
            edge.target
            for edge in self._project.calls.uses_in(use.target)
            if edge.source.name.partition(".")[0] in names and edge.confidence != "guess"
        )
        return not any(
            need.name.partition(".")[0] not in names
            if need.file == use.target
            else need.file != use.file and (not forbids or forbids(Use(use.file, need.file)))
            for need in needs
        )


def _cheapest_first(step: Step) -> tuple[object, ...]:
    is_easy = step["type_only"] or step["movable"]
    return step["mentions"] > 0, not is_easy, step["mentions"], step["file"], step["line"]
