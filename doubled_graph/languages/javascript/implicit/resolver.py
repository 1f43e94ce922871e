# START_MODULE_CONTRACT
#   PURPOSE: Adds to a file's imports what it uses without naming a file.
#   SCOPE: Pattern imports, automatic imports, and the templates, tags and pipes of Angular.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-JAVASCRIPT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   ApplicationResolver - the import resolver of the language
# END_MODULE_MAP

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from doubled_graph.languages.facts import Dependency, FileFacts
from doubled_graph.languages.javascript.dialects import is_typescript
from doubled_graph.languages.javascript.modules.files import Request
from doubled_graph.languages.javascript.modules.resolver import ModuleResolver, notes_of
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.table import language_name

if TYPE_CHECKING:
    from doubled_graph.languages.javascript.implicit.auto_imports import AutoImport, AutoImports
    from doubled_graph.languages.javascript.implicit.selectors import AngularProject


class ApplicationResolver(ModuleResolver):
    """Each part is loaded only for a project that has it."""

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._written = cache(super().dependencies)

    def dependencies(self, path: str) -> Sequence[Dependency]:
        notes, written = notes_of(self._sources.facts(path)), self._written(path)
        if not (notes.patterns or notes.angular or self.auto_imports):
            return written
        known, found = {path, *(one.target for one in written if not one.type_only)}, []
        implicit = (*self._patterns(path), *self._automatic(path), *self._in_templates(path))
        for one in sorted(implicit, key=lambda one: (one.type_only, one.line)):
            if one.target not in known:
                known.add(one.target)
                found.append(one)
        return [*written, *found]

    def seen_by_importers(self, path: str, facts: FileFacts) -> object:
        name, notes = path.rpartition("/")[2], notes_of(facts)
        if "conf" in name or name.startswith((".", "webpack")):
            return None
        selectors = [(cls.name, cls.selector, cls.pipe) for cls in notes.angular]
        # There, a new export gives a meaning to a name that other files may use already.
        is_supplier = self.auto_imports and path in self.auto_imports.suppliers
        stars = [site.specifier for site in facts.imports if site.names == ("*",)]
        supplied = (facts.exports, stars) if is_supplier else ()
        return notes.type_exports, selectors, notes.registered, supplied

    def unnamed_users(self, new: str) -> list[str] | None:
        """An alias or a glob can lead anywhere, so only resolving each file's imports tells."""
        sources = self._sources
        if language_name(new) not in (None, "javascript"):
            return []
        own = notes_of(sources.facts(new))
        if self.auto_imports or own.angular or own.registered:
            return None
        sources.preload("facts", files := sources.files("javascript"))
        return [path for path in files if any(one.target == new for one in self._named_by(path))]

    def _named_by(self, path: str) -> Iterator[Dependency]:
        yield from self._written(path)
        yield from self._patterns(path)

    def problems(self) -> Sequence[tuple[str, int, str]]:
        unread = self.angular.problems if "angular" in vars(self) else ()
        return sorted([*super().problems(), *unread])

    @cached_property
    def angular(self) -> "AngularProject":
        from doubled_graph.languages.javascript.implicit.selectors import AngularProject

        return AngularProject(self._sources, lambda p: [one.target for one in self._written(p)])

    @cached_property
    def auto_imports(self) -> "AutoImports | None":
        if ".vue\0" not in "\0".join([*self._sources.snapshot.paths, ""]):
            return None
        from doubled_graph.languages.javascript.implicit.auto_imports import AutoImports

        return AutoImports(self._sources, self._file_of)

    def auto_import(self, path: str, name: str) -> "AutoImport | None":
        return self.auto_imports.table(path).get(name) if self.auto_imports else None

    def _file_of(self, path: str, specifier: str) -> str | None:
        return self.resolve(path, specifier, Request(is_typescript(path)))

    def _patterns(self, path: str) -> Iterator[Dependency]:
        from doubled_graph.languages.javascript.implicit.globs import matching_files

        snapshot = self._sources.snapshot
        for pattern in notes_of(self._sources.facts(path)).patterns:
            for target in matching_files(snapshot, path, pattern, partial(self._file_of, path)):
                yield Dependency(target, pattern.line, pattern.glob, deferred=pattern.deferred)

    def _automatic(self, path: str) -> Iterator[Dependency]:
        if not (table := self.auto_imports.table(path) if self.auto_imports else {}):
            return
        from doubled_graph.languages.javascript.model import free_names, type_key

        for name, line in free_names(self._sources.bodies(path)):
            if name in table:
                text = name.removeprefix(type_key(""))
                yield Dependency(table[name].file, line, text, text != name, "<Lazy" in name)

    def _in_templates(self, path: str) -> Iterator[Dependency]:
        if not notes_of(self._sources.facts(path)).angular:
            return
        for template in self.angular.templates(path):
            yield Dependency(template.file, template.line, template.file.rpartition("/")[2])
            for step in (step for step in template.steps if step.kind in ("tag", "pipe")):
                line = step.line if template.file == path else template.line
                text = f"<{step.text}>" if step.kind == "tag" else f"| {step.text}"
                for cls in self.angular.declared(path, step):
                    yield Dependency(cls.file, line, text)
