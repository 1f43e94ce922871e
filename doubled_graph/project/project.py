# START_MODULE_CONTRACT
#   PURPOSE: One snapshot, understood: its settings, its two graphs, and who owns each file.
#   SCOPE: Everything is computed when first asked for; make a new Project to see new edits.
#   DEPENDS: M-ANCHORS, M-COMPUTED, M-CORE, M-DECLARED, M-LANGUAGES, M-REPO
#   LINKS: M-PROJECT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Project - what rules, queries and commands start from
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from doubled_graph.errors import NotFoundError, UserError, did_you_mean, first_few
from doubled_graph.grace.anchors.reader import can_hold_anchors
from doubled_graph.grace.declared.grace3.files import is_grace3
from doubled_graph.grace.declared.model import DeclaredGraph, Module
from doubled_graph.grace.declared.reader import read_declared
from doubled_graph.languages.facts import Dependency, Problem
from doubled_graph.languages.table import has_graph, language_name, load_language
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.call_graph import CallGraph
from doubled_graph.project.computed.kept_imports import KeptImports
from doubled_graph.project.computed.sources import SnapshotSources
from doubled_graph.project.legacy_settings import read_legacy_settings
from doubled_graph.project.ownership import Ownership
from doubled_graph.project.roles import Roles
from doubled_graph.project.settings import SETTINGS_FILE, Settings, read_settings
from doubled_graph.repo.cache_folder import CACHE_FOLDER
from doubled_graph.repo.lineage import Lineage
from doubled_graph.repo.repository import Repository
from doubled_graph.repo.snapshot import Snapshot


