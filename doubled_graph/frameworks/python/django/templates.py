# START_MODULE_CONTRACT
#   PURPOSE: The routes, tags and filters that Django's templates use.
#   SCOPE: What a template reads from its context has no edge; `impact` warns of the name instead.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Templates - the templates of one snapshot, read when a question needs them
# END_MODULE_MAP

import re
from collections.abc import Iterator

from doubled_graph.frameworks.entry_points import EntryPoints, Trigger
from doubled_graph.frameworks.protocol import Reader
from doubled_graph.frameworks.python.code import Code
from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.languages.grounds import grounded
from doubled_graph.languages.listing import containing

_MARK = re.compile(r"\{#.*?#\}|\{%-?\s*(\w+)(.*?)%\}|\{\{(.*?)\}\}")
_REGISTERS = {"filter": "filter", "tag": "tag", "simple_tag": "tag", "inclusion_tag": "tag"}

_Mention = tuple[str, str, int]
"""What it is (url, load, tag or filter), its name, and its line."""


def _read(_name: str, source: bytes) -> list[_Mention]:
    found = []
    for line, text in enumerate(source.decode().split("\n"), 1):
        for tag, arguments, printed in _MARK.findall(text) if "{" in text else ():
            found += [("tag", tag, line)] * bool(tag)
            found += [
                ("filter", name, line) for name in re.findall(r"\|\s*(\w+)", arguments + printed)
            ]
            names = re.findall(
                {"url": r"""^\s*["']([^"']+)""", "load": r"\w+"}.get(tag, "$^"), arguments
            )
            found += [(tag, name, line) for name in names if name]
    return found


_READER = Reader(_read, list[_Mention])


class Templates:
    def __init__(self, code: Code) -> None:
        self._code, self.grounds = code, code.grounds

    def triggers(self, entry_points: EntryPoints) -> Iterator[Trigger]:
        for path, mentions in self._mentions.items():
            for kind, name, line in mentions:
                for entry in entry_points.named(name, "route") if kind == "url" else ():
                    yield Trigger(Symbol(path, ""), line, entry)

    @grounded
    def uses(self) -> list[Use]:
        return [
            Use(Symbol(path, ""), target, line, "calls", "exact")
            for path, mentions in self._mentions.items()
            for library in {name for kind, name, _ in mentions if kind == "load"}
            for kind, name, line in mentions
            if (target := self._registered.get((library, kind, name)))
        ]

    @grounded
    def _mentions(self) -> dict[str, list[_Mention]]:
        sources = self._code.sources
        paths = sources.of_paths(containing, "templates/", ".html", ".txt", ".xml", ".json")
        return sources.read_with(_READER, paths)

    @grounded
    def _registered(self) -> dict[tuple[str, str, str], Symbol]:
        """By library, kind and name."""
        code, found = self._code, {}
        paths = code.paths_containing("templatetags/")
        for symbol, decorator in code.decorated(*_REGISTERS, paths=paths):
            given = decorator.argument(
                0 if decorator.last_name in ("filter", "tag") else None, "name"
            )
            library = symbol.file.rpartition("/")[2].removesuffix(".py")
            found[library, _REGISTERS[decorator.last_name], code.text(given) or symbol.name] = (
                symbol
            )
        return found
