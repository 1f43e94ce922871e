# START_MODULE_CONTRACT
#   PURPOSE: Says how a definition may be used where the graph shows nothing.
#   SCOPE: Entry points, decorators, special methods, bases from outside, and names in strings,
#     templates or settings.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   doubts_about - why some uses of a target may not be visible
#   hidden_uses - the notes for one definition
# END_MODULE_MAP

import re
from collections.abc import Iterator
from itertools import islice

from doubled_graph.languages.facts import Definition, Symbol
from doubled_graph.languages.idioms import about
from doubled_graph.languages.table import has_graph, language_name
from doubled_graph.project.project import Project
from doubled_graph.queries.common.conventional_uses import conventional_uses
from doubled_graph.queries.common.entry_points import entries_at, requests_to
from doubled_graph.queries.common.reach import Reach
from doubled_graph.queries.common.spelled_paths import places_spelling
from doubled_graph.queries.common.surroundings import blind_spots
from doubled_graph.queries.common.targets import Target
from doubled_graph.queries.common.templates import components_showing
from doubled_graph.queries.common.text_search import (
    SETTINGS,
    idioms_of,
    places_matching,
    sources_with,
)
from doubled_graph.queries.common.unread_files import SCRIPTS, TEMPLATES

_LAUNCHERS = (".sh", ".service", ".properties", "Makefile", "package.json")
_HOOK = r"(?:on|ngOn|handle|process|before|after|do|visit|validate|clean|run)(?:$|_|[A-Z])"


def doubts_about(project: Project, target: Target, callers: Reach | None) -> list[str]:
    if target.routes:
        linked = {use.source.file for use in requests_to(project, target.routes)}
        places = list(islice(places_spelling(project, target.routes[0], linked), 3))
        spelled = [f"its path also appears at {', '.join(places)}"] * bool(places)
        return [*blind_spots(project, []), *spelled, "clients outside this repository are not seen"]
    if target.file and not has_graph(language_name(target.file)):
        return [f"{target.file} is not in a language with a graph, so only imports of it are seen"]
    if callers and target.definition and target.definition.kind == "class":
        # Calls that may be dispatched to its methods do not show who creates it.
        callers = Reach([hit for hit in callers.hits if not hit.via_override])
    is_unused = callers is not None and not callers.has_use_outside_tests(project)
    if (definition := target.definition) is None:
        is_entry = is_unused and target.kind == "file"
        note = "no other source file imports it; it may be run, or loaded by its name or place"
        return blind_spots(project, []) + [note] * is_entry
    doubts = blind_spots(project, [definition.name.rpartition(".")[2]])
    return doubts + hidden_uses(project, target.file, definition, seems_unused=is_unused)


def hidden_uses(
    project: Project, path: str, definition: Definition, *, seems_unused: bool
) -> list[str]:
    """A known caller hides no other. Before "nothing uses it" is said, it looks further."""
    owner, _, name = definition.name.rpartition(".")
    notes, idioms = [], idioms_of(project, path)
    symbol = Symbol(path, definition.name)
    if entries := [e for e in entries_at(project, [symbol]) if e.kind != "setting"]:
        notes.append(f"it is a {entries[-1].kind}, so it may be started from outside the code")
    elif idioms.decorators(definition):
        notes.append("it is decorated, so a framework may call it without naming it")
    if definition.parameters is not None and idioms.is_called_implicitly(definition):
        notes.append("the language calls it without naming it, and the graph shows few such calls")
    cls = owner if definition.kind == "method" else definition.name
    may_be_hook = definition.kind == "method" and _looks_like_a_hook(project, path, definition)
    is_worth_asking = definition.kind in ("method", "class") if seems_unused else may_be_hook
    if is_worth_asking and not entries and project.calls.is_known_outside(Symbol(path, cls)):
        notes.append(f"{cls} extends or may be handed to code from outside, which may call it")
    known = {f"{use.source.file}:{use.line}" for use in project.calls.uses_of(symbol)}
    last = definition.end_line if definition.kind == "variable" else definition.line
    known |= {f"{path}:{line}" for line in range(definition.start_line, last + 1)}
    if place := next((at for at in _written_in(project, path, name) if at not in known), None):
        notes.append(f"its name appears in a string, a template or a setting, at {place}")
    if definition.kind == "variable" and name.isupper():
        linked = {at.rpartition(":")[0] for at in known}
        places = _read_from_objects(project, path, name)
        reads = (at for at in places if at.rpartition(":")[0] not in linked)
        notes += [
            f"{at} reads that name from an object, which may hold it" for at in islice(reads, 1)
        ]
    if seems_unused and definition.kind == "method":
        notes += islice(_on_open_fields(project, path, name), 1)
    if seems_unused and not notes:
        notes += islice(conventional_uses(project, path, definition), 1)
    return notes


