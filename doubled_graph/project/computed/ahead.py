# START_MODULE_CONTRACT
#   PURPOSE: Resolves the uses of every symbol before anyone asks.
#   SCOPE: In one process at a time, at low priority. No answer depends on it or waits for it.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES, M-REPO
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   start_resolving - leave the work to a background process
#   resolve_ahead - do the work
# END_MODULE_MAP

import gc
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from doubled_graph.frameworks.wiring import triggering
from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.table import has_graph, language_name
from doubled_graph.project.computed import questions
from doubled_graph.project.computed.answers import Answers, Question
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.call_graph import AHEAD, CallGraph
from doubled_graph.project.computed.questions import EVERYTHING
from doubled_graph.project.computed.reading import Reading
from doubled_graph.project.computed.sources import SnapshotSources
from doubled_graph.project.computed.trails import TrailWriter
from doubled_graph.repo.system import start_detached

# In a smaller project, resolving is a small part of any question.
_FEWEST_FILES = 200
# The next run goes on from there.
_MOST_CPU_SECONDS = 180
# Resolvers that go on share their work, but each answer then rests on all that they read before.
# So they are replaced after twice the reads of their costliest name, and this many more.
_READS_TO_SHARE = 400
# That does not hold of resolvers that keep their grounds, which are replaced only to free memory.
_MOST_GROUNDS = 300_000

_Work = Mapping[Question, list[Symbol]]


def start_resolving(root: Path, sources: SnapshotSources) -> None:
    if sum(map(len, sources.by_language.values())) >= _FEWEST_FILES:
        start_detached(root, "analyze", "--calls", "--silent")


def resolve_ahead(sources: SnapshotSources, cache: FactCache, files: list[str]) -> None:
    kept = cache.beside(AHEAD)
    deadline = time.process_time() + _MOST_CPU_SECONDS
    answers = Answers(sources, kept, FactCache(None))
    plan = list(_plan(sources, files, CallGraph(sources, cache)))
    held = answers.renew({question: work[question] for work in plan for question in work})
    for work in plan:
        missing = {q: [one for one in symbols if one not in held[q]] for q, symbols in work.items()}
        _resolve(sources, answers, missing, deadline)
    kept.close()


def _plan(sources: SnapshotSources, files: list[str], graph: CallGraph) -> Iterator[_Work]:
    """The questions of one piece of work go to the same resolvers."""
    files = [path for path in files if has_graph(language_name(path))]
    sources.preload("definitions", files)
    kinds = {Symbol(path, d.name): d.kind for path in files for d in sources.definitions(path)}
    symbols = [*(Symbol(path, "") for path in files), *kinds]
    yield {questions.FRAMEWORKS_IN_USE: [EVERYTHING]}
    triggers = questions.Triggers(graph.entry_points)
    for name in triggering(sources, graph.frameworks, graph.entry_points):
        yield {triggers.question(name): [triggers.subject]}
    for name, is_asked in graph.frameworks.items():
        yield {questions.entry_points(name): [EVERYTHING]}
        yield {questions.listed_uses(name): [EVERYTHING]}
        yield {questions.wired_uses(name): symbols} if is_asked else {}
    for name in filter(has_graph, sources.by_language):
        classes = [s for s in kinds if kinds[s] == "class" and language_name(s.file) == name]
        yield {questions.known_outside(name): classes}
        yield {questions.uses(name): symbols, questions.unresolved_calls(name): list(kinds)}


def _resolve(sources: SnapshotSources, answers: Answers, work: _Work, deadline: float) -> None:
    is_apart = all(question.is_apart for question in work)
    writer, most = TrailWriter(sources, Reading(sources)), 0
    for namesakes in _by_name(work):
        if time.process_time() > deadline or not sources.is_consistent:
            break
        grounds = writer.reading.grounds
        before = len(grounds.reads)
        for question, symbols in namesakes.items():
            for symbol in symbols:
                answers.ask(question, symbol, writer)
        most = max(most, len(grounds.reads) - before)
        rests_on_much = not is_apart and len(grounds.reads) > 2 * most + _READS_TO_SHARE
        if rests_on_much or len(grounds) > _MOST_GROUNDS:
            answers.save(writer)
            writer, most = TrailWriter(sources, Reading(sources)), 0
            gc.collect()  # resolvers are full of cycles
    answers.save(writer)


def _by_name(work: _Work) -> Iterable[_Work]:
    """Namesakes share their sites, and the names of one file share much of what those lead to."""
    groups: dict[str, dict[Question, list[Symbol]]] = {}
    for question, symbols in work.items():
        for symbol in sorted(symbols):
            name = symbol.name.rpartition(".")[2]
            groups.setdefault(name, {}).setdefault(question, []).append(symbol)
    return groups.values()
