# START_MODULE_CONTRACT
#   PURPOSE: Asks the frameworks that one snapshot uses, and joins their answers.
#   SCOPE: A project that uses none pays only for looking for their signs.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-FRAMEWORKS
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Wiring - entry points, and the edges that no import or call shows
#   triggering - These frameworks, and the readers of requests if there is a route.
#   joined - a language's edges with those of the frameworks
# END_MODULE_MAP

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from importlib import import_module
from itertools import product

from doubled_graph.frameworks.entry_points import EntryPoint, EntryPoints, Trigger
from doubled_graph.frameworks.protocol import Framework, FrameworkSources
from doubled_graph.frameworks.table import CLIENTS, FRAMEWORKS, Signs
from doubled_graph.languages.facts import Dependency, Symbol, Use, imported_names
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.table import language_name


class Wiring:
    def __init__(self, sources: FrameworkSources) -> None:
        self._sources = sources
        self._loaded: dict[str, Framework] = {}
        self._triggers: dict[tuple[EntryPoint, ...], set[Trigger]] = {}
        self._by_import: dict[tuple[str | None, str], list[str]] = {}

    def dependencies(self, path: str) -> list[Dependency]:
        found = {use for each in self._concerned_with(path) for use in each.dependencies(path)}
        return sorted(use for use in found if use.target != path)

    def seen_by_others(self, path: str) -> list[object] | None:
        seen = [framework.seen_by_others(path) for framework in self._concerned_with(path)]
        return None if None in seen else [part for part in seen if part]

    def uses_in(self, path: str) -> list[Use]:
        found = [use for framework in self.frameworks for use in framework.uses_in(path)]
        return found + self._run_time_uses.get(path, [])

    def in_use(self) -> dict[str, bool]:
        """Each framework, and whether it must be asked about each symbol."""
        return {name: type(self.load(name)).uses_of is not Framework.uses_of for name in self._used}

    def triggers_to(self, entry_points: EntryPoints) -> set[Trigger]:
        """As if these were the entry points."""
        if (key := tuple(entry_points.all)) not in self._triggers:
            asked = map(self.load, triggering(self._sources, self._used, entry_points))
            self._triggers[key] = {t for each in asked for t in each.triggers(entry_points)}
        return self._triggers[key]

    def has_default(self, symbol: Symbol) -> bool:
        return any(framework.has_default(symbol) for framework in self.frameworks)

    @cached_property
    def entry_points(self) -> EntryPoints:
        return EntryPoints(entry for each in self.frameworks for entry in each.entry_points())

    @cached_property
    def triggers(self) -> list[Trigger]:
        return sorted(self.triggers_to(self.entry_points))

    @cached_property
    def frameworks(self) -> list[Framework]:
        return list(map(self.load, self._used))

    @cached_property
    def _used(self) -> list[str]:
        return list(filter(self._is_used, FRAMEWORKS))

    @cached_property
    def _run_time_uses(self) -> dict[str, list[Use]]:
        found: dict[str, list[Use]] = defaultdict(list)
        for use in sorted({trigger.use for trigger in self.triggers}):
            found[use.source.file].append(use)
        return found

    def _is_used(self, name: str) -> bool:
        signs = FRAMEWORKS[name]
        if any(self._sources.mentioning(word, signs.language) for word in signs.words):
            return True
        words = {max(re.findall(r"\w+", package), key=len) for package in signs.imports}
        asked = product(words, signs.language.split())
        paths = (path for question in asked for path in self._sources.mentioning(*question))
        return name in self.shown_by_files or any(name in self._imported_by(p) for p in paths)

    def _concerned_with(self, path: str) -> list[Framework]:
        return list(map(self.load, sorted(self.shown_by_files | self._imported_by(path))))

    def _imported_by(self, path: str) -> set[str]:
        language, found = language_name(path), set()
        for specifier, _ in self._sources.part("facts", path, imported_names) if language else ():
            if (key := (language, specifier)) not in self._by_import:
                self._by_import[key] = [n for n, signs in FRAMEWORKS.items() if _fits(signs, *key)]
            found.update(self._by_import[key])
        return found

    @cached_property
    def shown_by_files(self) -> set[str]:
        endings = (file.lstrip("*") for signs in FRAMEWORKS.values() for file in signs.files)
        listing = "/" + "\0/".join(self._sources.snapshot.ending_in(*endings)) + "\0"
        return {
            name
            for name, signs in FRAMEWORKS.items()
            if any(f"/{file}\0".removeprefix("/*") in listing for file in signs.files)
        }

    def load(self, name: str) -> Framework:
        if name not in self._loaded:
            module = import_module(f"doubled_graph.frameworks.{name}")
            self._loaded[name] = module.FRAMEWORK(self._sources)
        return self._loaded[name]


def triggering(sources: Sources, frameworks: Iterable[str], entries: EntryPoints) -> list[str]:
    """These frameworks, and the readers of requests if there is a route."""
    clients = CLIENTS if entries.of_kind("route") else {}
    return [*frameworks, *(name for name in clients if sources.files(clients[name]))]


def joined(resolved: Sequence[Use], wired: Sequence[Use]) -> Sequence[Use]:
    """A framework's edge replaces what the language made of the same site and target."""
    if not wired:
        return resolved
    sites = {(use.source, use.target, use.line) for use in wired if use.confidence != "guess"}
    kept = (use for use in resolved if (use.source, use.target, use.line) not in sites)
    return sorted({*kept, *wired})


def _fits(signs: Signs, language: str | None, specifier: str) -> bool:
    return (
        language in signs.language.split()
        and specifier.startswith(signs.imports)
        and any(f"{specifier}/".startswith((f"{p}/", f"{p}.")) for p in signs.imports)
    )
