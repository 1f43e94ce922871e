# START_MODULE_CONTRACT
#   PURPOSE: pytest: the tests that use each fixture, and the code that a mock names in a string.
#   SCOPE: A fixture is looked for in the class, the file, each conftest.py above, then plugins.
#   DEPENDS: M-LANG-PYTHON, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   FRAMEWORK - pytest's wiring
# END_MODULE_MAP

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from doubled_graph.frameworks.python.code import PythonFramework
from doubled_graph.frameworks.python.files import At
from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.languages.folders import upwards
from doubled_graph.languages.python.roots import ENDINGS
from doubled_graph.languages.python.written import terms as t

_MOCKS = ("patch", "setattr", "delattr")
_BY_NAME = ("usefixtures", "getfixturevalue")
# Fixtures of pytest and of common plugins, which projects often override.
_PROVIDED = """
    caplog capsys monkeypatch tmp_path tmpdir mocker faker event_loop event_loop_policy
    anyio_backend client async_client admin_client admin_user rf db transactional_db settings
    live_server django_db_setup celery_app celery_config page browser context base_url
    browser_context_args vcr_config
"""


class _Pytest(PythonFramework):
    def uses_in(self, path: str) -> Sequence[Use]:
        if not path.endswith(".py") or not self.code.is_test(path):
            return ()
        return [*self._requested(path), *self._automatic(path), *self._mocked(path)]

    def uses_of(self, target: Symbol) -> Sequence[Use]:
        name = target.name.rpartition(".")[2]
        if not name or not target.file.endswith(".py"):
            return ()
        found = list(self._mocks_by_name(name))
        for decorator in self._fixture_decorators(target):
            paths = self.code.mentioning(self._name(target, decorator), tests=True)
            found += [
                use for path in filter(self.code.is_test, paths) for use in self._requested(path)
            ]
            if _is_automatic(decorator):
                tests = list(filter(self.code.is_test, self.sources.files("python")))
                found += [use for path in tests for use in self._automatic(path)]
        return [use for use in found if use.target == target]

    def has_default(self, symbol: Symbol) -> bool:
        is_provided = symbol.name.rpartition(".")[2] in _PROVIDED.split()
        return is_provided and bool(self._fixture_decorators(symbol))

    @cached_property
    def _mocks_by_name(self) -> Callable[[str], list[Use]]:
        return self.grounds.remembered(self._mocks_of)

    def _mocks_of(self, name: str) -> list[Use]:
        paths = list(filter(self._may_mock, self.sources.mentioning(name, "python")))
        self.code.preload(paths)
        return [use for path in paths for use in self._mocked(path, name)]

    def _may_mock(self, path: str) -> bool:
        return self.code.is_test(path) and self.sources.mentions(path, *_MOCKS)

    def _mocked(self, path: str, name: str = "") -> Iterator[Use]:
        for call in self.code.calls(*_MOCKS, paths=[path]) if self._may_mock(path) else ():
            match (given := call.argument(0, "target")) and given.term:
                case t.Text(dotted, line) if "." in dotted and dotted.endswith(name):
                    target = self.code.named_by(path, dotted)
                    if target and target.name.rpartition(".")[2] == dotted.rpartition(".")[2]:
                        yield Use(call.user, target, line, "references", "exact")

    def _requested(self, path: str) -> Iterator[Use]:
        wanted = [
            (Symbol(path, found.name), parameter.name, parameter.line)
            for found in self.code.written(path).definitions
            if _is_test(found.name) or self._fixture_decorators(Symbol(path, found.name))
            for parameter in found.parameters
            if parameter.default is None
        ]
        marked = {call: user for user, call in self.code.decorated("usefixtures", paths=[path])}
        for call in self.code.calls(*_BY_NAME, paths=[path]):
            for term in call.term.arguments if isinstance(call.term, t.Call) else ():
                wanted.append(
                    (marked.get(call, call.user), self.code.text(call.beside(term)), call.line)
                )
        for user, name, line in wanted:
            visible = (f for place in self._places(user) if (f := self._fixtures(place).get(name)))
            if fixture := next((f for f in visible if f != user), None):
                yield Use(user, fixture, line, "calls", "exact")

    def _automatic(self, path: str) -> Iterator[Use]:
        if not _is_test(path.rpartition("/")[2]) and not path.endswith("_test.py"):
            return
        classes = [Symbol(path, d.name) for d in self.code.written(path).definitions if d.is_class]
        own = ((cls, place) for cls in classes for place in self.code.classes(cls))
        around = ((Symbol(path, ""), place) for place in self._places(Symbol(path, "")))
        for user, place in (*own, *around):
            for fixture in self._fixtures(place).values():
                if any(map(_is_automatic, self._fixture_decorators(fixture))):
                    yield Use(
                        user, fixture, self.code.entry("fixture", "", user).line, "calls", "exact"
                    )

    def _places(self, user: Symbol) -> list[Symbol]:
        """The classes and files whose fixtures it sees, the nearest first."""
        found = self.code.definition(user)
        cls = user if found and found.is_class else Symbol(user.file, user.name.rpartition(".")[0])
        above = (
            f"{folder}/conftest.py".lstrip("/") for folder in upwards(user.file.rpartition("/")[0])
        )
        files = [user.file, *(path for path in above if path in self.sources.snapshot)]
        listed = ((f, at) for f in files for at in self.code.given(f, "", "pytest_plugins"))
        plugins = [
            self.code.module_file(f, name) for f, at in listed for name in self.code.texts(at)
        ]
        classes = self.code.classes(cls) if cls.name else []
        return [*classes, *(Symbol(file, "") for file in (*files, *plugins) if file)]

    @cached_property
    def _fixtures(self) -> Callable[[Symbol], dict[str, Symbol]]:
        return self.code.without_cycles(self._fixtures_of, lambda _: {})

    def _fixtures_of(self, place: Symbol) -> dict[str, Symbol]:
        """Those that it defines or imports, by name."""
        code, found = self.code, dict[str, Symbol]()
        for star in () if place.name else code.written(place.file).stars:
            if file := code.module_file(place.file, star):
                found |= self._fixtures(Symbol(file, ""))
        for name in code.names(place.file, place.name):
            for at in code.given(place.file, place.name, name):
                for symbol in code.symbols(at) if self._may_be_fixture(at) else ():
                    found |= {
                        self._name(symbol, d): symbol for d in self._fixture_decorators(symbol)
                    }
        return found

    def _may_be_fixture(self, at: At) -> bool:
        if isinstance(at.term, t.Imported):
            file = self.code.module_file(at.file, at.term.module)
            return file is not None and self.code.is_test(file)
        return isinstance(at.term, t.Defined)

    def _fixture_decorators(self, symbol: Symbol) -> list[At]:
        may_have = symbol.file.endswith(ENDINGS) and self.sources.mentions(symbol.file, "fixture")
        decorators = self.code.decorators(symbol) if may_have else []
        return [decorator for decorator in decorators if decorator.last_name == "fixture"]

    def _name(self, fixture: Symbol, decorator: At) -> str:
        return self.code.text(decorator.argument(None, "name")) or fixture.name.rpartition(".")[2]


def _is_test(name: str) -> bool:
    return name.rpartition("/")[2].removesuffix(".py").rpartition(".")[2].startswith("test")


def _is_automatic(decorator: At) -> bool:
    given = decorator.argument(None, "autouse")
    return given is not None and given.term == t.Other("True")


FRAMEWORK = _Pytest
