# START_MODULE_CONTRACT
#   PURPOSE: Resolves imports to the repository's files, as Python would with nothing installed.
#   SCOPE: Where two files fit equally well there is no edge.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Modules - the import resolver
# END_MODULE_MAP

import posixpath
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from doubled_graph.languages.facts import Dependency, Import
from doubled_graph.languages.folders import upwards
from doubled_graph.languages.listing import directly_in, has
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.python.bindings import attribute_uses
from doubled_graph.languages.python.hints import (
    Hints,
    about_lookups,
    imported_below,
    imports_any_of,
    may_be_neighbours,
)
from doubled_graph.languages.python.roots import ENDINGS, Roots, join
from doubled_graph.languages.python.runners import is_sample

_Part = TypeVar("_Part")
_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
# Built in, or loaded before any user code runs: no file can stand in for these.
_NEVER_SHADOWED = frozenset(
    {
        *("__future__", "__main__", "abc", "atexit", "builtins", "codecs", "encodings", "errno"),
        *("gc", "io", "itertools", "marshal", "os", "posix", "pwd", "site", "stat", "sys", "time"),
    }
)


class _Search(Struct, frozen=True):
    """How one file looks up absolute names. Most files of a folder share one."""

    roots: tuple[str, ...]
    before_stdlib: tuple[str, ...]
    sees_samples: bool


