# START_MODULE_CONTRACT
#   PURPOSE: Understands the TARGET of `impact` and `context`.
#   SCOPE: An ambiguous one lists its candidates, and an unknown one suggests names.
#   DEPENDS: M-CORE, M-FRAMEWORKS, M-LANGUAGES, M-PROJECT, M-REPO
#   LINKS: M-QUERIES
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Target - a symbol, a file or a module
#   resolve_target - what some text names
#   members_of - the symbols that a target stands for
# END_MODULE_MAP

import os
import re
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.errors import NotFoundError, did_you_mean
from doubled_graph.frameworks.entry_points import EntryPoint
from doubled_graph.languages.facts import Definition, Symbol
from doubled_graph.languages.table import all_conventions, language_name
from doubled_graph.project.project import Project
from doubled_graph.project.symbols import (
    Found,
    bases_of,
    definition_at,
    definition_named,
    find_symbols,
    near_names,
)
from doubled_graph.queries.common.results import TargetRow
from doubled_graph.queries.common.text_search import idioms_of, lines_spelling
from doubled_graph.repo.system import real_path

_SHOWN = 15


class Target(Struct, frozen=True):
    kind: Literal["symbol", "file", "module"]
    file: str = ""
    definition: Definition | None = None
    module_id: str | None = None
    warnings: tuple[str, ...] = ()
    entries: tuple[EntryPoint, ...] = ()
    """A route or the like that was asked for. The other fields describe the first one's code."""

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.file, self.definition.name if self.definition else "")

    @property
    def routes(self) -> list[EntryPoint]:
        return [entry for entry in self.entries if entry.kind in ("route", "page")]

    def describe(self) -> TargetRow:
        if self.entries:
            first, row = self.entries[0], replace(self, entries=()).describe()
            is_alone = all(entry.name == first.name for entry in self.entries)
            return row | {"id": first.name if is_alone else first.path, "kind": first.kind}
        if self.kind == "module":
            return {"id": self.module_id or "", "kind": "module", "module_id": self.module_id}
        if (found := self.definition) is None:
            return {"id": self.file, "kind": "file", "file": self.file, "module_id": self.module_id}
        return {
            "id": self.symbol.id,
            "kind": found.kind,
            "name": found.name,
            "file": self.file,
            "module_id": self.module_id,
            "line": found.line,
            "end_line": found.end_line,
            "signature": found.signature,
        }


def resolve_target(project: Project, text: str) -> Target:
    text = text.strip()
    if project.declared.exists:
        project.require_graph()
    if re.fullmatch(r"(?i)(V-)?M-[A-Z0-9-]+", text):
        return Target("module", module_id=project.module(text.upper().removeprefix("V-")).id)
    if served := _served(project, text):
        return _entered(project, served)
    if path := _file(project, text):
        return Target("file", path, None, project.owner(path))
    place, _, name = text.partition("::")
    if name and (path := _file(project, place)):
        return _in_file(project, path, name)
    place, _, line = text.rpartition(":")
    if line.isdecimal() and (path := _file(project, place)):
        return _at_line(project, path, int(line))
    best, others = find_symbols(project, text)
    if best:
        return _only(project, text, best, others)
    if path := _dotted_file(project, text) or _component_file(project, text):
        return Target("file", path, None, project.owner(path))
    owner, _, member = text.rpartition(".")
    classes = find_symbols(project, owner)[0]
    if len(classes) == 1 and (inherited := _inherited(project, classes[0].symbol, member)):
        return inherited
    if named := project.calls.entry_points.named(text):
        return _entered(project, named)
    raise _field(project, classes, member) or _unknown(project, text)


def members_of(project: Project, target: Target) -> set[Symbol]:
    """A class stands for its methods too, and a function for those nested in it."""
    if target.entries:
        return {entry.symbol for entry in target.entries}
    if target.kind == "module":
        return {Symbol(path, "") for path in project.module_files[target.module_id or ""]}
    prefix = f"{target.symbol.name}." if target.definition else ""
    names = (definition.name for definition in project.sources.definitions(target.file))
    return {
        target.symbol,
        *(Symbol(target.file, name) for name in names if name.startswith(prefix)),
    }


def _served(project: Project, text: str) -> list[EntryPoint]:
    """A path inside the repository is a file's, though a route may take any path."""
    if not (url := re.fullmatch(r"([A-Za-z]+ +)?(/|https?://)\S*", text)):
        return []
    if not url[1] and url[2] == "/" and _is_inside(project, text):
        return []
    entry_points = project.calls.entry_points
    found, routes = entry_points.requested(text), entry_points.of_kind("route", "page")
    if not found and (url[1] or url[2] != "/" or (routes and not os.path.exists(text))):
        hint = did_you_mean(text, [entry.name for entry in routes])
        listing = "`doubled-graph find --kind route` lists them."
        raise NotFoundError(f"no route serves {text}", f"{hint} {listing}".strip())
    return found


def _is_inside(project: Project, path: str) -> bool:
    return "\0" in path or real_path(Path(path)).is_relative_to(project.repository.root)


def _entered(project: Project, entries: list[EntryPoint]) -> Target:
    symbol = entries[0].symbol
    definition = definition_named(project, symbol.file, symbol.name)
    owner = project.owner(symbol.file)
    return Target("symbol", symbol.file, definition, owner, entries=tuple(entries))


