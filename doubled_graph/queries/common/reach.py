# START_MODULE_CONTRACT
#   PURPOSE: Walks the call graph or the import graph outwards from some code.
#   SCOPE: Only sure edges lead further; guesses are kept apart.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Hit - one symbol or file that was reached
#   Reach - everything that a walk found
#   walk_calls - callers or callees, level by level
#   walk_imports - importers or imported files, level by level
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.frameworks.entry_points import EntryPoint
from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.languages.table import is_component
from doubled_graph.project.project import Project
from doubled_graph.queries.common.entry_points import requests_to
from doubled_graph.queries.common.keyed_reads import keyed_reads

# Past this, a wider walk says nothing that "nearly everything" does not.
_MOST_FOLLOWED = 200


class Hit(Struct, frozen=True):
    symbol: Symbol
    depth: int
    kind: str
    confidence: str
    site_file: str
    lines: tuple[int, ...]
    """Where the uses are written, in `site_file`."""
    through: Symbol
    upstream: bool
    via_override: bool = False
    written_at: tuple[str, ...] = ()
    """The places in a template that is a file of its own."""


class Reach(Struct):
    hits: list[Hit] = []
    guesses: list[Hit] = []
    unresolved: list[Hit] = []
    not_followed: int = 0

    def __add__(self, other: "Reach") -> "Reach":
        return Reach(
            self.hits + other.hits,
            self.guesses + other.guesses,
            self.unresolved + other.unresolved,
            self.not_followed + other.not_followed,
        )

    def has_use_outside_tests(self, project: Project) -> bool:
        users = (hit.symbol.file for hit in self.hits if hit.upstream and hit.depth == 1)
        return not all(map(project.roles.is_test, users))


# START_CONTRACT: walk_calls
#   PURPOSE: Follow uses from some symbols, level by level, to their callers or their callees.
#   INPUTS: { project, start, depth, upstream, entries }
#   OUTPUTS: { Reach - each symbol once, at its nearest; guesses are kept apart and never followed }
#   SIDE_EFFECTS: Fills the cache.
# END_CONTRACT: walk_calls
def walk_calls(
    project: Project,
    start: Collection[Symbol],
    depth: int,
    *,
    upstream: bool,
    entries: Collection[EntryPoint] = (),
) -> Reach:
    """With `entries`, the first step upstream is to the places that request or trigger them."""
    reach, seen, frontier = Reach(), set(start), sorted(start)
    first = requests_to(project, entries) if entries and upstream else None
    reach.unresolved = _unresolved(project, frontier) if upstream and depth and not entries else []
    inferred: set[Symbol] = set()
    for level in range(1, depth + 1):
        found = first if level == 1 and first is not None else _uses(project, frontier, upstream)
        uses = [use for use in found if _far_end(use, upstream) not in seen]
        sure = (_weakened(use, inferred, upstream) for use in uses if use.confidence != "guess")
        hits = _grouped(sure, level, upstream)
        inferred = {hit.symbol for hit in hits if hit.confidence != "exact"}
        seen.update(hit.symbol for hit in hits)
        reach.hits += hits
        if level == 1:
            reach.guesses = _grouped(_only_guessed(uses, upstream), level, upstream)
        onward = [
            hit.symbol
            for hit in hits
            if (hit.symbol.name or is_component(hit.symbol.file))
            and _is_source(project, hit.symbol.file)
        ]
        frontier = onward[:_MOST_FOLLOWED]
        reach.not_followed += len(onward[_MOST_FOLLOWED:]) if level < depth else 0
    return reach


