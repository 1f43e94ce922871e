# START_MODULE_CONTRACT
#   PURPOSE: The questions to resolvers and frameworks whose answers are kept.
#   SCOPE: Each framework is asked alone, so that an edit in one language spares the others.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES
#   LINKS: M-COMPUTED
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   uses, unresolved_calls, known_outside - about a symbol, to one language
#   wired_uses - about a symbol, to one framework
#   uses_in, wired_uses_in - about a file
#   FRAMEWORKS_IN_USE, entry_points, listed_uses - about EVERYTHING
#   Triggers - about some entry points, wherever their lines are
# END_MODULE_MAP

from collections.abc import Callable
from hashlib import sha256

from msgspec.structs import replace

from doubled_graph.frameworks.entry_points import EntryPoint, EntryPoints, Trigger
from doubled_graph.frameworks.protocol import Framework
from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.languages.table import load_language
from doubled_graph.project.computed.answers import Question
from doubled_graph.project.computed.reading import Reading

EVERYTHING = Symbol("", "")
FRAMEWORKS_IN_USE = Question("frameworks", lambda r, _: r.wiring.in_use(), dict[str, bool])


def uses(language: str) -> Question:
    return _of_resolver(language, "uses_of", list[Use])


def unresolved_calls(language: str) -> Question:
    return _of_resolver(language, "unresolved_calls", list[tuple[Symbol, int]])


def known_outside(language: str) -> Question:
    return _of_resolver(language, "is_known_outside", bool)


def uses_in(language: str) -> Question:
    def ask(reading: Reading, file: Symbol) -> list[Use]:
        return sorted(reading.call_resolver(language).uses_in(file.file))

    is_apart = load_language(language).keeps_grounds
    return Question(f"{language} uses_in", ask, list[Use], is_apart, has_movable_lines=True)


def wired_uses_in(framework: str) -> Question:
    def ask(reading: Reading, file: Symbol) -> list[Use]:
        return list(reading.wiring.load(framework).uses_in(file.file))

    return Question(f"{framework} uses_in", ask, list[Use])


def wired_uses(framework: str) -> Question:
    def ask(reading: Reading, symbol: Symbol) -> list[Use]:
        return list(reading.wiring.load(framework).uses_of(symbol))

    return Question(f"{framework} uses_of", ask, list[Use], is_apart=True)


def listed_uses(framework: str) -> Question:
    return _of_framework(framework, "uses", lambda each: list(each.uses()), list[Use])


def entry_points(framework: str) -> Question:
    return _of_framework(framework, "entries", lambda f: list(f.entry_points()), list[EntryPoint])


class Triggers:
    """Most edits move the line of some entry point, which changes nothing about its triggers.

    So frameworks are shown the entry points with their place from the end in place of a line.
    """

    def __init__(self, found: EntryPoints) -> None:
        self._real = found.all
        self._shown = EntryPoints(
            replace(entry, line=place, end_line=min(entry.end_line, 1))
            for place, entry in enumerate(found.all, -len(found.all))
        )
        self.subject = Symbol("", sha256(ascii(self._shown.all).encode()).hexdigest())

    def question(self, framework: str) -> Question:
        return _of_framework(
            framework, "triggers", lambda each: list(each.triggers(self._shown)), list[Trigger]
        )

    def placed(self, trigger: Trigger) -> Trigger:
        place = trigger.entry.line
        return replace(trigger, entry=self._real[place]) if place < 0 else trigger


def _of_resolver(language: str, method: str, returns: object) -> Question:
    def ask(reading: Reading, symbol: Symbol) -> object:
        return getattr(reading.call_resolver(language), method)(symbol)

    is_apart = load_language(language).keeps_grounds
    return Question(f"{language} {method}", ask, returns, is_apart, returns is not bool)


def _of_framework(
    framework: str, topic: str, ask: Callable[[Framework], object], returns: object
) -> Question:
    return Question(f"{framework} {topic}", lambda r, _: ask(r.wiring.load(framework)), returns)
