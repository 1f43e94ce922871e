# START_MODULE_CONTRACT
#   PURPOSE: What one file says, and what resolving it against the others yields.
#   SCOPE: Data shared by every language; no syntax-tree node leaves this package.
#   DEPENDS: none
#   LINKS: M-LANGUAGES
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Extraction - a pure function of one file's name and bytes, cached by content
#   Dependency, Use - edges of the import graph and the call graph
# END_MODULE_MAP

from typing import Literal

from msgspec import Struct

Confidence = Literal["exact", "inferred", "guess"]
UseKind = Literal["calls", "references", "inherits", "decorates", "requests", "triggers"]
"""The last two happen at run time: a request to a route; a queued task or a sent signal."""


class Parameter(Struct, frozen=True, array_like=True):
    name: str
    """Without `*` or `...`; "" for a destructuring pattern."""
    kind: Literal["plain", "positional", "keyword", "rest", "keyword_rest"] = "plain"
    annotation: str = ""
    optional: bool = False


class Definition(Struct, frozen=True, array_like=True):
    name: str
    """Qualified within the file, `Class.method`. Overloads and redefinitions repeat a name."""
    kind: str
    """function, method, class, interface, enum, type, namespace or variable (top level only)."""
    line: int
    """The line of its name."""
    end_line: int
    start_line: int
    """Its first line, with decorators, attributes and doc comment: a contract goes above it."""
    signature: str = ""
    """As written, on one line."""
    parameters: tuple[Parameter, ...] | None = None
    """Without the receiver (`self`, `cls`, `this`). None when it is not a function."""
    returns: str = ""
    doc: str = ""
    """The first paragraph of its documentation, on one line."""
    public: bool = False
    """Reachable from outside the file: exported, or a public member of something that is."""
    fields: tuple[Parameter, ...] | None = None
    """What creating a class takes, where the language writes its constructor."""


class Import(Struct, frozen=True, array_like=True):
    specifier: str
    line: int
    names: tuple[str, ...] = ()
    type_only: bool = False
    deferred: bool = False
    """Not run when the file loads: inside a function, or a dynamic import."""
    end_line: int = 0
    """The last line of a statement that does nothing but import; 0 inside an expression."""


class Comment(Struct, frozen=True, array_like=True):
    line: int
    text: str
    """As written, with its delimiters; it may span lines."""
    docstring: bool = False
    """A Python docstring, whose text comes without its quotes."""


class Problem(Struct, frozen=True, array_like=True):
    line: int
    message: str
    fatal: bool = False
    """The file is unreadable, its imports may be lost, or a second parser confirmed the fault."""


class FileFacts(Struct, frozen=True, array_like=True):
    """What every check loads for every file, so it stays small."""

    imports: tuple[Import, ...] = ()
    exports: tuple[str, ...] = ()
    """What a MODULE_MAP lists under MAP_MODE EXPORTS."""
    exports_exact: bool = False
    """False when the list is a convention or incomplete: no `__all__`, a bare `export *`."""
    locals: tuple[str, ...] = ()
    """What a MODULE_MAP lists under MAP_MODE LOCALS."""
    doc: str = ""
    """The first paragraph of the file's own documentation; never a licence."""
    problems: tuple[Problem, ...] = ()
    generated: bool = False
    empty: bool = False
    """It holds only comments, documentation or ambient types, like most `__init__.py` files."""
    extra: bytes = b""
    """Whatever else the language's import resolver needs, in its own encoding."""

    @property
    def worst_problem(self) -> Problem | None:
        return max(self.problems, key=lambda problem: problem.fatal, default=None)


def imported_names(facts: FileFacts) -> list[tuple[str, tuple[str, ...]]]:
    """Each specifier and its names, without the lines, which most edits move."""
    return [(site.specifier, site.names) for site in facts.imports]


class Extraction(Struct, frozen=True):
    facts: FileFacts
    definitions: tuple[Definition, ...] = ()
    comments: tuple[Comment, ...] = ()
    """Needed only for anchors: may be left out when `may_hold_anchors(source)` is false."""


class Dependency(Struct, frozen=True, order=True):
    """One file's use of another file of the repository. Never a guess."""

    target: str
    line: int
    text: str
    """What the source calls it, for messages: `db.rows`, `./knob`."""
    type_only: bool = False
    deferred: bool = False


class Symbol(Struct, frozen=True, order=True, array_like=True):
    file: str
    name: str
    """The name of a Definition in that file, or "" for its top-level code."""

    @property
    def id(self) -> str:
        return f"{self.file}::{self.name}"


class Use(Struct, frozen=True, order=True, array_like=True):
    """One edge of the call graph, for one site."""

    source: Symbol
    target: Symbol
    line: int
    """The line of the used name."""
    kind: UseKind
    confidence: Confidence
    via_override: bool = False
    positional: int = -1
    """How many arguments a call passes by position; -1 when unknown, as with a spread."""
    keywords: tuple[str, ...] = ()
    written_at: str = ""
    """`file:line` in a template of its own, which the source names at `line`."""


def names_of_kind(definitions: tuple[Definition, ...], kind: str) -> list[str]:
    return [definition.name for definition in definitions if definition.kind == kind]


def may_hold_anchors(source: bytes) -> bool:
    return b"START_" in source or b"END_" in source or b"MODULE_CONTRACT" in source