class Modules:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._roots = Roots(sources)
        remembered = sources.grounds.remembered
        self.locate = remembered(self._locate)
        self.file_at = remembered(self._file_at)
        self._search = remembered(self._new_search)
        self._found = remembered(self._absolute)

    def problems(self) -> Sequence[tuple[str, int, str]]:
        return sorted(self._roots.manifests.problems)

    def dependencies(self, path: str) -> Sequence[Dependency]:
        found: dict[tuple[str, int], Dependency] = {}
        for site in self._sources.facts(path).imports:
            for target, text in self._targets(path, site):
                if target and target != path and (target, site.line) not in found:
                    edge = Dependency(target, site.line, text, site.type_only, site.deferred)
                    found[target, site.line] = edge
        imported = {path, *(target for target, _ in found)}
        for edge, _ in self.attribute_edges(path):
            if edge.target not in imported:
                imported.add(edge.target)
                found[edge.target, edge.line] = edge
        return list(found.values())

    def attribute_edges(self, path: str) -> Iterator[tuple[Dependency, tuple[str, ...]]]:
        """After `import shop`, `shop.db.save` uses shop/db.py and takes `save` from it."""
        for binding, use in attribute_uses(self._sources.facts(path)):
            module, rest = self.deepest(path, binding.module, (*binding.names, *use.chain))
            is_module = len(rest) <= len(use.chain)
            if is_module and (target := self.file_of(path, module)):
                deferred = use.deferred or binding.site.deferred
                yield Dependency(target, use.line, module, binding.site.type_only, deferred), rest

    def deepest(
        self, importer: str, module: str, names: tuple[str, ...]
    ) -> tuple[str, tuple[str, ...]]:
        """The last module that a chain of names leads through, and the names that are left."""
        while names and "__init__." in (self.file_of(importer, module) or "__init__."):
            inner = module + names[0] if module.endswith(".") else f"{module}.{names[0]}"
            if self.locate(importer, inner) is None:
                break
            module, names = inner, names[1:]
        return module, names

    def file_of(self, importer: str, module: str) -> str | None:
        place = self.locate(importer, module)
        return None if place is None else self.file_at(place)

    def _targets(self, path: str, site: Import) -> Iterator[tuple[str | None, str]]:
        module = site.specifier
        prefix = module if module.endswith(".") else f"{module}."
        file = self.file_of(path, module)
        if not site.names:
            yield file or self._module_above(path, module), module
        for name in site.names:
            # A plain module has no submodules, so most names need no second look.
            is_plain = file is not None and "__init__." not in file
            inner = None if is_plain or name == "*" else self.locate(path, prefix + name)
            if inner is not None and (submodule := self.file_at(inner)):
                yield submodule, prefix + name
            else:
                yield file or self._module_above(path, module), module

    def _module_above(self, path: str, module: str) -> str | None:
        """`six.moves` is made by six.py when it runs."""
        parent = module.rpartition(".")[0]
        file = self.file_of(path, parent) if parent.strip(".") else None
        return file if file and "__init__." not in file else None

    def _file_at(self, place: str) -> str | None:
        """None for a namespace package, which is only a folder."""
        files = ((place + form).lstrip("/") for form in _FORMS)
        return next((file for file in files if self._sources.of_paths(has, file)), None)

    def exists(self, place: str) -> bool:
        return place in self._roots.folders or self.file_at(place) is not None

    def is_outside(self, module: str) -> bool:
        """For a module that was not located: whether nothing in the repository could be meant."""
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names:
            return True
        roots = (root for root in self._roots.holding(top) if self._roots.may_supply(root, top))
        places = (join(root, top) for root in roots)
        return bool(top) and not any(map(self.file_at, places))

    def _locate(self, importer: str, module: str) -> str | None:
        """Where a module is, as a path with no extension; None if outside the repository."""
        if module.startswith("__name__."):
            own = importer.rpartition(".")[0].removesuffix("__init__").rstrip("/")
            return self._relative(own, module.removeprefix("__name__"))
        if module.startswith("."):
            folder = importer.rpartition("/")[0]
            return self._relative(folder, module) or self._in_other_portion(importer, module)
        search, top = self._search(importer), module.partition(".")[0]
        if top in sys.stdlib_module_names or top in _NEVER_SHADOWED:
            roots = () if top in _NEVER_SHADOWED else search.before_stdlib
            owner = next((root for root in roots if self.file_at(join(root, top))), None)
            place = None if owner is None else self._below(owner, module)
            return None if place and self.file_at(place) == importer else place
        roots = search.roots
        if importer.endswith(f"/{top}.py"):  # a wrapper named after the library that it imports
            roots = tuple(root for root in roots if join(root, f"{top}.py") != importer)
        return self._found(roots, module, search.sees_samples)

    def _relative(self, folder: str, module: str) -> str | None:
        name = module.lstrip(".")
        for _ in range(len(module) - len(name) - 1):
            if not folder:
                return None
            folder = folder.rpartition("/")[0]
        return self._below(folder, name)

    def _in_other_portion(self, importer: str, module: str) -> str | None:
        """A relative import from a namespace package also sees its parts under other roots."""
        folder, name = posixpath.dirname(importer), module.lstrip(".")
        package = self._relative(folder, module.removesuffix(name))
        if not package or self._roots.is_inside_package(package):
            return None
        roots = [root for root in upwards(package) if root != package]
        inside = (package[len(root) :].strip("/") for root in roots)
        dotted = (f"{one.replace('/', '.')}.{name}" for one in inside)
        return next(filter(None, (self.locate(importer, one) for one in dotted)), None)

    def _below(self, root: str, module: str) -> str | None:
        place = join(root, module.replace(".", "/"))
        return place if self.exists(place) else None

    def _absolute(self, roots: tuple[str, ...], module: str, sees_samples: bool) -> str | None:
        top, may_supply = module.partition(".")[0], self._roots.may_supply
        roots = tuple(root for root in roots if self._below(root, top) and may_supply(root, top))
        for root in roots:
            if file := self.file_at(join(root, top)):
                place = self._below(root, module)
                if place is not None or not self._is_shared_package(file):
                    return place
        portions = [place for root in roots if (place := self._below(root, module))]
        if found := next(filter(self.file_at, portions), None):
            return found
        far = self._far(module, sees_samples=sees_samples, only_namespaces=bool(roots))
        return far or next(iter(portions), None)

    def _is_shared_package(self, file: str) -> bool:
        """Facts are loaded only where another distribution has a package of the same name."""
        name = posixpath.basename(posixpath.dirname(file))
        is_twin = "__init__." in file and len(self._roots.distributed) > 1
        return is_twin and len(self._roots.holding(name)) > 1 and self._hints(file).extends_path

    def _far(self, module: str, *, sees_samples: bool, only_namespaces: bool) -> str | None:
        """A module of another project in the repository, if only one has it."""
        for package, folders in self._roots.renamed.items():
            if len(folders) == 1 and f"{module}.".startswith(f"{package}."):
                return self._below(folders[0], module[len(package) + 1 :])
        top, dot, _ = module.partition(".")
        fitting = {
            root: place
            for root in self._roots.holding(top)
            if (place := self._below(root, module)) and (file := self.file_at(place))
            if self._roots.may_supply(root, top)
            if sees_samples or not self._sources.of_paths(is_sample, file)
        }
        places = [place for root, place in fitting.items() if root in self._roots.distributed]
        # Without a manifest, a bare name is as likely a library's as that of some far folder.
        if not places and dot:
            whole = {root for root in fitting if only_namespaces and self.file_at(join(root, top))}
            places = [place for root, place in fitting.items() if root not in whole]
            # Stubs alone, as in `typings/`, describe a library.
            places = [place for place in places if not str(self.file_at(place)).endswith(".pyi")]
        return places[0] if len(places) == 1 else None

    def _new_search(self, path: str) -> _Search:
        folder, hints = path.rpartition("/")[0], self._hints(path)
        roots, in_sample = self._roots.near(folder), self._sources.of_paths(is_sample, path)
        conftests = (join(above, "conftest.py") for above in upwards(folder) if in_sample)
        editors = (
            path,
            *(conftest for conftest in conftests if conftest in self._sources.snapshot),
        )
        first = [added for editor in editors for added in self._added(editor, roots)]
        if not hints.script and not in_sample:
            roots = self._without_own_package(path, roots)
        if hints.implicit_relative:
            first.insert(0, folder)
        elif folder in roots and not self._roots.is_project(folder):
            if self._is_package_member(path):
                roots = (*(root for root in roots if root != folder), folder)
            elif hints.script:
                first.append(folder)
        elif folder not in roots and self._sees_neighbours(path):
            roots = (*roots, folder)
        home = next((root for root in upwards(folder) if root in roots), "")
        started_in = [home] if self._roots.is_project(home) else []
        before_stdlib = (*first, *started_in, *self._roots.configured)
        return _Search((*first, *roots), before_stdlib, in_sample)

    def _without_own_package(self, path: str, roots: tuple[str, ...]) -> tuple[str, ...]:
        """A file that imports `services.mail` shows that `services`, above it, is not a root."""
        for folder in upwards(posixpath.dirname(path)):
            if self._roots.is_project(folder):
                break
            if folder in roots and self._imports_through(path, folder):
                return tuple(root for root in roots if not f"{root}/".startswith(f"{folder}/"))
        return roots

    def _imports_through(self, path: str, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        return any(self._below(parent, m) for m in self._part(path, imported_below, name))

    def _sees_neighbours(self, path: str) -> bool:
        is_run_alone = self._hints(path).script and not self._is_package_member(path)
        return is_run_alone or self._is_among_python_2(path)

    def _is_among_python_2(self, path: str) -> bool:
        """Its neighbours' facts are loaded only if it imports one of them by its bare name."""
        folder, tops = posixpath.dirname(path), self._part(path, may_be_neighbours)
        if not {self.file_at(join(folder, top)) for top in tops} - {None, path}:
            return False
        beside = self._sources.of_paths(directly_in, folder, *ENDINGS)
        self._sources.preload("facts", beside)
        return any(self._hints(neighbour).implicit_relative for neighbour in beside)

    def _is_package_member(self, path: str) -> bool:
        """Its imports show that it is loaded as part of its folder, and not run from it."""
        return self._part(path, imports_any_of, "", *path.split("/")[:-1])

    def _added(self, path: str, roots: Iterable[str]) -> Iterator[str]:
        """A path that is relative to where the program starts is tried from each likely place."""
        for added in self._hints(path).added:
            is_anchored = added.startswith("<file>")
            starts = [path] if is_anchored else [posixpath.dirname(path), *roots]
            for start in starts:
                folder = posixpath.normpath(join(start, added.removeprefix("<file>").lstrip("/")))
                if (folder := "" if folder == "." else folder) in self._roots.folders:
                    yield folder
                    break

    def _hints(self, path: str) -> Hints:
        return self._part(path, about_lookups)

    def _part(self, path: str, take: Callable[..., _Part], *which: str) -> _Part:
        return self._sources.part("facts", path, take, *which)
