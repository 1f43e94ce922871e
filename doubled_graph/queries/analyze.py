# START_MODULE_CONTRACT
#   PURPOSE: Fills the cache ahead of time, and counts what it found.
#   SCOPE: No answer depends on it; it only makes the next command quick.
#   DEPENDS: M-COMPUTED, M-PROJECT, M-REPO
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Analysis - the counts, and how long it took
#   analyze - extract what is not cached yet
#   resolve_calls - find the uses of every symbol too
# END_MODULE_MAP

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

from doubled_graph.project.computed.ahead import resolve_ahead
from doubled_graph.project.computed.call_graph import AHEAD
from doubled_graph.project.meta import meta
from doubled_graph.project.project import Project
from doubled_graph.queries.status import unanalysed_lines
from doubled_graph.repo.cache_folder import cache_folder


class _Stats(TypedDict):
    files: int
    files_parsed: int
    definitions: int
    imports: int


class Analysis(TypedDict):
    mode_used: str
    stats: _Stats
    warnings: list[str]
    duration_ms: int
    meta: dict[str, str]


def analyze(project: Project, paths: Sequence[str] = (), *, force: bool = False) -> Analysis:
    """`paths` limits the work."""
    started = time.perf_counter()
    if force:
        project.cache.clear()
        project.cache.beside(AHEAD).clear()
        project = project.beside(project.snapshot)
    wanted = {
        file
        for path in paths
        for file in project.snapshot.matching(project.repository.relative(path))
    }
    files = [path for path in project.code_files if not paths or path in wanted]
    sources = project.sources
    sources.preload_together(("facts", "bodies", "words"), files)
    files = [path for path in files if not sources.facts(path).generated]
    sources.preload("definitions", files)
    imports = len(project.dependencies_of(files))
    return {
        "mode_used": "full" if sources.extracted.issuperset(files) else "incremental",
        "stats": {
            "files": len(files),
            "files_parsed": len(sources.extracted.intersection(files)),
            "definitions": sum(len(sources.definitions(path)) for path in files),
            "imports": imports,
        },
        "warnings": unanalysed_lines(project),
        "duration_ms": round((time.perf_counter() - started) * 1000),
        "meta": meta(project),
    }


def resolve_calls(project: Project) -> None:
    """Does nothing while another process is at it."""
    from filelock import FileLock, Timeout

    if folder := cache_folder(project.repository.root):
        with suppress(Timeout), FileLock(folder / "resolving.lock", timeout=0):
            resolve_ahead(project.sources, project.cache, project.graph_files)
