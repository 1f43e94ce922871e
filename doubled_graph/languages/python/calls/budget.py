# START_MODULE_CONTRACT
#   PURPOSE: Bounds how far evaluation follows values, and remembers its answers.
#   SCOPE: An answer is a pure function of the question and the steps left, cycles included.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Budget - steps left, and the answers so far
# END_MODULE_MAP

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from doubled_graph.languages.grounds import Grounds

_T = TypeVar("_T")
_STEPS = 9


class Budget:
    """Every cycle passes through `spend`, so none needs detecting.

    An answer that never ran out holds for any budget at least as large as it used. One that did
    run out holds only for the budget it had. So no answer depends on what was asked before it.
    """

    def __init__(self, grounds: Grounds) -> None:
        self._traced, self._rest_on = grounds.traced, grounds.rest_on
        self._left = _STEPS
        self._lowest = _STEPS
        self._complete: dict[Hashable, tuple[Any, int, int]] = {}
        self._cut_short: dict[tuple[Hashable, int], tuple[Any, int]] = {}

    def spend(self, steps: int, otherwise: _T, compute: Callable[..., _T], *arguments: Any) -> _T:
        left = self._left - steps
        self._lowest = min(self._lowest, left)
        if left < 0:
            return otherwise
        self._left = left
        try:
            return compute(*arguments)
        finally:
            self._left = left + steps

    def remember(self, compute: Callable[..., _T], *arguments: Hashable) -> _T:
        key, left = (compute, arguments), self._left
        if (known := self._complete.get(key)) and known[2] <= left:
            answer, ground, used = known
            self._lowest = min(self._lowest, left - used)
        elif cut_short := self._cut_short.get((key, left)):
            answer, ground = cut_short
            self._lowest = -1
        else:
            outer, self._lowest = self._lowest, left
            answer, ground = self._traced(compute, *arguments)
            if self._lowest < 0:
                self._cut_short[key, left] = answer, ground
            else:
                self._complete[key] = answer, ground, left - self._lowest
            self._lowest = min(self._lowest, outer)
        self._rest_on(ground)
        return cast("_T", answer)
