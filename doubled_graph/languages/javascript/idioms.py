# START_MODULE_CONTRACT
#   PURPOSE: How JavaScript and TypeScript code says the things that its graphs leave out.
#   SCOPE: Fields, imports and casts are read from the syntax tree; searches are patterns.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-JAVASCRIPT
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   JavaScriptIdioms - fields, casts, uncounted arguments and names in strings
# END_MODULE_MAP

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import TYPE_CHECKING, ClassVar

from doubled_graph.languages.facts import Definition, Import, Use
from doubled_graph.languages.idioms import Idioms, nodes_on
from doubled_graph.languages.javascript.dialects import is_typescript
from doubled_graph.languages.javascript.extraction.nodes import (
    FIELDS,
    ancestors,
    dotted_name,
    field,
    has_token,
    key_text,
    name_node,
)
from doubled_graph.languages.javascript.extraction.syntax import parse_file
from doubled_graph.languages.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_FIELDS = FIELDS | {"enum_assignment"}
_PARAMETERS = ("required_parameter", "optional_parameter")


class JavaScriptIdioms(Idioms):
    called_implicitly = r"\[|(?:toString|toJSON|valueOf)$"
    calls_by_name = r"\[[a-z_$][\w$.]*(?:\[[^]]*\])?\](?:\(|\.(?:apply|call|bind)\()"
    makes_members = r"Object\.(?:assign|definePro)"
    sets_member = r"""(?<!\bthis)\.NAME *=(?!=)|Property\(.*["']NAME["']"""
    tests_for = r"""\bNAME\?\.\(|typeof [\w$.]*\bNAME [!=]=|["']NAME["'] in """
    binds = r"(?<![\w$])NAME *[:=]|\bas +NAME(?![\w$])|\b(?:const|let|var)\b"
    traits: ClassVar[dict[str, str]] = {
        **Idioms.traits,
        "a property": r"(?m)^[\w\s]*\b[gs]et \w",
        "abstract": r"(?m)^[\w\s]*\babstract \w",
    }

    def __init__(self, path: str, lines: Sequence[str]) -> None:
        super().__init__(path, lines)
        if not is_typescript(path):
            self.fills_field = r"(?<!\bthis)\.(?!prototype\b)NAME *= *+(?!=|null\b)"

    def fields(self, cls: Definition) -> set[str]:
        return {name for node in self._nodes(cls.line, cls.end_line) for name in _fields_in(node)}

    def aliases(self, statement: Import) -> set[str]:
        nodes = self._nodes(statement.line, max(statement.line, statement.end_line))
        return {key_text(node.next_sibling) for node in nodes if node.type == "as"}

    def is_optional(self, statement: Import) -> bool:
        nodes = self._nodes(statement.line, statement.line)
        strings = (node for node in nodes if text_of(node) == statement.specifier)
        return any(_catches(above) for node in strings for above in ancestors(node))

    def overrides(self, method: Definition) -> bool:
        name, text = method.name.rpartition(".")[2], self.lines[method.line - 1 : method.end_line]
        return any("super" in line or "override" in line for line in text) and any(
            node.parent and key_text(name_node(node.parent)) == name
            for node in self._nodes(method.line, method.end_line)
            if node.type in ("super", "override_modifier")
        )

    def is_unchecked(self, line: int) -> bool:
        words = (node for node in self._nodes(line, line) if node.type == "as")
        return any(text_of(node.next_sibling) == "any" for node in words)

    def is_marked_as_wrong(self, line: int) -> bool:
        return line > 1 and "@ts-expect-error" in self.lines[line - 2]

    def counts_arguments(self) -> bool:
        return is_typescript(self.path)

    def may_ignore_arguments(self, call: Use, callee: Definition) -> bool:
        """An implementation or a callback may take fewer than its type is given."""
        is_stand_in = call.via_override or (call.confidence != "exact" and callee.kind != "method")
        return is_stand_in and call.positional > len(callee.parameters or ())

    def _nodes(self, first: int, last: int) -> Iterator[Node]:
        return nodes_on(parse_file(basename(self.path), self._source).root, first, last)


def _fields_in(node: Node) -> Iterator[str]:
    if node.type in _FIELDS and not any(n.type == "method_definition" for n in ancestors(node)):
        yield key_text(name_node(node))
    elif node.type == "enum_body":
        yield from map(key_text, node.children_by_field_name("name"))
    elif node.type in _PARAMETERS:
        if has_token(node, "accessibility_modifier") or has_token(node, "readonly"):
            yield text_of(field(node, "pattern"))
    elif node.type == "assignment_expression":
        targets = [node.children[0]]
        for target in targets:
            match dotted_name(target):
                case ["this", name]:
                    yield name
                case [] if "pattern" in target.type:
                    targets += target.named_children


def _catches(node: Node) -> bool:
    is_tried = (
        node.type == "statement_block" and node.parent and node.parent.type == "try_statement"
    )
    return bool(is_tried) or text_of(field(node, "property")) == "catch"
