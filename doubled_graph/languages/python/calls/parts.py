# START_MODULE_CONTRACT
#   PURPOSE: The parts of one file's program that an answer can rest on.
#   SCOPE: Pure functions of its encoded form, with no place in a list that an edit may shift.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   decoded, keys - the program, and a name for each scope that outlasts edits
#   outline, member, members, nodes - of one scope
#   named, derived, classes, holders - some of the scopes
#   spellings, sites, line, line_in - the names that are used, and where one is
#   moved_lines - where an edit has left them
# END_MODULE_MAP

from collections import Counter
from functools import cache, lru_cache

from msgspec import msgpack

from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls.node_digests import node_digests

decode_body = msgpack.Decoder(p.Body).decode
decode_sites = msgpack.Decoder(list[p.Site]).decode
_decode = msgpack.Decoder(p.Program).decode
_decode_lines = msgpack.Decoder(list[int]).decode
# The fields of a body with places in the list of scopes, or in the enclosing body.
_HOLD_PLACES = (
    *("nodes", "stores", "formals", "annotation", "decorators", "bases", "metaclass"),
    "type_parameters",
)
_UNREADABLE = msgpack.encode([[["", "module", -1, []]], {}])


@lru_cache(maxsize=16)
def decoded(encoded: bytes) -> p.Program:
    return _decode(encoded or _UNREADABLE)


def keys(program: p.Program) -> list[str]:
    """Qualified names. A later scope of the same name gets a number."""
    found, seen = list[str](), dict[str, int]()
    for header in program.scopes:
        key = f"{found[header.parent]}.{header.name}" if header.parent >= 0 else ""
        twins = seen[key] = seen.get(key, -1) + 1
        found.append(f"{key}#{twins}" if twins else key)
    return found


def outline(encoded: bytes, key: str) -> object:
    """All of a function. Of a class or a module, all but its members and their nodes."""
    file = _compared(encoded)
    header, body = file.program.scopes[index := file.indexes[key]], file.body(index)

    def outer(*refs: p.Ref) -> list[object]:
        return [file.digest(header.parent, ref) for ref in refs]

    written_outside = (
        outer(body.annotation, body.metaclass, *body.type_parameters),
        [
            [(spelled, outer(ref)) for spelled, ref in each]
            for each in (body.decorators, body.bases)
        ],
        [(f.name, f.kind, f.optional, outer(f.annotation, f.default)) for f in body.formals],
    )
    if header.kind != "function":
        return (
            header.kind,
            written_outside,
            body.stars,
            [file.digest(index, r) for r in body.stored],
        )
    inside = [getattr(body, name) for name in body.__struct_fields__ if name not in _HOLD_PLACES]
    steps = [file.keys[node.scope] if isinstance(node, p.Defined) else node for node in body.nodes]
    stores = {name: file.stores(index, name) for name in body.stores}
    return header.kind, written_outside, inside, steps, stores


def member(encoded: bytes, key: str, name: str) -> object:
    file = _compared(encoded)
    ref = file.body(index := file.indexes[key]).names.get(name)
    return None if ref is None else file.digest(index, ref), file.stores(index, name)


def members(encoded: bytes, key: str) -> list[str]:
    file = _compared(encoded)
    return list(file.body(file.indexes[key]).names)


def nodes(encoded: bytes, key: str) -> list[bytes]:
    file = _compared(encoded)
    return file.digests(file.indexes[key])


def named(encoded: bytes, name: str) -> list[str]:
    file = _compared(encoded)
    return [key for key, at in file.indexes.items() if file.program.scopes[at].name == name]


def derived(encoded: bytes, base: str) -> list[str]:
    file = _compared(encoded)
    return [file.keys[index] for index in file.program.derived.get(base, ())]


def classes(encoded: bytes) -> list[str]:
    file = _compared(encoded)
    return [key for key, at in file.indexes.items() if file.program.scopes[at].kind == "class"]


def holders(encoded: bytes, name: str) -> list[str]:
    """The classes that define or assign the name."""
    file = _compared(encoded)
    bodies = ((key, file.body(file.indexes[key])) for key in classes(encoded))
    return [key for key, body in bodies if name in body.names or name in body.stores]


def spellings(encoded: bytes) -> list[str]:
    return list(decoded(encoded).sites)


def sites(encoded: bytes, spelling: str) -> list[object]:
    """Whoever looks into a site's function rests on all of it, so there the refs will do."""
    file, found = _compared(encoded), list[object]()
    for site in decode_sites(file.program.sites.get(spelling, b"\x90")):
        refs: list[object] = [site.node, site.call]
        if file.program.scopes[site.scope].kind != "function":
            refs = [file.digest(site.scope, ref) for ref in (site.node, site.call)]
        found.append((file.keys[site.scope], file.keys[site.owner], site.role, site.into, refs))
    return found


def line(encoded: bytes, spelling: str, number: int) -> int:
    return line_in(decoded(encoded), spelling, number)


def line_in(program: p.Program, spelling: str, number: int) -> int:
    return _decode_lines(program.lines[spelling])[number]


def moved_lines(before: bytes, after: bytes) -> dict[int, int]:
    """An answer that still holds has only sites whose spelling has the same sites as it had.

    Other spellings may add a false pair, which can only make a line unsure.
    """
    old, new = decoded(before).lines, decoded(after).lines
    lines = ((_decode_lines(old[each]), _decode_lines(new[each])) for each in old if each in new)
    pairs = {
        pair for was, now in lines if len(was) == len(now) for pair in zip(was, now, strict=True)
    }
    ways = Counter(line for line, _ in pairs)
    return {line: moved for line, moved in pairs if ways[line] == 1}


class _Compared:
    def __init__(self, program: p.Program) -> None:
        self.program, self.keys = program, keys(program)
        self.indexes = {key: index for index, key in enumerate(self.keys)}
        self.body = cache(lambda index: decode_body(program.scopes[index].body))
        self.digests = cache(lambda index: node_digests(self.body(index).nodes, self.keys))

    def digest(self, index: int, ref: p.Ref) -> bytes | int:
        return self.digests(index)[ref] if ref >= 0 else ref

    def stores(self, index: int, name: str) -> list[tuple[str, int]]:
        return [(self.keys[at], place) for at, place in self.body(index).stores.get(name, ())]


@lru_cache(maxsize=8)
def _compared(encoded: bytes) -> _Compared:
    return _Compared(decoded(encoded))
