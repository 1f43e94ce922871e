# START_MODULE_CONTRACT
#   PURPOSE: Finds the folders from which a file's absolute imports are looked up.
#   SCOPE: Judged from the layout and the manifests, with nothing installed.
#   DEPENDS: M-LANGUAGES, M-REPO
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   ENDINGS - variable
#   holders_of - The folders with a module of this name, or with such a folder that holds Python.
#   Roots - the import roots of a snapshot, near a file and far from it
#   join - a path below a folder, where the repository's own folder is ""
# END_MODULE_MAP

from collections import defaultdict
from functools import cached_property, lru_cache

from doubled_graph.languages.folders import upwards
from doubled_graph.languages.listing import folders_with
from doubled_graph.languages.protocol import Sources
from doubled_graph.languages.python.manifests import Manifests
from doubled_graph.languages.table import EXTENSIONS
from doubled_graph.repo.snapshot import Snapshot

# A folder with one of these is where programs are started, even if it has a stray `__init__.py`.
_ENTRY_FILES = ("manage.py", "requirements.txt", "Pipfile", "Dockerfile")
_SOURCE_FOLDERS = ("src", "lib", "python")

ENDINGS = tuple(f".{extension}" for extension in EXTENSIONS["python"].split())


def holders_of(snapshot: Snapshot, name: str) -> set[str]:
    """The folders with a module of this name, or with such a folder that holds Python."""
    return _holders(snapshot).get(name, set())


@lru_cache(maxsize=2)
def _holders(snapshot: Snapshot) -> dict[str, set[str]]:
    found = defaultdict(set)
    for path in (*snapshot.ending_in(*ENDINGS), *folders_with(snapshot, *ENDINGS)):
        folder, _, name = path.rpartition("/")
        found[name.removesuffix(".py").removesuffix(".pyi")].add(folder)
    return found


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


class Roots:
    def __init__(self, sources: Sources) -> None:
        self.manifests = Manifests(sources.snapshot)
        self.configured = tuple(
            "" if root == "." else root.removeprefix("./").strip("/")
            for root in sources.source_roots
        )
        self.folders = sources.of_paths(folders_with, *ENDINGS, for_all=True)
        """Those that hold Python, at any depth."""
        self._sources, self._snapshot = sources, sources.snapshot
        self._near: dict[str, tuple[str, ...]] = {}

    def is_package(self, folder: str) -> bool:
        marker = join(folder, "__init__.py")
        return marker in self._snapshot or f"{marker}i" in self._snapshot

    def is_project(self, folder: str) -> bool:
        return (
            not folder
            or folder in self.manifests.folders
            or any(f"{folder}/{name}" in self._snapshot for name in _ENTRY_FILES)
        )

    def is_inside_package(self, folder: str) -> bool:
        for above in upwards(folder):
            if above and self.is_package(above):
                return True
            if self.is_project(above):
                break
        return False

    def near(self, folder: str) -> tuple[str, ...]:
        """The roots that the files of a folder can count on, nearest first."""
        if folder not in self._near:
            above = self.near(folder.rpartition("/")[0]) if folder else self.configured
            if not self.is_inside_package(folder) or not folder:
                roots = (folder, *self._offered(folder), *above)
            elif self.is_project(folder) or folder.rpartition("/")[2] == "src":
                roots = (*above, folder, *self._offered(folder))
            else:
                roots = above
            self._near[folder] = tuple(dict.fromkeys(roots))
        return self._near[folder]

    def _offered(self, folder: str) -> list[str]:
        """The roots below a project's folder, by its manifests or by convention."""
        usual = [join(folder, name) for name in _SOURCE_FOLDERS]
        declared = self.manifests.layout(folder).roots
        if not self.is_project(folder):
            usual = usual[:1]
        found = [*declared, *(root for root in usual if not self.is_package(root))]
        return [root for root in found if root in self.folders]

    @cached_property
    def distributed(self) -> frozenset[str]:
        """The roots of every project that has a manifest, and so may be installed for the rest."""
        projects = self.manifests.folders
        return frozenset(root for folder in projects for root in (folder, *self._offered(folder)))

    @cached_property
    def renamed(self) -> dict[str, list[str]]:
        """The folders that manifests install under another name, by that name."""
        found = defaultdict(list)
        for project in self.manifests.folders:
            for package, folder in self.manifests.layout(project).renamed:
                found[package].append(folder)
        return dict(found)

    def may_supply(self, root: str, name: str) -> bool:
        """A folder that only might be a root does not stand in for a library the project needs."""
        is_certain = self.is_project(root) or root in self.configured or root in self.distributed
        return is_certain or name not in self.manifests.required

    def holding(self, name: str) -> list[str]:
        """Every folder outside a package that has a module or a folder of this name."""
        holders = self._sources.of_paths(holders_of, name)
        return sorted({folder for folder in holders if folder in self.near(folder)})
