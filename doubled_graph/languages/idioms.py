# START_MODULE_CONTRACT
#   PURPOSE: How code in a language says the things that its graphs leave out.
#   SCOPE: The questions, and the answers of a language that has no such idiom.
#   DEPENDS: none
#   LINKS: M-LANGUAGES
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Idioms - one subclass per language
#   is_async - every language that has the word puts it before the name
#   about - a pattern, filled in with a name
#   nodes_on - the part of a syntax tree on some lines
# END_MODULE_MAP

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename, splitext
from typing import TYPE_CHECKING, ClassVar

from doubled_graph.languages.facts import Definition, Import, Use
from doubled_graph.languages.parsing import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

_NOWHERE = r"(?!)"
_LONGEST_CALL = 30


class Idioms:
    """Of one file. An attribute is a regular expression, in which NAME stands for a name."""

    decorator = r"@"
    """Starts a line above a definition, and may change how that is called."""
    called_implicitly = _NOWHERE
    """The name of a function that the language calls by itself."""
    constructor = r"constructor|NAME"
    """The name of a method that sets up an object of the class NAME."""
    never_quoted = r"default$|constructor$|__"
    """A name that means something else when it stands in a string."""
    calls_by_name = _NOWHERE
    makes_members = _NOWHERE
    """Code that gives an object members whose names it does not spell."""
    sets_member = _NOWHERE
    """Code that sets the member NAME from outside its class."""
    fills_field = ""
    """Code that, from outside its class, puts a value in the field NAME; "" if types limit that."""
    tests_for = _NOWHERE
    """Code that asks whether NAME exists."""
    binds = _NOWHERE
    """A line that gives NAME a value without a definition."""
    names_as_type = _NOWHERE
    """A line that has the class NAME only as a type, and makes no object of it."""
    mocks = (
        r"""["'][\w.]*\bOWNER\.NAME["']"""
        r"""|(?:object|attr|spyOn|stub|spy|method)\([\w.]*\bOWNER[\w.]*, *["']NAME["']"""
    )
    """Code that replaces NAME of OWNER for a test."""
    traits: ClassVar[dict[str, str]] = {"async": r"(?m)^(?!\s*[#/*])[^(\n]*\basync\b"}
    """What a function's decorators, or the words before its name, can make of it."""
    resolves_by_arguments = False
    """A call that stops fitting a function may no longer have an edge to it."""

    def __init__(self, path: str, lines: Sequence[str]) -> None:
        self.path, self.lines = path, lines

    def decorators(self, definition: Definition) -> list[str]:
        return [line for line in self._above(definition) if re.match(self.decorator, line)]

    def is_called_implicitly(self, definition: Definition) -> bool:
        return bool(re.search(rf"(?:^|\.)(?:{self.called_implicitly})", definition.name))

    def traits_of(self, definition: Definition) -> set[str]:
        marks = [line for line in self._above(definition) if line.startswith("@")]
        head = "\n".join([*marks, definition.signature.partition("(")[0]])
        return {trait for trait, pattern in self.traits.items() if re.search(pattern, head)}

    def call_at(self, line: int) -> str:
        """From that line to where its brackets close."""
        text = ""
        for part in self.lines[line - 1 : line + _LONGEST_CALL]:
            text += part.strip()
            if text.count("(") <= text.count(")"):
                break
        return text

    def module_name(self) -> str:
        """What other files call this one."""
        return splitext(basename(self.path))[0]

    def fields(self, cls: Definition) -> set[str]:
        """The members of a type that are no definitions of their own."""
        return set()

    def aliases(self, statement: Import) -> set[str]:
        return set()

    def is_optional(self, statement: Import) -> bool:
        """Whether the file goes on when this import fails."""
        return False

    def overrides(self, method: Definition) -> bool:
        """Whether it shows that a base class has a method of its name."""
        return False

    def lists_exports_in_strings(self) -> bool:
        return False

    def is_unchecked(self, line: int) -> bool:
        """Whether a cast lets this line use a member that its type lacks."""
        return False

    def is_marked_as_wrong(self, line: int) -> bool:
        """Whether its author has told the type checker that this call does not fit."""
        return False

    def counts_arguments(self) -> bool:
        return True

    def may_ignore_arguments(self, call: Use, callee: Definition) -> bool:
        return False

    def _above(self, definition: Definition) -> list[str]:
        above = self.lines[definition.start_line - 1 : definition.line - 1]
        return [line.strip() for line in above]

    @cached_property
    def _source(self) -> bytes:
        return "\n".join(self.lines).encode(errors="replace")


def is_async(definition: Definition) -> bool:
    return "async" in definition.signature.partition("(")[0].split()


def about(pattern: str, name: str, owner: str = "") -> str:
    words = {"NAME": name, "OWNER": owner}
    return re.sub("NAME|OWNER", lambda found: re.escape(words[found[0]]), pattern)


def nodes_on(root: Node, first: int, last: int) -> Iterator[Node]:
    """Those that start on these lines."""
    stack = [root]
    while stack:
        node = stack.pop()
        if line_of(node) <= last and node.end_point[0] + 1 >= first:
            stack.extend(node.children)
            if line_of(node) >= first:
                yield node
