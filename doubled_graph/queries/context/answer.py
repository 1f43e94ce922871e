# START_MODULE_CONTRACT
#   PURPOSE: Gathers what to know before working on a symbol, a file or a module.
#   SCOPE: For a module, the few paragraphs that replace reading its files.
#   DEPENDS: M-CONVERSATION, M-CORE, M-LANGUAGES, M-PROJECT, M-RECALL
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   context - the entry point
# END_MODULE_MAP

from collections import Counter

from doubled_graph.conversation.links import module_conversation
from doubled_graph.conversation.remarks import file_remarks
from doubled_graph.errors import UserError
from doubled_graph.languages.facts import Definition, Symbol
from doubled_graph.project.meta import meta
from doubled_graph.project.project import Project
from doubled_graph.queries.common import surroundings
from doubled_graph.queries.common.contracts import blocks_in, contract_of
from doubled_graph.queries.common.entry_points import entries_at, entry_row
from doubled_graph.queries.common.hidden_uses import doubts_about
from doubled_graph.queries.common.paging import Page, hit_order, hit_row, is_test
from doubled_graph.queries.common.reach import Reach, walk_calls, walk_imports
from doubled_graph.queries.common.results import HitRow
from doubled_graph.queries.common.targets import Target, members_of, resolve_target
from doubled_graph.queries.context.outline import file_purpose, public_definitions
from doubled_graph.queries.context.results import Code, Context, ModuleContext
from doubled_graph.queries.context.trust import contract_warnings
from doubled_graph.queries.history.companions import changes_with
from doubled_graph.queries.options import DEFAULT_LIMIT
from doubled_graph.queries.rules.binding import rules_binding
from doubled_graph.recall.behind import module_passages

_DEEPEST = 5
_CHARACTERS_PER_HIT = 80  # of source, so that it grows with the limit
_SHORT_SOURCE, _SHORT_MEMBERS = 1200, 30
_WHOLE_SOURCE = 2800  # a part costs the reader a second call


# START_CONTRACT: context
#   PURPOSE: Answer "what is this, and what holds around it?" in one page.
#   INPUTS: { project, name, depth_callers, depth_callees, limit - None for short }
#   OUTPUTS: { dict - source, contract, module, callers, callees, verification, beliefs, decisions }
#   SIDE_EFFECTS: Fills the cache.
# END_CONTRACT: context
def context(
    project: Project,
    name: str,
    depth_callers: int = 2,
    depth_callees: int = 2,
    limit: int | None = DEFAULT_LIMIT,
) -> Context:
    if not (0 <= depth_callers <= _DEEPEST and 0 <= depth_callees <= _DEEPEST):
        raise UserError(f"a depth is 0 to {_DEEPEST}")
    target, page = resolve_target(project, name), Page.of(limit)
    symbols, module_id = members_of(project, target), target.module_id
    callers = _walk(project, target, symbols, depth_callers, upstream=True)
    callees = _walk(project, target, symbols, depth_callees, upstream=False)
    entries = target.entries or entries_at(project, symbols if target.file else ())
    way = surroundings.in_the_way(project, [module_id] if module_id else [], symbols)
    talk = module_conversation(project, module_id, limit=3) if module_id else {}
    return {
        "symbol": target.describe(),
        "totals": {
            "callers": len(callers.hits),
            "direct_callers": sum(hit.depth == 1 for hit in callers.hits),
            "users": sum(hit.depth == 1 and not is_test(project, hit) for hit in callers.hits),
            "callees": len(callees.hits),
            "direct_callees": sum(hit.depth == 1 for hit in callees.hits),
            "guesses": len(callers.guesses),
            "unresolved": len(callers.unresolved),
            "beliefs": len(way["beliefs"]),
        },
        **_code(project, target, page),
        "module": _module(project, module_id, page, whole=target.kind == "module")
        if module_id
        else None,
        "entry_points": [entry_row(project, entry) for entry in page.some(entries, 2)],
        "callers": _rows(project, callers, page),
        "callees": _rows(project, callees, page),
        "changes_with": changes_with(project, {symbol.file for symbol in symbols}),
        "verification": surroundings.verification_rows(project, [module_id] if module_id else []),
        "rules": rules_binding(project, {symbol.file for symbol in symbols}),
        **page.some_obstacles(way),
        "decisions": talk.get("decisions", []),
        "tasks": talk.get("tasks", []),
        "turns": talk.get("turns", []),
        "remarks": _remarks(project, target.file) if target.file else [],
        "passages": module_passages(project, module_id, limit=2) if module_id else [],
        "warnings": [
            *target.warnings,
            *contract_warnings(project, target),
            *doubts_about(project, target, callers if depth_callers else None),
        ],
        "meta": meta(project),
    }


