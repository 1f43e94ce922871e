# START_MODULE_CONTRACT
#   PURPOSE: The cached form of a file's code: where each value comes from, and each site.
#   SCOPE: A pure function of one file. Bodies and sites are decoded only when asked for.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Node - one expression; it refers to others of its body by their index, a Ref
#   Site - a place where a name is used
# END_MODULE_MAP

from typing import Literal

from msgspec import Raw, Struct

Ref = int
ANYTHING: Ref = -1
NOTHING: Ref = -2
"""`None`, or no expression at all."""
LITERAL: Ref = -3
"""A string, a number or a truth value."""


class _Compact(Struct, array_like=True, gc=False):
    pass


class Name(_Compact, tag=0):
    """A name that the body has not bound so far. Those it has bound are replaced by their value."""

    name: str


class Imported(_Compact, tag=1):
    module: str
    name: str = ""
    binds_top: bool = False
    """`import a.b` gives `a`."""


class Defined(_Compact, tag=2):
    scope: int


class Variable(_Compact, tag=3):
    """A top-level assignment, which is a symbol of its own."""

    name: str
    value: Ref


class Argument(_Compact, tag=4):
    """What was passed for one of the body's parameters."""

    index: int


class Attribute(_Compact, tag=5):
    of: Ref
    name: str


class Call(_Compact, tag=6):
    callee: Ref
    positional: list[Ref]
    """Up to the first spread."""
    keywords: dict[str, Ref]
    spread: bool = False


class Index(_Compact, tag=7):
    of: Ref
    keys: list[Ref]
    position: int | None = None


class Either(_Compact, tag=8):
    options: list[Ref]


class Carried(_Compact, tag=9):
    """A name read in a loop: its value on entry, or from the round before."""

    before: Ref
    later: Ref


class Collection(_Compact, tag=10):
    kind: str
    items: list[Ref]
    """A tuple's members, a dict's key and value, a lambda's result, or else the one item."""


class Element(_Compact, tag=11):
    """Taken by a loop, or by unpacking at a position."""

    of: Ref
    position: int | None = None


class Entered(_Compact, tag=12):
    of: Ref
    method: str


class Typed(_Compact, tag=13):
    """An instance of the annotation; the value counts where that says nothing, as `Any` does."""

    annotation: Ref
    value: Ref = ANYTHING


class Reassigned(_Compact, tag=14):
    """A local's new value; its declared type counts where that value is unknown."""

    declared: Ref
    value: Ref


class Narrowed(_Compact, tag=15):
    of: Ref
    classes: Ref
    holds: bool
    """Whether the `isinstance` test came out true."""


class Operation(_Compact, tag=16):
    left: Ref
    method: str
    right: Ref


class TypeParameter(_Compact, tag=17):
    bound: Ref


Node = (
    Name
    | Imported
    | Defined
    | Variable
    | Argument
    | Attribute
    | Call
    | Index
    | Either
    | Carried
    | Collection
    | Element
    | Entered
    | Typed
    | Reassigned
    | Narrowed
    | Operation
    | TypeParameter
)


class Formal(_Compact):
    """A parameter. Its Refs are into the enclosing body, where Python evaluates them."""

    name: str
    kind: str
    optional: bool
    annotation: Ref
    default: Ref


class Body(_Compact):
    nodes: list[Node] = []
    names: dict[str, Ref] = {}
    """What a module or class ends up with; for a function, all that a name is ever given."""
    stores: dict[str, list[tuple[int, int]]] = {}
    """Assigned from inner functions, as `self.x` or a `global x`: a scope, and its `stored`."""
    stored: list[Ref] = []
    """Kept here, so that an edit to a method leaves the body of its class as it was."""
    stars: list[str] = []
    formals: list[Formal] = []
    returned: Ref = NOTHING
    yielded: Ref | None = None
    passed_back: list[int] = []
    """Parameters that are returned as they came; they are not part of `returned`."""
    conduct: Literal["works", "empty", "refuses"] = "works"
    """A function that has no code is empty; one that cannot return refuses."""
    # The rest are Refs into the enclosing body.
    annotation: Ref = NOTHING
    decorators: list[tuple[str, Ref]] = []
    bases: list[tuple[str, Ref]] = []
    metaclass: Ref = NOTHING
    type_parameters: list[Ref] = []


class Header(_Compact):
    name: str
    kind: Literal["module", "class", "function"]
    parent: int
    body: Raw


Role = Literal["calls", "references", "inherits", "decorates", "implies", "carries"]
"""`implies` is a call that syntax makes, as `with` does. `carries` only hands a value on."""


class Site(_Compact, eq=False):
    """A file keeps one object for each, so they compare by identity."""

    scope: int
    node: Ref
    number: int
    """Its place in the `lines` of its spelling."""
    role: Role
    owner: int
    """The scope that the edge starts from: a function owns its decorators and annotations."""
    into: str = ""
    """What receives the value: "local", ".shared" with other files, or "(function" returns it."""
    call: Ref = NOTHING
    """The call that this is the callee of, or else an argument of."""
    spelling: str = ""
    """Filled in when it is decoded."""


class Program(_Compact):
    scopes: list[Header] = []
    sites: dict[str, Raw] = {}
    """By the name as it is spelled at the site."""
    lines: dict[str, Raw] = {}
    """Apart from the sites, since most edits move them and few answers need them."""
    derived: dict[str, list[int]] = {}
    """The scopes of classes, by the last name of each of their bases."""
