# START_MODULE_CONTRACT
#   PURPOSE: Adds and removes the entries of one side, keeping its index in step.
#   SCOPE: Chooses the document for a new entry, and creates the first one.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-DECLARED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   CatalogEditor - the editable graph, or the editable verification
#   indent_step - a document's unit of indentation
# END_MODULE_MAP

from doubled_graph.errors import UserError
from doubled_graph.grace.declared import layout
from doubled_graph.grace.declared.catalog import Catalog, Entry, Holder, Side
from doubled_graph.grace.declared.document import (
    GRACE_VERSION,
    Document,
    new_document,
    open_document,
)
from doubled_graph.grace.declared.element import Element, element
from doubled_graph.grace.declared.ids import id_kind
from doubled_graph.repo.snapshot import Snapshot


def indent_step(document: Document) -> str:
    indents = (node.before.rpartition("\n") for node in document.root.descendants())
    return next((last for _, newline, last in indents if newline and last.isspace()), "  ")


class CatalogEditor:
    def __init__(self, snapshot: Snapshot, side: Side) -> None:
        catalog = Catalog(snapshot, side, open_document)
        if catalog.unreadable and side.files(snapshot):
            places = (f"{f.file}:{f.line}: {f.message}" for f in catalog.unreadable)
            raise UserError("\n".join(places), "Fix that first; nothing was changed.")
        self._side, self._index = side, catalog.index
        self.entries, self.holders, self.routes = catalog.entries, catalog.holders, catalog.routes

    @property
    def documents(self) -> list[Document]:
        by_file = {holder.document.file: holder.document for holder in self.holders}
        return [self._index, *by_file.values()] if self._index else []

    def add(self, node: Element) -> Entry:
        holder = self._holder_for(node.tag)
        if not node.children:
            # Two lines, not `<V-M-A />`: git cannot merge changes to neighbouring lines.
            layout.set_text(node, "")
        _insert_by_id(holder.document, holder.wrapper, node)
        self.entries[node.tag] = Entry(holder, node)
        self.list_in_index(node.tag)
        return self.entries[node.tag]

    def remove(self, entry_id: str) -> None:
        if entry := self.entries.pop(entry_id, None):
            layout.remove(entry.holder.wrapper, entry.node)
        self.list_in_index(entry_id)

    def list_in_index(self, entry_id: str) -> None:
        """Make the index list an id once, under the document that defines it, or not at all."""
        route = entry.holder.route if (entry := self.entries.get(entry_id)) else None
        lists = [(other, owns) for other in self.routes for owns in other.find_all("Owns")]
        listed = [(other, owns, tag) for other, owns in lists for tag in owns.find_all(entry_id)]
        kept = next((tag for other, _, tag in listed if other is route), None)
        for _, owns, tag in listed:
            if tag is not kept:
                layout.remove(owns, tag)
        if route and self._index and not kept:
            if not route.find("Owns"):
                layout.insert(route, len(route.children), element("Owns"), indent_step(self._index))
            _insert_by_id(self._index, route.find_all("Owns")[0], element(entry_id))

    def ensure_document(self) -> None:
        if self.holders:
            return
        side, name = self._side, f"{self._side.wrapper_kind}-MAIN"
        if self._index is None:
            root = element(
                side.root_tag("Index"), element(side.routes_tag), graceVersion=GRACE_VERSION
            )
            self._index = new_document(side.index, root)
        route = element(name, element("Path", f"{side.name}/main.xml"), element("Owns"))
        _insert_by_id(self._index, self._index.root.find_all(side.routes_tag)[0], route)
        wrapper = element(name)
        root = element(side.root_tag("Document"), wrapper, graceVersion=GRACE_VERSION)
        self.routes.append(route)
        self.holders.append(Holder(new_document(f"{side.folder}/main.xml", root), wrapper, route))

    def _holder_for(self, entry_id: str) -> Holder:
        """The document whose ids begin most like this one; among equals, the main one."""
        self.ensure_document()
        if len(self.holders) == 1:
            return self.holders[0]

        def likeness(holder: Holder) -> tuple[int, bool]:
            shared = (_shared_words(entry_id, node.tag) for node in holder.wrapper.children)
            return max(shared, default=0), holder.route.tag.endswith("-MAIN")

        return max(self.holders, key=likeness)


def _shared_words(first: str, second: str) -> int:
    same = [a == b for a, b in zip(first.split("-"), second.split("-"), strict=False)]
    return [*same, False].index(False)


def _insert_by_id(document: Document, parent: Element, node: Element) -> None:
    kind = id_kind(node.tag)

    def key(sibling: Element) -> str:
        return sibling.tag if id_kind(sibling.tag) == kind else ""

    layout.insert_sorted(parent, node, key, indent_step(document), len(parent.children))
