# START_MODULE_CONTRACT
#   PURPOSE: Looks in the text of files for what no graph shows.
#   SCOPE: Only the start of a very long line is searched.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
#   MAP_MODE: SUMMARY
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   idioms_of - a file, as its language reads what no graph shows
#   sources_with - the source files in the language of `home` that hold a word
#   places_matching - each file:line of one file at which a pattern is found
#   lines_spelling - the lines of source files, tests aside, that hold a word
# END_MODULE_MAP

import re
from collections.abc import Iterator

from doubled_graph.languages.idioms import Idioms
from doubled_graph.languages.table import has_graph, language_name, load_language
from doubled_graph.project.project import Project

SETTINGS = (".toml", ".cfg", ".conf", ".ini", ".yaml", ".yml", ".tf", "Procfile", "Dockerfile")
TEMPLATES = (".html", ".htm", ".jinja", ".jinja2", ".j2", ".mako", ".ejs", ".hbs", ".njk", ".pug")
_WIDTH = 90


def texts_of(project: Project, endings: tuple[str, ...]) -> dict[str, str]:
    contents = project.snapshot.read_many([p for p in project.paths if p.endswith(endings)])
    return {p: c.decode(errors="replace") for p, c in contents.items() if isinstance(c, bytes)}


def idioms_of(project: Project, path: str) -> Idioms:
    name, lines = language_name(path), project.lines(path)
    return (
        load_language(name).idioms(path, lines) if name and has_graph(name) else Idioms(path, lines)
    )


def sources_with(project: Project, home: str, word: str) -> Iterator[str]:
    paths = project.sources.mentioning(word, language_name(home) or "")
    return (path for path in paths if project.roles.by_path(path).kind == "source")


def places_matching(project: Project, path: str, pattern: str, word: str = "") -> Iterator[str]:
    """A word that every match holds spares most lines the search."""
    lines, search = enumerate(project.lines(path), 1), re.compile(pattern).search
    return (f"{path}:{n}" for n, line in lines if word in line and search(line[:1000]))


def lines_spelling(project: Project, word: str) -> Iterator[str]:
    pattern = re.compile(rf"(?<![\w$]){re.escape(word)}(?![\w$])")
    for path in sorted(project.sources.mentioning(word, *project.sources.by_language)):
        lines = project.lines(path) if project.roles.by_path(path).kind == "source" else []
        for number, line in enumerate(lines, 1):
            if found := pattern.search(line[:1000]):
                start = max(0, found.end() + 20 - _WIDTH)
                yield f"{path}:{number}  {line[start : start + _WIDTH].strip()}"