class Project:
    def __init__(
        self, repository: Repository, snapshot: Snapshot, settings: Settings | None = None
    ) -> None:
        """`settings` replaces the snapshot's own, to judge it by another snapshot's."""
        self.repository = repository
        self.snapshot = snapshot
        self._imposed_settings = settings
        self._origin: Project | None = None

    @classmethod
    def open(cls, folder: str | Path | None = None) -> "Project":
        """The working tree of the project around a folder."""
        repository = Repository.find(folder)
        return cls(repository, repository.working_tree())

    def with_edits(self, edits: Mapping[str, bytes | None]) -> "Project":
        return Project(self.repository, self.snapshot.with_edits(edits))

    def beside(self, snapshot: Snapshot, settings: Settings | None = None) -> "Project":
        """Another snapshot, judged by these settings."""
        other = Project(self.repository, snapshot, settings or self.settings)
        other.cache, other._origin = self.cache, self
        return other

    @property
    def governed(self) -> bool:
        return SETTINGS_FILE in self.snapshot

    @cached_property
    def settings(self) -> Settings:
        if self._imposed_settings:
            return self._imposed_settings
        if self.governed:
            return read_settings(self.snapshot)
        return read_legacy_settings(self.repository.root, self.snapshot)

    @cached_property
    def declared(self) -> DeclaredGraph:
        snapshot, origin = self.snapshot, self._origin
        if origin and snapshot.has_paths_of(origin.snapshot):
            changed = origin.snapshot.changed_from(snapshot)
            if not any(path.startswith(".grace") for path in changed):
                return origin.declared
        return read_declared(snapshot)

    @cached_property
    def paths(self) -> list[str]:
        """The files that rules look at."""
        return self.snapshot.paths

    @cached_property
    def cache(self) -> FactCache:
        # A cache that arrives with the commits could say anything about them.
        committed = any("/facts-" in path for path in self.snapshot.under(CACHE_FOLDER))
        return FactCache(None if committed else self.repository)

    @cached_property
    def sources(self) -> SnapshotSources:
        beside = self._origin.sources if self._origin else None
        return SnapshotSources(self.snapshot, self.cache, self.settings.source_roots, beside)

    @cached_property
    def calls(self) -> CallGraph:
        return CallGraph(self.sources, self.cache)

    def keeping_imports(self) -> AbstractContextManager[None]:
        """Around a job that resolves the imports of many files."""
        return self._kept_imports.in_use()

    @cached_property
    def _kept_imports(self) -> KeptImports:
        # The base of a change would replace what the next change needs.
        is_base = self._origin is not None and self.snapshot is not self._origin.snapshot
        return KeptImports(self.sources, self.cache, only_read=is_base)

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.sources, self.settings, self.declared)

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.declared, self.sources, Lineage(self.repository, self.snapshot).names)

    def owners(self, path: str) -> tuple[str, ...]:
        return self.ownership.of(path).modules

    def lines(self, path: str) -> list[str]:
        """A file's text, in the encoding that its language demands; none if it cannot be read."""
        name = language_name(path)
        try:
            data = self.snapshot.read(path)
            demanded = (
                load_language(name).declared_encoding(data) if name and has_graph(name) else None
            )
            return self.snapshot.text(path, demanded).content.split("\n")
        except UserError:
            return []

    def owner(self, path: str) -> str | None:
        return next(iter(self.owners(path)), None)

    def files_of(self, module_id: str) -> list[str]:
        """Every file that a module owns, of any type; tests only where its paths cover them."""
        paths = self.declared.modules[module_id].paths
        covered = {file for path in paths for file in self.snapshot.matching(path)}
        self.sources.preload("anchors", filter(can_hold_anchors, covered))
        linked = (path for path in self.anchored_files if not self.roles.is_test(path))
        return sorted(path for path in {*covered, *linked} if module_id in self.owners(path))

    @cached_property
    def graph_files(self) -> list[str]:
        """Source files and tests, without generated ones: what graphs and queries show."""
        self.sources.preload("facts", self.code_files)
        if self.declared.modules:
            self.sources.preload("anchors", self.code_files)
        return [path for path in self.code_files if self.roles.of(path).kind != "generated"]

    @cached_property
    def importing_files(self) -> list[str]:
        """`graph_files` and excluded code: an example is not checked, but it can be broken."""
        code = filter(language_name, self.snapshot.paths)
        excluded = [path for path in code if self.roles.by_path(path).kind == "excluded"]
        self.sources.preload("facts", excluded)
        written = (path for path in excluded if not self.sources.facts(path).generated)
        return sorted([*self.graph_files, *written])

    def unanalysed(self) -> list[tuple[str, Problem]]:
        """The source files that could not be read or fully parsed, each with its worst problem."""
        found = ((path, self.sources.facts(path).worst_problem) for path in self.source_files)
        return [(path, problem) for path, problem in found if problem]

    @cached_property
    def code_files(self) -> list[str]:
        """Files in a programming language, tests too, unless their path rules them out."""
        return self._own([path for path in self.paths if language_name(path)])

    @cached_property
    def source_files(self) -> list[str]:
        """The files that need a module, and whose imports are dependencies."""
        candidates = [path for path in self.code_files if self.roles.by_path(path).kind == "source"]
        self.sources.preload("facts", candidates)
        if self.declared.modules:
            self.sources.preload("anchors", candidates)
        return [path for path in candidates if self.roles.of(path).kind == "source"]

    @cached_property
    def test_files(self) -> list[str]:
        return [path for path in self.code_files if self.roles.is_test(path)]

    @cached_property
    def anchored_files(self) -> list[str]:
        """The files that hold anchors, in any language."""
        candidates = self._own([path for path in self.paths if can_hold_anchors(path)])
        self.sources.preload("anchors", candidates)
        anchored = [path for path in candidates if self.sources.anchors(path).governed]
        self.sources.preload("facts", anchored)
        return [path for path in anchored if not self.sources.facts(path).generated]

    @cached_property
    def module_files(self) -> dict[str, list[str]]:
        """The source files of every declared module."""
        files: dict[str, list[str]] = {module_id: [] for module_id in self.declared.modules}
        for path in self.source_files:
            for module_id in self.owners(path):
                files[module_id].append(path)
        return files

    @cached_property
    def crossings(self) -> list[tuple[str, Dependency]]:
        """Each use by an owned source file of a file that has owners, none of them its own."""
        uses = self.dependencies_of(list(filter(self.owners, self.source_files)))
        return [(path, use) for path, use in uses if self._crosses(path, use.target)]

    def _crosses(self, path: str, target: str) -> bool:
        targets = self.dependency_owners(target)
        return bool(targets) and not any(owner in targets for owner in self.owners(path))

    def dependencies_of(self, paths: list[str]) -> list[tuple[str, Dependency]]:
        """For many files at once, which profits from what earlier commands have resolved."""
        with self.keeping_imports():
            self.sources.preload("facts", paths)
            return [(path, use) for path in paths for use in self.sources.dependencies(path)]

    def dependency_owners(self, target: str) -> tuple[str, ...]:
        """The modules that using a file depends on: none for one that is excluded or vendored."""
        foreign = self.roles.by_path(target).kind in ("excluded", "vendored")
        return () if foreign else self.owners(target)

    @cached_property
    def module_dependencies(self) -> dict[tuple[str, str], list[tuple[str, Dependency]]]:
        """The computed module graph: (from, to), and the uses behind it.

        Where files have several owners, a use counts for the pairs that declare it, and for
        the first owners when none does.
        """
        declared = self.declared.links()
        edges = defaultdict(list)
        for path, dependency in self.crossings:
            pairs = [(a, b) for a in self.owners(path) for b in self.owners(dependency.target)]
            for pair in [pair for pair in pairs if pair in declared] or pairs[:1]:
                if (
                    pair in declared
                    or self.settings.type_only_dependencies
                    or not dependency.type_only
                ):
                    edges[pair].append((path, dependency))
        return dict(sorted(edges.items()))

    def running_dependencies(self) -> list[tuple[str, str]]:
        """The pairs of `module_dependencies` that count towards a cycle."""
        return [
            pair
            for pair, uses in self.module_dependencies.items()
            if self.settings.type_only_cycles or not all(use.type_only for _, use in uses)
        ]

    def require_graph(self) -> DeclaredGraph:
        """The declared graph, for a job that must not go on with a missing or partial one."""
        if not self.declared.exists:
            if (self.repository.root / ".grace/graph").is_dir() and not self.snapshot.under(
                ".grace"
            ):
                message = f".grace/ is on disk, but not in {self.snapshot.label}"
                raise UserError(message, "Add it to git and commit it.")
            lack = (
                "declares no modules" if self.snapshot.under(".grace") else "has no .grace/ folder"
            )
            raise UserError(f"{self.repository.root} {lack}", self._way_to_a_graph())
        if self.declared.unreadable:
            places = (f"{f.file_and_line}: {f.message}" for f in self.declared.unreadable)
            raise UserError("\n".join(places), "Fix that first; `doubled-graph lint` checks it.")
        return self.declared

    def _way_to_a_graph(self) -> str:
        if is_grace3(self.snapshot):
            return "This is a GRACE 3 project. Run: doubled-graph migrate apply"
        # `setup` would take in the projects of the subfolders as well.
        graph = "/.grace/graph"
        below = sorted(f.removesuffix(graph) for f in self.snapshot.folders if f.endswith(graph))
        if not below:
            return "Run: doubled-graph setup"
        return f"Run this inside a project, or name one with --repo: {first_few(below, 5)}"

    def module(self, module_id: str) -> Module:
        modules = self.declared.modules
        if found := modules.get(module_id.upper()):
            return found
        self.require_graph()
        raise NotFoundError(f"no module is called {module_id}", did_you_mean(module_id, modules))

    def _own(self, paths: list[str]) -> list[str]:
        return [path for path in paths if self.roles.by_path(path).kind in ("source", "test")]
