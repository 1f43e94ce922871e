# START_MODULE_CONTRACT
#   PURPOSE: Works out what a parameter holds.
#   SCOPE: The receiver, its annotation, a pytest fixture, or else what its callers pass.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   parameter - the values of one parameter
#   has_receiver - whether the first one is the object or its class
# END_MODULE_MAP

import re
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from doubled_graph.languages.folders import upwards
from doubled_graph.languages.python.calls import forms
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.asking import Evaluation
from doubled_graph.languages.python.calls.hierarchy import CONSTRUCTORS
from doubled_graph.languages.python.calls.scopes import CallSite, Scope
from doubled_graph.languages.python.calls.values import Values
from doubled_graph.languages.python.roots import join

_STEPS_TO_CALLERS = 3
_FEW_CALLS = 3
_OWN_FIXTURES = r"(?:^|/)(?:conftest|test_\w+|\w+_test)\.py$"
_INJECTORS = (".Depends", ".Security")
# Past these, a name is too common for its callers to be worth reading.
_MOST_FILES = 15
_MOST_CALLS = 12
_TAKE_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")


def parameter(ev: Evaluation, function: Scope, index: int) -> Values:
    formal = function.body.formals[index]
    if index == 0 and has_receiver(function):
        is_class = function.is_decorated("classmethod", "classproperty")
        kind = v.Class if is_class or function.name in _TAKE_THE_CLASS else v.Instance
        return v.one(kind(function.parent, open=True, is_receiver=True))
    declared = forms.instances(ev.follow(function.parent, formal.annotation))
    if formal.kind == "rest":
        return v.container("list", declared or v.ANY)
    if formal.kind == "keyword_rest":
        return v.container("dict", v.FOREIGN, declared or v.ANY)
    if v.is_complete(declared):
        return declared
    if _is_injected(ev, function, formal.default):
        return (declared - v.ANY) | ev.follow(function.parent, formal.default)
    passed = ev.budget.spend(_STEPS_TO_CALLERS, v.ANY, _passed, ev, function, index)
    return (declared - v.ANY) | v.detached(passed) | ev.follow(function.parent, formal.default)


def _is_injected(ev: Evaluation, function: Scope, default: p.Ref) -> bool:
    node = function.parent.node(default)
    makers = ev.names.definitions(function.parent, node.callee) if isinstance(node, p.Call) else ()
    return any(isinstance(m, v.Outside) and m.name.endswith(_INJECTORS) for m in makers)


def has_receiver(function: Scope) -> bool:
    first = function.body.formals[0]
    if not function.is_method or first.kind not in ("plain", "positional"):
        return False
    # A class body may define a decorator or a helper for its own use.
    is_helper = first.name not in ("self", "cls") and any(
        site.role in ("calls", "decorates")
        and function.file.scope(site.scope) is function.parent
        and isinstance(function.parent.node(site.node), p.Defined)
        for site in function.file.sites(function.name)
    )
    return not is_helper and not function.is_decorated("staticmethod")


def _passed(ev: Evaluation, function: Scope, index: int) -> Values:
    formal = function.body.formals[index]
    if function.file.is_sample and (
        function.name[:4] == "test" or function.is_decorated("fixture")
    ):
        return _fixture(ev, function, formal.name)
    if not ev.searches:
        return v.ANY
    is_wide = len(ev.budget.remember(_candidates, ev, function)[0]) > _FEW_CALLS
    return ev.budget.spend(2 * is_wide, v.ANY, _from_callers, ev, function, index)


def _from_callers(ev: Evaluation, function: Scope, index: int) -> Values:
    calls, are_all = ev.budget.remember(_calls_of, ev, function)
    formal = function.body.formals[index]
    passed = ((site, site.passed_for(formal, index - offset)) for site, offset in calls)
    found = v.union(_given(ev, function, site, ref) for site, ref in passed if ref is not None)
    return found if found and are_all else found | v.ANY


def _given(ev: Evaluation, method: Scope, site: CallSite, ref: p.Ref) -> Values:
    """In `self.fill(self.copy())`, each override of `fill` gets an object of its own class."""
    found, callee = ev.value(site.scope, ref), site.scope.node(site.call.callee)
    if not (method.is_method and isinstance(callee, p.Attribute) and any(map(_is_own, found))):
        return found
    if not all(map(_is_own, ev.value(site.scope, callee.of) or v.ANY)):
        return found
    above = ev.hierarchy.order(method.parent)
    return frozenset(
        replace(value, cls=method.parent, arguments=())
        if isinstance(value, v.Object) and value.is_receiver and value.cls in above[1:]
        else value
        for value in found
    )


