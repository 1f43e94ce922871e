# START_MODULE_CONTRACT
#   PURPOSE: How Python code says the things that its graphs leave out.
#   SCOPE: Fields, imports and casts are read from the syntax tree; searches are patterns.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   PythonIdioms - decorators, fields, optional imports and names in strings
# END_MODULE_MAP

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from doubled_graph.languages.facts import Definition, Import
from doubled_graph.languages.idioms import Idioms, nodes_on
from doubled_graph.languages.parsing import text_of
from doubled_graph.languages.python.syntax import last_name, parse_python

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORTS = ("import_statement", "import_from_statement", "call")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern")


class PythonIdioms(Idioms):
    # Those of the standard library leave a call as it is.
    decorator = (
        r"@(?!(?:\w+\.)?(?:staticmethod|classmethod|property|cached_property|setter|deleter"
        r"|overload|abstractmethod|final|dataclass|cache|lru_cache|(?:async)?contextmanager)\b)"
    )
    constructor = r"__init__|__new__"
    called_implicitly = r"__(?!init__)\w+__$"
    calls_by_name = r"\bgetattr\(|\[[a-z_][\w.]*(?:\[[^]]*\])?\]\("
    makes_members = r"setattr\(|__dict__|__slots__|vars\(self\)|metaclass"
    sets_member = r"""(?<!\bself)\.NAME *=(?!=)|setattr\(.*["']NAME["']"""
    fills_field = r"(?<!\bself)\.NAME *= *+(?!=|None\b)"
    tests_for = r"""attr\(.*["']NAME["']|["']NAME["'] in """
    names_as_type = r"(?:->|(?<!lambda )\b\w+: |isinstance\(|except )[^=]*\bNAME\b"
    binds = r"\bNAME *[:=]|\bas +NAME\b"
    traits: ClassVar[dict[str, str]] = {
        **Idioms.traits,
        "a property": r"@(?:\w+\.)?(?:(?:cached_)?property|setter|deleter)\b",
        "abstract": r"@(?:\w+\.)?abstractmethod\b",
    }

    def module_name(self) -> str:
        name = super().module_name()
        return self.path.split("/")[-2] if name == "__init__" and "/" in self.path else name

    def fields(self, cls: Definition) -> set[str]:
        names = set()
        for node in self._nodes(cls.line, cls.end_line):
            targets = node.children[:1] if node.type == "assignment" else []
            for target in targets:
                if target.type in _PATTERNS:
                    targets += target.named_children
                elif target.type == "attribute" and text_of(target.children[0]) in ("self", "cls"):
                    names.add(last_name(target))
                elif target.type == "identifier" and _is_in_a_class_body(node):
                    names.add(text_of(target))
        return names

    def aliases(self, statement: Import) -> set[str]:
        last = max(statement.line, statement.end_line)
        if not any(re.search(r"\bas\b", line) for line in self.lines[statement.line - 1 : last]):
            return set()
        nodes = self._nodes(statement.line, last)
        return {text_of(node.children[-1]) for node in nodes if node.type == "aliased_import"}

    def is_optional(self, statement: Import) -> bool:
        nodes = self._nodes(statement.line, statement.line)
        return any(_is_tried(node) for node in nodes if node.type in _IMPORTS)

    def overrides(self, method: Definition) -> bool:
        if not any("super" in line for line in self.lines[method.line - 1 : method.end_line]):
            return False
        own = ("super", method.name.rpartition(".")[2])
        nodes = (n for n in self._nodes(method.line, method.end_line) if n.type == "attribute")
        return any((last_name(node.children[0]), last_name(node)) == own for node in nodes)

    def lists_exports_in_strings(self) -> bool:
        return any("__all__" in line for line in self.lines)

    def is_marked_as_wrong(self, line: int) -> bool:
        return "ignore[call-arg]" in self.lines[line - 1]

    def _nodes(self, first: int, last: int) -> Iterator[Node]:
        return nodes_on(parse_python(self._source), first, last)


def _is_in_a_class_body(node: Node) -> bool:
    while node.parent and not node.type.endswith("_definition"):
        node = node.parent
    return node.type == "class_definition"


def _is_tried(node: Node) -> bool:
    while (parent := node.parent) and parent.type != "function_definition":
        suppresses = parent.type == "with_statement" and "suppress(" in text_of(parent.child(1))
        if node.type == "block" and (suppresses or parent.type == "try_statement"):
            return True
        node = parent
    return False
