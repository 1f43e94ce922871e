# START_MODULE_CONTRACT
#   PURPOSE: Follows a Python name to what is written for it: a definition, a literal or a call.
#   SCOPE: Only imports, assignments, returns and arguments. Types are the call resolver's.
#   DEPENDS: M-FRAMEWORKS, M-LANG-PYTHON, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Lookup - from names to values, and from classes to their bases and members
#   symbol_of - the function or class that a value is, if it is one
# END_MODULE_MAP

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from doubled_graph.frameworks.protocol import FrameworkSources
from doubled_graph.frameworks.python.files import At, Files
from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.grounds import NOTHING
from doubled_graph.languages.python.written import terms as t

_T = TypeVar("_T")
_DEEPEST = 40
_MOST_CALLERS = 20
_MOST_VALUES = 2000


def symbol_of(value: At) -> Symbol | None:
    return Symbol(value.file, value.term.name) if isinstance(value.term, t.Defined) else None


class Lookup(Files):
    """A module, and anything from outside, is a value of the form `Imported(dotted)`."""

    def __init__(self, sources: FrameworkSources) -> None:
        super().__init__(sources)
        self._values: dict[At, tuple[list[At], int]] = {}
        self.ancestors = self.without_cycles(self._ancestors, lambda cls: list[Symbol | str]([cls]))
        self._heirs = self.without_cycles(self._extending, lambda _: [])
        self._open: set[At] = set()
        self._cuts = 0
        self._cut_short: dict[At, tuple[list[At], int]] = {}
        """These depend on where the question started, so they are kept only until it ends."""

    def without_cycles(
        self, compute: Callable[[Symbol], _T], meanwhile: Callable[[Symbol], _T]
    ) -> Callable[[Symbol], _T]:
        """A question that leads back to itself gets `meanwhile`.

        What was found with that depends on where the question started, so only the outermost
        result is remembered.
        """
        known: dict[Symbol, tuple[_T, int]] = {}
        asked, cuts = set[Symbol](), 0

        def guarded(symbol: Symbol) -> _T:
            nonlocal cuts
            if symbol in asked:
                cuts += 1
                return meanwhile(symbol)
            if (found := known.get(symbol)) is None:
                before = cuts
                asked.add(symbol)
                found = self.grounds.traced(compute, symbol)
                asked.remove(symbol)
                if cuts == before or not asked:
                    known[symbol] = found
            self.grounds.rest_on(found[1])
            return found[0]

        return guarded

    def values(self, at: At | None) -> list[At]:
        if at is None:
            return []
        found, ground = self._values.get(at) or self._unknown_values(at)
        self.grounds.rest_on(ground)
        return found

    def _unknown_values(self, at: At) -> tuple[list[At], int]:
        if at in self._open or at in self._cut_short or len(self._open) > _DEEPEST:
            self._cuts += 1
            return self._cut_short.get(at, ([], NOTHING))
        cuts = self._cuts
        self._open.add(at)
        followed, ground = self.grounds.traced(self._follow, at)
        found = list(dict.fromkeys(followed))[:_MOST_VALUES], ground
        self._open.remove(at)
        is_whole = cuts == self._cuts or not self._open
        (self._values if is_whole else self._cut_short)[at] = found
        if not self._open:
            self._cut_short.clear()
        return found

    def written_as(self, at: At) -> list[At]:
        """Like `values`, but it stops at the calls that names and members are given."""
        match at.term:
            case t.Name(name):
                return self._named(at, name)
            case t.Combined("either", parts):
                return list(map(at.beside, parts))
            case t.Attribute(of, name):
                owners = self.values(at.beside(of))
                return [one for owner in owners for one in self._held(owner, name)] or [at]
            case t.Imported(module, name) if name:
                return self._held(at.beside(t.Imported(module)), name) or [at]
        return self.values(at)

    def items(self, at: At | None, seen: set[At] | None = None) -> list[At]:
        """What a list holds, as written. A value that is no list stands for its own items."""
        found: list[At] = []
        seen = set() if seen is None else seen
        for value in (value for value in self.values(at) if value not in seen):
            seen.add(value)
            match value.term:
                case t.Items(items):
                    for item in map(value.beside, items):
                        is_spread = isinstance(item.term, t.Combined) and item.term.how == "each"
                        found += self._items_of_parts(item, seen) if is_spread else [item]
                case t.Combined("joined"):
                    found += self._items_of_parts(value, seen)
                case t.Call(t.Name("list" | "tuple" | "sorted"), (inner, *_)):
                    found += self.items(value.beside(inner), seen)
                case _:
                    found.append(value)
        return list(dict.fromkeys(found))

    def symbols(self, at: At | None) -> list[Symbol]:
        return [symbol for value in self.values(at) if (symbol := symbol_of(value))]

    def outside(self, at: At | None) -> list[str]:
        """The dotted names that it has, or that its bases have, in libraries."""
        found: list[Symbol | str] = []
        for value in self.values(at):
            if isinstance(value.term, t.Imported):
                found.append(value.term.module)
            elif symbol := symbol_of(value):
                found += self.ancestors(symbol)
        return [name for name in found if isinstance(name, str)]

    def is_from(self, at: At | None, package: str, *names: str) -> bool:
        dotted = (name.split(".") for name in self.outside(at))
        return any(part[0] == package and (not names or part[-1] in names) for part in dotted)

    def made_by(self, at: At | None, package: str, *classes: str) -> list[At]:
        """The calls that create it, where it is an object of one of a library's classes."""
        calls = (value for value in self.values(at) if isinstance(value.term, t.Call))
        return [call for call in calls if self.is_from(call.callee, package, *classes)]

    def _ancestors(self, cls: Symbol) -> list[Symbol | str]:
        """The class and its bases, nearest first; those of libraries by their dotted names."""
        definition, found = self.definition(cls), list[Symbol | str]()
        for term in definition.bases if definition else ():
            plain = term.parts[0] if isinstance(term, t.Combined) else term
            for base in self.values(At(cls.file, cls.name.rpartition(".")[0], plain)):
                symbol = symbol_of(base)
                found += self.ancestors(symbol) if symbol else self.outside(base)
        # A shared base comes after all the classes that extend it.
        return [cls, *reversed(dict.fromkeys(a for a in found[::-1] if a != cls))]

    def classes(self, cls: Symbol) -> list[Symbol]:
        return [ancestor for ancestor in self.ancestors(cls) if isinstance(ancestor, Symbol)]

    def member(self, cls: Symbol, name: str) -> list[At]:
        """As written, in the nearest class that has it."""
        return next(filter(None, (self.given(c.file, c.name, name) for c in self.classes(cls))), [])

    def method(self, cls: Symbol, name: str) -> Symbol | None:
        return next((symbol for at in self.member(cls, name) for symbol in self.symbols(at)), None)

    def top_level(self, path: str, name: str, seen: frozenset[str] = frozenset()) -> list[At]:
        if found := self.given(path, "", name):
            return found
        starred = (self.module_file(path, star) for star in reversed(self.written(path).stars))
        others = (file for file in starred if file and file not in seen)
        return next(filter(None, (self.top_level(f, name, seen | {path}) for f in others)), [])

    def _items_of_parts(self, at: At, seen: set[At]) -> list[At]:
        parts = at.term.parts if isinstance(at.term, t.Combined) else ()
        return [item for part in parts for item in self.items(at.beside(part), seen)]

    def _all(self, places: list[At]) -> list[At]:
        return [value for place in places for value in self.values(place)]

    def _follow(self, at: At) -> list[At]:
        match at.term:
            case t.Name(name):
                return self._all(self._named(at, name))
            case t.Attribute(of, name):
                owners = self.values(at.beside(of))
                return [value for owner in owners for value in self._part(owner, name)] or [at]
            case t.Imported(module, name) if name:
                return self._part(at.beside(t.Imported(module)), name)
            case t.Combined("either", parts):
                return self._all(list(map(at.beside, parts)))
            case t.Combined("each"):
                return self._all(self._items_of_parts(at, set()))
            case t.Parameter():
                return self._all(list(self._passed(at, at.term))) or [at]
            case t.Call(t.Name("cast"), (_, inner)):
                return self.values(at.beside(inner))
            case t.Call():
                functions = ((s, self.definition(s)) for s in self.symbols(at.callee))
                returned = [At(s.file, s.name, r) for s, d in functions if d for r in d.returned]
                return self._all(returned) or [at]
        return [at]

    def _named(self, at: At, name: str) -> list[At]:
        scope = at.scope
        while scope:
            holder = self.definition(Symbol(at.file, scope))
            is_visible = scope == at.scope or not (holder and holder.is_class)
            if is_visible and (found := self.given(at.file, scope, name)):
                return found
            scope = scope.rpartition(".")[0]
        if found := self.top_level(at.file, name):
            return found
        libraries = (s for s in self.written(at.file).stars if not self.module_file(at.file, s))
        return [at.beside(t.Imported(f"{star}.{name}")) for star in libraries]

    def _part(self, owner: At, name: str) -> list[At]:
        found = self._all(self._held(owner, name))
        if found or not isinstance(owner.term, t.Imported):
            return found
        dotted = owner.term.module + "." * (not owner.term.module.endswith(".")) + name
        return [At(owner.file, "", t.Imported(dotted))]

    def _held(self, owner: At, name: str) -> list[At]:
        if isinstance(owner.term, t.Imported):
            file = self.module_file(owner.file, owner.term.module)
            return self.top_level(file, name) if file else []
        return [at for cls in self.symbols(owner.callee) for at in self.member(cls, name)]

    def _passed(self, at: At, parameter: t.Parameter) -> Iterator[At]:
        function = self.definition(at.user)
        if function is None or parameter not in function.parameters:
            return
        outer, _, name = at.scope.rpartition(".")
        names = [each.name for each in function.parameters]
        if (is_method := names[0] in ("self", "cls")) and parameter.name == names[0]:
            own = Symbol(at.file, outer)
            classes = [own, *(self._heirs(own) if self.is_test(at.file) else ())]
            yield from (At(cls.file, "", t.Defined(cls.name)) for cls in classes)
            return
        for decorator in function.decorators:
            yield from self._parametrized(At(at.file, outer, decorator), parameter.name)
        called = Symbol(at.file, outer if name == "__init__" else at.scope)
        spelling, position = called.name.rpartition(".")[2], names.index(parameter.name) - is_method
        for call in self.calls(spelling, paths=self._may_call(at.file, spelling)):
            given = call.argument(position, parameter.name)
            if given and called in self.symbols(call.callee):
                yield given
        if parameter.default:
            yield At(at.file, outer, parameter.default)

    def _extending(self, cls: Symbol) -> list[Symbol]:
        """The tests of a mixin run with the attributes of each class that extends it."""
        found = [cls]
        for base in found:
            for path in self.mentioning(base.name.rpartition(".")[2], tests=True):
                classes = (Symbol(path, d.name) for d in self.written(path).definitions if d.bases)
                found += (c for c in classes if c not in found and cls in self.ancestors(c))
        return found[1:]

    def _parametrized(self, decorator: At, name: str) -> Iterator[At]:
        if decorator.last_name != "parametrize":
            return
        written = (one.term for one in self.items(decorator.argument(0)))
        names = [
            n for one in written if isinstance(one, t.Text) for n in re.findall(r"\w+", one.value)
        ]
        for row in self.items(decorator.argument(1)) if name in names else ():
            position = names.index(name)
            if row.last_name == "param":
                yield from filter(None, [row.argument(position)])
            elif len(names) == 1:
                yield row
            elif isinstance(row.term, t.Items):
                yield from map(row.beside, row.term.items[position : position + 1])

    def _may_call(self, home: str, name: str) -> list[str]:
        """What tests pass says nothing of how the application is wired."""
        if len(self.sources.mentioning(name, "python")) <= _MOST_CALLERS:
            return self.mentioning(name, tests=self.is_test(home))
        return [home] if self.is_test(home) else []
