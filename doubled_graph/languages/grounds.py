# START_MODULE_CONTRACT
#   PURPOSE: Records what each result of a resolver rests on, through the results that it reused.
#   SCOPE: A graph of numbers. Its leaves are reads, whose meaning is not known here.
#   DEPENDS: none
#   LINKS: M-LANGUAGES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   NOTHING - the ground of what no edit can change
#   Grounds - the graph, and the memo that keeps it true
#   grounded - a property that is computed once
#   resting_on - all that rests on some grounds
# END_MODULE_MAP

from array import array
from bisect import bisect_left
from collections.abc import Callable, Hashable
from itertools import count, islice
from typing import Generic, Protocol, TypeVar, TypeVarTuple, cast

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")
NOTHING, _ALL_LOOSE = 0, 1
_BITS = 32


class _HasGrounds(Protocol):
    grounds: "Grounds"


_Holder = TypeVar("_Holder", bound=_HasGrounds)


class Grounds:
    """A resolver may keep results in any way, so what it reads is "loose": every later result
    of such a resolver rests on it. One that keeps results only through `remembered` can be asked
    `apart`, and its answer then rests on just the reads that led to it.
    """

    def __init__(self) -> None:
        self.reads: dict[Hashable, int] = {}
        self._loose: set[int] = set()
        self._of_all: set[int] = set()
        self._read_for_all: set[Hashable] = set()
        self._open = self._loose
        self._outermost: set[int] | None = None
        self._numbers = count(_ALL_LOOSE + 1)
        self._joined: dict[tuple[int, ...], int] = {}
        self._joins_taken = 0

    def __len__(self) -> int:
        return len(self.reads) + len(self._joined)

    @property
    def is_in_answer(self) -> bool:
        """Whether an answer that is asked apart is being put together, outside any memo."""
        return self._open is self._outermost

    def note(self, read: Hashable) -> None:
        if not (ground := self.reads.get(read)):
            ground = self.reads[read] = next(self._numbers)
        self._open.add(ground)

    def note_for_all(self, read: Hashable) -> None:
        """For what any resolver may keep as it likes: the list of paths, and configuration."""
        if read not in self._read_for_all:
            self._read_for_all.add(read)
            self._of_all.add(self.reads.setdefault(read, next(self._numbers)))

    def remembered(self, compute: Callable[[*_Arguments], _T]) -> Callable[[*_Arguments], _T]:
        """`functools.cache`, where using a result again counts as making its reads again."""
        known: dict[tuple[*_Arguments], tuple[_T, int]] = {}

        def recall(*arguments: *_Arguments) -> _T:
            if (found := known.get(arguments)) is None:
                found = known[arguments] = self.traced(compute, *arguments)
            self._open.add(found[1])
            return found[0]

        return recall

    def traced(
        self, compute: Callable[[*_Arguments], _T], *arguments: *_Arguments
    ) -> tuple[_T, int]:
        """The result and its ground, which each use of the result must pass to `rest_on`."""
        if (outer := self._open) is self._loose:
            return compute(*arguments), _ALL_LOOSE
        self._open = inner = set[int]()
        try:
            return compute(*arguments), self._join(inner)
        finally:
            self._open = outer

    def rest_on(self, ground: int) -> None:
        self._open.add(ground)

    def answer(self, ask: Callable[[], _T], *, apart: bool) -> tuple[_T, int]:
        found = self._open = set() if apart else self._loose
        self._outermost = found if apart else None
        try:
            result = ask()
        finally:
            self._open = self._loose
        return result, self._join({self._merged(found), self._merged(self._of_all)})

    def take_edges(self) -> bytes:
        """Those that are new since the last call, for `resting_on`."""
        joins = islice(self._joined.items(), self._joins_taken, None)
        edges = [ground << _BITS | joined for grounds, joined in joins for ground in grounds]
        self._joins_taken = len(self._joined)
        return array("Q", sorted(edges)).tobytes()

    def _merged(self, grounds: set[int]) -> int:
        """Leaves one ground in the place of many."""
        ground = self._join(grounds)
        grounds.clear()
        grounds.add(ground)
        return ground

    def _join(self, grounds: set[int]) -> int:
        grounds.discard(NOTHING)
        if _ALL_LOOSE in grounds:
            grounds.remove(_ALL_LOOSE)
            if grounds is not self._loose:
                grounds.add(self._merged(self._loose))
        if len(grounds) < 2:
            return next(iter(grounds), NOTHING)
        if not (joined := self._joined.get(key := tuple(sorted(grounds)))):
            joined = self._joined[key] = next(self._numbers)
        return joined


class grounded(Generic[_Holder, _T]):
    """`cached_property` through `Grounds.remembered`."""

    def __init__(self, compute: Callable[[_Holder], _T]) -> None:
        self._compute, self._key = compute, f"_recall_{compute.__name__}"

    def __get__(self, holder: _Holder, _: object = None) -> _T:
        if self._key not in (own := vars(holder)):
            own[self._key] = holder.grounds.remembered(self._compute)
        return cast("_T", own[self._key](holder))


def resting_on(grounds: set[int], encoded_edges: memoryview) -> set[int]:
    """These grounds included."""
    edges, found, pending = encoded_edges.cast("Q"), set(grounds), list(grounds)
    for ground in pending:
        lowest = ground << _BITS
        for at in range(bisect_left(edges, lowest), len(edges)):
            if (above := edges[at] - lowest) >> _BITS:
                break
            if above not in found:
                found.add(above)
                pending.append(above)
    return found
