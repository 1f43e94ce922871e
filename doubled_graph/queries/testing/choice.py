# START_MODULE_CONTRACT
#   PURPOSE: Chooses the test files that can reach some code.
#   SCOPE: By calls, fixtures and routes as far as they are seen, and from there by imports.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Choice - the files, nearest first, and why there are more than the graph shows
#   Chooser - makes choices for one project, and keeps what it learns on the way
# END_MODULE_MAP

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import groupby
from posixpath import basename, commonprefix, dirname

from msgspec import Struct

from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.table import conventions_of, language_name
from doubled_graph.project.project import Project
from doubled_graph.project.suites import suites_of
from doubled_graph.queries.find.documents import own_name
from doubled_graph.queries.testing.onward import FAR_GUESS, GUESS, Onward

# Code with more callers than this is reached by most tests, and imports say so sooner.
_MOST_FOLLOWED = 200
_TOO_MANY = f"over {_MOST_FOLLOWED} callers lead to it"
_BY_IMPORTS = 1000


class Choice(Struct, frozen=True):
    files: list[str]
    total: int
    """How many suites there are in the languages of the code."""
    widened: list[str]
    seen: int = 0
    """How many of the files were chosen before any widening."""
    own: int = 0
    """How many of the first are named after the code's files, up to three."""


class Chooser:
    def __init__(self, project: Project) -> None:
        self._project, self._onward = project, Onward(project)
        self._suites = set(suites_of(project))

    def choose(self, symbols: Collection[Symbol]) -> Choice:
        """The name "" stands for a whole file, of any type."""
        if not self._suites:
            return Choice([], 0, [])
        reached, blind = self._follow(symbols)
        distance = self._nearest(reached)
        ways = Counter(s.file for s in reached if reached[s] == distance.get(s.file))
        widened = []
        is_tested = bool(seen := len(distance))
        for symbol, why in blind.items():
            if is_tested and reached[symbol] >= GUESS:
                continue
            is_near = symbol in symbols or why == _TOO_MANY or not is_tested
            steps, which = self._loading(symbol.file) if is_near else self._importing(symbol.file)
            if added := self._suites.intersection(steps).difference(distance):
                distance |= {path: _BY_IMPORTS + steps[path] for path in added}
                widened += [f"{why}, so {which} were added"] if why else []
        if not distance and (lost := [s for s in symbols if s.name]):
            steps, which = self._loading(lost[0].file)
            distance = {path: steps[path] for path in self._suites.intersection(steps)}
            widened += [f"no test is seen to reach it, so {which} were added"] * bool(distance)
        stems = {own_name(symbol.file).lower() for symbol in symbols}
        # A test that is named after the file is about it, however it gets there.
        namesakes = {p for p in distance if any(stem in own_name(p).lower() for stem in stems)}
        sources, near = {s.file for s in symbols}, min(distance.values(), default=0) + 1
        own = {p for p in distance if distance[p] <= near and any(_is_for(p, s) for s in sources)}
        files = sorted(
            distance, key=lambda p: (p not in own, distance[p], p not in namesakes, -ways[p], p)
        )
        languages = {language_name(path) for path in (*files, *(s.file for s in symbols))}
        total = sum(language_name(path) in languages for path in self._suites)
        return Choice(files, total, list(dict.fromkeys(widened)), seen, min(len(own), 3))

    def _follow(self, start: Collection[Symbol]) -> tuple[dict[Symbol, int], dict[Symbol, str]]:
        """How far each symbol is that leads to these; and where the way is lost, with the cause."""
        reached, blind = dict.fromkeys(sorted(start), 0), {}
        is_test = self._project.roles.is_test
        waiting, room = list(reached), _MOST_FOLLOWED
        while waiting := sorted(filter(self._leads_on, waiting), key=lambda s: (reached[s], s)):
            # Guesses get only the room that sure ways leave.
            frontier = [symbol for symbol in waiting if reached[symbol] < GUESS] or waiting
            waiting = waiting[len(frontier) :]
            named = [symbol for symbol in frontier if symbol.name][:room]
            room -= len(named)
            users = self._project.calls.users(named, unresolved=True)
            for symbol in frontier:
                if symbol.name and symbol not in users:
                    blind[symbol] = _TOO_MANY
                    continue
                steps, is_blind = self._onward.steps(symbol, users.get(symbol))
                if is_blind:
                    blind[symbol] = _cause(symbol, is_plain=symbol in start or is_test(symbol.file))
                for user, length in steps:
                    if (distance := reached[symbol] + length) < reached.get(user, 2 * GUESS):
                        waiting += [user] * (user not in reached)
                        reached[user] = distance
        return reached, blind

    def _nearest(self, reached: dict[Symbol, int]) -> dict[str, int]:
        """Followed far enough, a guess leads to every test. So those far behind one are taken
        only while the choice stays under half of all."""
        distance: dict[str, int] = {}
        ordered = sorted((s for s in reached if s.file in self._suites), key=reached.__getitem__)
        for length, symbols in groupby(ordered, reached.__getitem__):
            wider = dict.fromkeys((symbol.file for symbol in symbols), length) | distance
            if distance and length > FAR_GUESS and 2 * len(wider) > len(self._suites):
                break
            distance = wider
        return distance

    def _leads_on(self, symbol: Symbol) -> bool:
        """The way ends in a suite, unless other tests build on it."""
        return symbol.file not in self._suites or symbol.file in self._importers

    def _importing(self, path: str) -> tuple[dict[str, int], str]:
        return dict.fromkeys(self._importers.get(path, ()), 1), "the tests that import it"

    def _loading(self, path: str) -> tuple[dict[str, int], str]:
        """The files that may load this one, with how many imports lie between; and in words."""
        steps, files = {path: 0}, [path]
        for file in files:
            loading = [*self._importers.get(file, ())]
            if basename(file) == conventions_of(file).shared_fixture:
                loading += self._suites.intersection(self._project.snapshot.under(dirname(file)))
            new = [other for other in dict.fromkeys(loading) if other not in steps]
            steps |= dict.fromkeys(new, steps[file] + 1)
            files += new
        if self._suites.intersection(steps) or self._project.roles.is_test(path):
            return steps, "the tests that import it"
        # No test imports it, so it is loaded by its name or its place, if at all.
        alike = (suite for suite in self._suites if language_name(suite) == language_name(path))
        return {suite: -len(commonprefix([suite, path])) for suite in alike}, "all tests"

    @cached_property
    def _importers(self) -> dict[str, list[str]]:
        project, importers = self._project, defaultdict(list)
        for path, use in project.dependencies_of(project.code_files):
            if not use.type_only:
                importers[use.target].append(path)
        return importers


def _is_for(test: str, source: str) -> bool:
    """Its path has the file's name, and no word that the file's path lacks."""
    return _words(own_name(source)) <= _words(test) <= _words(source)


@lru_cache(10_000)
def _words(path: str) -> frozenset[str]:
    words = re.findall(r"[A-Z]?[a-z\d]+", re.sub(r"\.\w+$", "", path))
    return frozenset(map(str.lower, words)) - {"test", "tests", "spec", "unit"}


def _cause(symbol: Symbol, *, is_plain: bool) -> str:
    """A whole file that was asked about, or a test's helper, plainly concerns its importers."""
    if symbol.name:
        return f"not all that runs {symbol.id} can be seen"
    return "" if is_plain else f"{symbol.file} uses it at its top level"
