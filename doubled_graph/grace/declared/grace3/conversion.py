# START_MODULE_CONTRACT
#   PURPOSE: Converts a GRACE 3 project's XML into `.grace/`.
#   SCOPE: The old files are only read.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-DECLARED
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Conversion - the new files, and an account of them
#   convert - the conversion of a snapshot
# END_MODULE_MAP

import re

from msgspec import Struct

from doubled_graph.errors import UserError
from doubled_graph.grace.declared.context import new_context_files
from doubled_graph.grace.declared.editor import GraphEditor
from doubled_graph.grace.declared.element import Element, element
from doubled_graph.grace.declared.grace3.files import grace3_files
from doubled_graph.grace.declared.grace3.graph import convert_flows, convert_modules, entries_by_id
from doubled_graph.grace.declared.grace3.source import Note, Source
from doubled_graph.grace.declared.grace3.verification import (
    convert_verification,
    verification_elements,
)
from doubled_graph.repo.snapshot import Edits, Snapshot


class Conversion(Struct, frozen=True):
    edits: Edits
    counts: dict[str, int]
    notes: list[Note]


def convert(snapshot: Snapshot) -> Conversion:
    source = Source(snapshot)
    if not (entries := entries_by_id(source, "M")):
        causes = [f"{note.file}:{note.line}: {note.message}" for note in source.notes[:5]]
        raise UserError(
            "\n".join([f"no M-* module was found in {', '.join(grace3_files(snapshot))}", *causes]),
            "Fix docs/knowledge-graph.xml; or move it away, and run `doubled-graph setup`.",
        )
    modules, flows = convert_modules(source, entries), convert_flows(source, entries)
    editor = GraphEditor(snapshot)
    for module in modules:
        editor.add_module(module)
    for flow in flows:
        editor.add_flow(flow)
    for entry in convert_verification(source, entries):
        editor.add_verification(entry)
    edits = editor.edits() | new_context_files(snapshot, _convert_context(source))
    counts = {
        "modules": len(modules),
        "links": sum(len(module.links) for module in modules),
        "flows": len(flows),
        "verification_entries": len(verification_elements(source)),
    }
    return Conversion(edits, counts, sorted({*source.notes, *source.leftovers()}))


def _convert_context(source: Source) -> dict[str, list[Element]]:
    """The structure stays; attributes and numbered tags become plain elements."""
    context = {name: _sections(source, name) for name in ("requirements", "technology")}
    for project in source.nodes("knowledge-graph"):
        if project.tag == "Project":
            source.mark(*(parts := project.find_all("annotation", "keywords")))
            context["requirements"][:0] = [_converted(part) for part in parts]
    return context


def _sections(source: Source, name: str) -> list[Element]:
    roots = source.top(name).children
    source.mark(*roots)
    loose = [element("Summary", " ".join(root.own_text.split())) for root in roots]
    return [*loose, *(_converted(section) for root in roots for section in root.children)]


def _converted(node: Element) -> Element:
    fields = [element(_tag(name), value) for name, value in node.attributes.items() if value]
    tag = _tag(node.tag)
    # `UC-001` is no longer an id, and `C-1` or `T-1` would pass for one.
    if re.match(r"[A-Z]+-", node.tag):
        tag = "UseCase" if node.tag.startswith("UC-") else "Item"
        fields.insert(0, element("Id", node.tag))
    if not node.own_text:
        return element(tag, *fields, *map(_converted, node.children))
    return element(tag, *fields, element("Text", node.text)) if fields else element(tag, node.text)


def _tag(name: str) -> str:
    """`mocking-policy` as `MockingPolicy`, and `risk-2` as `Risk`."""
    words = re.findall(r"[^\W_]+", re.sub(r"-\d+$", "", name))
    tag = "".join(word.title() if word.isupper() else word[0].upper() + word[1:] for word in words)
    return tag if re.fullmatch("[A-Za-zА-Яа-я][A-Za-zА-Яа-я0-9]*", tag) else "Item"
