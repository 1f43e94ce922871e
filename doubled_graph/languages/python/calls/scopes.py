# START_MODULE_CONTRACT
#   PURPOSE: The modules, classes and functions of a snapshot, loaded as they are needed.
#   SCOPE: Finds sites and definitions by their spelling; resolves nothing.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Scope - one module, class or function
#   CallSite - a call and its arguments
#   File - one file's scopes and sites
#   Files - every file of the snapshot
# END_MODULE_MAP

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar, cast

from msgspec import msgpack

from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.python.calls import parts
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.runners import is_sample

_Part = TypeVar("_Part")
_decode_body = msgpack.Decoder(p.Body).decode
_decode_sites = msgpack.Decoder(list[p.Site]).decode


class Scope:
    """There is one object for each, so they compare by identity."""

    def __init__(self, file: File, header: p.Header) -> None:
        self.file, self.name, self.kind = file, header.name, header.kind
        self.parent: Scope = file.scope(header.parent) if header.parent >= 0 else self
        """A module is its own parent."""
        self.body = _decode_body(header.body)

    def __repr__(self) -> str:
        return self.symbol.id

    @cached_property
    def symbol(self) -> Symbol:
        outer = "" if self.kind == "module" else self.parent.symbol.name
        return Symbol(self.file.path, f"{outer}.{self.name}" if outer else self.name)

    @property
    def is_method(self) -> bool:
        return self.kind == "function" and self.parent.kind == "class"

    def node(self, ref: p.Ref) -> p.Node | None:
        return self.body.nodes[ref] if ref >= 0 else None

    def is_decorated(self, *names: str) -> bool:
        return any(spelled in names for spelled, _ in self.body.decorators)

    def attributes_used_on(self, ref: p.Ref) -> frozenset[str]:
        return frozenset(self._attributes.get(self._unwrapped(ref), ()))

    @cached_property
    def _attributes(self) -> dict[p.Ref, set[str]]:
        found: dict[p.Ref, set[str]] = {}
        for node in self.body.nodes:
            if isinstance(node, p.Attribute):
                found.setdefault(self._unwrapped(node.of), set()).add(node.name)
        return found

    def _unwrapped(self, ref: p.Ref) -> p.Ref:
        """A name that a loop reads and never changes is wrapped in a choice of one."""
        while isinstance(node := self.node(ref), p.Either) and len(node.options) == 1:
            ref = node.options[0]
        return ref

    def stores(self, name: str) -> list[tuple[Scope, p.Ref]]:
        writers = ((self.file.scope(at), place) for at, place in self.body.stores.get(name, ()))
        return [(writer, writer.body.stored[place]) for writer, place in writers]


class CallSite:
    def __init__(self, scope: Scope, ref: p.Ref) -> None:
        self.scope, self.ref = scope, ref
        self.call = cast("p.Call", scope.body.nodes[ref])

    @property
    def method_name(self) -> str:
        callee = self.scope.node(self.call.callee)
        return callee.name if isinstance(callee, p.Attribute) else ""

    def positional(self, position: int) -> p.Ref:
        if position < len(self.call.positional):
            return self.call.positional[position]
        return p.ANYTHING if self.call.spread else p.NOTHING

    def passed_for(self, formal: p.Formal, position: int) -> p.Ref | None:
        if formal.kind in ("plain", "positional") and 0 <= position < len(self.call.positional):
            return self.call.positional[position]
        return self.call.keywords.get(formal.name, p.ANYTHING if self.call.spread else None)


class File:
    """Reads its program part by part, so that an edit elsewhere in the file spares an answer."""

    def __init__(self, path: str, sources: Sources, *, is_sample: bool) -> None:
        self.path, self.is_sample, self._sources = path, is_sample, sources
        remembered = sources.grounds.remembered
        self.scope = remembered(self._scope)
        self.sites = remembered(self._sites)

    def _scope(self, index: int) -> Scope:
        return Scope(self, self._part(parts.header, index))

    def spellings(self) -> list[str]:
        return self._part(parts.spellings)

    def _sites(self, spelling: str) -> list[p.Site]:
        encoded = self._part(parts.sites, spelling)
        sites = _decode_sites(encoded) if encoded else []
        for site in sites:
            site.spelling = spelling
        return sites

    def line_of(self, site: p.Site) -> int:
        return self._sources.line(self.path, parts.line, site.spelling, site.number)

    def named(self, name: str) -> list[Scope]:
        return list(map(self.scope, self._part(parts.named, name)))

    def deriving_from(self, spellings: set[str]) -> list[Scope]:
        indexes = {index for name in spellings for index in self._part(parts.derived, name)}
        return [self.scope(index) for index in sorted(indexes)]

    def classes(self) -> list[Scope]:
        return list(map(self.scope, self._part(parts.classes)))

    def _part(self, take: Callable[..., _Part], *which: str | int) -> _Part:
        return self._sources.part("bodies", self.path, take, *which)


class Files:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._files: dict[str, File] = {}
        self.remembered = sources.grounds.remembered
        self._defining = self.remembered(self._named)
        self._samples: dict[str, bool] = {}

    def get(self, path: str) -> File:
        if path not in self._files:
            sample = self.is_sample(path)
            self._files[path] = File(path, self.sources, is_sample=sample)
        return self._files[path]

    def load(self, paths: Iterable[str]) -> list[File]:
        wanted = list(paths)
        if missing := [path for path in wanted if path not in self._files]:
            self.sources.preload("bodies", missing)
        return [self.get(path) for path in wanted]

    def mentioning(self, word: str) -> list[str]:
        return self.sources.mentioning(word, "python")

    def sites(self, spelling: str, paths: Iterable[str]) -> Iterator[tuple[Scope, p.Site]]:
        for file in self.load(paths):
            for site in file.sites(spelling):
                yield file.scope(site.scope), site

    def defining(self, name: str, *, with_samples: bool) -> list[Scope]:
        """Every class and function of this name."""
        return self._defining(name, with_samples)

    def _named(self, name: str, with_samples: bool) -> list[Scope]:
        paths = (path for path in self.mentioning(name) if with_samples or not self.is_sample(path))
        return [scope for file in self.load(paths) for scope in file.named(name)]

    def is_sample(self, path: str) -> bool:
        if path not in self._samples:
            self._samples[path] = self.sources.of_paths(is_sample, path)
        return self._samples[path]
