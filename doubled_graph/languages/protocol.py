# START_MODULE_CONTRACT
#   PURPOSE: What a language offers the rest of the product, and what it may ask for.
#   SCOPE: Interfaces only.
#   DEPENDS: M-REPO
#   LINKS: M-LANGUAGES
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Language - one subclass per language, named LANGUAGE in its module
#   Sources - the snapshot as resolvers see it
# END_MODULE_MAP

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from msgspec import Struct

from doubled_graph.languages.facts import (
    Definition,
    Dependency,
    Extraction,
    FileFacts,
    Import,
    Symbol,
    Use,
)
from doubled_graph.languages.grounds import Grounds
from doubled_graph.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from doubled_graph.languages.idioms import Idioms
    from doubled_graph.languages.reexports import Reexports

Aspect = Literal["facts", "definitions", "anchors", "bodies", "words"]
_Part = TypeVar("_Part")


class Sources(Protocol):
    """Each answer is computed when first asked for, and cached by content.

    What a resolver reads here decides which edits its answers outlive. So it must learn of the
    snapshot in no other way, and keep nothing about it at the top level of a module.
    """

    snapshot: Snapshot
    source_roots: tuple[str, ...]
    """Import roots named in the settings, beyond those that the language finds itself."""

    @property
    def grounds(self) -> Grounds: ...

    def of_paths(self, take: Callable[..., _Part], *which: str, for_all: bool = False) -> _Part:
        """`take(snapshot, *which)`, for a pure top-level function that reads no file.

        An answer then outlives every new, moved or deleted file that leaves the result equal.
        `for_all` lets it be kept outside `grounds`, as all that comes from `snapshot` may be.
        """

    def files(self, *languages: str) -> list[str]:
        """Every file of these languages, sorted: tests, generated and excluded ones too."""

    def facts(self, path: str) -> FileFacts: ...

    def definitions(self, path: str) -> tuple[Definition, ...]: ...

    def bodies(self, path: str) -> bytes:
        """What `Language.extract_bodies` returned; b"" for a file that could not be read."""

    def part(
        self, aspect: Aspect, path: str, take: Callable[..., _Part], *which: str | int
    ) -> _Part:
        """`take(that aspect of the file, *which)`, for a pure top-level function.

        An answer then outlives every edit to the file that leaves the result equal.
        """

    def bodies_in_parts(self, path: str) -> tuple[bytes, Callable[..., None]]:
        """The bodies, and `rest_on(take, *which)`, which notes a `part` without computing it.

        The resolver must name a part that covers whatever it takes from them.
        """

    def mentioning(self, word: str, *languages: str) -> list[str]:
        """The files of these languages whose text holds this identifier, sorted."""

    def count_mentioning(self, word: str, language: str, most: int) -> int:
        """How many those are, up to `most`, so one more file with a common word changes nothing."""

    def preload(self, aspect: Aspect, paths: Iterable[str]) -> None:
        """Compute one aspect of many files at once, on all cores."""

    def import_resolver(self, language: str) -> "ImportResolver": ...


class ImportResolver(Protocol):
    def dependencies(self, path: str) -> Sequence[Dependency]:
        """The repository's other files that this one uses, one entry for each site and target."""

    def problems(self) -> Sequence[tuple[str, int, str]]:
        """(path, line, cause) for each manifest or config met so far that could not be read."""


class CallResolver(Protocol):
    """Works on demand, and no answer depends on what was asked before it."""

    def uses_in(self, path: str) -> Sequence[Use]:
        """Every edge whose site is in this file, guesses included."""

    def uses_of(self, target: Symbol) -> Sequence[Use]:
        """Exactly the edges of all `uses_in` that end at the target, without resolving the rest."""

    def unresolved_calls(self, target: Symbol) -> Sequence[tuple[Symbol, int]]:
        """(caller, line) of calls by the target's name with no edge and no known outside callee."""

    def loose_ends(self, name: str, stranded: Collection[str]) -> Sequence["LooseEnd"]:
        """`stranded` files import a deleted file, which a resolver would take for a library."""

    def is_known_outside(self, cls: Symbol) -> bool:
        """Whether a library is seen to call its methods: it extends one, or is handed to one."""


