# START_MODULE_CONTRACT
#   PURPOSE: Answers who uses a symbol.
#   SCOPE: From an earlier answer while all that it read is unchanged, and otherwise afresh.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Users - the edges that end at a symbol, and the calls that might
#   AHEAD - the name of the cache that background work fills
#   EVERYTHING - stands for the symbol in a question about the whole project
#   wired_uses - function
#   uses - the question for its edges from one language
#   CallGraph - the call graph of one snapshot, resolved on demand
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from doubled_graph.frameworks.entry_points import EntryPoints, Trigger
from doubled_graph.frameworks.table import FRAMEWORKS
from doubled_graph.frameworks.wiring import joined, triggering
from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.languages.table import has_graph, language_name
from doubled_graph.project.computed import questions
from doubled_graph.project.computed.answers import Answers, Question
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.questions import EVERYTHING
from doubled_graph.project.computed.sources import SnapshotSources
from doubled_graph.project.computed.trails import TrailWriter

AHEAD = "ahead"


class Users(Struct, frozen=True):
    uses: list[Use]
    unresolved: list[tuple[Symbol, int]] | None
    """None when they were not asked for."""


class CallGraph:
    def __init__(self, sources: SnapshotSources, cache: FactCache) -> None:
        self._sources = sources
        self._languages = list(filter(has_graph, sources.by_language))
        self._writer = TrailWriter(sources, sources.reading)
        # Background work has a file of its own, so that no question waits for its writes.
        self._ahead = Answers(sources, cache.beside(AHEAD, read_only=True), cache)
        # The two sides of a change would otherwise keep replacing each other's answers.
        self._asked = Answers(sources, cache, cache, shelf=sources.snapshot.commit)
        self._known: dict[str, dict[Symbol, Any]] = defaultdict(dict)
        self._uses: dict[Symbol, list[Use]] = {}

    @cached_property
    def entry_points(self) -> EntryPoints:
        return EntryPoints(self._from_all(questions.entry_points))

    @cached_property
    def triggers(self) -> list[Trigger]:
        asked = questions.Triggers(self.entry_points)
        names = triggering(self._sources, self.frameworks, self.entry_points)
        found = (one for name in names for one in self._about(asked.question(name), asked.subject))
        return sorted(set(map(asked.placed, found)))

    @cached_property
    def frameworks(self) -> dict[str, bool]:
        """Those in use, and whether each is asked about single symbols."""
        in_use = self._about(questions.FRAMEWORKS_IN_USE, EVERYTHING)
        return {name: in_use[name] for name in FRAMEWORKS if name in in_use}

    def is_known_outside(self, cls: Symbol) -> bool:
        """Whether a library is seen to call its methods: it extends one, or is handed to one."""
        return bool(self._about(questions.known_outside(language_name(cls.file) or ""), cls))

    def uses_of(self, symbol: Symbol) -> list[Use]:
        return self.users([symbol])[symbol].uses

    def uses_in(self, path: str) -> Sequence[Use]:
        """`SnapshotSources.uses_in`, kept for later commands."""
        file, language = Symbol(path, ""), language_name(path) or ""
        written = self._about(questions.uses_in(language), file) if has_graph(language) else []
        wired = self._from_all(questions.wired_uses_in, file)
        at_run_time = sorted({one.use for one in self.triggers if one.source.file == path})
        return joined(written, wired + at_run_time)

    def wired_uses(self, symbols: list[Symbol]) -> dict[Symbol, list[Use]]:
        """The edges that only a framework shows."""
        frameworks = (name for name, is_asked in self.frameworks.items() if is_asked)
        searched = [self._answers(questions.wired_uses(name), symbols) for name in frameworks]
        started = {symbol: self._run_time_uses[symbol] for symbol in self._entered & set(symbols)}
        return {
            symbol: [
                *self._listed_uses.get(symbol, ()),
                *(use for each in searched for use in each[symbol]),
                *started.get(symbol, ()),
            ]
            for symbol in symbols
        }

    def users(self, symbols: Iterable[Symbol], *, unresolved: bool = False) -> dict[Symbol, Users]:
        wanted = list(symbols)
        if missing := [symbol for symbol in wanted if symbol not in self._uses]:
            wired = self.wired_uses(missing)
            written = [self._answers(questions.uses(name), missing) for name in self._languages]
            for symbol in missing:
                found = [use for each in written for use in each[symbol]]
                self._uses[symbol] = sorted(joined(found, wired[symbol]))
        calls = [
            self._answers(questions.unresolved_calls(n), wanted)
            for n in self._languages
            if unresolved
        ]
        self._asked.save(self._writer)
        return {
            symbol: Users(
                self._uses[symbol],
                sorted({site for each in calls for site in each[symbol]}) if unresolved else None,
            )
            for symbol in wanted
        }

    @cached_property
    def _entered(self) -> set[Symbol]:
        return {one for entry in self.entry_points.all for one in (entry.symbol, *entry.also_runs)}

    @cached_property
    def _run_time_uses(self) -> dict[Symbol, list[Use]]:
        return _by_target(sorted({trigger.use for trigger in self.triggers}))

    @cached_property
    def _listed_uses(self) -> dict[Symbol, list[Use]]:
        return _by_target(self._from_all(questions.listed_uses))

    def _from_all(
        self, question: Callable[[str], Question], subject: Symbol = EVERYTHING
    ) -> list[Any]:
        return [one for name in self.frameworks for one in self._about(question(name), subject)]

    def _about(self, question: Question, symbol: Symbol) -> Any:
        answer = self._answers(question, [symbol])[symbol]
        self._asked.save(self._writer)
        return answer

    def _answers(self, question: Question, symbols: list[Symbol]) -> dict[Symbol, Any]:
        known = self._known[question.name]
        for kept in (self._ahead, self._asked):
            known |= kept.recall(question, (symbol for symbol in symbols if symbol not in known))
        for symbol in symbols:
            if symbol not in known:
                known[symbol] = self._asked.ask(question, symbol, self._writer)
        return known


def _by_target(uses: list[Use]) -> dict[Symbol, list[Use]]:
    found = defaultdict(list)
    for use in uses:
        found[use.target].append(use)
    return found
