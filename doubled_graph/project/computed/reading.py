# START_MODULE_CONTRACT
#   PURPOSE: Gives resolvers their only view of a snapshot, and notes everything that they read.
#   SCOPE: Resolvers live and die with one reading, so whatever they remember was noted too.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES, M-REPO
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Read - one thing that was read
#   TEXT, WORD, PATHS - the aspects of a file read as it is, of a search, and of the list of paths
#   Reading - a set of resolvers, and what they have read so far
# END_MODULE_MAP

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Protocol, TypeVar

from doubled_graph.frameworks.protocol import FrameworkSources, Reader
from doubled_graph.frameworks.wiring import Wiring
from doubled_graph.languages import listing
from doubled_graph.languages.facts import Definition, FileFacts
from doubled_graph.languages.grounds import Grounds
from doubled_graph.languages.protocol import Aspect, CallResolver, ImportResolver
from doubled_graph.languages.table import load_language
from doubled_graph.project.computed.words import holds_any
from doubled_graph.repo.snapshot import NeverReadError, Snapshot, UnreadableError, is_content_of

_T = TypeVar("_T")
Read = tuple[str, str, Callable[..., object] | None, tuple[str | int, ...]]
"""The path and the aspect; for a part of it, the function that takes it and its arguments."""
TEXT, WORD, PATHS = "text", "word", "paths"


class _Whole(FrameworkSources, Protocol):
    is_consistent: bool

    def id_of(self, path: str) -> str: ...


class Reading:
    def __init__(self, sources: _Whole) -> None:
        self._sources, self.source_roots = sources, sources.source_roots
        self.grounds = Grounds()
        self._note = self.grounds.note
        self.snapshot: Snapshot = _Watched(sources, self.grounds)
        self.import_resolvers: dict[str, ImportResolver] = {}
        self._call_resolvers: dict[str, CallResolver] = {}

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self)

    def import_resolver(self, language: str) -> ImportResolver:
        if language not in self.import_resolvers:
            self.import_resolvers[language] = load_language(language).import_resolver(self)
        return self.import_resolvers[language]

    def call_resolver(self, language: str) -> CallResolver:
        if language not in self._call_resolvers:
            self._call_resolvers[language] = load_language(language).call_resolver(self)
        return self._call_resolvers[language]

    def files(self, *languages: str) -> list[str]:
        self._note(("", PATHS, listing.files_in, languages))
        return self._sources.files(*languages)

    def of_paths(self, take: Callable[..., _T], *which: str, for_all: bool = False) -> _T:
        (self.grounds.note_for_all if for_all else self._note)(("", PATHS, take, which))
        return self._sources.of_paths(take, *which)

    def preload(self, aspect: Aspect, paths: Iterable[str]) -> None:
        self._sources.preload(aspect, paths)

    def facts(self, path: str) -> FileFacts:
        self._note((path, "facts", None, ()))
        return self._sources.facts(path)

    def definitions(self, path: str) -> tuple[Definition, ...]:
        self._note((path, "definitions", None, ()))
        return self._sources.definitions(path)

    def bodies(self, path: str) -> bytes:
        self._note((path, "bodies", None, ()))
        return self._sources.bodies(path)

    def part(self, aspect: Aspect, path: str, take: Callable[..., _T], *which: str | int) -> _T:
        self._note((path, aspect, take, which))
        return self._sources.part(aspect, path, take, *which)

    def bodies_in_parts(self, path: str) -> tuple[bytes, Callable[..., None]]:
        note = self._note
        return self._sources.bodies(path), lambda take, *which: note((path, "bodies", take, which))

    def mentioning(self, word: str, *languages: str) -> list[str]:
        self._note(("", WORD, None, (word,)))
        return self._sources.mentioning(word, *languages)

    def count_mentioning(self, word: str, language: str, most: int) -> int:
        self._note(("", WORD, None, (word, language, most)))
        return self._sources.count_mentioning(word, language, most)

    def mentions(self, path: str, *words: str) -> bool:
        return self.part("words", path, holds_any, *words)

    def read_with(self, reader: Reader[_T], paths: Iterable[str]) -> dict[str, _T]:
        wanted, aspect = list(paths), reader.aspect
        for path in wanted:
            self._note((path, aspect, None, ()))
        return self._sources.read_with(reader, wanted)


class _Watched(Snapshot):
    """The same files. Their names and content come only through the methods below."""

    def __init__(self, sources: _Whole, grounds: Grounds) -> None:
        whole = sources.snapshot
        super().__init__(whole.label, dict.fromkeys(whole.paths, ""), whole.links)
        self._sources, self._whole, self._note = sources, whole, grounds.note_for_all

    def __contains__(self, path: object) -> bool:
        self._note(("", PATHS, listing.has, (path,)))
        return path in self._ids

    @cached_property
    def paths(self) -> list[str]:
        self._note(("", PATHS, listing.everything, ()))
        return self._whole.paths

    @cached_property
    def folders(self) -> frozenset[str]:
        self._note(("", PATHS, listing.folders, ()))
        return self._whole.folders

    def under(self, folder: str) -> list[str]:
        self._note(("", PATHS, listing.under, (folder,)))
        return self._whole.under(folder)

    def ending_in(self, *endings: str) -> list[str]:
        self._note(("", PATHS, listing.ending_in, endings))
        return self._whole.ending_in(*endings)

    def content_id(self, path: str) -> str:
        self._note((path, TEXT, None, ()))
        return self._whole.content_id(path)

    def read(self, path: str) -> bytes:
        self._note((path, TEXT, None, ()))
        self.preload([path])
        return super().read(path)

    def preload(self, paths: Iterable[str]) -> None:
        self._whole.preload(paths)

    def _fetch(self, paths: list[str]) -> dict[str, bytes | UnreadableError]:
        found = self._whole.read_many(paths)
        for path, content in found.items():
            self._note((path, TEXT, None, ()))
            if path in self._ids:
                self._sources.is_consistent &= isinstance(content, NeverReadError) or (
                    isinstance(content, bytes) and is_content_of(self._sources.id_of(path), content)
                )
        return found
