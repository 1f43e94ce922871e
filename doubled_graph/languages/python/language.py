# START_MODULE_CONTRACT
#   PURPOSE: Python, as the rest of the product sees it.
#   SCOPE: Each part is imported on first use: a warm check needs only the import resolver.
#   DEPENDS: M-LANGUAGES, M-REPO
#   LINKS: M-LANG-PYTHON
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, cast

from doubled_graph.languages.facts import Extraction, FileFacts
from doubled_graph.languages.protocol import (
    BrokenImport,
    CallResolver,
    ImportResolver,
    Language,
    Package,
    Sources,
    TestCommand,
)
from doubled_graph.languages.python import runners
from doubled_graph.languages.python.hints import decode_hints
from doubled_graph.languages.python.modules import Modules
from doubled_graph.languages.python.roots import ENDINGS
from doubled_graph.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from doubled_graph.languages.idioms import Idioms
    from doubled_graph.languages.reexports import Reexports

# PEP 263: on the first line, or on the second after a blank or comment line.
_CODING = rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
_SHAPE_THEIR_FOLDER = ("__init__", "conftest", "manage")
_EDITOR_SUFFIX = r"(?i)-(?:unix|dos|mac|sig|with-signature)$"


class _Python(Language):
    keeps_grounds = True

    def declared_encoding(self, data: bytes) -> str | None:
        found = re.match(_CODING, data) if b"coding" in data[:1000] else None
        return re.sub(_EDITOR_SUFFIX, "", found[1].decode()) if found else "utf-8"

    def extract(self, name: str, source: bytes) -> Extraction:
        from doubled_graph.languages.python.outline import outline

        return outline(name, source)

    def extract_bodies(self, name: str, source: bytes) -> bytes:
        from doubled_graph.languages.python.calls.statements import lower

        return lower(source)

    def import_resolver(self, sources: Sources) -> ImportResolver:
        return Modules(sources)

    def broken_imports(self, sources: Sources, path: str) -> Iterable[BrokenImport]:
        from doubled_graph.languages.python.broken_imports import broken_imports

        return broken_imports(sources, cast("Modules", sources.import_resolver("python")), path)

    def stranded_imports(
        self, sources: Sources, path: str, gone: Collection[str]
    ) -> Iterable[BrokenImport]:
        from doubled_graph.languages.python.broken_imports import stranded_imports

        modules = cast("Modules", sources.import_resolver("python"))
        return stranded_imports(sources, modules, path, gone)

    def reexports(self, sources: Sources) -> "Reexports":
        from doubled_graph.languages.python.reexports import PythonReexports

        return PythonReexports(sources, cast("Modules", sources.import_resolver("python")))

    def seen_by_importers(self, sources: Sources, path: str, facts: FileFacts) -> object:
        hints = decode_hints(facts.extra)
        seen = (hints.implicit_relative, hints.extends_path, hints.added)
        return None if f"/{path}".endswith("/setup.py") else seen

    def unnamed_users(self, sources: Sources, new: str) -> Iterable[str] | None:
        if not new.endswith(ENDINGS):
            return ()
        shapes_others = new.rpartition("/")[2].partition(".")[0] in _SHAPE_THEIR_FOLDER
        is_python_2 = decode_hints(sources.facts(new).extra).implicit_relative
        return None if shapes_others or is_python_2 else ()

    def call_resolver(self, sources: Sources) -> CallResolver:
        from doubled_graph.languages.python.calls.resolver import Calls

        # Not the shared one: what that has kept rests on all that the frameworks have read.
        return Calls(sources, Modules(sources))

    def moved_lines(self, old_bodies: bytes, new_bodies: bytes) -> Mapping[int, int]:
        from doubled_graph.languages.python.calls.parts import moved_lines

        return moved_lines(old_bodies, new_bodies)

    def idioms(self, path: str, lines: Sequence[str]) -> "Idioms":
        from doubled_graph.languages.python.idioms import PythonIdioms

        return PythonIdioms(path, lines)

    def is_test(self, path: str, snapshot: Snapshot) -> bool:
        return runners.is_test(path, snapshot)

    def test_commands(self, sources: Sources, test_files: Sequence[str]) -> list[TestCommand]:
        return runners.test_commands(sources, test_files)

    def packages(self, sources: Sources) -> list[Package]:
        from doubled_graph.languages.python.manifests import Manifests

        return Manifests(sources.snapshot).packages()

    def syntax_digest(self, name: str, source: bytes) -> bytes:
        from doubled_graph.languages.python.syntax import digest

        return digest(source)


LANGUAGE = _Python()
