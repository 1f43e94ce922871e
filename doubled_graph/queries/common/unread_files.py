# START_MODULE_CONTRACT
#   PURPOSE: Says which files can use code, but are in a form that no graph is made from.
#   SCOPE: Templates, notebooks and their like, unless a framework's module reads them.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   TEMPLATES - the endings of files whose marks may hold code
#   SCRIPTS - the endings of files that are code throughout
#   unread_files - those of a project
# END_MODULE_MAP

import re

from doubled_graph.languages.table import language_name
from doubled_graph.project.project import Project

TEMPLATES = (
    *(".html", ".htm", ".jinja", ".jinja2", ".j2", ".mako", ".ejs", ".hbs", ".njk", ".pug"),
    *(".liquid", ".mustache", ".tmpl", ".gohtml", ".ftl", ".jsp", ".xhtml", ".xaml", ".marko"),
)
SCRIPTS = (".ipynb", ".mdx", ".kts", ".groovy", ".coffee", ".vb", ".fs")
_MARKS = re.compile(rb"\{[{%#]|<%|[$#]\{|\{Binding|\b(?:th|x):\w+=")


def unread_files(project: Project) -> list[str]:
    paths = [p for p in project.paths if p.endswith(TEMPLATES + SCRIPTS) and not language_name(p)]
    own = [path for path in paths if project.roles.by_path(path).kind != "vendored"]
    for path in project.source_files if own else ():
        project.sources.read_templates_of(path)
    read = {*project.snapshot.files_read(), *project.sources.read_by_frameworks}
    left = [path for path in own if path not in read]
    contents = project.snapshot.read_many([p for p in left if p.endswith(TEMPLATES)])
    plain = {
        p for p, data in contents.items() if isinstance(data, bytes) and not _MARKS.search(data)
    }
    return [path for path in left if path not in plain or path.endswith(".pug")]
