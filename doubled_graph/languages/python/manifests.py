# START_MODULE_CONTRACT
#   PURPOSE: Reads what packaging and test configuration say about a project's layout.
#   SCOPE: pyproject.toml, setup.cfg, setup.py (as text, never run), pytest.ini and tox.ini.
#   DEPENDS: M-CORE, M-LANGUAGES, M-REPO
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Layout - where one project keeps its importable code
#   Manifests - the layouts and distributions of a snapshot
# END_MODULE_MAP

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from doubled_graph.errors import UserError
from doubled_graph.languages.protocol import Package
from doubled_graph.repo.formats.protocol import dig
from doubled_graph.repo.snapshot import Snapshot

_DISTRIBUTIONS = ("pyproject.toml", "setup.cfg", "setup.py")
_CONFIGS = (*_DISTRIBUTIONS, "pytest.ini", "tox.ini")
_ROOT_SETTINGS = (
    "setuptools.packages.find.where",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
    "pdm.build.package-dir",
    "maturin.python-source",
    "uv.build-backend.module-root",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
)
_STRING = r"""["']([^"'\n]*)["']"""

_Entry = tuple[str, str]
"""A package and the folder that holds its code; the package is "" for an import root."""


class Layout(Struct, frozen=True):
    roots: tuple[str, ...] = ()
    renamed: tuple[_Entry, ...] = ()


class Manifests:
    def __init__(self, snapshot: Snapshot) -> None:
        self.problems: set[tuple[str, int, str]] = set()
        self._snapshot = snapshot
        self._layouts: dict[str, Layout] = {}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The configuration files of each folder that has some."""
        found: dict[str, list[str]] = {}
        for path in self._snapshot.ending_in(*_CONFIGS):
            if posixpath.basename(path) in _CONFIGS:
                folder = posixpath.dirname(path)
                is_module = path.endswith(".py") and f"{folder}/__init__.py" in self._snapshot
                if not is_module:
                    found.setdefault(folder, []).append(path)
        self._snapshot.preload(path for paths in found.values() for path in paths)
        return found

    def layout(self, folder: str) -> Layout:
        if folder not in self._layouts:
            entries = [
                (package, posixpath.normpath(posixpath.join("/", folder, place))[1:])
                for path in self.folders.get(folder, ())
                for package, place in self._entries(path)
            ]
            roots = tuple(dict.fromkeys(place for package, place in entries if not package))
            self._layouts[folder] = Layout(roots, tuple(entry for entry in entries if entry[0]))
        return self._layouts[folder]

    @cached_property
    def required(self) -> frozenset[str]:
        """The libraries that are installed from elsewhere, spelled as they are usually imported."""
        lists = self._snapshot.ending_in("requirements.txt")
        self._snapshot.preload(lists)
        lines = [line for path in lists for line in self._text(path).splitlines()]
        for path in (path for paths in self.folders.values() for path in paths):
            document = self._toml(path) if path.endswith(".toml") else {}
            for table in ("project", "tool.poetry"):
                lines += map(str, _listed(dig(document, f"{table}.dependencies")))
        names = (re.match(r"([\w-]+) *(?:$|[<>=~!\[;#(])", line) for line in lines)
        return frozenset(name[1].lower().replace("-", "_") for name in names if name)

    def packages(self) -> list[Package]:
        found = []
        for folder, paths in self.folders.items():
            described = (
                (path, *self._described(path)) for path in paths if path.endswith(_DISTRIBUTIONS)
            )
            named = [Package(folder, name, path, text) for path, name, text in described if name]
            found += named[:1]
        return found

    def _described(self, path: str) -> tuple[str, str]:
        if path.endswith(".toml"):
            document = self._toml(path)
            table = dig(document, "project") or dig(document, "tool.poetry")
            return str(dig(table, "name") or ""), str(dig(table, "description") or "")
        text = self._text(path)
        if path.endswith(".py"):
            call = text.partition("setup(")[2]
            return _keyword_string(call, "name"), _keyword_string(call, "description")
        section = text.partition("[metadata]")[2]
        settings = dict(reversed(re.findall(r"(?m)^(name|description) *[=:] *(.*)", section)))
        return settings.get("name", ""), settings.get("description", "")

    def _entries(self, path: str) -> Iterator[_Entry]:
        if path.endswith(".toml"):
            return _toml_entries(dig(self._toml(path), "tool"))
        return (_script_entries if path.endswith(".py") else _ini_entries)(self._text(path))

    def _toml(self, path: str) -> dict[str, Any]:
        import tomli

        try:
            return tomli.loads(self._text(path))
        except (ValueError, RecursionError) as error:
            line = re.search(r"line (\d+)", str(error))
            self.problems.add((path, int(line[1]) if line else 1, f"invalid TOML: {error}"))
            return {}

    def _text(self, path: str) -> str:
        try:
            return self._snapshot.text(path).content
        except UserError as error:
            self.problems.add((path, getattr(error, "line", 1), getattr(error, "cause", "")))
            return ""


def _keyword_string(call: str, keyword: str) -> str:
    """Adjacent literals are joined, as Python joins them."""
    literal = r'"(?:\\.|[^"\\])*"' + r"|'(?:\\.|[^'\\])*'"
    found = re.search(rf"(?<!\w){keyword}\s*=[\s(]*((?:(?:{literal})[\s\\]*)+)", call)
    pieces = re.findall(literal, found[1]) if found else []
    return " ".join("".join(piece[1:-1] for piece in pieces).split())


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | dict) else [value] if value else []


def _toml_entries(tool: object) -> Iterator[_Entry]:
    folders = dig(tool, "setuptools.package-dir")
    if isinstance(folders, dict):
        yield from ((package, str(folder)) for package, folder in folders.items())
    for setting in _ROOT_SETTINGS:
        yield from (("", str(folder)) for folder in _listed(dig(tool, setting)))
    for package in _listed(dig(tool, "poetry.packages")):
        yield "", str(dig(package, "from") or ".")
    for setting in ("hatch.build.packages", "hatch.build.targets.wheel.packages"):
        for package in _listed(dig(tool, setting)):
            yield "", posixpath.dirname(str(package).rstrip("/"))


def _ini_entries(text: str) -> Iterator[_Entry]:
    setting = r"(?m)^(package_dir|where|pythonpath|python_paths) *[=:](.*(?:\n[ \t]+.*)*)"
    for key, value in re.findall(setting, text):
        if key == "package_dir":
            yield from re.findall(r"([\w.]*) *= *(\S+)", value)
        else:
            yield from (("", folder) for folder in value.split())


def _script_entries(text: str) -> Iterator[_Entry]:
    for mapping in re.findall(r"package_dir\W*[=:]\s*\{([^}]*)\}", text):
        yield from re.findall(rf"{_STRING}\s*:\s*{_STRING}", mapping)
    for folder in re.findall(rf"find_(?:namespace_)?packages\(\s*(?:where\s*=\s*)?{_STRING}", text):
        yield "", folder
