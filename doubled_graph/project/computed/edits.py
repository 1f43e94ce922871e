# START_MODULE_CONTRACT
#   PURPOSE: Tells whether a read of an earlier snapshot would give the same of this one.
#   SCOPE: Compares cached versions of the edited files. What cannot be compared counts as changed.
#   DEPENDS: M-LANGUAGES, M-REPO
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Take, Which - the function that takes a part of something, and its arguments
#   Listing - what must be kept of a snapshot, to compare a later one with it
#   Edits - what differs between an earlier snapshot and this one
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from msgspec import Struct

from doubled_graph.languages.table import by_language, language_name, load_language
from doubled_graph.project.computed.reading import PATHS
from doubled_graph.project.computed.sources import SnapshotSources
from doubled_graph.project.computed.words import as_indexed, listed_in
from doubled_graph.repo.snapshot import Snapshot

Take = Callable[..., object]
Which = tuple[str | int, ...]


class Listing(Struct, array_like=True):
    """Joined, since one long string is decoded far quicker than many short ones."""

    frame: list[str]
    """The source roots and the links. A change to them leaves nothing to compare."""
    paths: bytes
    code_ids: str
    """In the order of `SnapshotSources.code_ids`."""

    @classmethod
    def of(cls, sources: SnapshotSources) -> "Listing":
        snapshot = sources.snapshot
        paths = "\0".join(snapshot.paths).encode(errors="surrogateescape")
        frame = [*sources.source_roots, "", *map(ascii, sorted(snapshot.links))]
        return cls(frame, paths, " ".join(sources.code_ids.values()))


class Edits:
    def __init__(self, sources: SnapshotSources, earlier: Listing, now: Listing) -> None:
        self._sources, self._earlier = sources, sources.snapshot
        ids = sources.code_ids
        code = list(ids)
        if has_other_paths := earlier.paths != now.paths:
            paths = earlier.paths.decode(errors="surrogateescape").split("\0")
            self._earlier = Snapshot("", dict.fromkeys(paths, ""), sources.snapshot.links)
            code = [path for some in by_language(paths).values() for path in some]
        old = dict(zip(code, earlier.code_ids.split(" "), strict=False))
        self.before = {path: was for path, was in old.items() if ids.get(path) != was or not was}
        """The ids that edited and deleted source files had."""
        self.added = ids.keys() - old.keys() if has_other_paths else set()
        self.touched = {*self.before, *self.added, *[""] * has_other_paths}
        """The paths of the reads that may have changed; that of the listing is empty."""
        self._versions: dict[tuple[str, str], tuple[bytes, bytes] | None] = {}
        self._decoded: dict[tuple[str, str], list[object]] = {}
        self._spared: dict[tuple[str, str, Take | None, Which], bool] = {}
        self._moves: dict[str, Mapping[int, int] | None] = {}

    def spares(self, path: str, aspect: str, take: Take | None, which: Which) -> bool:
        if (read := (path, aspect, take, which)) not in self._spared:
            self._spared[read] = self._gives_the_same(*read)
        return self._spared[read]

    @property
    def changes_words(self) -> bool:
        return self._words != {}

    def changes_search(self, word: str) -> bool:
        return self._words is None or as_indexed(word) in self._words

    def changes_count(self, word: str, language: str, most: int) -> bool:
        if self._words is None:
            return True
        gained = sum(n for p, n in self._words[as_indexed(word)] if language_name(p) == language)
        now = len(self._sources.mentioning(word, language))
        return min(now, most) != min(now - gained, most)

    def moved(self, path: str, line: int) -> int:
        """Where a line in an answer has gone. Raises KeyError if that is not sure."""
        if path not in self._moves:
            language, versions = (
                load_language(language_name(path) or ""),
                self._both("bodies", path),
            )
            self._moves[path] = language.moved_lines(*versions or (b"", b""))
        return line if (moves := self._moves[path]) is None else moves[line]

    def _gives_the_same(self, path: str, aspect: str, take: Take | None, which: Which) -> bool:
        if aspect == PATHS:
            both: list[object] = [self._earlier, self._sources.snapshot]
        elif (versions := self._both(aspect, path)) is None:
            return False
        elif (is_equal := versions[0] == versions[1]) or take is None:
            return is_equal
        elif not (both := self._decoded.setdefault((aspect, path), [])):
            both += (self._sources.decoded(aspect, each) for each in versions)
        try:
            return take is not None and take(both[0], *which) == take(both[1], *which)
        except LookupError:
            return False

    @cached_property
    def _words(self) -> dict[bytes, list[tuple[str, int]]] | None:
        """The files that have gained (1) or lost (-1) each word; None if that is not known."""
        sources, found = self._sources, defaultdict(list)
        paths = self.added.union(self.before)
        sources.preload("words", paths & sources.code_ids.keys())
        for path in paths:
            old = b"" if path in self.added else sources.cached("words", path, self.before[path])
            new = sources.encoded("words", path) if path in sources.code_ids else b""
            if old is None or new is None:
                return None
            has = listed_in(new)
            for word in listed_in(old) ^ has:
                found[word].append((path, 1 if word in has else -1))
        return found

    def _both(self, aspect: str, path: str) -> tuple[bytes, bytes] | None:
        if (aspect, path) not in self._versions:
            is_in_both = path in self.before and path in self._sources.code_ids
            old = self._sources.cached(aspect, path, self.before[path]) if is_in_both else None
            new = None if old is None else self._sources.encoded(aspect, path)
            self._versions[aspect, path] = None if old is None or new is None else (old, new)
        return self._versions[aspect, path]