def _is_own(value: v.Value) -> bool:
    return isinstance(value, v.Object) and value.is_receiver


def _fixture(ev: Evaluation, test: Scope, name: str) -> Values:
    snapshot, path = ev.files.sources.snapshot, test.file.path
    conftests = (join(folder, "conftest.py") for folder in upwards(path.rpartition("/")[0]))
    files = map(ev.files.get, [path, *(c for c in conftests if c in snapshot)])
    near = (fixture for file in files for fixture in file.named(name))
    for fixture in chain(near, _shared_fixture(ev, name)):
        is_visible = not fixture.is_method or fixture.parent is test.parent
        if fixture is not test and is_visible and fixture.is_decorated("fixture"):
            result = ev.call(v.one(v.Function(fixture)))
            return result if fixture.body.yielded is None else ev.elements(result)
    return v.ANY


def _shared_fixture(ev: Evaluation, name: str) -> Iterator[Scope]:
    """The only one of that name in a file that `pytest_plugins` or an import may bring in."""
    paths = set(ev.files.mentioning("fixture")).intersection(ev.files.mentioning(name))
    shared = (path for path in sorted(paths) if not re.search(_OWN_FIXTURES, path))
    found = [s for f in ev.files.load(shared) for s in f.named(name) if s.is_decorated("fixture")]
    yield from found if len(found) == 1 else ()


def _calls_of(ev: Evaluation, function: Scope) -> tuple[list[tuple[CallSite, int]], bool]:
    """Each with how many parameters the receiver takes up, and whether there can be no others."""
    sites, are_all = ev.budget.remember(_candidates, ev, function)
    found = []
    for site in sites:
        callees = ev.value(site.scope, site.call.callee)
        offsets = {offset for callee in callees for offset in _offsets(ev, callee, function)}
        found += [(site, offset) for offset in sorted(offsets)]
        are_all &= v.is_complete(callees)
    return found, are_all


def _offsets(ev: Evaluation, callee: v.Value, function: Scope) -> Iterator[int]:
    if isinstance(callee, v.Function) and callee.scope is function:
        yield int(callee.receiver is not None)
    elif isinstance(callee, v.Class) and function in ev.hierarchy.constructors(callee.cls):
        yield 1


def _candidates(ev: Evaluation, function: Scope) -> tuple[list[CallSite], bool]:
    found, are_all = [], function.is_method or not function.body.decorators
    for spelling, paths in _searches(ev, function).items():
        if paths is None or len(paths) > _MOST_FILES:
            paths, are_all = [function.file.path], False
        sites = list(ev.files.sites(spelling, paths))
        calls = [CallSite(at, s.call) for at, s in sites if s.role == "calls" and s.call >= 0]
        # Code that a test calls is also given mocks; its real callers say more.
        real = [call for call in calls if function.file.is_sample or not call.scope.file.is_sample]
        found += (real or calls)[:_MOST_CALLS]
        is_handed_on = spelling == function.name and len(calls) < len(sites)
        are_all &= len(real) <= _MOST_CALLS and not is_handed_on and bool(real or not calls)
    return found, are_all


def _searches(ev: Evaluation, function: Scope) -> dict[str, list[str] | None]:
    """The files to look in, for each spelling of a call; None where they are too many."""
    own = function.file.path
    if function.parent.kind == "function":
        return {function.name: [own]}
    if not (function.is_method and function.name in CONSTRUCTORS):
        return {function.name: _if_few(ev, function.name)}
    below = ev.hierarchy.descendants(function.parent)
    heirs = ev.hierarchy.heirs(function)[:_MOST_FILES]
    return {
        function.name: sorted({own, *(cls.file.path for cls in below)}),
        "cls": [own],
        **{cls.name: _if_few(ev, cls.name) for cls in heirs},
    }


def _if_few(ev: Evaluation, word: str) -> list[str] | None:
    is_rare = ev.files.count(word, _MOST_FILES + 1) <= _MOST_FILES
    return ev.files.mentioning(word) if is_rare else None
