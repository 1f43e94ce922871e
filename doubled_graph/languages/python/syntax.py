# START_MODULE_CONTRACT
#   PURPOSE: Small readers of Python's syntax tree.
#   SCOPE: Strings, documentation and comments; nothing here recurses.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   parse_python - source to the root of its tree
#   parts - a node's named children, without comments
#   last_name - `c` of `a.b.c`, `a.b.c[0]` or `a.b.c()`
#   string_value - the text of a literal string
#   docstring_node - the string that opens a body
#   comments_in - every comment of a file
#   one_line - source as written, on one line
#   digest - a hash that ignores comments and blank lines
# END_MODULE_MAP

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from doubled_graph.languages.facts import Comment
from doubled_graph.languages.parsing import line_of, parse, parse_as, text_of, tree_digest, walk
from doubled_graph.languages.python.type_defaults import without_type_defaults

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = "tree_sitter_python.language"


def parse_python(source: bytes) -> Node:
    root = parse(_GRAMMAR, source).root_node
    if root.has_error and (reworded := without_type_defaults(source)) != source:
        return parse_as(_GRAMMAR, source, reworded).root_node
    return root


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def last_name(node: Node) -> str:
    while node.type in ("subscript", "call"):
        node = node.children[0]
    if node.type == "attribute":
        node = node.children[-1]
    return text_of(node) if node.type == "identifier" else ""


def string_value(node: Node | None) -> str | None:
    """None unless it is a literal `str`. Escapes stay as written."""
    if node is None:
        return None
    if node.type == "concatenated_string":
        pieces = [string_value(piece) for piece in parts(node)]
        return None if None in pieces else "".join(filter(None, pieces))
    if node.type != "string":
        return None
    opening, *inside, closing = node.children
    if b"b" in (opening.text or b"").lower() or any(n.type == "interpolation" for n in inside):
        return None
    quoted = node.text or b""
    start, end = opening.end_byte - node.start_byte, closing.start_byte - node.start_byte
    return quoted[start:end].decode(errors="replace")


def docstring_node(body: Node | None) -> Node | None:
    first = body.named_child(0) if body and body.named_child_count else None
    if body and first and first.is_extra:  # finding each next sibling starts over
        first = next((child for child in body.named_children if not child.is_extra), None)
    if first and first.type == "expression_statement" and first.child_count == 1:
        first = first.child(0)
    return first if first and first.type in ("string", "concatenated_string") else None


def comments_in(root: Node, source: bytes) -> Iterator[Comment]:
    at = source.find(b"#")
    while at >= 0:
        node = root.descendant_for_byte_range(at, at + 1)
        if node and node.type == "comment":
            yield Comment(line_of(node), text_of(node))
            at = node.end_byte - 1
        at = source.find(b"#", at + 1)


def one_line(node: Node | None, end_byte: int | None = None) -> str:
    if node is None:
        return ""
    text = (node.text or b"")[: None if end_byte is None else end_byte - node.start_byte]
    if b"\n" not in text and b"#" not in text:
        return text.decode(errors="replace").strip()
    kept = bytearray(text)
    for inner in walk(node):
        start, end = inner.start_byte - node.start_byte, inner.end_byte - node.start_byte
        if start >= len(text):
            break
        if inner.is_extra:
            kept[start:end] = b" " * (end - start)
    joined = " ".join(kept.decode(errors="replace").split())
    return re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", joined)


def digest(source: bytes) -> bytes:
    # The text around an escape sequence is no node of its own, so the tree alone would miss it.
    # Nor is the default of a type parameter.
    return tree_digest(parse_python(source), whole=("string_content", "type_parameter"))
