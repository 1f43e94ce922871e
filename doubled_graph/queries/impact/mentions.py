# START_MODULE_CONTRACT
#   PURPOSE: Holds a list of uses against a text search for the name.
#   SCOPE: Every text file but tests, prose, translations, data and vendored code.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Mention - a line that has the name
#   other_mentions - the lines with the name that the graph does not account for
#   is_only_called_by_name - whether a search for the name can find every use
# END_MODULE_MAP

import re
from collections.abc import Iterator
from functools import cache
from typing import TypedDict

from doubled_graph.languages.facts import Definition, Symbol
from doubled_graph.languages.table import conventions_of, language_name
from doubled_graph.project.project import Project
from doubled_graph.queries.common.paging import MOST_LINES
from doubled_graph.queries.common.reach import Reach

_MOST_FILES, _MOST_NAMESAKES, _WIDTH = 150, 8, 90
# Every other kind of file is searched, since a script may have any name.
_INERT_ENDINGS = {
    *("md", "rst", "adoc", "po", "pot", "mo", "xlf", "xliff", "map", "sum", "snap", "csv", "tsv"),
    *("har", "svg", "png", "jpg", "jpeg", "gif", "ico", "webp", "tif", "tiff", "pdf", "woff"),
    *("woff2", "otf", "ttf", "eot", "gz", "zip", "jar", "mp3", "mp4"),
}
_RUNS_NOTHING = re.compile(
    r"(?i)^\.(?:grace|doubled-graph|conversation-esaa)/|(?:^|/)(?:changelog|changes|news|readme)$"
    r"|[.-]lock(?:\.json|\.yaml|b)?$|docs?/.*\.txt$"
)
_DOCSTRING = r'(?m)(?:\A(?:#.*\n|\n)*+|^ *(?:def |async def |class |\)).*:\n) *r?"""((?s:.*?))"""'


class Mention(TypedDict):
    file: str
    line: int
    text: str


def other_mentions(
    project: Project, home: str, definition: Definition, callers: Reach
) -> list[Mention] | None:
    """None for a name that is too common to check, or that its users do not spell."""
    name, sources = definition.name.rpartition(".")[2], project.sources
    if re.fullmatch(r"__\w+__|constructor|default", name):
        return None
    code = [p for p in sources.mentioning(name, *sources.by_language) if _is_searched(project, p)]
    if len(code) > _MOST_FILES:
        return None
    sources.preload("definitions", code)
    others = _other_files_with(project, name)
    hits = (hit for hit in callers.hits + callers.guesses + callers.unresolved if hit.depth == 1)
    known = {(hit.site_file, line) for hit in hits for line in hit.lines[:MOST_LINES]}
    using = {path for path, _ in known}
    known.update((home, line) for line in range(definition.line, definition.end_line + 1))
    left = [
        mention
        for path in sorted({*code, *others})
        for mention in _mentions_in(project, path, name, known, path in using)
    ]
    taken = _uses_of_namesakes(project, code, name, Symbol(home, definition.name)) if left else ()
    left = [mention for mention in left if (mention["file"], mention["line"]) not in taken]
    return sorted(left, key=lambda each: _unlikeliness(name, each["text"]))


def _other_files_with(project: Project, name: str) -> list[str]:
    paths = (p for p in project.paths if not language_name(p) and _is_searched(project, p))
    word, contents = name.encode(), project.snapshot.read_many(paths).items()
    return [p for p, c in contents if isinstance(c, bytes) and word in c and b"\0" not in c]


def _unlikeliness(name: str, text: str) -> int:
    """A call, or the end of a string such as "shop.jobs.run", is the likeliest to be a use."""
    word = re.escape(name)
    signs = (rf"""[.:]{word}['"]|\b{word}\(""", rf"\.{word}\b", rf"""{word}['"]""", "")
    return next(rank for rank, sign in enumerate(signs) if re.search(sign, text))


def is_only_called_by_name(project: Project, symbol: Symbol) -> bool:
    """Not an entry point, nor a method that a library may call."""
    if any(entry.symbol == symbol for entry in project.calls.entry_points.all):
        return False
    owner = symbol.name.rpartition(".")[0]
    return not (owner and project.calls.is_known_outside(Symbol(symbol.file, owner)))


def _is_searched(project: Project, path: str) -> bool:
    _, dot, ending = path.rpartition(".")
    if (dot and ending.lower() in _INERT_ENDINGS) or _RUNS_NOTHING.search(path):
        return False
    return project.roles.by_path(path).kind not in ("test", "vendored")


def _mentions_in(
    project: Project, path: str, name: str, known: set[tuple[str, int]], is_user: bool
) -> Iterator[Mention]:
    """Not definitions, comments or imports, unless an import renames it and no use was seen."""
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    lines, defined, imports, comment = project.lines(path), set(), set(), "(?!)"
    opener, has_docstrings = "", False
    spelling = [n for n, line in enumerate(lines, 1) if name in line and (path, n) not in known]
    if spelling and language_name(path):
        defined = {
            d.line for d in project.sources.definitions(path) if d.name.split(".")[-1] == name
        }
        imports = {
            n for i in project.sources.facts(path).imports for n in range(i.line, i.end_line + 1)
        }
        if syntax := conventions_of(path).syntax.get(path.rpartition(".")[2]):
            opener, has_docstrings = syntax.opener, syntax.has_docstrings
            comment = r"//|/\*(?!.*\*/.)|\* " if syntax.opener == "//" else re.escape(syntax.opener)
    documenting = cache(lambda: set(_docstring_lines(lines) if has_docstrings else ()))
    for number, line in ((number, lines[number - 1]) for number in spelling):
        if not (found := re.search(word, line)) or number in defined:
            continue
        is_import = number in imports and (is_user or not re.search(rf"{word}\s*(?:as\b|:)", line))
        before = re.sub(r"""(["'`]).*?\1|["'`].*""", "", line[: found.start()][:1000])
        is_remark = opener and re.search(rf"\s{re.escape(opener)} ", before)
        is_comment = is_remark or re.match(comment, line.lstrip())
        if not is_import and not is_comment and number not in documenting():
            start = max(0, found.end() + 20 - _WIDTH, len(line) - len(line.lstrip()))
            yield {"file": path, "line": number, "text": line[start : start + _WIDTH].strip()}


def _docstring_lines(lines: list[str]) -> Iterator[int]:
    """An example that doctest runs is code."""
    text, first, start = "\n".join(lines), 1, 0
    for found in re.finditer(_DOCSTRING, text):
        first, start = first + text.count("\n", start, found.start(1)), found.start(1)
        yield from (n for n, line in enumerate(found[1].split("\n"), first) if ">>>" not in line)


def _uses_of_namesakes(
    project: Project, files: list[str], name: str, own: Symbol
) -> set[tuple[str, int]]:
    namesakes = {
        Symbol(path, found.name)
        for path in files
        for found in project.sources.definitions(path)
        if found.name.rpartition(".")[2] == name
    } - {own}
    users = project.calls.users(sorted(namesakes)[:_MOST_NAMESAKES]).values()
    uses = (use for each in users for use in each.uses if use.confidence == "exact")
    return {(use.source.file, use.line) for use in uses}