def _walk(
    project: Project, target: Target, symbols: set[Symbol], depth: int, *, upstream: bool
) -> Reach:
    if target.kind == "symbol":
        return walk_calls(project, symbols, depth, upstream=upstream, entries=target.routes)
    return walk_imports(
        project, {symbol.file for symbol in symbols}, min(depth, 1), upstream=upstream
    )


def _rows(project: Project, reach: Reach, page: Page) -> list[HitRow]:
    """With little room, calls go before the types and constants that are only named."""
    hits = sorted(reach.hits, key=lambda hit: hit_order(project, hit))
    if page.is_short:
        hits = [hit for hit in hits if hit.depth == 1 and not is_test(project, hit)]
    hits.sort(key=lambda hit: (is_test(project, hit), hit.depth, hit.kind == "references"))
    shown = sorted(page.some(hits, 4), key=lambda hit: hit_order(project, hit))
    return [hit_row(project, hit) for hit in shown]


def _code(project: Project, target: Target, page: Page) -> Code:
    if not target.file:
        return {"contract": None}
    lines, definition = project.lines(target.file), target.definition
    first, last = (definition.start_line, definition.end_line) if definition else (1, len(lines))
    source = "\n".join(lines[first - 1 : last]) if definition else ""
    if definition and page.is_short:
        source = _short_source(project, target.file, definition, source)
    elif page.limit:
        source = _cut(source, page.limit * _CHARACTERS_PER_HIT)
    prefix = f"{definition.name}." if definition else ""
    # An outline that stands in for a class's source must show where its private methods are.
    is_outline = page.is_short and definition is not None and definition.kind == "class"
    members = {
        found.name: _member(found, page)
        for found in sorted(project.sources.definitions(target.file), key=lambda d: not d.public)
        if (found.public or is_outline) and found.name.startswith(prefix)
        if "." not in found.name[len(prefix) :]
    }
    listed = list(members.values())
    return {
        "source": source,
        "source_lines_omitted": last - first - source.count("\n") if definition else 0,
        "members": listed[:_SHORT_MEMBERS] if page.is_short else page.some(listed, 2),
        "member_count": len(members),
        "contract": contract_of(project, target.file, definition),
        "file_contract": contract_of(project, target.file, None) if definition else None,
        "blocks": page.some(blocks_in(project, target.file, first, last), 2),
    }


def _short_source(project: Project, path: str, definition: Definition, source: str) -> str:
    if len(source) <= _WHOLE_SOURCE:
        return source
    if definition.kind != "class":
        return _cut(source, _SHORT_SOURCE)
    # Of a long class, what stands before its methods. They are listed.
    inside = (d for d in project.sources.definitions(path) if d.kind == "method")
    starts = (d.start_line for d in inside if d.line > definition.line)
    count = min(starts, default=definition.end_line + 1) - definition.start_line
    return _cut("\n".join(source.split("\n")[:count]).rstrip(), _SHORT_SOURCE)


def _cut(source: str, room: int) -> str:
    return source if len(source) <= room else source[:room].rpartition("\n")[0]


def _member(found: Definition, page: Page) -> str:
    name = found.name.rpartition(".")[2]
    return f"{name}:{found.line}" if page.is_short else found.signature or found.name


def _module(project: Project, module_id: str, page: Page, *, whole: bool) -> ModuleContext:
    module = project.module(module_id)
    row: ModuleContext = {
        "id": module.id,
        "purpose": module.summary,
        "depends_on": [link.target for link in module.links],
    }
    if not whole:
        return row
    files = project.module_files[module.id]
    imported = [
        use
        for (_, used), uses in project.module_dependencies.items()
        if used == module.id
        for use in uses
    ]
    weight = Counter(use.target for _, use in imported)
    within = Counter(use.target for path in files for use in project.sources.dependencies(path))
    ranked = sorted(
        (p for p in files if not project.sources.facts(p).empty),
        key=lambda p: (-weight[p], -within[p], p),
    )
    return row | {
        "used_by": [
            m.id
            for m in project.declared.modules.values()
            if any(k.target == module.id for k in m.links)
        ],
        "paths": page.some(module.paths, 3),
        "file_count": len(files),
        "files": [
            {"file": path, "purpose": file_purpose(project, path)} for path in page.some(ranked, 3)
        ],
        "entry_points": page.some(public_definitions(project, module.id, ranked), 3),
    }


def _remarks(project: Project, path: str) -> list[dict[str, str]]:
    ending = "/" + path.rpartition("/")[2]
    has_namesakes = sum(f"/{each}".endswith(ending) for each in project.snapshot.paths) > 1
    return file_remarks(project.repository.root, path, has_namesakes)
