# START_MODULE_CONTRACT
#   PURPOSE: The state of one scope while its code is being read.
#   SCOPE: Tracks which value each name has at the current point, through branches and loops.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Bindings - each name's value at one point; None where that point cannot be reached
#   Builder - collects one Body
#   Reading - what conditions and assignments ask of the reader of expressions
# END_MODULE_MAP

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, Protocol

from tree_sitter import Node

from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls.program import Ref

Bindings = dict[str, Ref] | None

# Evaluation recurses along nodes, so a longer chain of values is cut.
_TALLEST = 40


class _Loop:
    def __init__(self, first_node: int) -> None:
        self.first_node = first_node
        self.carried: dict[tuple[str, Ref], Ref] = {}
        self.exits: list[Bindings] = []


class Builder:
    def __init__(
        self,
        index: int,
        name: str,
        kind: Literal["module", "class", "function"],
        parent: Builder | None,
    ) -> None:
        self.index, self.name, self.kind, self.parent = index, name, kind, parent
        self.body = p.Body()
        self.current: dict[str, Ref] = {}
        self.reachable = True
        self.declared: dict[str, Ref] = {}
        self.outer_names: dict[str, Builder] = {}
        """Those declared `global` or `nonlocal`."""
        self.receiver: tuple[str, Builder] | None = parent.receiver if parent else None
        """What `self` is called here, and its class."""
        self.strings: dict[str, str] = {}
        """How each local that holds a string was written."""
        self.narrows_paths = False
        self.returns: list[Ref] = []
        self.yields: list[Ref] = []
        self.ever: dict[str, list[Ref]] = {}
        self._heights: list[int] = []
        self._free: dict[str, Ref] = {}
        self._loops: list[_Loop] = []

    def add(self, node: p.Node, *inputs: Ref) -> Ref:
        heights, height = self._heights, 0
        for ref in inputs:
            if ref >= 0 and heights[ref] >= height:
                height = heights[ref] + 1
        if height > _TALLEST:
            node, height = _without_inputs(node), 0
        self.body.nodes.append(node)
        heights.append(height)
        return len(heights) - 1

    def node(self, ref: Ref) -> p.Node | None:
        return self.body.nodes[ref] if ref >= 0 else None

    def either(self, refs: Iterable[Ref]) -> Ref:
        distinct = [ref for ref in dict.fromkeys(refs) if ref != p.NOTHING]
        if len(distinct) < 2:
            return distinct[0] if distinct else p.NOTHING
        options = list(dict.fromkeys(option for ref in distinct for option in self._options(ref)))
        return self.add(p.Either(options), *options)

    def _options(self, ref: Ref) -> list[Ref]:
        return node.options if isinstance(node := self.node(ref), p.Either) else [ref]

    def collection(self, kind: str, *items: Ref) -> Ref:
        return self.add(p.Collection(kind, list(items)))

    def read(self, name: str) -> Ref:
        ref = self.current.get(name)
        if ref is None and (ref := self._free.get(name)) is None:
            ref = self._free[name] = self.add(p.Name(name))
        if self._loops and name in self.current and ref < self._loops[-1].first_node:
            carried = self._loops[-1].carried
            if (name, ref) not in carried:
                carried[name, ref] = self.add(p.Carried(ref, p.NOTHING), ref)
            return carried[name, ref]
        return ref

    def bind(self, name: str, ref: Ref) -> None:
        if outer := self.outer_names.get(name):
            outer.store(name, self, ref)
        else:
            self.ever.setdefault(name, []).append(ref)
        self.current[name] = ref

    def store(self, name: str, writer: Builder, ref: Ref) -> None:
        self.body.stores.setdefault(name, []).append((writer.index, len(writer.body.stored)))
        writer.body.stored.append(ref)

    def holder_of(self, name: str) -> Builder:
        """The enclosing scope that has bound this name so far, or else the module."""
        scope = self
        while scope.parent and not (scope.kind == "function" and name in scope.ever):
            scope = scope.parent
        return scope

    def snapshot(self) -> Bindings:
        return dict(self.current) if self.reachable else None

    def join(self, *branches: Bindings) -> None:
        """Go on from wherever any of these branches ended."""
        live = [branch for branch in branches if branch is not None]
        self.reachable = bool(live)
        if not live:
            return
        merged = dict(live[0])
        for branch in live[1:]:
            for name, ref in branch.items():
                if merged.setdefault(name, ref) != ref:
                    merged[name] = self._rejoined(merged[name], ref)
        if self.narrows_paths:
            partial = {name for name in merged if "." in name and any(name not in b for b in live)}
            merged = {name: ref for name, ref in merged.items() if name not in partial}
        self.current = merged

    def _rejoined(self, first: Ref, second: Ref) -> Ref:
        """Both outcomes of a test together are the value from before it."""
        a, b = self.node(first), self.node(second)
        if isinstance(a, p.Narrowed) and isinstance(b, p.Narrowed) and a.of == b.of:
            return a.of
        return self.either([first, second])

    def enter_loop(self) -> None:
        self._loops.append(_Loop(len(self._heights)))

    def jump(self) -> None:
        """`break` or `continue`."""
        if self._loops:
            self._loops[-1].exits.append(self.snapshot())
        self.reachable = False

    def leave_loop(self, skipped: Bindings) -> None:
        loop = self._loops.pop()
        self.join(self.snapshot(), *loop.exits)
        for (name, before), ref in loop.carried.items():
            if (later := self.current.get(name, before)) != before:
                self.body.nodes[ref] = p.Carried(before, later)
            else:
                self.body.nodes[ref] = p.Either([before])
        self.join(self.snapshot(), skipped)

    def finish(self) -> p.Body:
        body = self.body
        body.names = {name: self._final(name, refs) for name, refs in self.ever.items()}
        nodes = map(self.node, self.returns)
        body.passed_back = [node.index for node in nodes if isinstance(node, p.Argument)]
        made = (ref for ref in self.returns if not isinstance(self.node(ref), p.Argument))
        body.returned = self.either(made)
        body.yielded = self.either(self.yields) if self.yields else None
        if not (self.reachable or self.returns or self.yields):
            body.conduct = "refuses"
        elif not self.returns and all(isinstance(node, p.Argument) for node in body.nodes):
            body.conduct = "empty"
        return body

    def _final(self, name: str, refs: list[Ref]) -> Ref:
        if len(refs) > 1 and self.kind != "function" and name in self.current:
            return self.current[name]
        return self.either(refs)


def _without_inputs(node: p.Node) -> p.Node:
    """Sites point at attributes and calls, so those keep their shape."""
    if isinstance(node, p.Attribute):
        return p.Attribute(p.ANYTHING, node.name)
    if isinstance(node, p.Call):
        return p.Call(p.ANYTHING, [], {}, spread=True)
    return p.Either([p.ANYTHING])


class Reading(Protocol):
    scope: Builder

    def read(self, node: Node | None) -> Ref: ...
    def read_into(self, name: str, node: Node | None) -> Ref: ...
    def test(self, node: Node | None) -> tuple[dict[str, Ref], dict[str, Ref]]: ...
    def other(self, node: Node) -> Ref: ...
