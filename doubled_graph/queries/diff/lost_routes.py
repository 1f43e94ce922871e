# START_MODULE_CONTRACT
#   PURPOSE: Finds the requests that a change leaves without their route.
#   SCOPE: The clients are read as they are now, so one that was changed along is not reported.
#   DEPENDS: M-FRAMEWORKS, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   LostRoute - a request, what became of its route, and whether it surely fails
#   lost_routes - the requests to routes whose method, path or name a change takes away
#   still_spelled - notes on the other places that have one of their paths
# END_MODULE_MAP

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from doubled_graph.frameworks.entry_points import UNKNOWN, EntryPoint, EntryPoints, Trigger
from doubled_graph.project.project import Project
from doubled_graph.queries.common.spelled_paths import places_spelling
from doubled_graph.queries.diff.symbol_changes import new_syntax_fault

_MOST_SEARCHED = 20
_EXPECTS_ABSENCE = re.compile(r"\b(?:HTTP_)?4(?:0[45]|10)|(?i:not_?found)|NoReverseMatch")


class LostRoute(NamedTuple):
    request: Trigger
    reason: str
    is_sure: bool


def _routes_gone(base: Project, result: Project, kind: str = "route") -> list[EntryPoint]:
    now = result.calls.entry_points.of_kind(kind)
    if not now and not result.calls.frameworks:  # spares reading the base
        return []
    shapes, names = set(map(_shape, now)), {name for entry in now for name in entry.aliases}
    return [
        entry
        for entry in base.calls.entry_points.of_kind(kind)
        if _shape(entry) not in shapes or not names.issuperset(entry.aliases)
    ]


def lost_routes(base: Project, result: Project) -> Iterator[LostRoute]:
    if not (gone := set(_routes_gone(base, result))):
        return
    wiring, now = result.sources.wiring, result.calls.entry_points
    served = defaultdict(list)
    for trigger in result.calls.triggers:
        served[trigger.source, trigger.line].append(trigger)
    with_gone = wiring.triggers_to(EntryPoints([*now.all, *gone]))
    for request in (trigger for trigger in with_gone if trigger.entry in gone):
        old, beside = request.entry, served[request.source, request.line]
        if any(_serves_as_well(other, request) for other in beside):
            continue
        heirs = [e for e in now.of_kind("route") if _is_successor(e, old, base)]
        # Those that it went to before as well, as a service that has several, are not instead.
        instead = [t.entry for t in beside if t.confidence != "guess" and t not in with_gone]
        if instead and instead[0].symbol == old.symbol and not old.end_line:
            continue
        is_unread = any(UNKNOWN in e.path or e.detail != old.detail for e in heirs) or any(
            new_syntax_fault(base, result, path) for path in (old.file, old.symbol.file)
        )
        # A class that only inherits a request is surely broken when it has lost all its routes.
        is_made = request.confidence == "exact" or (request.confidence != "guess" and not beside)
        is_sure = is_made and not (instead or is_unread)
        if not _expects_absence(result, request):
            yield LostRoute(request, _reason(request, heirs, instead), is_sure)


def still_spelled(base: Project, result: Project) -> Iterator[str]:
    now = result.calls.entry_points
    if gone := [entry for entry in _routes_gone(base, result) if not now.named(entry.name)]:
        more = f" and {len(gone) - 1} more" * (len(gone) > 1)
        yield f"no longer served: {gone[0].name}{more}; clients elsewhere are not seen"
    paths = {_shape(entry).partition(" ")[2] for entry in now.of_kind("route")}
    linked = {lost.request.source.file for lost in lost_routes(base, result)}
    for entry in list({e.path: e for e in gone}.values())[:_MOST_SEARCHED]:
        if _shape(entry).partition(" ")[2] not in paths:
            for place in islice(places_spelling(result, entry, linked), 1):
                yield f"{entry.path} is no longer served, and still appears at {place}"
    for page in _routes_gone(base, result, "page")[:_MOST_SEARCHED]:
        if not any(UNKNOWN in one.path for one in (page, *now.serving(page.path))):
            for place in islice(places_spelling(result, page, ()), 1):
                yield f"the page {page.path} is gone, and its path still appears at {place}"


def _shape(entry: EntryPoint) -> str:
    return re.sub(r"\{\w*", "{", entry.name)


def _serves_as_well(other: Trigger, request: Trigger) -> bool:
    new, old = other.entry, request.entry
    if request.is_by_url:
        paths = (_shape(entry).partition(" ")[2] for entry in (new, old))
        is_same_path = len({path.lower() if new.ignores_case else path for path in paths}) == 1
        return is_same_path and (new.method == old.method or "ANY" in (new.method, old.method))
    return not other.is_by_url and bool(set(new.aliases) & set(old.aliases))


def _is_successor(entry: EntryPoint, old: EntryPoint, base: Project) -> bool:
    is_same_code = entry.symbol == old.symbol and (not old.end_line or entry.line == old.line)
    return is_same_code and not base.calls.entry_points.named(entry.name)


def _reason(request: Trigger, heirs: list[EntryPoint], instead: list[EntryPoint]) -> str:
    old = request.entry
    if instead:
        return f"{old.name} is removed, so this now reaches {instead[0].name}"
    if not request.is_by_url and old.aliases:
        return f"no route has the name {old.aliases[0]} any more"
    alike = [entry for entry in heirs if entry.method == old.method] or heirs
    return f"{old.name} is now {alike[0].name}" if len(alike) == 1 else f"{old.name} is removed"


def _expects_absence(project: Project, request: Trigger) -> bool:
    path = request.source.file
    near = project.lines(path)[max(request.line - 2, 0) : request.line + 3]
    return project.roles.is_test(path) and any(map(_EXPECTS_ABSENCE.search, near))
