# START_MODULE_CONTRACT
#   PURPOSE: The tree-sitter plumbing that every language shares.
#   SCOPE: Loading a grammar on first use, walking without recursion, finding parse errors.
#   DEPENDS: none
#   LINKS: M-LANGUAGES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   parse - source to a syntax tree
#   parse_as - the same, for valid code that the grammar rejects
#   text_of - a node's source
#   line_of - a node's first line
#   end_line_of - a node's last line
#   walk - every node, in source order
#   error_nodes - where the grammar gave up
#   tree_digest - a hash of the tree without its comments
#   first_paragraph - the opening of some documentation, on one line
# END_MODULE_MAP

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from hashlib import sha256
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Tree


@lru_cache(maxsize=4)  # a file's aspects, and its two versions in a diff, are read in turns
def parse(grammar: str, source: bytes) -> Tree:
    """`grammar` is a wheel's module and function: `tree_sitter_typescript.language_tsx`."""
    from tree_sitter import Parser

    return Parser(_load(grammar)).parse(source)


def parse_as(grammar: str, source: bytes, reworded: bytes) -> Tree:
    """The tree of a rewording of the same length, whose nodes show the source's own text."""
    from tree_sitter import Parser

    text = bytearray(reworded)
    tree = Parser(_load(grammar)).parse(text)
    text[:] = source  # a node reads its text from this buffer when it is asked
    return tree


@cache
def _load(grammar: str) -> Language:
    from tree_sitter import Language

    module, _, function = grammar.rpartition(".")
    return Language(getattr(import_module(module), function)())


def text_of(node: Node | None) -> str:
    return "" if node is None else (node.text or b"").decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_line_of(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column or row == node.start_point[0] else row


def walk(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children))


def error_nodes(root: Node) -> Iterator[Node]:
    stack = [root] if root.has_error else []
    while stack:
        node = stack.pop()
        broken = [child for child in node.children if child.has_error]
        if node.is_error or not broken:
            yield node
        else:
            stack.extend(reversed(broken))


def tree_digest(root: Node, whole: Container[str] = ()) -> bytes:
    """Of its shape and tokens. The text of a node whose type is in `whole` counts as a token."""
    cursor, parts = root.walk(), list[bytes]()
    note, kinds, depth = parts.append, dict[int, tuple[bytes, bool]](), 0
    is_new = cursor.goto_first_child()
    while is_new and (node := cursor.node):
        if (kind := node.kind_id) not in kinds:
            kinds[kind] = b"" if "comment" in node.type else b"%d" % kind, node.type in whole
        label, has_text = kinds[kind]
        if label:
            note(label)
            if has_text:
                note(node.text or b"")
            if cursor.goto_first_child():
                depth += 1
                continue
            note(node.text or b"")
        while not (is_new := cursor.goto_next_sibling()) and depth:
            cursor.goto_parent()
            note(b")")
            depth -= 1
    return sha256(b"\0".join(parts)).digest()


def first_paragraph(documentation: str) -> str:
    return " ".join(re.split(r"\n\s*\n", documentation.strip(), maxsplit=1)[0].split())
