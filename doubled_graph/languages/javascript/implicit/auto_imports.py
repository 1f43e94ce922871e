# START_MODULE_CONTRACT
#   PURPOSE: Finds the names that Nuxt, unplugin and Vue's registry give a file without an import.
#   SCOPE: One table for each application, from its folders and the literals of its config.
#   DEPENDS: M-LANGUAGES, M-REPO
#   LINKS: M-LANG-JAVASCRIPT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   AutoImport - where such a name comes from
#   AutoImports - the tables of one snapshot
# END_MODULE_MAP

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from doubled_graph.languages.folders import below, folder_of, joined, nearest
from doubled_graph.languages.javascript.dialects import is_declaration
from doubled_graph.languages.javascript.implicit.layout import Folder, Layout, layouts
from doubled_graph.languages.javascript.markup.vue import pascal_case
from doubled_graph.languages.javascript.model import tag_key, type_key
from doubled_graph.languages.javascript.modules.resolver import notes_of
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.table import is_component, language_name
from doubled_graph.repo.globs import glob_regex

_WORDS = r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+"


class AutoImport(NamedTuple):
    file: str
    name: str
    """As that file exports it."""


_Table = dict[str, AutoImport]


class AutoImports:
    def __init__(self, sources: Sources, resolve: Callable[[str, str], str | None]) -> None:
        self._sources, self._resolve = sources, resolve
        self._tables: dict[tuple[str, bool], _Table] = {}

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return layouts(self._sources.snapshot)

    def table(self, path: str) -> _Table:
        """By the name of a value, a type or a tag, as a file's terms spell them."""
        root = nearest(self._layouts, path) if self._layouts else None
        if root is None:
            return {}
        layout = self._layouts[root]
        is_server = any(path.startswith(f"{folder}/") for folder in layout.servers)
        if (root, is_server) not in self._tables:
            exported = self._exported(layout.server_code if is_server else layout.code)
            tags = {} if is_server else self._tags(layout) | dict(self._registered(root))
            self._tables[root, is_server] = dict(exported) | tags
        return self._tables[root, is_server]

    @cached_property
    def suppliers(self) -> set[str]:
        """The files whose exports need no import, those behind an `export *` included."""
        globs = {glob for one in self._layouts.values() for glob in (*one.code, *one.server_code)}
        self._sources.preload("facts", paths := {p for glob in globs for p in self._files(glob)})
        for path in sorted(paths):
            list(self._exports(path, paths))
        return paths

    def default_names(self, path: str) -> list[str]:
        """The names under which other files get this one's default export."""
        default = AutoImport(path, "default")
        return [key.strip("<>") for key, found in self.table(path).items() if found == default]

    def _exported(self, globs: list[str]) -> Iterator[tuple[str, AutoImport]]:
        paths = [path for glob in globs for path in self._files(glob) if not is_component(path)]
        self._sources.preload("facts", paths)
        for path in paths:
            for name in self._exports(path, {path}):
                words = re.findall(_WORDS, _stem(path.removesuffix(f"/index.{path[-2:]}")))
                own = pascal_case("-".join(words))
                key = own[:1].lower() + own[1:] if name == "default" else name
                yield key, AutoImport(path, name)
                yield type_key(key), AutoImport(path, type_key(name))

    def _exports(self, path: str, seen: set[str]) -> Iterator[str]:
        facts = self._sources.facts(path)
        yield from facts.exports
        for site in facts.imports if not facts.exports_exact else ():
            target = self._resolve(path, site.specifier) if site.names == ("*",) else None
            if target and target not in seen:
                seen.add(target)
                yield from (name for name in self._exports(target, seen) if name != "default")

    def _files(self, glob: str) -> list[str]:
        folder, snapshot = folder_of(glob.partition("*")[0]), self._sources.snapshot
        return [
            path
            for path in (snapshot.under(folder) if folder else snapshot.paths)
            if language_name(path) == "javascript" and glob_regex(glob).fullmatch(path)
            if not is_declaration(path) and not re.search(r"\.(?:spec|test|stories)\.\w+$", path)
        ]

    def _tags(self, layout: Layout) -> _Table:
        """A folder inside another names its own files."""
        names = {
            path: _component_name(folder, below(folder.path, path))
            for folder in sorted(layout.components, key=lambda one: len(one.path))
            for path in self._files(joined(folder.path, "**/*"))
        }
        return {
            tag_key(lazy + names[path]): AutoImport(path, "default")
            for path in sorted(names, key=lambda path: (is_component(path), ".server." not in path))
            for lazy in ("Lazy", "")
        }

    def _registered(self, root: str) -> Iterator[tuple[str, AutoImport]]:
        paths = self._sources.mentioning("component", "javascript")
        paths = [path for path in paths if nearest(self._layouts, path) == root]
        self._sources.preload("facts", paths)
        for path in paths:
            for tag, specifier, name in notes_of(self._sources.facts(path)).registered:
                if target := self._resolve(path, specifier):
                    yield tag_key(pascal_case(tag)), AutoImport(target, name)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _component_name(folder: Folder, path: str) -> str:
    """`base/foo/FooButton.vue` is `BaseFooButton`: what the file repeats of its folders goes."""
    inner, stem = folder_of(path), _stem(path)
    if stem.lower() == "index":
        stem = "" if folder.has_path_prefix else _stem(inner)
    plain = re.sub(r"\([^/]*\)", "", inner) if folder.has_path_prefix else ""
    prefix, own = re.findall(_WORDS, f"{folder.prefix}/{plain}"), re.findall(_WORDS, stem)
    repeats = (
        at
        for at in range(len(prefix))
        if [w.lower() for w in prefix[at:]] == [w.lower() for w in own[: len(prefix) - at]]
    )
    return pascal_case("-".join([*prefix[: next(repeats, len(prefix))], *own]))
