# START_MODULE_CONTRACT
#   PURPOSE: Nuxt: pages and server routes, and the layouts and middleware that pages name.
#   SCOPE: The `pages/` and `server/` folders. Automatic imports are the language's to resolve.
#   DEPENDS: M-FRAMEWORKS, M-LANG-JAVASCRIPT, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-JAVASCRIPT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   FRAMEWORK - the folders that Nuxt serves
# END_MODULE_MAP

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from doubled_graph.frameworks.javascript.folders import SCRIPT, FolderRoutes, Served
from doubled_graph.frameworks.protocol import Reader
from doubled_graph.languages.facts import Dependency
from doubled_graph.languages.folders import joined, nearest
from doubled_graph.languages.javascript.implicit.layout import Layout, layouts

_PATH = r"(?P<path>.*?)(?:(?<![^/])index)?"
_HANDLER = rf"{_PATH}(?:\.(?P<method>get|post|put|patch|delete|head|options))?{SCRIPT}"
_NAMED = {
    "layouts": r"""\bdefinePageMeta\([^)]*?\blayout: *(["'][\w-]+["'])"""
    r"""|\bsetPageLayout\((["'][\w-]+["'])|<NuxtLayout\b[^>]*?\sname=("[\w-]+")""",
    "middleware": r"""\bdefinePageMeta\([^)]*?\bmiddleware: *(["'][\w-]+["']|\[[^]()]*\])""",
}


def _named_files(_: str, source: bytes) -> list[tuple[str, str, int]]:
    """Each as its folder, its name and the line."""
    text = source.decode(errors="replace")
    text = re.sub(r"(?m)^\s*//.*|<!--(?s:.*?)-->", lambda m: "\n" * m[0].count("\n"), text)
    return [
        (folder, name[1], text.count("\n", 0, found.start(group) + name.start()) + 1)
        for folder, pattern in _NAMED.items()
        for found in re.finditer(pattern, text)
        for group in [found.lastindex or 0]
        for name in re.finditer(r"""["']([\w-]+)["']""", found[group])
    ]


def _bare(name: str) -> str:
    """`wide-page` names WidePage.vue, wide/page.vue and wide-page/index.vue alike."""
    return re.sub(r"(?:/index)?\.\w+$|[/_-]", "", name).lower()


_READER = Reader(_named_files, list[tuple[str, str, int]])


class _Nuxt(FolderRoutes):
    package = "nuxt"
    served = (
        Served("pages", rf"(?!(?:.*/)?-){_PATH}(?:\.client|\.server)?(?:\.vue|{SCRIPT})", "page"),
        Served("api", _HANDLER, "default", prefix="api"),
        Served("routes", _HANDLER, "default"),
    )

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return layouts(self.sources.snapshot)

    def roots(self) -> Iterable[str]:
        return self._layouts

    def folders(self, root: str, served: Served) -> Iterable[str]:
        layout = self._layouts[root]
        homes = layout.sources if served.serves == "page" else layout.servers
        return [joined(home, served.folder) for home in homes]

    def dependencies(self, path: str) -> Iterator[Dependency]:
        if not path.endswith(".vue") or (root := nearest(self._layouts, path)) is None:
            return
        for folder, name, line in self.sources.read_with(_READER, [path]).get(path, ()):
            homes = reversed(self._layouts[root].sources)
            files = (self._by_name.get((joined(home, folder), _bare(name))) for home in homes)
            if file := next(filter(None, files), None):
                yield Dependency(file, line, f"{folder}/{name}", deferred=True)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], str]:
        """Each layout and middleware, by its folder and its bare name."""
        homes = {home for layout in self._layouts.values() for home in layout.sources}
        folders = [joined(home, folder) for home in homes for folder in _NAMED]
        return {
            (folder, _bare(path.removeprefix(folder))): path
            for path in self.sources.files("javascript")
            for folder in folders
            if path.startswith(f"{folder}/")
        }

    def segment(self, name: str) -> str:
        """Nuxt 2 writes a parameter `_id`, and the rest of a path `_`."""
        if name.startswith("_") and not name.startswith("__"):
            name = f"[{name[1:] or '...'}]"
        return "" if name == "index" else super().segment(name)

    def seen_by_others(self, path: str) -> object:
        return ()


FRAMEWORK = _Nuxt