class LooseEnd(Struct, frozen=True, order=True):
    """A use or an import of a name that is not where the code looks for it."""

    user: Symbol
    line: int
    unless_inherited: bool = False
    """The receiver has a base class from outside the repository, which may have it."""
    is_proven: bool = True
    """False where the name leads to nothing in the repository, but may come from outside."""


class BrokenImport(Struct, frozen=True):
    """An import that can only mean a file of the repository, and finds none."""

    site: Import
    text: str
    places: tuple[str, ...]
    """The files that it was looked for in; none for an alias that no config defines."""


class TestCommand(Struct, frozen=True):
    __test__ = False

    command: str
    cwd: str = ""


class Package(Struct, frozen=True):
    """A unit that a manifest declares: a distribution, an npm package, a crate, a project."""

    folder: str
    name: str
    manifest: str
    description: str = ""


class Language:
    """`name` is a file's name without its folder; `source` is UTF-8 with LF line endings."""

    keeps_grounds = False
    """Its call resolver keeps results only through `Grounds`, so few edits discard an answer."""

    def declared_encoding(self, data: bytes) -> str | None:
        """The encoding that the language demands of these bytes; None where it leaves it open."""
        return None

    def extract(self, name: str, source: bytes) -> Extraction:
        """Broken source is normal input: it gives the facts that could be had, and problems."""
        raise NotImplementedError

    def extract_bodies(self, name: str, source: bytes) -> bytes:
        """What the call resolver needs of one file, in the language's own encoding."""
        raise NotImplementedError

    def import_resolver(self, sources: Sources) -> ImportResolver:
        raise NotImplementedError

    def broken_imports(self, sources: Sources, path: str) -> Iterable[BrokenImport]:
        """Without those that the language's own tools are known to generate."""
        return ()

    def stranded_imports(
        self, sources: Sources, path: str, gone: Collection[str]
    ) -> Iterable[BrokenImport]:
        """Those that only the knowledge of which files are `gone` shows to be broken."""
        return ()

    def reexports(self, sources: Sources) -> "Reexports | None":
        """None where an import always names the file that defines what it takes."""
        return None

    def seen_by_importers(self, sources: Sources, path: str, facts: FileFacts) -> object:
        """What of a file can bear on the dependencies of others; None if anything in it can.

        The facts may be those of an earlier version of the file.
        """
        return None

    def unnamed_users(self, sources: Sources, new: str) -> Iterable[str] | None:
        """The files that may depend on a new one without spelling its name; None if any may.

        The new file may be of any type, and lies beside others of its kind.
        """
        return ()

    def call_resolver(self, sources: Sources) -> CallResolver:
        raise NotImplementedError

    def moved_lines(self, old_bodies: bytes, new_bodies: bytes) -> Mapping[int, int] | None:
        """Where each line has gone, if that is sure. None if answers rest on their lines."""
        return None

    def idioms(self, path: str, lines: Sequence[str]) -> "Idioms":
        raise NotImplementedError

    def is_test(self, path: str, snapshot: Snapshot) -> bool:
        """Test code or its fixtures, judged by path alone."""
        raise NotImplementedError

    def test_commands(self, sources: Sources, test_files: Sequence[str]) -> list[TestCommand]:
        """How the project's own runner runs these files; empty when it shows no runner."""
        raise NotImplementedError

    def packages(self, sources: Sources) -> list[Package]:
        raise NotImplementedError

    def is_build(self, snapshot: Snapshot, own: Sequence[str], folder: str) -> bool:
        """Whether a folder is compiled output. `own` is every file taken for source so far."""
        return False

    def copied_libraries(self, sources: Sources, own: Sequence[str]) -> list[str]:
        """The files and folders of other people's code that lie outside any `vendor/`."""
        return []

    def syntax_digest(self, name: str, source: bytes) -> bytes:
        """Equal for two sources that differ only in comments and blank lines."""
        raise NotImplementedError
