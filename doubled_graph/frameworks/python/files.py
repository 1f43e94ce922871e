# START_MODULE_CONTRACT
#   PURPOSE: Finds the calls, decorators and definitions that Python frameworks are made of.
#   SCOPE: Reads only the files that spell the word that is looked for.
#   DEPENDS: M-FRAMEWORKS, M-LANG-PYTHON, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   At - a term, with the file and scope that it is written in
#   Files - the Python files of one snapshot, as written
# END_MODULE_MAP

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, cast

from msgspec import msgpack

from doubled_graph.frameworks.protocol import FrameworkSources, Reader
from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.listing import containing
from doubled_graph.languages.python.modules import Modules
from doubled_graph.languages.python.roots import ENDINGS
from doubled_graph.languages.python.runners import is_sample
from doubled_graph.languages.python.written import terms as t
from doubled_graph.languages.python.written.statements import read

_READER = Reader(read, t.Written)
_TERM = msgpack.Decoder(t.Term)
_SITES = msgpack.Decoder(list[tuple[str, t.Term]])
_EMPTY = t.Written()


class At(NamedTuple):
    file: str
    scope: str
    term: t.Term

    def beside(self, term: t.Term) -> "At":
        return At(self.file, self.scope, term)

    def argument(self, position: int | None, *keywords: str) -> "At | None":
        if not isinstance(call := self.term, t.Call):
            return None
        if position is not None and position < len(call.arguments):
            return self.beside(call.arguments[position])
        return next((self.beside(term) for name, term in call.keywords if name in keywords), None)

    @property
    def callee(self) -> "At":
        """A decorator is the same with and without brackets."""
        return self.beside(self.term.callee) if isinstance(self.term, t.Call) else self

    @property
    def receiver(self) -> "At | None":
        """The `app` of `app.get(...)` or `app.get`."""
        term = self.callee.term
        return self.beside(term.of) if isinstance(term, t.Attribute) else None

    @property
    def last_name(self) -> str:
        return str(getattr(self.callee.term, "name", "")).rpartition(".")[2]

    @property
    def line(self) -> int:
        return getattr(self.term, "line", 1)

    @property
    def user(self) -> Symbol:
        return Symbol(self.file, self.scope)


class Files:
    def __init__(self, sources: FrameworkSources) -> None:
        self.sources, self.grounds = sources, sources.grounds
        self._definitions = self.grounds.remembered(self._definitions_by_name)

    @cached_property
    def modules(self) -> Modules:
        return cast("Modules", self.sources.import_resolver("python"))

    def written(self, path: str) -> t.Written:
        return self.sources.read_with(_READER, [path]).get(path, _EMPTY)

    def preload(self, paths: Iterable[str]) -> None:
        self.sources.read_with(_READER, paths)

    def is_test(self, path: str) -> bool:
        return self.sources.of_paths(is_sample, path)

    def mentioning(self, *words: str, tests: bool = False) -> list[str]:
        found = {path for word in words for path in self.sources.mentioning(word, "python")}
        paths = sorted(path for path in found if tests or not self.is_test(path))
        return list(self.sources.read_with(_READER, paths))

    def calls(self, *names: str, paths: Iterable[str] | None = None) -> Iterator[At]:
        """By default, those outside tests."""
        for path in self.mentioning(*names) if paths is None else paths:
            calls = self.written(path).calls
            for name in filter(calls.__contains__, names):
                yield from (At(path, scope, call) for scope, call in _SITES.decode(calls[name]))

    def decorated(
        self, *names: str, paths: Iterable[str] | None = None
    ) -> Iterator[tuple[Symbol, At]]:
        for path in self.mentioning(*names) if paths is None else paths:
            for definition in self.written(path).definitions:
                for term in definition.decorators:
                    decorator = At(path, definition.name.rpartition(".")[0], term)
                    if decorator.last_name in names:
                        yield Symbol(path, definition.name), decorator

    def definition(self, symbol: Symbol) -> t.Definition | None:
        return self._definitions(symbol.file).get(symbol.name)

    def _definitions_by_name(self, path: str) -> dict[str, t.Definition]:
        return {definition.name: definition for definition in self.written(path).definitions}

    def paths_containing(self, text: str) -> list[str]:
        return self.sources.of_paths(containing, text, *ENDINGS)

    def decorators(self, symbol: Symbol) -> list[At]:
        found, scope = self.definition(symbol), symbol.name.rpartition(".")[0]
        return [At(symbol.file, scope, term) for term in found.decorators] if found else []

    def names(self, path: str, scope: str = "") -> dict[str, int]:
        """What a scope binds, each with the line where it first does."""
        own = self.written(path).names.get(scope, {})
        return {name: given[0][0] for name, given in own.items()}

    def given(self, path: str, scope: str, name: str) -> list[At]:
        own = self.written(path).names.get(scope, {})
        return [At(path, scope, _TERM.decode(term)) for _, term in own.get(name, ())]

    def module_file(self, importer: str, dotted: str) -> str | None:
        place = self.modules.locate(importer, dotted)
        return None if place is None else self.modules.file_at(place)
