# START_MODULE_CONTRACT
#   PURPOSE: Stores what a reading has read, and tells which of its grounds some edits have broken.
#   SCOPE: Looks only at the reads of the edited files.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Trail - the reads of one reading, step by step
#   TrailWriter - makes the trail of a reading as it goes on
#   changed_texts - the grounds of configs and templates that have changed
#   broken_grounds - all that no longer holds
# END_MODULE_MAP

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from typing import cast

from msgspec import Raw, Struct, msgpack

from doubled_graph.languages.grounds import resting_on
from doubled_graph.languages.table import language_name
from doubled_graph.project.computed import words
from doubled_graph.project.computed.edits import Edits, Take, Which
from doubled_graph.project.computed.reading import TEXT, WORD, Read, Reading
from doubled_graph.project.computed.sources import SnapshotSources

_RESOLVERS = ("doubled_graph.languages.", "doubled_graph.frameworks.", words.__name__)


class Trail(Struct, array_like=True):
    code: bytes
    """The `code_digest` of the snapshot that it is true of."""
    steps: list[bytes] = []
    """Their keys. Each holds the reads and edges that were new at the time."""
    kinds: list[tuple[str, str]] = []
    """An aspect, and the `module:function` that takes a part of it, or "" for all of it."""
    texts: list[tuple[str, str, int]] = []
    """The files that no edit may touch, each with its content id and its ground."""
    answers: int = 0


class _Step(Struct, array_like=True):
    words: Raw
    code: dict[str, Raw]
    """By path, each read's ground, the place of its kind and its arguments. "" is the listing."""
    edges: memoryview


_decode_step = msgpack.Decoder(_Step).decode
_decode_words = msgpack.Decoder(dict[str, Raw]).decode
_decode_searches = msgpack.Decoder(list[tuple[int, Which]]).decode
_decode_reads = msgpack.Decoder(list[tuple[int, int, Which]]).decode


class TrailWriter:
    def __init__(self, sources: SnapshotSources, reading: Reading) -> None:
        self.id, self.reading = os.urandom(12), reading
        self._sources = sources
        self._trail = Trail(b"")
        self._kinds: dict[tuple[str, Take | None], int] = {}
        self._reads_taken = 0

    def step(self, answers: int) -> tuple[Trail, bytes]:
        """Takes in what is new. The step's key is the last in the trail."""
        grounds, trail = self.reading.grounds, self._trail
        trail.code = self._sources.code_digest
        trail.answers += answers
        trail.steps.append(os.urandom(12))
        reads = cast("dict[Read, int]", grounds.reads)
        searched, code = defaultdict(list), defaultdict(list)
        for (path, aspect, take, which), ground in islice(reads.items(), self._reads_taken, None):
            if aspect == WORD:
                searched[which[0]].append((ground, which[1:]))
            elif aspect == TEXT or (path and not language_name(path)):
                trail.texts.append((path, self._sources.id_of(path), ground))
            else:
                code[path].append((ground, self._kind(aspect, take), which))
        self._reads_taken = len(reads)
        by_path = {path: Raw(msgpack.encode(each)) for path, each in code.items()}
        step = _Step(Raw(msgpack.encode(searched)), by_path, memoryview(grounds.take_edges()))
        return trail, msgpack.encode(step)

    def _kind(self, aspect: str, take: Take | None) -> int:
        if (aspect, take) not in self._kinds:
            self._kinds[aspect, take] = len(self._kinds)
            self._trail.kinds.append((aspect, f"{take.__module__}:{take.__name__}" if take else ""))
        return self._kinds[aspect, take]


def changed_texts(trail: Trail, sources: SnapshotSources) -> set[int]:
    snapshot = sources.snapshot
    return {
        ground
        for path, known, ground in trail.texts
        if sources.id_of(path) != known or (not known and path in snapshot)
    }


def broken_grounds(trail: Trail, steps: Iterable[bytes], edits: Edits, known: set[int]) -> set[int]:
    """The reads that would now give something else, and all that rests on them or on `known`."""
    for step in map(_decode_step, steps):
        known = resting_on(known.union(_changed_reads(trail, step, edits)), step.edges)
    return known


def _changed_reads(trail: Trail, step: _Step, edits: Edits) -> Iterator[int]:
    searched = _decode_words(step.words) if edits.changes_words else {}
    for word in filter(edits.changes_search, searched):
        for ground, counted in _decode_searches(searched[word]):
            if not counted or edits.changes_count(word, str(counted[0]), int(counted[1])):
                yield ground
    for path in step.code.keys() & edits.touched:
        for ground, kind, which in _decode_reads(step.code[path]):
            aspect, taken_by = trail.kinds[kind]
            is_foreign = any(":" in name and not _function(name) for name in (aspect, taken_by))
            if is_foreign or not edits.spares(path, aspect, _function(taken_by), which):
                yield ground


@cache
def _function(name: str) -> Callable[..., object] | None:
    """Only a resolver's own: a cache can come with a clone, and must not choose what runs."""
    module, _, function = name.partition(":")
    try:
        found = getattr(import_module(module), function) if module.startswith(_RESOLVERS) else None
    except (ImportError, AttributeError):
        return None
    return found if getattr(found, "__module__", "") == module else None
