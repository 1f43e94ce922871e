# START_MODULE_CONTRACT
#   PURPOSE: Collects edits to one file's anchors, and saves them only if the code is untouched.
#   SCOPE: Edits name lines of the original, so they can be made in any order.
#   DEPENDS: M-ANCHORS, M-CORE, M-LANGUAGES, M-PROJECT, M-REPO
#   LINKS: M-FIXES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Draft - one file and the edits to it
#   Drafts - the drafts of one job, checked together
# END_MODULE_MAP

import re
from collections.abc import Sequence
from functools import cached_property

from doubled_graph.errors import UserError
from doubled_graph.grace.anchors.comments import code_tokens
from doubled_graph.grace.anchors.mentions import code_without_anchors
from doubled_graph.grace.anchors.model import Contract, Field
from doubled_graph.grace.anchors.writer import Style
from doubled_graph.languages.table import (
    conventions_of,
    has_graph,
    language_name,
    load_language,
    syntax_of,
)
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits, Snapshot

_FIELD_ORDER = ("PURPOSE", "SCOPE", "DEPENDS", "LINKS", "ROLE", "MAP_MODE")
_STRICTEST_DEFAULT = 79
_WIDEST = 120
_LIMIT = (
    r"(?im)^[\s{\"']*(?:(?:max[-_])?(?:line|doc)[-_]length|printWidth|lineWidth|max_width)"
    r"[\"']?\s*[=:]\s*(\d{2,3})\b"
)


class Draft:
    def __init__(self, project: Project, path: str, width: int) -> None:
        syntax, name = syntax_of(path), language_name(path)
        if syntax is None:
            raise UserError("its comment syntax is not known")
        self.project, self.path, self.syntax = project, path, syntax
        self.anchors, self.facts = project.sources.anchors(path), project.sources.facts(path)
        self.style = Style.of(syntax, width)
        self.language = load_language(name) if name and has_graph(name) else None
        data = project.snapshot.read(path)
        encoding = self.language.declared_encoding(data) if self.language else None
        self._text = project.snapshot.text(path, encoding)
        self.lines = self._text.content.split("\n")
        self._inserted: dict[int, list[str]] = {}
        self._replaced: dict[int, Sequence[str]] = {}

    def insert(self, after: int, lines: Sequence[str]) -> None:
        """Lines inserted at one place keep the order of the calls."""
        self._inserted.setdefault(after, []).extend(lines)

    def replace(self, line: int, end_line: int, lines: Sequence[str]) -> None:
        self._replaced |= dict.fromkeys(range(line, end_line + 1), ())
        self._replaced[line] = lines

    def current(self, line: int) -> str:
        return "\n".join(self._replaced.get(line, [self.lines[line - 1]]))

    def style_at(self, line: int, text: str) -> Style:
        """The delimiters around some text on an existing line, for new lines to match."""
        written = self.lines[line - 1]
        closer = re.search(r"\s*(?:\*/\}?|-->|\*@|\"\"\"|''')\s*$", written)
        prefix = written.partition(text)[0]
        return Style(prefix, closer[0] if closer else "", self.style.width)

    def set_field(self, contract: Contract, key: str, value: str) -> None:
        field = next((field for field in contract.fields if field.key == key), None)
        if field:
            self.rewrite_field(field, value)
            return
        earlier = [f for f in contract.fields if f.key in _FIELD_ORDER[: _FIELD_ORDER.index(key)]]
        model = next(iter(contract.fields), None)
        style = self.style_at(model.line, model.key) if model else self.style.inner
        after = max((field.end_line for field in earlier), default=contract.line)
        self.insert(after, style.listing(f"{key}: ", value.split(", ")))

    def rewrite_field(self, field: Field, value: str) -> None:
        if value == field.value:
            return
        style, written = self.style_at(field.line, field.key), self.lines[field.line - 1]
        lead = re.search(rf"{field.key}:\s*", written)
        key = lead[0] if lead and field.line == field.end_line and field.value else f"{field.key}: "
        # Other tools read only a field's first line, which matters for LINKS.
        is_whole = field.key != "DEPENDS" or not style.fits(written[len(style.prefix) :].rstrip())
        lines = [style.line(key + value)] if is_whole else style.listing(key, value.split(", "))
        self.replace(field.line, field.end_line, lines)

    @cached_property
    def content(self) -> str:
        """The edited text. No edit may follow the first use of this."""
        lines = list(self._inserted.get(0, ()))
        for number, line in enumerate(self.lines, 1):
            lines += self._replaced.get(number, (line,))
            lines += self._inserted.get(number, ())
        return "\n".join(lines)

    def saved(self) -> bytes | None:
        """None when nothing has changed."""
        return None if self.content == self._text.content else self._text.encode(self.content)

    def keeps_code(self, result: Project) -> bool:
        before, after = self._text.content, self.content
        if self.language is None:
            return code_tokens(self.syntax, before) == code_tokens(self.syntax, after)
        digest = self.project.sources.syntax_digest(self.path)
        if digest and digest == result.sources.syntax_digest(self.path):
            return True
        # Anchors that live in a docstring are part of the tree; all other text must then be equal.
        header = self.anchors.header
        in_docstring = header and self.syntax.opener not in self.lines[header.line - 1]
        outside = code_without_anchors(after, result.sources.anchors(self.path)).split()
        return bool(in_docstring) and outside == code_without_anchors(before, self.anchors).split()


