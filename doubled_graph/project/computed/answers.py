# START_MODULE_CONTRACT
#   PURPOSE: Keeps resolvers' answers on disk, and gives back those whose reads still hold.
#   SCOPE: It knows nothing of what an answer means, so no resolver has anything to invalidate.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Question - something that one resolver can say about a symbol
#   Answers - the answers in one cache, as one snapshot sees them
# END_MODULE_MAP

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from msgspec import DecodeError, Raw, Struct, msgpack
from msgspec.structs import replace

from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.edits import Edits, Listing
from doubled_graph.project.computed.reading import Reading
from doubled_graph.project.computed.sources import SnapshotSources
from doubled_graph.project.computed.trails import Trail, TrailWriter, broken_grounds, changed_texts

_TRAILS, _STEPS, _CODE, _BROKEN = "trails", "steps", "code", "broken"
_DAMAGED = (LookupError, DecodeError, UnicodeError, TypeError)
# A trail is stored whole, so one with less than this share of its answers left is not worth it.
_LEAST_ALIVE = 0.1
_BYTES_WORTH_A_NOTE = 100_000
# Each holds old versions of the edited files. Answers from further ones are given anew.
_MOST_EARLIER_STATES = 6


class Question(NamedTuple):
    name: str
    ask: Callable[[Reading, Symbol], Any]
    returns: Any
    is_apart: bool = False
    """Whether all that is asked keeps its results through `Grounds`."""
    has_movable_lines: bool = False
    """Whether it lists sites whose lines may be left to `Language.moved_lines`."""


class _Row(Struct, array_like=True):
    trail: bytes
    ground: int
    answer: Raw


class _Standing(NamedTuple):
    trail: Trail
    edits: Edits | None
    broken: set[int]


_decode_row = msgpack.Decoder(_Row).decode


