# START_MODULE_CONTRACT
#   PURPOSE: What the resolvers need to know of a file without loading its bodies.
#   SCOPE: Kept in FileFacts.extra, which every check loads, so it stays small.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Hints - those facts
#   encode_hints - Hints to bytes
#   decode_hints - bytes to Hints
#   about_class - only the hints that lead to subclasses
#   about_export - Whether the file lists the name as an export, and whether that list is whole.
#   about_lookups - only those that say where imports are looked for
#   imported_below - function
#   may_be_neighbours - The imported names that Python 2 would look for beside the file.
#   imports_any_of - The empty name stands for a relative import.
#   Attribute - something read from an imported name
# END_MODULE_MAP

import sys

from msgspec import Struct, msgpack

from doubled_graph.languages.facts import FileFacts


class Attribute(Struct, frozen=True, array_like=True):
    """`shop.db.save` is the chain ("db", "save") of the imported name "shop"."""

    of: str
    chain: tuple[str, ...]
    line: int
    deferred: bool


class Hints(Struct, frozen=True, array_like=True):
    script: bool = False
    implicit_relative: bool = False
    """Python 2 looks in the file's own package first."""
    extends_path: bool = False
    """A package shared by several distributions, in the style of pkgutil or pkg_resources."""
    added: tuple[str, ...] = ()
    """Folders put on `sys.path`: "<file>/../lib", or "lib" from wherever the program starts."""
    bases: tuple[str, ...] = ()
    """The last name of each base class, as spelled."""
    aliases: tuple[tuple[str, str], ...] = ()
    """(name, another name for it), from `import as` and plain assignments."""
    renamed: tuple[tuple[int, str, str], ...] = ()
    """(line, name, alias) of each `import ... as`."""
    attributes: tuple[Attribute, ...] = ()


_NO_HINTS = Hints()
_decode = msgpack.Decoder(Hints).decode


def encode_hints(hints: Hints) -> bytes:
    return b"" if hints == _NO_HINTS else msgpack.encode(hints)


def decode_hints(extra: bytes) -> Hints:
    return _decode(extra) if extra else _NO_HINTS


def about_class(facts: FileFacts, name: str) -> tuple[bool, list[str]]:
    """Whether the file has the name as a base, and the other names that it gives it."""
    if name.encode() not in facts.extra:
        return False, []
    hints = decode_hints(facts.extra)
    return name in hints.bases, [new for old, new in hints.aliases if old == name]


def about_export(facts: FileFacts, name: str) -> tuple[bool, bool]:
    """Whether the file lists the name as an export, and whether that list is whole."""
    return name in facts.exports, facts.exports_exact


def about_lookups(facts: FileFacts) -> Hints:
    hints = decode_hints(facts.extra)
    return Hints(hints.script, hints.implicit_relative, hints.extends_path, hints.added)


def imported_below(facts: FileFacts, package: str) -> set[str]:
    modules = (
        f"{site.specifier}.{member}" if site.specifier == package else site.specifier
        for site in facts.imports
        for member in site.names or ("*",)
    )
    return {module for module in modules if module.startswith(f"{package}.")}


def may_be_neighbours(facts: FileFacts) -> set[str]:
    """The imported names that Python 2 would look for beside the file."""
    if any("absolute_import" in site.names for site in facts.imports):
        return set()
    return _tops(facts) - sys.stdlib_module_names - {""}


def imports_any_of(facts: FileFacts, *packages: str) -> bool:
    """The empty name stands for a relative import."""
    return not _tops(facts).isdisjoint(packages)


def _tops(facts: FileFacts) -> set[str]:
    return {site.specifier.partition(".")[0] for site in facts.imports}
