# START_MODULE_CONTRACT
#   PURPOSE: Finds the files that may hold subclasses of a class, without reading their code.
#   SCOPE: By name alone, through the bases and aliases that each file's facts list.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   BaseIndex - the other names of a class, and the files that derive from one
# END_MODULE_MAP

from collections.abc import Iterable, Sequence

from doubled_graph.languages.python.calls.scopes import Files
from doubled_graph.languages.python.hints import about_class


class BaseIndex:
    """`samples` says whether tests and examples are looked at too."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.spellings = files.remembered(self._spellings)
        self._naming = files.remembered(self._search)

    def deriving(self, names: Sequence[str], samples: bool) -> list[str]:
        spellings = {spelled for name in names for spelled in self.spellings(name, samples)}
        return sorted({path for name in spellings for path in self._naming(name, samples)[0]})

    def preload(self, names: Iterable[str], samples: bool) -> None:
        """One batch, not one for each name."""
        paths = {path for name in names for path in self._mentioning(name, samples)}
        self._files.sources.preload("facts", sorted(paths))

    def _spellings(self, name: str, samples: bool) -> set[str]:
        found, fresh = {name}, {name}
        while fresh:
            fresh = {new for old in fresh for new in self._naming(old, samples)[1]} - found
            found |= fresh
        return found

    def _search(self, name: str, samples: bool) -> tuple[list[str], set[str]]:
        """The files that have the name as a base, and the other names that any gives it."""
        sources, paths = self._files.sources, self._mentioning(name, samples)
        sources.preload("facts", paths)
        told = {path: sources.part("facts", path, about_class, name) for path in paths}
        aliases = {alias for _, others in told.values() for alias in others}
        return [path for path, (is_base, _) in told.items() if is_base], aliases

    def _mentioning(self, name: str, samples: bool) -> list[str]:
        is_sample = self._files.is_sample
        return [path for path in self._files.mentioning(name) if samples or not is_sample(path)]
