# START_MODULE_CONTRACT
#   PURPOSE: Says what a framework's module may ask for, and what it yields.
#   SCOPE: A module reads cached facts. It never runs the project's code.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-FRAMEWORKS
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Reader - a pure function of one file, whose result is cached by content
#   FrameworkSources - what a module may ask about a snapshot
#   Framework - the base of each module's class; override what the framework has
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, TypeVar

from doubled_graph.frameworks.entry_points import EntryPoint, EntryPoints, Trigger
from doubled_graph.languages.facts import Dependency, Symbol, Use
from doubled_graph.languages.protocol import CallResolver, Sources

_Facts = TypeVar("_Facts")


class Reader(NamedTuple, Generic[_Facts]):
    read: Callable[[str, bytes], _Facts]
    """A top-level function of a file's name and its text, as UTF-8 with LF line endings."""
    returns: type[_Facts]
    """Anything that msgspec can encode."""

    @property
    def aspect(self) -> str:
        return f"{self.read.__module__}:{self.read.__name__}"


class FrameworkSources(Sources, Protocol):
    def read_with(self, reader: Reader[_Facts], paths: Iterable[str]) -> dict[str, _Facts]:
        """For files of any type, on all cores. One that cannot be read is left out."""

    def mentions(self, path: str, *words: str) -> bool:
        """Whether `mentioning` has this file for one of the words."""

    def call_resolver(self, language: str) -> CallResolver: ...


class Framework:
    """Made once for a snapshot that uses the framework. Its constructor must do no work."""

    def __init__(self, sources: FrameworkSources) -> None:
        self.sources, self.grounds = sources, sources.grounds

    def entry_points(self) -> Iterable[EntryPoint]:
        return ()

    def dependencies(self, path: str) -> Iterable[Dependency]:
        """Files that this one names without an import. They count for drift, so never guess."""
        return ()

    def seen_by_others(self, path: str) -> object:
        """What of a file can bear on the `dependencies` of others; None if anything in it can.

        While it stays equal, a commit is checked by reading only the edited files.
        """
        return () if type(self).dependencies is Framework.dependencies else None

    def uses(self) -> Iterable[Use]:
        """Edges inside the program that the language's own resolver does not see."""
        return ()

    def triggers(self, entry_points: EntryPoints) -> Iterable[Trigger]:
        """Edges at run time, to the entry points of any framework. They block nothing."""
        return ()

    def has_default(self, symbol: Symbol) -> bool:
        """Whether the framework's own value takes over if the project removes this."""
        return False

    def uses_in(self, path: str) -> Sequence[Use]:
        """Override this and `uses_of`, not `uses`, where listing all is too slow for a question."""
        return self._uses_by_file.get(path, ())

    def uses_of(self, target: Symbol) -> Sequence[Use]:
        """It is asked apart, so all that it keeps between calls must go through `grounds`."""
        return ()

    @cached_property
    def _uses_by_file(self) -> dict[str, list[Use]]:
        found = defaultdict(list)
        for use in self.uses():
            found[use.source.file].append(use)
        return found