class Answers:
    def __init__(
        self, sources: SnapshotSources, cache: FactCache, notes: FactCache, shelf: str = ""
    ) -> None:
        """A shelf holds one answer to each question, the last that was given.

        `notes` is a cache that may be written while recalling.
        """
        self._notes = notes
        self._sources, self._cache, self._shelf = sources, cache, shelf
        self._standings: dict[bytes, _Standing | None] = {}
        self._edits: dict[bytes, Edits] = {}
        self._unsaved: list[tuple[str, bytes, bytes]] = []
        self._has_code = False

    def recall(self, question: Question, symbols: Iterable[Symbol]) -> dict[Symbol, Any]:
        return {symbol: answer for symbol, _, answer in self._holding(question, symbols)}

    def ask(self, question: Question, symbol: Symbol, writer: TrailWriter) -> Any:
        reading = writer.reading
        ask = partial(question.ask, reading, symbol)
        answer, ground = reading.grounds.answer(ask, apart=question.is_apart)
        # A file name that is not Unicode cannot be encoded; that costs only the caching.
        with suppress(UnicodeError):
            row = msgpack.encode((writer.id, ground, answer))
            self._unsaved.append((question.name, self._key(symbol), row))
        return answer

    def save(self, writer: TrailWriter) -> None:
        rows, self._unsaved = self._unsaved, []
        if rows and self._sources.is_consistent:
            with suppress(UnicodeError):
                trail, step = writer.step(len(rows))
                rows += (_STEPS, trail.steps[-1], step), (_TRAILS, writer.id, msgpack.encode(trail))
                self._put(rows)

    def renew(self, asked: Mapping[Question, list[Symbol]]) -> dict[Question, set[Symbol]]:
        """Keeps only these answers, where they hold, and returns whose they are.

        What is left is true of this snapshot, so later edits need be compared only with it.
        """
        held = {question: list(self._holding(question, asked[question])) for question in asked}
        alive = Counter(row.trail for found in held.values() for _, row, _ in found)
        renewed = dict(self._renewed(alive))
        rows = [(_TRAILS, key, msgpack.encode(trail)) for key, trail in renewed.values()]
        kept: dict[Question, set[Symbol]] = {question: set() for question in asked}
        for question, found in held.items():
            for symbol, row, answer in (each for each in found if each[1].trail in renewed):
                kept[question].add(symbol)
                if (key := renewed[row.trail][0]) != row.trail:
                    value = msgpack.encode((key, row.ground, answer))
                    rows.append((question.name, self._key(symbol), value))
        if self._sources.is_consistent:
            self._put(rows)
            wanted = {question.name: set(map(self._key, kept[question])) for question in kept} | {
                _TRAILS: {key for key, _ in renewed.values()},
                _STEPS: {key for _, trail in renewed.values() for key in trail.steps},
                _CODE: {self._sources.code_digest},
            }
            for aspect, keys in wanted.items():
                self._cache.keep_only(aspect, keys)
        return kept

    def _renewed(self, alive: Counter[bytes]) -> Iterable[tuple[bytes, tuple[bytes, Trail]]]:
        """A changed trail gets a new key: a reader must not take new rows for old ones."""
        sources = self._sources
        for key, answers in alive.items():
            if (old := self._standing(key)) and answers >= _LEAST_ALIVE * old.trail.answers:
                texts = [(path, sources.id_of(path), at) for path, _, at in old.trail.texts]
                trail = replace(old.trail, code=sources.code_digest, texts=texts)
                yield key, (key if trail == old.trail else os.urandom(len(key)), trail)

    def _holding(
        self, question: Question, symbols: Iterable[Symbol]
    ) -> Iterable[tuple[Symbol, _Row, Any]]:
        keys = {self._key(symbol): symbol for symbol in symbols}
        for key, value in self._cache.get(question.name, list(keys)).items():
            with suppress(*_DAMAGED):
                row = _decode_row(value)
                if (standing := self._standing(row.trail)) and row.ground not in standing.broken:
                    answer = msgpack.decode(row.answer, type=question.returns)
                    if question.has_movable_lines and standing.edits:
                        answer = sorted(_moved(site, standing.edits) for site in answer)
                    yield keys[key], row, answer

    def _standing(self, key: bytes) -> _Standing | None:
        if key not in self._standings:
            self._standings[key] = None
            trail = msgpack.decode(self._cache.get(_TRAILS, [key])[key], type=Trail)
            sources, edits = self._sources, None
            broken = changed_texts(trail, sources)
            if broken or trail.code != sources.code_digest or self._has_unread_code:
                edits = self._edits_since(trail.code)
                broken = self._broken(key, trail, edits, broken)
            self._standings[key] = _Standing(trail, edits, broken)
        return self._standings[key]

    def _broken(self, key: bytes, trail: Trail, edits: Edits, texts: set[int]) -> set[int]:
        """Several questions often follow one edit, so the outcome for a long trail is noted."""
        state = msgpack.encode((self._sources.code_digest, len(trail.steps), sorted(texts)))
        if (noted := self._notes.get(_BROKEN, [key]).get(key, b"")).startswith(state):
            return msgpack.decode(noted[len(state) :], type=set[int])
        steps = self._cache.get(_STEPS, trail.steps)
        broken = broken_grounds(trail, [steps[at] for at in trail.steps], edits, texts)
        is_sure = self._sources.is_consistent and not self._has_unread_code
        if is_sure and sum(map(len, steps.values())) > _BYTES_WORTH_A_NOTE:
            self._notes.put([(_BROKEN, key, state + msgpack.encode(broken))])
        return broken

    @cached_property
    def _has_unread_code(self) -> bool:
        return "" in self._sources.code_ids.values()

    def _edits_since(self, code: bytes) -> Edits:
        if code not in self._edits:
            if len(self._edits) >= _MOST_EARLIER_STATES:
                raise KeyError(code)
            earlier = msgpack.decode(self._cache.get(_CODE, [code])[code], type=Listing)
            if earlier.frame != self._listing.frame:
                raise KeyError(code)
            self._edits[code] = Edits(self._sources, earlier, self._listing)
        return self._edits[code]

    @cached_property
    def _listing(self) -> Listing:
        return Listing.of(self._sources)

    def _put(self, rows: list[tuple[str, bytes, bytes]]) -> None:
        if not self._has_code:
            rows.append((_CODE, self._sources.code_digest, msgpack.encode(self._listing)))
            self._has_code = True
        self._cache.put(rows)

    def _key(self, symbol: Symbol) -> bytes:
        return f"{self._shelf}\0{symbol.id}".encode(errors="surrogateescape")


def _moved(site: Use | tuple[Symbol, int], edits: Edits) -> Use | tuple[Symbol, int]:
    source, line = (site.source, site.line) if isinstance(site, Use) else site
    if source.file not in edits.before:
        return site
    line = edits.moved(source.file, line)
    return replace(site, line=line) if isinstance(site, Use) else (source, line)
