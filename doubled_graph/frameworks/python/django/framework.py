# START_MODULE_CONTRACT
#   PURPOSE: Django and its REST framework: routes, settings, dotted strings, models and commands.
#   SCOPE: Signals and the test client have modules of their own.
#   DEPENDS: M-FRAMEWORKS, M-LANG-PYTHON, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   FRAMEWORK - Django's wiring
# END_MODULE_MAP

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from doubled_graph.frameworks.entry_points import EntryPoint, EntryPoints, Trigger
from doubled_graph.frameworks.python.code import PythonFramework
from doubled_graph.frameworks.python.django import strings, urls
from doubled_graph.frameworks.python.django.settings import DjangoCode
from doubled_graph.frameworks.python.django.templates import Templates
from doubled_graph.languages.facts import Dependency, Symbol, Use, names_of_kind
from doubled_graph.languages.python.written import terms as t

_COMMAND = re.compile(r"(?:^|/)management/commands/([^_/][^/]*)\.py$")
_FEW_FILES = 30
_DJANGOS_OWN = re.compile(
    r"(?:AUTH|CSRF|SESSION|SECURE|LANGUAGES?|LOGIN|LOGOUT|USE|FILE_UPLOAD|DATA_UPLOAD|STATICFILES)"
    r"_\w+|EMAIL_(?:BACKEND|HOST\w*|PORT|USE_\w+|TIMEOUT|SUBJECT_PREFIX)"
    r"|(?:MEDIA|STATIC)_(?:ROOT|URL)"
    r"|DEBUG|ADMINS|MANAGERS|ALLOWED_HOSTS|INTERNAL_IPS|TIME_ZONE|LANGUAGES|LOCALE_PATHS|CACHES"
    r"|DEFAULT_(?:FROM_EMAIL|CHARSET|AUTO_FIELD)|SERVER_EMAIL|LOGGING|STORAGES|APPEND_SLASH"
    r"|FORCE_SCRIPT_NAME|X_FRAME_OPTIONS|AUTHENTICATION_BACKENDS|PASSWORD_(?:HASHERS|RESET_TIMEOUT)"
    r"|\w*(?:DATE|TIME)_(?:INPUT_)?FORMATS?|MIDDLEWARE|TEMPLATES|DATABASE_ROUTERS|TEST_RUNNER"
)


class _Django(PythonFramework):
    @cached_property
    def code(self) -> DjangoCode:
        return DjangoCode(self.sources)

    @cached_property
    def _named_beside(self) -> Callable[..., list[Use]]:
        return self.grounds.remembered(self._named_in_files_with)

    @cached_property
    def _asked(self) -> set[str]:
        return set()

    @cached_property
    def _templates(self) -> Templates:
        return Templates(self.code)

    def entry_points(self) -> Iterator[EntryPoint]:
        code = self.code
        named = (at for at in code.setting("ROOT_URLCONF") if not code.is_test(at.file))
        roots = {code.module_file(at.file, code.text(at) or "?") for at in named}
        yield from urls.routes(code, sorted(filter(None, roots)))
        for name, symbols in code.settings.items():
            yield from (code.entry("setting", name, symbol) for symbol in symbols)
        for path in code.paths_containing("management/commands/"):
            if (found := _COMMAND.search(path)) and "Command" in code.names(path):
                cls = next(iter(code.symbols(code.given(path, "", "Command")[0])), Symbol(path, ""))
                yield code.entry("command", found[1], cls)

    def triggers(self, entry_points: EntryPoints) -> Iterator[Trigger]:
        yield from self._templates.triggers(entry_points)
        paths = self.code.mentioning("call_command", tests=True)
        for call in self.code.calls("call_command", paths=paths):
            for command in entry_points.named(self.code.text(call.argument(0)), "command"):
                yield Trigger(call.user, call.line, command)

    def imported_strings(self, path: str) -> Iterator[tuple[str, t.Text]]:
        return strings.imported(self.code, path)

    def dependencies(self, path: str) -> Iterator[Dependency]:
        if self._may_name_code(path):
            yield from super().dependencies(path)
            for place, text, model in strings.models_named(self.code, path):
                yield Dependency(model.file, place.line, text, deferred=True)

    def seen_by_others(self, path: str) -> object:
        if path.endswith("/apps.py"):
            return self.code.label_of(path.rpartition("/")[0])
        if "/models" in path:
            return self.sources.part("definitions", path, names_of_kind, "class")
        return super().seen_by_others(path)

    def has_default(self, symbol: Symbol) -> bool:
        return _DJANGOS_OWN.fullmatch(symbol.name) is not None

    def uses_in(self, path: str) -> Sequence[Use]:
        if not path.endswith(".py"):
            return [use for use in self._templates.uses if use.source.file == path]
        return [*self.code.setting_uses([path]), *self._named_in([path])]

    def uses_of(self, target: Symbol) -> Sequence[Use]:
        name = target.name.rpartition(".")[2]
        if target in self.code.settings.get(name, ()):
            found = self.code.setting_uses(self.code.mentioning(name, tests=True))
        else:
            words = (name, name.lower()) if "/models" in target.file else (name,)
            found = iter(self._named_beside(*words) if name else ())
        in_templates = self._templates.uses if "templatetags/" in target.file else []
        return [use for use in (*found, *in_templates) if use.target == target]

    def _named_in_files_with(self, *words: str) -> list[Use]:
        paths = {path for word in words for path in self.sources.mentioning(word, "python")}
        return list(self._named_in(sorted(paths)))

    def _named_in(self, paths: list[str]) -> Iterator[Use]:
        paths = list(filter(self._may_name_code, paths))
        yield from self.string_uses(paths)
        for path in paths:
            for place, _, model in strings.models_named(self.code, path):
                yield Use(place.user, model, place.line, "references", "exact")

    def _may_name_code(self, path: str) -> bool:
        """Spares most files a second parse."""
        if not path.endswith(".py"):
            return False
        self._asked.add(path)
        if len(self._asked) == _FEW_FILES:  # this is no small commit, and one batch is quicker
            self.sources.read_with(strings.HAS_SIGNS, self.sources.files("python"))
        is_telling = self.sources.read_with(strings.HAS_SIGNS, [path]).get(path)
        return bool(is_telling) or self.code.is_settings(path)


FRAMEWORK = _Django
