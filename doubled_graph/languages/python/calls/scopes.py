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

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import cast

from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.python.calls import parts
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls.node_digests import attributes_by_ref, unwrapped
from doubled_graph.languages.python.runners import is_sample


class _Names(Mapping[str, p.Ref]):
    """Those of a class or a module, each of which is read on its own."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._names = scope, scope.body.names

    def __contains__(self, name: object) -> bool:
        self._scope.rest_on_member(str(name))
        return name in self._names

    def __getitem__(self, name: str) -> p.Ref:
        self._scope.rest_on_member(name)
        return self._names[name]

    def __iter__(self) -> Iterator[str]:
        self._scope.file.rest_on(parts.members, self._scope.key)
        return iter(self._names)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Scope:
    """There is one object for each, so they compare by identity.

    Whoever has a function rests on all of it. Of a class or a module, the members and the list
    of nodes must be read through the methods here, and not from `body`.
    """

    def __init__(self, file: File, header: p.Header, key: str) -> None:
        self.file, self.name, self.kind, self.key = file, header.name, header.kind, key
        self.parent: Scope = file.scope(header.parent) if header.parent >= 0 else self
        """A module is its own parent."""
        self.body = parts.decode_body(header.body)
        self.names: Mapping[str, p.Ref] = (
            self.body.names if self.kind == "function" else _Names(self)
        )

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
        return frozenset(self._attributes.get(unwrapped(self.body.nodes, ref), ()))

    @cached_property
    def _attributes(self) -> dict[p.Ref, set[str]]:
        return attributes_by_ref(self.body.nodes)

    def all_nodes(self) -> list[p.Node]:
        if self.kind != "function":
            self.file.rest_on(parts.nodes, self.key)
        return self.body.nodes

    def is_assigned(self, name: str) -> bool:
        """From an inner function, as `self.x` or a `global x`."""
        self.rest_on_member(name)
        return name in self.body.stores

    def stores(self, name: str) -> list[tuple[Scope, p.Ref]]:
        places = self.body.stores[name] if self.is_assigned(name) else ()
        writers = ((self.file.scope(at), place) for at, place in places)
        return [(writer, writer.body.stored[place]) for writer, place in writers]

    def rest_on_member(self, name: str) -> None:
        if self.kind != "function":
            self.file.rest_on(parts.member, self.key, name)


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
        self.path, self.is_sample, self._grounds = path, is_sample, sources.grounds
        encoded, self.rest_on = sources.bodies_in_parts(path)
        self._program = parts.decoded(encoded)
        self.scope = sources.grounds.remembered(self._scope)
        self.sites = sources.grounds.remembered(self._sites)

    @cached_property
    def _keys(self) -> list[str]:
        return parts.keys(self._program)

    def _scope(self, index: int) -> Scope:
        self.rest_on(parts.outline, key := self._keys[index])
        return Scope(self, self._program.scopes[index], key)

    def spellings(self) -> list[str]:
        self.rest_on(parts.spellings)
        return list(self._program.sites)

    def _sites(self, spelling: str) -> list[p.Site]:
        self.rest_on(parts.sites, spelling)
        encoded = self._program.sites.get(spelling)
        sites = parts.decode_sites(encoded) if encoded else []
        for site in sites:
            site.spelling = spelling
        return sites

    def line_of(self, site: p.Site) -> int:
        """A line that goes straight into an answer is moved with each edit."""
        if not self._grounds.is_in_answer:
            self.rest_on(parts.line, site.spelling, site.number)
        return parts.line_in(self._program, site.spelling, site.number)

    def named(self, name: str) -> list[Scope]:
        self.rest_on(parts.named, name)
        return [self.scope(at) for at, each in enumerate(self._program.scopes) if each.name == name]

    def deriving_from(self, spellings: set[str]) -> list[Scope]:
        for name in spellings:
            self.rest_on(parts.derived, name)
        if len(listed := spellings.intersection(self._program.derived)) > 1:
            self.rest_on(parts.classes)  # for their order
        indexes = {index for name in listed for index in self._program.derived[name]}
        return list(map(self.scope, sorted(indexes)))

    def classes(self) -> list[Scope]:
        self.rest_on(parts.classes)
        headers = enumerate(self._program.scopes)
        return [self.scope(at) for at, each in headers if each.kind == "class"]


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

    def count(self, word: str, most: int) -> int:
        return self.sources.count_mentioning(word, "python", most)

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
            self._samples[path] = self.sources.of_paths(is_sample, path, for_all=True)
        return self._samples[path]