def _inherited(project: Project, cls: Symbol, member: str) -> Target | None:
    """The method that a class gets from its bases, where only one of them has it."""
    classes, found = [cls], []
    for each in classes:
        if definition := definition_named(project, each.file, f"{each.name}.{member}"):
            found.append(Found(each.file, definition))
            continue
        classes += [base for base in bases_of(project, each) if base not in classes]
    if not found:
        return None
    target = _only(project, f"{cls.name}.{member}", found, [])
    return replace(target, warnings=(f"{cls.name} inherits it from {target.symbol.id}",))


def _file(project: Project, text: str) -> str | None:
    """A path from here or from the root, or the ending of exactly one."""
    if not re.search(r"[./\\]", text) or "\0" in text:
        return text if text in project.snapshot else None
    path = project.repository.relative(text)
    if path in project.snapshot:
        return path
    endings = [other for other in project.snapshot.paths if other.endswith(f"/{text}")]
    if len(endings) > 1:
        raise NotFoundError(
            _listing(f"{text} could be {len(endings)} files", endings), "Name one of them."
        )
    return endings[0] if endings else None


def _dotted_file(project: Project, text: str) -> str | None:
    stem = text.replace(".", "/")
    dotted = (c for c in all_conventions() if c.module_suffix)
    names = (n for c in dotted for n in (stem + c.module_suffix, f"{stem}/{c.package_file}"))
    return next(filter(None, (_file(project, name) for name in names)), None)


def _component_file(project: Project, text: str) -> str | None:
    """A Vue or Svelte component has no name but its file's."""
    names = (text + ending for each in all_conventions() for ending in each.components)
    return next(filter(None, (_file(project, name) for name in names)), None)


def _in_file(project: Project, path: str, name: str) -> Target:
    name = name.replace(".prototype.", ".")
    definitions = {d.name: d for d in project.sources.definitions(path)}
    names = (
        [name] if name in definitions else [own for own in definitions if own.endswith(f".{name}")]
    )
    owner, _, member = name.rpartition(".")
    if not names and owner and (inherited := _inherited(project, Symbol(path, owner), member)):
        return inherited
    if not names:
        classes = [Found(path, definitions[owner])] if owner in definitions else []
        raise _field(project, classes, member) or NotFoundError(
            f"{path} defines nothing called {name}", did_you_mean(name, definitions)
        )
    return _only(project, name, [Found(path, definitions[own]) for own in names], [])


def _at_line(project: Project, path: str, line: int) -> Target:
    if not 1 <= line <= len(project.lines(path)):
        raise NotFoundError(f"{path} has no line {line}")
    definition = definition_at(project, path, line)
    return Target("symbol" if definition else "file", path, definition, project.owner(path))


def _only(project: Project, text: str, best: list[Found], others: list[Found]) -> Target:
    if len(best) > 1:
        candidates = [
            f"{f.symbol.id}  ({f.definition.kind}, line {f.definition.line})" for f in best + others
        ]
        raise NotFoundError(
            _listing(f"{text} is ambiguous", candidates), "Name one of them, as file::name."
        )
    (found,) = best
    warnings = []
    if others:
        some = ", ".join(other.symbol.id for other in others[:3]) + ", ..." * (len(others) > 3)
        warnings.append(f"took {found.symbol.id}; {len(others)} more could be meant: {some}")
    return Target(
        "symbol", found.file, found.definition, project.owner(found.file), tuple(warnings)
    )


def _listing(heading: str, items: list[str]) -> str:
    more = [f"and {len(items) - _SHOWN} more"] if items[_SHOWN:] else []
    return "\n  ".join([f"{heading}:", *items[:_SHOWN], *more])


def _field(project: Project, classes: list[Found], name: str) -> NotFoundError | None:
    """To say that nothing is called so would tell the reader that the field does not exist."""
    for each in classes:
        if name in idioms_of(project, each.file).fields(each.definition):
            return NotFoundError(
                f"{name} is a field of {each.symbol.id}, and the uses of fields are not followed",
                _spelled(project, name),
            )
    return None


def _unknown(project: Project, text: str) -> NotFoundError:
    place = text.partition(":")[0]
    if "/" in place or language_name(place):
        return NotFoundError(f"no file is called {place}", did_you_mean(place, project.code_files))
    hints = [near_names(project, text)]
    if unread := project.unanalysed():
        hints.append(f"{len(unread)} files could not be fully read, such as {unread[0][0]}.")
    if spelled := _spelled(project, text):
        return NotFoundError(
            f"no definition of {text} was found", "\n".join([*filter(None, hints), spelled])
        )
    hint = " ".join(filter(None, hints)) or 'To search by words, run: doubled-graph find "WORDS"'
    return NotFoundError(f"nothing is called {text}", hint)


def _spelled(project: Project, name: str) -> str:
    """A field, a key or a variable of the environment has no definition, but it has uses."""
    lines = list(lines_spelling(project, name)) if name.isidentifier() else []
    heading = f"In code outside tests (everywhere: git grep -nw {name})"
    return _listing(heading, lines) if lines else ""
