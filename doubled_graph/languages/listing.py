# START_MODULE_CONTRACT
#   PURPOSE: The parts of a snapshot's list of paths that can be read on their own.
#   SCOPE: Pure functions of the paths, for `Sources.of_paths`.
#   DEPENDS: M-REPO
#   LINKS: M-LANGUAGES
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   has, under, directly_in, ending_in, containing, folders - some of the paths
#   files_in, folders_with - those of some languages
#   everything - changes with any path
# END_MODULE_MAP

from doubled_graph.languages.folders import folder_of, upwards
from doubled_graph.languages.table import by_language
from doubled_graph.repo.snapshot import Snapshot


def has(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot


def under(snapshot: Snapshot, folder: str) -> list[str]:
    return snapshot.under(folder)


def directly_in(snapshot: Snapshot, folder: str, *endings: str) -> list[str]:
    return [p for p in snapshot.under(folder) if p.endswith(endings) and folder_of(p) == folder]


def ending_in(snapshot: Snapshot, *endings: str) -> list[str]:
    return snapshot.ending_in(*endings)


def containing(snapshot: Snapshot, text: str, *endings: str) -> list[str]:
    return [path for path in snapshot.paths if text in path and path.endswith(endings)]


def folders(snapshot: Snapshot) -> frozenset[str]:
    return snapshot.folders


def files_in(snapshot: Snapshot, *languages: str) -> list[str]:
    found = by_language(snapshot.paths)
    return sorted(path for name in languages for path in found.get(name, ()))


def folders_with(snapshot: Snapshot, *endings: str) -> set[str]:
    """Those that hold such a file at any depth, and the root."""
    holders = {path.rpartition("/")[0] for path in snapshot.ending_in(*endings)}
    return {"", *(above for folder in holders for above in upwards(folder))}


def everything(snapshot: Snapshot) -> list[str]:
    return snapshot.paths
