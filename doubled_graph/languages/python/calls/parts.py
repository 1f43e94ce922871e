# START_MODULE_CONTRACT
#   PURPOSE: The parts of one file's program that can be read on their own.
#   SCOPE: Pure functions of its encoded form, for `Sources.part`.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   header, named, derived, classes - one scope, and the places of some
#   spellings, sites, line - the names that are used, and where one is
#   moved_lines - where an edit has left them
# END_MODULE_MAP

from collections import Counter
from functools import lru_cache

from msgspec import Raw, msgpack

from doubled_graph.languages.python.calls.program import Header, Program

_decode = msgpack.Decoder(Program).decode
_decode_lines = msgpack.Decoder(list[int]).decode
_UNREADABLE = msgpack.encode([[["", "module", -1, []]], {}])


def header(encoded: bytes, index: int) -> Header:
    return _program(encoded).scopes[index]


def named(encoded: bytes, name: str) -> list[int]:
    return [index for index, each in enumerate(_program(encoded).scopes) if each.name == name]


def derived(encoded: bytes, base: str) -> list[int]:
    return _program(encoded).derived.get(base, [])


def classes(encoded: bytes) -> list[int]:
    return [index for index, each in enumerate(_program(encoded).scopes) if each.kind == "class"]


def spellings(encoded: bytes) -> list[str]:
    return list(_program(encoded).sites)


def sites(encoded: bytes, spelling: str) -> Raw | None:
    return _program(encoded).sites.get(spelling)


def line(encoded: bytes, spelling: str, number: int) -> int:
    return _decode_lines(_program(encoded).lines[spelling])[number]


def moved_lines(before: bytes, after: bytes) -> dict[int, int]:
    """Only sites that are as they were can be in an answer that still holds."""
    old, new = _program(before), _program(after)
    kept = (spelling for spelling, found in old.sites.items() if new.sites.get(spelling) == found)
    lines = ((_decode_lines(old.lines[each]), _decode_lines(new.lines[each])) for each in kept)
    pairs = {pair for both in lines for pair in zip(*both, strict=True)}
    ways = Counter(line for line, _ in pairs)
    return {line: moved for line, moved in pairs if ways[line] == 1}


@lru_cache(maxsize=2000)
def _program(encoded: bytes) -> Program:
    return _decode(encoded or _UNREADABLE)