class Drafts:
    def __init__(self, project: Project, paths: Sequence[str]) -> None:
        self.refused: dict[str, str] = {}
        """Why each file that was left alone could not be edited."""
        self._project, self._open = project, dict[str, Draft]()
        project.sources.preload("anchors", paths)
        project.sources.preload("facts", paths)
        project.snapshot.preload(paths)
        widths = _LineWidths(project.snapshot)
        for path in paths:
            try:
                self._open[path] = Draft(project, path, widths.of(path))
            except UserError as error:
                self.refuse(path, error.message.removeprefix(f"{path}:").strip())

    def all(self) -> list[Draft]:
        return list(self._open.values())

    def refuse(self, path: str, cause: str) -> None:
        self._open.pop(path, None)
        self.refused[path] = cause

    def edits(self) -> Edits:
        edits: Edits = {}
        for draft in self.all():
            try:
                if (saved := draft.saved()) is not None:
                    edits[draft.path] = saved
            except UserError as error:
                self.refuse(draft.path, error.message)
        result = self._project.with_edits(edits)
        self._project.sources.preload("syntax", edits)
        result.sources.preload_together(("anchors", "syntax"), list(edits))
        for path in edits:
            if cause := _damage(self._open[path], result):
                self.refuse(path, cause)
        return {path: saved for path, saved in edits.items() if path not in self.refused}


def _damage(draft: Draft, result: Project) -> str:
    anchors, facts = result.sources.anchors(draft.path), result.sources.facts(draft.path)
    if len(facts.problems) > len(draft.facts.problems) or not draft.keeps_code(result):
        return "a comment at that place would change how the code is parsed"
    if len(anchors.problems) > len(draft.anchors.problems) or not anchors.governed:
        return "the new anchors would not be read back as written"
    if facts.generated and not draft.facts.generated:
        return "its documentation, copied into a comment, would mark it as generated"
    return ""


class _LineWidths:
    """How long a comment may be: the strictest linter limit in the nearest folder that has one."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._known: dict[tuple[str, tuple[str, ...]], int] = {}

    def of(self, path: str) -> int:
        return self._in(path.rpartition("/")[0], conventions_of(path).width_files)

    def _in(self, folder: str, names: tuple[str, ...]) -> int:
        if (folder, names) not in self._known:
            limits = [n for name in names for n in self._stated(f"{folder}/{name}".lstrip("/"))]
            if limits:
                width = min(*limits, _WIDEST)
            else:
                width = self._in(folder.rpartition("/")[0], names) if folder else _STRICTEST_DEFAULT
            self._known[folder, names] = width
        return self._known[folder, names]

    def _stated(self, path: str) -> list[int]:
        try:
            text = self._snapshot.text(path).content
        except UserError:
            return []
        limits = [int(limit) for limit in re.findall(_LIMIT, text) if int(limit) >= 60]
        uses_formatter = re.search(r"(?m)^\[tool\.(?:ruff|black)\b", text)
        return limits or ([88] if uses_formatter else [])
