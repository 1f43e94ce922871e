# START_MODULE_CONTRACT
#   PURPOSE: JavaScript and TypeScript, as one language.
#   SCOPE: The entry points only; each loads its part when first used, to keep start-up short.
#   DEPENDS: M-LANGUAGES, M-REPO
#   LINKS: M-LANG-JAVASCRIPT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   LANGUAGE - what the language table loads
# END_MODULE_MAP

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

from doubled_graph.languages.facts import Extraction, FileFacts
from doubled_graph.languages.javascript.testing import is_test, runner_commands
from doubled_graph.languages.protocol import (
    BrokenImport,
    CallResolver,
    ImportResolver,
    Language,
    Package,
    Sources,
    TestCommand,
)
from doubled_graph.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from doubled_graph.languages.idioms import Idioms
    from doubled_graph.languages.javascript.implicit.resolver import ApplicationResolver
    from doubled_graph.languages.javascript.modules.resolver import ModuleResolver
    from doubled_graph.languages.reexports import Reexports


class _JavaScript(Language):
    def extract(self, name: str, source: bytes) -> Extraction:
        from doubled_graph.languages.javascript.extraction.file import extract

        return extract(name, source)

    def extract_bodies(self, name: str, source: bytes) -> bytes:
        from doubled_graph.languages.javascript.lowering.file import extract_bodies

        return extract_bodies(name, source)

    def import_resolver(self, sources: Sources) -> ImportResolver:
        from doubled_graph.languages.javascript.implicit.resolver import ApplicationResolver

        return ApplicationResolver(sources)

    def broken_imports(self, sources: Sources, path: str) -> Iterable[BrokenImport]:
        from doubled_graph.languages.javascript.modules.broken_imports import broken_imports

        modules = cast("ModuleResolver", sources.import_resolver("javascript"))
        return broken_imports(sources, modules, path)

    def reexports(self, sources: Sources) -> "Reexports":
        from doubled_graph.languages.javascript.modules.reexports import Barrels

        return Barrels(sources, cast("ModuleResolver", sources.import_resolver("javascript")))

    def seen_by_importers(self, sources: Sources, path: str, facts: FileFacts) -> object:
        return _application(sources).seen_by_importers(path, facts)

    def unnamed_users(self, sources: Sources, new: str) -> Iterable[str] | None:
        return _application(sources).unnamed_users(new)

    def call_resolver(self, sources: Sources) -> CallResolver:
        from doubled_graph.languages.javascript.calls.resolver import UseResolver
        from doubled_graph.languages.javascript.modules.platforms import OnEveryPlatform

        modules = cast("ModuleResolver", sources.import_resolver("javascript"))
        return OnEveryPlatform(UseResolver(sources), sources, modules)

    def idioms(self, path: str, lines: Sequence[str]) -> "Idioms":
        from doubled_graph.languages.javascript.idioms import JavaScriptIdioms

        return JavaScriptIdioms(path, lines)

    def is_test(self, path: str, snapshot: Snapshot) -> bool:
        return is_test(path, snapshot)

    def test_commands(self, sources: Sources, test_files: Sequence[str]) -> list[TestCommand]:
        return runner_commands(sources.snapshot, test_files)

    def packages(self, sources: Sources) -> list[Package]:
        from doubled_graph.languages.javascript.modules.manifests import declared_packages

        return declared_packages(sources.snapshot)

    def is_build(self, snapshot: Snapshot, own: Sequence[str], folder: str) -> bool:
        from doubled_graph.languages.javascript.copies import is_build

        return is_build(snapshot, own, folder)

    def copied_libraries(self, sources: Sources, own: Sequence[str]) -> list[str]:
        from doubled_graph.languages.javascript.copies import copied_libraries

        return copied_libraries(sources, own)

    def syntax_digest(self, name: str, source: bytes) -> bytes:
        from doubled_graph.languages.javascript.extraction.syntax import syntax_digest

        return syntax_digest(name, source)


def _application(sources: Sources) -> "ApplicationResolver":
    return cast("ApplicationResolver", sources.import_resolver("javascript"))


LANGUAGE = _JavaScript()
