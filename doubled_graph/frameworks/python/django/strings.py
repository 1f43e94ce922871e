# START_MODULE_CONTRACT
#   PURPOSE: The strings in which Django is given code: dotted paths, and models as `app.Model`.
#   SCOPE: Only where Django is known to import or look up the string.
#   DEPENDS: M-FRAMEWORKS, M-LANG-PYTHON, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   HAS_SIGNS - whether a file is worth reading for such strings
#   imported - dotted paths in settings, `include` and `import_string`
#   models_named - the models of relations, `get_model` and `sender`
# END_MODULE_MAP

import re
from collections.abc import Iterator

from doubled_graph.frameworks.protocol import Reader
from doubled_graph.frameworks.python.django.settings import DjangoCode
from doubled_graph.frameworks.python.files import At
from doubled_graph.languages.facts import Symbol, names_of_kind
from doubled_graph.languages.listing import under
from doubled_graph.languages.python.written import terms as t

_IMPORTERS = ("include", "import_string")
_TAKE_A_MODEL = {
    **dict.fromkeys(("ForeignKey", "OneToOneField", "ManyToManyField", "GenericRelation"), 0),
    **dict.fromkeys(("ParentalKey", "ParentalManyToManyField", "TreeForeignKey", "get_model"), 0),
    **dict.fromkeys(("receiver", "connect"), None),
}
# The keys of these are names of loggers, tasks and queues, which only look like modules.
_ONLY_NAMES = ("loggers", "task", "name", "filename")
_SIGNS = re.compile(
    rb"(?:include|import_string|Key|Field|Relation|get_model)\(\s*\(?\s*[\"']"
    rb"|\b(?:to|sender|through|app_label|handler\d+) *= *[\"']"
)


def _has_signs(_name: str, source: bytes) -> bool:
    return _SIGNS.search(source) is not None


HAS_SIGNS = Reader(_has_signs, bool)


def imported(code: DjangoCode, path: str) -> Iterator[tuple[str, t.Text]]:
    for call in code.calls(*_IMPORTERS, paths=[path]):
        match (given := call.argument(0)) and given.term:
            case (t.Text() as text) | t.Items((t.Text() as text, _)):
                yield call.scope, text
    if code.is_settings(path):
        yield from _in_settings(code, path)
    elif path.endswith("urls.py"):
        handlers = (name for name in code.names(path) if name.startswith("handler"))
        given_handlers = (at.term for name in handlers for at in code.given(path, "", name))
        yield from (("", term) for term in given_handlers if isinstance(term, t.Text))


def _in_settings(code: DjangoCode, path: str) -> Iterator[tuple[str, t.Text]]:
    names: set[t.Term] = set()
    for table in code.calls("{}", paths=[path]):
        for key, value in table.term.pairs if isinstance(table.term, t.Table) else ():
            names |= {key, value} if isinstance(key, t.Text) and key.value in _ONLY_NAMES else {key}
    yield from ((scope, text) for scope, text in code.written(path).dotted if text not in names)
    lists = (name for name in code.names(path) if name.endswith("_APPS") or name == "ROOT_URLCONF")
    for item in (
        item for name in lists for at in code.given(path, "", name) for item in code.items(at)
    ):
        if item.file == path and isinstance(item.term, t.Text):
            yield "", item.term


def models_named(code: DjangoCode, path: str) -> Iterator[tuple[At, str, Symbol]]:
    """A migration's models are those of its own day, so it names none."""
    for place, text in _model_strings(code, path) if "/migrations/" not in path else ():
        label, _, name = text.rpartition(".")
        folders = code.apps.get(label, []) if label else [_app_of(path)]
        found = {model for folder in folders for model in _models_in(code, folder, name)}
        if len(found) == 1:
            yield place, text, found.pop()


def _model_strings(code: DjangoCode, path: str) -> Iterator[tuple[At, str]]:
    for call in code.calls(*_TAKE_A_MODEL, paths=[path]):
        first = call.argument(_TAKE_A_MODEL[call.last_name], "to", "sender", "app_label")
        second = call.argument(1, "model_name") if call.last_name == "get_model" else None
        for given in (first, call.argument(None, "through")):
            if given and isinstance(given.term, t.Text):
                yield given, ".".join(filter(None, (given.term.value, code.text(second))))
    for given in code.given(path, "", "AUTH_USER_MODEL"):
        yield given, code.text(given)


def _app_of(path: str) -> str:
    return f"/{path}".rpartition("/models/")[0][1:] or path.rpartition("/")[0]


def _models_in(code: DjangoCode, folder: str, name: str) -> Iterator[Symbol]:
    files = [f"{folder}/models.py", *code.sources.of_paths(under, f"{folder}/models")]
    for file in (f for f in files if f.endswith(".py") and f in code.sources.snapshot):
        classes = code.sources.part("definitions", file, names_of_kind, "class")
        yield from (Symbol(file, each) for each in classes if each.lower() == name.lower())
