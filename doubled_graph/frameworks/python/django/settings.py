# START_MODULE_CONTRACT
#   PURPOSE: Finds a Django project's settings, and the code that reads each.
#   SCOPE: The settings file is chosen at run time, so reading a setting is no file dependency.
#   DEPENDS: M-LANG-PYTHON, M-LANGUAGES, M-REPO
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   DjangoCode - lookups in which `settings.NAME` is the project's own setting
# END_MODULE_MAP

import re
from collections.abc import Iterable, Iterator

from doubled_graph.frameworks.python.code import Code
from doubled_graph.frameworks.python.files import At
from doubled_graph.languages.facts import FileFacts, Symbol, Use, imported_names, names_of_kind
from doubled_graph.languages.grounds import grounded
from doubled_graph.languages.listing import containing
from doubled_graph.languages.python.roots import ENDINGS
from doubled_graph.languages.python.written import terms as t
from doubled_graph.repo.snapshot import Snapshot

_SETTINGS = "django.conf.settings"
_TELLING = ("INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE", "DATABASES", "SECRET_KEY")
_BY_NAME = ("getattr", "hasattr", "setattr")
_OVERRIDES = ("override_settings", "settings", "modify_settings")


class DjangoCode(Code):
    def is_settings(self, path: str) -> bool:
        """By its name, or by what only a settings file sets."""
        if re.search(r"(?:^|/)(?:\w*_)?settings(?:_\w+)?(?:/[^/]+)?\.py$", path):
            return self._is_django and ("/test_" not in f"/{path}" or path in self.named_settings)
        may_set = self.sources.mentions(path, *_TELLING[:2])
        return may_set and self.sources.part("facts", path, _sets_apps_or_urls)

    @grounded
    def _is_django(self) -> bool:
        """Projects of other frameworks have a manage.py too."""
        scripts = [p for p in self.paths_containing("manage.py") if f"/{p}".endswith("/manage.py")]
        imports = (site.specifier for path in scripts for site in self.sources.facts(path).imports)
        return not any(name.startswith(("flask", "click", "typer")) for name in imports)

    @grounded
    def named_settings(self) -> set[str]:
        paths = self.mentioning("DJANGO_SETTINGS_MODULE", tests=True)
        calls = self.calls("setdefault", paths=paths)
        return {
            f for c in calls if (f := self.module_file(c.file, self.text(c.argument(1)) or "?"))
        }

    @grounded
    def settings_files(self) -> list[str]:
        """Those that are named or look the part, with all that they and their kin star-import."""
        paths = self.mentioning(*_TELLING, tests=True)
        telling = (p for p in paths if self.is_settings(p) and set(_TELLING) & set(self.names(p)))
        found = list(dict.fromkeys([*sorted(self.named_settings), *telling]))
        code = self.paths_containing("settings")
        found = found or [p for p in code if f"/{p}".endswith("/settings.py") and self._is_django]
        kin = {p: self._starred(p) for p in code}
        for path in found:
            heirs = (other for other, starred in kin.items() if path in starred)
            found += [new for new in (*self._starred(path), *heirs) if new not in found]
        return found

    @grounded
    def settings(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = {}
        for path in self.settings_files:
            defined = set(self.sources.part("definitions", path, names_of_kind, "variable"))
            for name in filter(str.isupper, sorted(defined)):
                found.setdefault(name, []).append(Symbol(path, name))
        return found

    @grounded
    def apps(self) -> dict[str, list[str]]:
        """The folders that have models, by their label."""
        found: dict[str, list[str]] = {}
        for folder in self.sources.of_paths(_folders_with_models):
            found.setdefault(self.label_of(folder) or folder.rpartition("/")[2], []).append(folder)
        return found

    def label_of(self, folder: str) -> str:
        if (path := f"{folder}/apps.py") not in self.sources.snapshot:
            return ""
        classes = self.written(path).definitions
        return next(
            (self.text(at) for c in classes for at in self.given(path, c.name, "label")), ""
        )

    def setting(self, name: str) -> list[At]:
        return [at for file in self.settings_files for at in self.given(file, "", name)]

    def setting_uses(self, paths: Iterable[str]) -> Iterator[Use]:
        for path in paths:
            for place, name in self.settings_read(path):
                for target in self.settings.get(name, ()):
                    yield Use(place.user, target, place.line, "references", "exact")

    def settings_read(self, path: str) -> Iterator[tuple[At, str]]:
        for scope, term in self.written(path).constants:
            if self._is_the_settings(At(path, scope, term.of)):
                yield At(path, scope, term), term.name
        for call in self.calls(*_BY_NAME, paths=[path]):
            if (name := call.argument(1)) and self._is_the_settings(call.argument(0)):
                yield name, self.text(name)
        for call in self.calls(*_OVERRIDES, paths=[path]):
            for keyword, _ in call.term.keywords if isinstance(call.term, t.Call) else ():
                yield call, keyword

    def _is_the_settings(self, at: At | None) -> bool:
        if at and isinstance(at.term, t.Name) and at.term.name == "settings":
            given = self.given(at.file, at.scope, "settings")
            if given and isinstance(given[0].term, t.Parameter) and self.is_test(at.file):
                return True  # pytest-django's fixture
        return _SETTINGS in self.outside(at)

    def _starred(self, path: str) -> list[str]:
        imports = self.sources.part("facts", path, imported_names)
        stars = (specifier for specifier, names in imports if "*" in names)
        return [file for star in stars if (file := self.module_file(path, star))]

    def _held(self, owner: At, name: str) -> list[At]:
        if name == "urls" and isinstance(owner.term, t.Call):
            return []  # a router's, even where the project's subclass adds to them
        given = self.setting(name) if owner.term == t.Imported(_SETTINGS) else []
        return given or super()._held(owner, name)


def _folders_with_models(snapshot: Snapshot) -> list[str]:
    paths = containing(snapshot, "/models", *ENDINGS)
    places = (re.match(r"(.+)/models(?:\.py|/.*)$", path) for path in paths)
    return sorted({place[1] for place in places if place})


def _sets_apps_or_urls(facts: FileFacts) -> bool:
    return not set(_TELLING[:2]).isdisjoint(facts.locals)
