# START_MODULE_CONTRACT
#   PURPOSE: Lays each architecture rule out as bands of boxes, with the imports between them.
#   SCOPE: Bands are ordered so that a forbidden import points up or sideways.
#   DEPENDS: M-ARCHITECTURE, M-PROJECT, M-QUERIES
#   LINKS: M-REPORT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   rule_rows - what `rules list` and `rules plan` say, and each rule's picture
# END_MODULE_MAP

from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import commonpath, dirname
from typing import Any

from doubled_graph.architecture.bans import Stack
from doubled_graph.architecture.cycles import Links, on_cycles
from doubled_graph.architecture.engine import Engine, Violation
from doubled_graph.architecture.model import ArchitectureRule, Selectors
from doubled_graph.architecture.state import Architecture, architecture_of
from doubled_graph.architecture.uses import Use
from doubled_graph.project.project import Project
from doubled_graph.queries.rules.listing import list_rules
from doubled_graph.queries.rules.plan import plan_rules

_Box = tuple[int, str]
"""The band's position from the top, and a name."""


def rule_rows(project: Project) -> list[dict[str, Any]]:
    """None where the rules cannot be read, which a finding says."""
    state = architecture_of(project)
    if state.invalid():
        return []
    rows = []
    for rule, listed in zip(state.rules, list_rules(project)["rules"], strict=True):
        plans = plan_rules(project, rule.name)["plans"] if listed["imports"] else []
        row = {key: value for key, value in listed.items() if key != "imports"}
        rows.append(row | _picture(state, rule) | {"steps": plans[0]["steps"] if plans else []})
    return rows


def _picture(state: Architecture, rule: ArchitectureRule) -> dict[str, Any]:
    sketch = _SKETCHES.get(rule.kind, _Sides)(state.engine(rule), state.uses.files)
    boxes, standing = sketch.boxes(), state.standing(rule)
    allowed = Counter(sketch.allowed())
    wrong = defaultdict(list)
    for kind, violations in (("broken", standing.broken), ("debt", standing.debt)):
        for violation in violations:
            if violation.use.target:
                wrong[sketch.ends(violation)].append(_import_row(violation, kind))
    pairs = sorted({*allowed, *wrong})
    order = sorted({*boxes, *(box for pair in pairs for box in pair)})
    at = {box: position for position, box in enumerate(order)}
    return {
        "bands": sketch.titles,
        "boxes": [{"band": band, "name": name, "files": boxes[band, name]} for band, name in order],
        "arrows": [
            {"from": at[a], "to": at[b], "allowed": allowed[a, b], "wrong": wrong[a, b]}
            for a, b in pairs
        ],
    }


def _import_row(violation: Violation, kind: str) -> dict[str, Any]:
    use = violation.use
    chain = [{"file": step.file, "line": step.line} for step in violation.chain]
    return {"file": use.file, "line": use.line, "target": use.ends[1], "kind": kind, "chain": chain}


class _Sketch:
    titles: list[str]

    def __init__(self, engine: Engine, files: list[str]) -> None:
        self.engine, self.rule = engine, engine.rule
        self.files = list(filter(engine.binds, files))

    def boxes(self) -> Counter[_Box]:
        """With the number of files in each."""
        raise NotImplementedError

    def between(self, user: str, used: Use) -> tuple[_Box, _Box]:
        raise NotImplementedError

    def allowed(self) -> Iterator[tuple[_Box, _Box]]:
        """The ends of each import that shows the right way."""
        return iter(())

    def ends(self, violation: Violation) -> tuple[_Box, _Box]:
        chain = violation.chain or (violation.use,)
        return self.between(chain[0].file, chain[-1])

    def unit(self, selectors: Selectors, path: str, symbol: str = "", below: str = "") -> str:
        found = self.engine.selecting.selection(selectors, below).match(path, symbol, True)
        return found.unit.removeprefix(below) if found else ""