def _looks_like_a_hook(project: Project, path: str, method: Definition) -> bool:
    """A library may call it besides the known callers: it overrides, or is named for an event."""
    name = method.name.rpartition(".")[2]
    source = "\n".join(project.lines(path)[method.start_line - 1 : method.end_line])
    overrides = rf"(?i)\boverride\b|\b(?:super(?:\([^)]*\))?|base)\.{re.escape(name)}\("
    return bool(re.match(_HOOK, name) or re.search(overrides, source))


def _read_from_objects(project: Project, home: str, name: str) -> Iterator[str]:
    """Frameworks copy a module's constants onto a settings object."""
    pattern = rf"(?i:settings|conf|config|cfg)\.{re.escape(name)}\b"
    for path in sources_with(project, home, name):
        yield from places_matching(project, path, rf"^[^#]*{pattern}", name)


def _on_open_fields(project: Project, home: str, name: str) -> Iterator[str]:
    """A field's values are known only from its own class, unless a compiler checks its type."""
    if not (fills_field := idioms_of(project, home).fills_field):
        return
    fields: dict[str, str] = {}
    pattern = rf"\.(\w+)\.{re.escape(name)}\b"
    for path in sources_with(project, home, name):
        for number, line in enumerate(project.lines(path), 1):
            if name in line and (found := re.search(pattern, line[:1000])):
                fields.setdefault(found[1], f"{path}:{number}")
    for field, use in fields.items():
        for path in sources_with(project, home, field):
            for place in places_matching(project, path, about(fills_field, field)):
                yield f"{use} may use it, since {field} is assigned outside its class, at {place}"


def _written_in(project: Project, home: str, name: str) -> Iterator[str]:
    """A plain word in quotes is taken for text, unless its file calls something by its name."""
    if re.match(idioms_of(project, home).never_quoted, name):
        return
    word = re.escape(name)
    is_compound = re.search(r"[a-z](?:_[a-z]|[A-Z])|[A-Z]_[A-Z]", name)
    # As in a setting, "shop.jobs.run", or an entry point, "run = shop.jobs:run".
    dotted = rf"""["'](?:[\w-]+ *= *)?[\w.:]+[.:]{word}["']"""
    for path in sources_with(project, home, name):
        idioms = idioms_of(project, path)
        may_be_name = is_compound or re.search(idioms.calls_by_name, "\n".join(idioms.lines))
        is_name = may_be_name and not idioms.lists_exports_in_strings()
        yield from places_matching(
            project, path, rf"""{dotted}|["']{word}["']""" if is_name else dotted, name
        )
    for endings, pattern in (
        (SETTINGS + _LAUNCHERS, rf"\w[.:]{word}\b(?![.-])"),
        ((".xml",), rf"""(?i:class|method|name|type|namespace)="(?:[\w.]*\.)?{word}["$]"""),
        (SCRIPTS, rf"\b{word}\(|<{word}\b|\bimport\b.*\b{word}\b"),
        (TEMPLATES, rf"""(?:\{{[{{%]|<%|\$\{{)[^}}]*\b{word}\b|=["'][^"']*\b{word}\("""),
    ):
        paths = [path for path in project.paths if path.endswith(endings)]
        for path in project.sources.holding(name, paths):
            if not any(components_showing(project, path)):
                yield from places_matching(project, path, pattern, name)
