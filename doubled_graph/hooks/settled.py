# START_MODULE_CONTRACT
#   PURPOSE: Tells at once that DRIFT.md locks nothing, or nothing near some files.
#   SCOPE: Parsing takes too long for every edit, so the cache keeps what was last found.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-HOOKS
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   drift_text - the project's DRIFT.md files, as one value to compare
#   is_settled - whether that text is known to lock nothing
#   remember_settled - makes it known
#   is_far_from_locks - whether no locked module can own one of these files
#   graph_text - the declared graph, as one value to compare
#   remember_reach - makes the locked modules and their paths known
# END_MODULE_MAP

import json
import os

from doubled_graph.version import __version__

# As in records/ and repo/, which are too slow to import here.
_DRIFT_FILES = ("DRIFT.md", "docs/DRIFT.md")
_COPY, _REACH = ".doubled-graph/settled-drift", ".doubled-graph/locked-paths"


def drift_text(root: str) -> bytes:
    texts = (_read(os.path.join(root, name)) for name in _DRIFT_FILES)
    return b"".join(b"%d:%s" % (len(text), text) for text in texts) + __version__.encode()


def is_settled(root: str, text: bytes) -> bool:
    if b"D-" not in text.replace(b"\0", b""):  # in UTF-16 too
        return True
    try:
        return text == _read(os.path.join(root, _COPY))
    except OSError:
        return False


def remember_settled(root: str, text: bytes, seen: list[str]) -> None:
    _remember(root, _COPY, text, seen, text)


def is_far_from_locks(root: str, text: bytes, paths: list[str]) -> bool:
    """A module owns a file only by its path, or because the file names the module."""
    try:
        reach, _, state = _read(os.path.join(root, _REACH)).partition(b"\n")
        if state != text + graph_text(root):
            return False
        modules, prefixes = json.loads(reach)
        contents = (_read(os.path.join(root, path)).replace(b"\0", b"").upper() for path in paths)
        is_named = any(module.encode() in content for content in contents for module in modules)
        return not is_named and not any(path.startswith(tuple(prefixes)) for path in paths)
    except (OSError, ValueError):
        return False


def graph_text(root: str) -> bytes:
    folders = os.walk(os.path.join(root, ".grace", "graph"))
    files = sorted(os.path.join(folder, name) for folder, _, names in folders for name in names)
    return b"\0".join(map(_read, files))


def remember_reach(
    root: str, text: bytes, graph: bytes, seen: list[str], reach: tuple[list[str], list[str]]
) -> None:
    """`reach` is the ids of the modules, and how the paths of their files begin."""
    _remember(root, _REACH, text, seen, b"%b\n%b%b" % (json.dumps(reach).encode(), text, graph))


def _remember(root: str, name: str, text: bytes, seen: list[str], content: bytes) -> None:
    """`seen` are the project's paths: a file that git ignores was not read, and may yet lock."""
    from contextlib import suppress
    from pathlib import Path

    from doubled_graph.errors import UserError
    from doubled_graph.repo.cache_folder import cache_folder
    from doubled_graph.repo.writes import write_file

    if any(Path(root, each).is_file() and each not in seen for each in _DRIFT_FILES):
        return
    copy = Path(root, name)
    if text == drift_text(root) and cache_folder(Path(root)) and not copy.is_symlink():
        with suppress(UserError):
            write_file(copy, content)


def _read(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()