class _Layers(_Sketch):
    """The stacks of several containers are laid over each other."""

    def __init__(self, engine: Engine, files: list[str]) -> None:
        super().__init__(engine, files)
        self._stacks = [ban for ban in engine.bans if isinstance(ban, Stack)]
        self.titles = [
            f"Layer {at}" + ", independent" * layer.independent + ", closed" * layer.closed
            for at, layer in enumerate(self.rule.layers, 1)
        ]

    def _box(self, stack: Stack, path: str) -> _Box:
        at, _ = stack.side(path) or (0, "")
        return at, self.unit(self.rule.layers[at].members, path, below=stack.below)

    def _placed(self) -> Iterator[tuple[Stack, str]]:
        return ((stack, path) for stack in self._stacks for path in self.files if stack.side(path))

    def boxes(self) -> Counter[_Box]:
        return Counter(self._box(stack, path) for stack, path in self._placed())

    def between(self, user: str, used: Use) -> tuple[_Box, _Box]:
        stack = next(each for each in self._stacks if each.side(user) and each.side(used.target))
        return self._box(stack, user), self._box(stack, used.target)

    def allowed(self) -> Iterator[tuple[_Box, _Box]]:
        for stack, path in self._placed():
            for use in {use.ends: use for use in self.engine.uses_of(path)}.values():
                if stack.side(use.target) and not self.engine.forbids(use):
                    user, used = self._box(stack, path), self._box(stack, use.target)
                    if user[0] < used[0]:
                        yield user, used


class _Sides(_Sketch):
    """The kinds that set some code apart from other code."""

    def __init__(self, engine: Engine, files: list[str]) -> None:
        super().__init__(engine, files)
        rule = self.rule
        # The bands, then the positions of those that hold a forbidden import's two ends.
        bands, self._user, self._used = {
            "forbidden": ({"Out of bounds": rule.to, "For these": rule.from_}, 1, 0),
            "only": ({"Allowed": rule.from_, "Reserved": rule.to, "Not allowed": ()}, 2, 1),
            "interface": ({"Private": rule.to, "Outside": rule.from_, "Public": rule.public}, 1, 0),
            "independent": ({"Kept apart": rule.members}, 0, 0),
        }[rule.kind]
        self.titles, self._selectors = list(bands), list(bands.values())

    def _box(self, band: int, path: str, symbol: str = "") -> _Box:
        return band, self.unit(self._selectors[band], path, symbol) or path

    def boxes(self) -> Counter[_Box]:
        bands = list(enumerate(self._selectors))
        units = ((at, self.unit(each, path)) for at, each in bands for path in self.files)
        boxes = Counter(box for box in units if box[1])
        # An outside package has no file here that would stand for it.
        named = ((at, text) for at, each in bands for text in each if text[0] != "!")
        select = self.engine.selecting.selector
        boxes.update({(at, select(text).place): 0 for at, text in named if select(text).is_package})
        return boxes

    def between(self, user: str, used: Use) -> tuple[_Box, _Box]:
        return self._box(self._user, user), self._box(self._used, used.target, used.symbol)

    def allowed(self) -> Iterator[tuple[_Box, _Box]]:
        rule = self.rule
        for path in self.files if rule.kind == "only" else ():
            if user := self.unit(rule.from_, path):
                for use in {use.ends: use for use in self.engine.uses_of(path)}.values():
                    if used := self.unit(rule.to, use.target, use.symbol):
                        yield (0, user), (1, used)


class _Cycles(_Sketch):
    """The folders and files that lie on a cycle, in a band for each folder that has one."""

    def __init__(self, engine: Engine, files: list[str]) -> None:
        super().__init__(engine, files)
        tangles = [
            (_shared_folder(links), links) for links in map(on_cycles, engine.links()) if links
        ]
        tangles.sort(key=lambda tangle: tangle[0])
        self.titles = [f"In {folder}/" if folder else "At the top" for folder, _ in tangles]
        self._pairs = {
            use.ends: ((band, user), (band, used))
            for band, (_, links) in enumerate(tangles)
            for (user, used), uses in links.items()
            for use in uses
        }

    def boxes(self) -> Counter[_Box]:
        if not self._pairs:
            units = (self.unit(self.rule.within, path) for path in self.files)
            return Counter((0, unit) for unit in units if unit)
        boxes = {box for pair in self._pairs.values() for box in pair}
        return Counter(b for b in boxes for p in self.files if f"{p}/".startswith(f"{b[1]}/"))

    def ends(self, violation: Violation) -> tuple[_Box, _Box]:
        return self._pairs[violation.use.ends]

    def allowed(self) -> Iterator[tuple[_Box, _Box]]:
        return iter(self._pairs.values())


def _shared_folder(links: Links) -> str:
    return commonpath([dirname(name) for pair in links for name in pair])


_SKETCHES: dict[str, type[_Sketch]] = {"layers": _Layers, "acyclic": _Cycles}