# START_CONTRACT: walk_imports
#   PURPOSE: Follow imports from some files, level by level, in either direction.
#   INPUTS: { project: Project, start: Collection[str], depth: int, upstream: bool }
#   OUTPUTS: { Reach - each file once, at its nearest; only source files lead further }
#   SIDE_EFFECTS: Fills the cache.
# END_CONTRACT: walk_imports
def walk_imports(project: Project, start: Collection[str], depth: int, *, upstream: bool) -> Reach:
    edges = defaultdict(list)
    for path, use in project.dependencies_of(project.importing_files):
        edges[use.target if upstream else path].append((path, use))
    reach, seen, frontier = Reach(), set(start), sorted(start)
    for level in range(1, depth + 1):
        found: dict[str, Hit] = {}
        for near in frontier:
            for path, use in edges.get(near, ()):
                if (far := path if upstream else use.target) not in seen and far not in found:
                    found[far] = Hit(
                        Symbol(far, ""),
                        level,
                        "imports",
                        "exact",
                        path,
                        (use.line,),
                        Symbol(near, ""),
                        upstream,
                    )
        seen.update(found)
        reach.hits += found.values()
        frontier = sorted(path for path in found if _is_source(project, path))
    return reach


def _uses(project: Project, symbols: list[Symbol], upstream: bool) -> list[Use]:
    sources = project.sources
    if upstream:
        uses = [use for users in project.calls.users(symbols).values() for use in users.uses]
        uses += (use for symbol in symbols for use in keyed_reads(project, symbol))
        # A call is unlikely to pick one override of many, but that is how the override is reached.
        return [
            replace(use, confidence="inferred") if use.via_override else use
            for use in uses
            if _is_vendored(project, use.target.file) or not _is_vendored(project, use.source.file)
        ]
    wanted, files = set(symbols), sorted({symbol.file for symbol in symbols})
    sources.preload("bodies", files)
    return [use for path in files for use in project.calls.uses_in(path) if use.source in wanted]


def _weakened(use: Use, inferred: set[Symbol], upstream: bool) -> Use:
    """A chain is as sure as its weakest edge."""
    return replace(use, confidence="inferred") if _far_end(use, not upstream) in inferred else use


def _only_guessed(uses: list[Use], upstream: bool) -> list[Use]:
    """A sure caller may have other lines that are only guessed, and an edit must visit those."""
    places = [(_far_end(use, upstream), use.line if upstream else 0) for use in uses]
    sure = {place for use, place in zip(uses, places, strict=True) if use.confidence != "guess"}
    return [use for use, place in zip(uses, places, strict=True) if place not in sure]


def _far_end(use: Use, upstream: bool) -> Symbol:
    return use.source if upstream else use.target


def _grouped(uses: Iterable[Use], depth: int, upstream: bool) -> list[Hit]:
    by_symbol = defaultdict(list)
    for use in uses:
        by_symbol[_far_end(use, upstream)].append(use)
    hits = []
    for symbol, group in sorted(by_symbol.items()):
        best = min(group, key=_telling_first)
        lines = tuple(sorted({use.line for use in group if use.source.file == best.source.file}))
        near = _far_end(best, not upstream)
        hits.append(
            Hit(
                symbol,
                depth,
                best.kind,
                best.confidence,
                best.source.file,
                lines,
                near,
                upstream,
                best.via_override,
                tuple(
                    sorted({use.written_at for use in group} - {""}, key=lambda at: (len(at), at))
                ),
            )
        )
    return hits


def _telling_first(use: Use) -> tuple[bool, bool, bool, bool, Use]:
    kind = use.kind
    return kind != "inherits", kind != "calls", use.confidence != "exact", use.via_override, use


def _unresolved(project: Project, symbols: list[Symbol]) -> list[Hit]:
    found = project.calls.users((symbol for symbol in symbols if symbol.name), unresolved=True)
    sites = {site: symbol for symbol, users in found.items() for site in users.unresolved or ()}
    return [
        Hit(caller, 1, "calls", "unresolved", caller.file, (line,), target, True)
        for (caller, line), target in sorted(sites.items())
        if caller != target
    ]


def _is_vendored(project: Project, path: str) -> bool:
    return project.roles.by_path(path).kind == "vendored"


def _is_source(project: Project, path: str) -> bool:
    return project.roles.by_path(path).kind == "source"
