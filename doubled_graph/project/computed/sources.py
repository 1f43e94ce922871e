# START_MODULE_CONTRACT
#   PURPOSE: The source files of one snapshot: their facts, imports and calls, on demand.
#   SCOPE: Facts come from the cache; resolvers see them only through a Reading.
#   DEPENDS: M-ANCHORS, M-FRAMEWORKS, M-LANGUAGES, M-REPO
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Resolved - by file, what has been resolved so far
#   SnapshotSources - what resolvers, rules and queries ask about code
# END_MODULE_MAP

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeVar, cast

from msgspec import DecodeError, Struct, msgpack

from doubled_graph.frameworks.protocol import Reader
from doubled_graph.frameworks.wiring import Wiring, joined
from doubled_graph.grace.anchors.model import FileAnchors
from doubled_graph.languages.facts import Definition, Dependency, FileFacts, Problem, Use
from doubled_graph.languages.grounds import Grounds
from doubled_graph.languages.protocol import CallResolver, ImportResolver
from doubled_graph.languages.reexports import Origin, Reexports
from doubled_graph.languages.table import by_language, has_graph, language_name, load_language
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.extraction import unreadable
from doubled_graph.project.computed.reading import Reading
from doubled_graph.project.computed.words import WordIndex, holds_any
from doubled_graph.project.computed.workers import Order, extract_all
from doubled_graph.repo.snapshot import Snapshot, UnreadableError, is_content_of
from doubled_graph.repo.system import usable_cores

_Facts = TypeVar("_Facts")
_DECODERS: dict[str, Callable[[bytes], Any]] = {
    "facts": msgpack.Decoder(FileFacts).decode,
    "definitions": msgpack.Decoder(tuple[Definition, ...]).decode,
    "anchors": msgpack.Decoder(FileAnchors).decode,
    "bodies": bytes,
    "words": bytes,
    "syntax": bytes,
}
_FILES_PER_BATCH = 4000  # bounds the source text held in memory
_FEWEST_BEFORE_READING_AHEAD = 20
_PATIENCE = 16  # on two cores, one file in 32 is extracted on demand before all are


class Resolved(Struct, array_like=True):
    imported: dict[str, Sequence[Dependency]] = {}
    wired: dict[str, Sequence[Dependency]] = {}
    """What each file names through a framework."""
    origins: dict[str, Sequence[Origin]] = {}

    def __len__(self) -> int:
        return len(self.imported) + len(self.wired) + len(self.origins)


class SnapshotSources:
    def __init__(
        self,
        snapshot: Snapshot,
        cache: FactCache,
        source_roots: tuple[str, ...] = (),
        beside: "SnapshotSources | None" = None,
    ) -> None:
        """`beside` lends what it has loaded of the files that are the same in both."""
        self._beside = beside
        self._lender: tuple[SnapshotSources, set[str]] | None = None
        self.snapshot = snapshot
        self.source_roots = source_roots
        self.extracted: set[str] = set()
        """The files that had to be read because the cache lacked something."""
        self.is_consistent = True
        """False once a file has turned out to be unreadable, or to have changed since."""
        self.read_by_frameworks: set[str] = set()
        self._cache = cache
        self._decoders = dict(_DECODERS)
        self._loaded: dict[str, dict[str, Any]] = {aspect: {} for aspect in _DECODERS}
        self._dependencies: dict[str, Sequence[Dependency]] = {}
        self._reexports: dict[str, Reexports | None] = {}
        self._word_indexes: dict[tuple[str, ...], WordIndex] = {}
        self._bodies_extracted: Counter[str] = Counter()
        self._mentions: dict[tuple[str, ...], list[str]] = {}
        self.resolved = Resolved()

    @cached_property
    def by_language(self) -> dict[str, list[str]]:
        return by_language(self.snapshot.paths)

    @cached_property
    def reading(self) -> Reading:
        """It holds the resolvers that rules and queries share."""
        return Reading(self)

    @property
    def wiring(self) -> Wiring:
        return self.reading.wiring

    @cached_property
    def code_ids(self) -> dict[str, str]:
        return {path: self.id_of(path) for paths in self.by_language.values() for path in paths}

    @cached_property
    def paths_digest(self) -> bytes:
        """Of all that a resolver can know without reading a file."""
        return _digest([*self.source_roots, "", *self.snapshot.paths, "", *self.snapshot.links])

    @cached_property
    def code_digest(self) -> bytes:
        return _digest([self.paths_digest.hex(), *self.code_ids.values()])

    def id_of(self, path: str) -> str:
        """Empty for a file that is not there, or cannot be read."""
        try:
            return self.snapshot.content_id(path)
        except (KeyError, UnreadableError):
            return ""

    def files(self, *languages: str) -> list[str]:
        return sorted(path for name in languages for path in self.by_language.get(name, ()))

    @property
    def grounds(self) -> Grounds:
        return self.reading.grounds

    def of_paths(self, take: Callable[..., _Facts], *which: str, for_all: bool = False) -> _Facts:
        return take(self.snapshot, *which)

    def bodies_in_parts(self, path: str) -> tuple[bytes, Callable[..., None]]:
        return self.bodies(path), lambda *_: None

    def facts(self, path: str) -> FileFacts:
        return cast("FileFacts", self._get("facts", path))

    def definitions(self, path: str) -> tuple[Definition, ...]:
        return cast("tuple[Definition, ...]", self._get("definitions", path))

    def anchors(self, path: str) -> FileAnchors:
        return cast("FileAnchors", self._get("anchors", path))

    def bodies(self, path: str) -> bytes:
        return cast("bytes", self._get("bodies", path))

    def syntax_digest(self, path: str) -> bytes:
        """Empty for a file that could not be parsed."""
        return cast("bytes", self._get("syntax", path))

    def part(self, aspect: str, path: str, take: Callable[..., _Facts], *which: object) -> _Facts:
        return take(self._get(aspect, path), *which)

    def cached(self, aspect: str, path: str, content_id: str) -> bytes | None:
        """An aspect of the file as it once was, if that is still kept."""
        key = _key(path, content_id)
        return self._cache.get(aspect, [key]).get(key)

    def encoded(self, aspect: str, path: str) -> bytes | None:
        found = self.cached(aspect, path, self.id_of(path))
        return self._extract({path: [aspect]})[path].get(aspect) if found is None else found

    def decoded(self, aspect: str, encoded: bytes) -> object:
        return self._decoders[aspect](encoded)

    def read_with(self, reader: Reader[_Facts], paths: Iterable[str]) -> dict[str, _Facts]:
        aspect, wanted = reader.aspect, list(paths)
        if aspect not in self._decoders:
            decode = msgpack.Decoder(reader.returns).decode
            self._decoders[aspect] = lambda value: decode(value) if value else None
        loaded = self._loaded.setdefault(aspect, {})
        if missing := [path for path in wanted if path not in loaded]:
            self.preload(aspect, missing)
            self.read_by_frameworks.update(missing)
        return {path: loaded[path] for path in wanted if loaded.get(path) is not None}

    def mentioning(self, word: str, *languages: str) -> list[str]:
        if (question := (word, *languages)) not in self._mentions:
            if languages not in self._word_indexes:
                self.preload("words", files := self.files(*languages))
                words = self._loaded["words"]
                self._word_indexes[languages] = WordIndex({path: words[path] for path in files})
            self._mentions[question] = self._word_indexes[languages].files_with(word)
        return self._mentions[question]

    def count_mentioning(self, word: str, language: str, most: int) -> int:
        return min(len(self.mentioning(word, language)), most)

    def mentions(self, path: str, *words: str) -> bool:
        return self.part("words", path, holds_any, *words)

    def holding(self, word: str, paths: list[str]) -> list[str]:
        """`mentioning`, among files of any type."""
        self.preload("words", paths)
        return WordIndex({path: self._loaded["words"][path] for path in paths}).files_with(word)

    def import_resolver(self, language: str) -> ImportResolver:
        return self.reading.import_resolver(language)

    def call_resolver(self, language: str) -> CallResolver:
        return self.reading.call_resolver(language)

    def dependencies(self, path: str) -> Sequence[Dependency]:
        """Its imports, and what it names through a framework."""
        if self._lender and path not in self._lender[1]:
            return self._lender[0].dependencies(path)
        if path not in self._dependencies:
            imported, wired = self.resolved.imported, self.resolved.wired
            if path not in imported:
                imported[path] = self._imports(path)
            if path not in wired:
                wired[path] = self.wiring.dependencies(path)
            self._dependencies[path] = [*imported[path], *wired[path]]
        return self._dependencies[path]

    def read_templates_of(self, path: str) -> None:
        """Resolvers read them on the way, unless their results were kept from an earlier run."""
        self._imports(path)
        self.wiring.dependencies(path)

    def _imports(self, path: str) -> Sequence[Dependency]:
        name = language_name(path)
        return self.import_resolver(name).dependencies(path) if name and has_graph(name) else ()

    def borrow_dependencies(self, other: "SnapshotSources", differing: Iterable[str]) -> None:
        """For a snapshot in which all other files are known to depend on the same."""
        self._lender = other, set(differing)

    def origins(self, path: str) -> Sequence[Origin]:
        """What a file uses through barrels and re-exports, each where it is defined."""
        if path not in self.resolved.origins:
            self.resolved.origins[path] = self._origins(path)
        return self.resolved.origins[path]

    def earlier_facts(self, path: str, content_id: str) -> FileFacts | None:
        """Those of the file as it once was, if they are still kept."""
        found = self.cached("facts", path, content_id)
        return None if found is None else cast("FileFacts", self.decoded("facts", found))

    def _origins(self, path: str) -> Sequence[Origin]:
        name = language_name(path)
        if not name or not has_graph(name):
            return ()
        if name not in self._reexports:
            self._reexports[name] = load_language(name).reexports(self)
        return reexports.origins(path) if (reexports := self._reexports[name]) else ()

    def uses_in(self, path: str) -> Sequence[Use]:
        name = language_name(path)
        found = self.call_resolver(name).uses_in(path) if name and has_graph(name) else ()
        return joined(found, self.wiring.uses_in(path))

    def config_problems(self) -> list[tuple[str, int, str]]:
        """(path, line, cause) for manifests and configs that resolving so far could not read."""
        resolvers = self.reading.import_resolvers.values()
        return sorted({problem for resolver in resolvers for problem in resolver.problems()})

    def preload(self, aspect: str, paths: Iterable[str]) -> None:
        missing = self._load_cached(aspect, paths)
        wanted: dict[str, list[str]] = {path: [aspect] for path in missing}
        if missing and aspect == "bodies" and (language := language_name(missing[0])):
            wanted |= self._read_ahead(language, missing)
        self._load_extracted(wanted)

    def preload_together(self, aspects: Sequence[str], paths: Sequence[str]) -> None:
        """Each file is parsed once for all of them."""
        wanted = defaultdict(list)
        for aspect in aspects:
            for path in self._load_cached(aspect, paths):
                wanted[path].append(aspect)
        self._load_extracted(wanted)

    def _load_extracted(self, wanted: dict[str, list[str]]) -> None:
        orders = list(wanted.items())
        for start in range(0, len(orders), _FILES_PER_BATCH):
            batch = dict(orders[start : start + _FILES_PER_BATCH])
            for path, found in self._extract(batch).items():
                for name, value in found.items():
                    self._loaded[name][path] = self._decoders[name](value)

    def _load_cached(self, aspect: str, paths: Iterable[str]) -> list[str]:
        """Returns the paths that the cache lacks."""
        loaded, decode = self._loaded[aspect], self._decoders[aspect]
        ids = {path: self.id_of(path) for path in paths if path not in loaded}
        loaded |= self._beside._lend(aspect, ids) if self._beside else {}
        keys = {path: _key(path, ids[path]) for path in ids if path not in loaded}
        cached = self._cache.get(aspect, list(keys.values()))
        missing = []
        for path, key in keys.items():
            try:
                loaded[path] = decode(cached[key])
            except (KeyError, DecodeError, UnicodeError, TypeError):
                missing.append(path)
        return missing

    def _lend(self, aspect: str, ids: dict[str, str]) -> dict[str, Any]:
        """What is loaded here of the files that have these content ids."""
        loaded = self._loaded.get(aspect, {}) if self.is_consistent else {}
        same = (
            p for p, wanted in ids.items() if wanted and p in loaded and self.id_of(p) == wanted
        )
        return {path: loaded[path] for path in same}

    def _read_ahead(self, language: str, missing: list[str]) -> dict[str, list[str]]:
        """A resolver asks for a few files at a time, which keeps one core busy.

        Once it has shown that it is going far, all cores take the rest, tests aside.
        """
        files, before = self.by_language[language], self._bodies_extracted[language]
        self._bodies_extracted[language] += len(missing)
        enough = max(_FEWEST_BEFORE_READING_AHEAD, len(files) // (usable_cores() * _PATIENCE))
        if usable_cores() < 2 or not before < enough <= before + len(missing):
            return {}
        is_test = load_language(language).is_test
        rest = {*missing, *(path for path in files if not is_test(path, self.snapshot))}
        without_facts = set(self._load_cached("facts", rest))
        return {
            path: ["facts", "bodies"] if path in without_facts else ["bodies"]
            for path in self._load_cached("bodies", sorted(rest))
        }

    def _get(self, aspect: str, path: str) -> object:
        loaded = self._loaded[aspect]
        if path not in loaded:
            self.preload(aspect, [path])
        return loaded[path]

    def _extract(self, wanted: dict[str, list[str]]) -> dict[str, dict[str, bytes]]:
        paths, contents, results = list(wanted), {}, {}
        for path, content in self.snapshot.read_many(paths).items():
            if isinstance(content, UnreadableError):
                results[path] = unreadable(Problem(1, content.cause, fatal=True))
            else:
                contents[path] = content
        orders = [Order(p.rpartition("/")[2], data, wanted[p]) for p, data in contents.items()]
        results.update(zip(contents, extract_all(orders), strict=True))
        self.extracted.update(paths)
        as_listed = [
            path
            for path in contents
            if is_content_of(self.snapshot.content_id(path), contents[path])
        ]
        self.is_consistent &= len(as_listed) == len(paths)
        self._cache.put(
            (name, _key(path, self.id_of(path)), value)
            for path in as_listed
            for name, value in results[path].items()
        )
        return results


def _key(path: str, content_id: str) -> bytes:
    return os.fsencode(f"{content_id}/{path.rpartition('/')[2]}")


def _digest(parts: list[str]) -> bytes:
    return sha256("\0".join(parts).encode(errors="surrogateescape")).digest()[:16]
