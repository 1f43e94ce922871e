# START_MODULE_CONTRACT
#   PURPOSE: Works out what an expression may be when the code runs.
#   SCOPE: On demand, and within a budget.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Evaluator - the values of expressions in one snapshot
#   Evaluators - a thorough one, and a quick one for very common names
# END_MODULE_MAP

import io
from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from doubled_graph.languages.python.calls import flows, forms, library, members
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.budget import Budget
from doubled_graph.languages.python.calls.hierarchy import Hierarchy
from doubled_graph.languages.python.calls.names import Names, Origin
from doubled_graph.languages.python.calls.scopes import CallSite, Files, Scope
from doubled_graph.languages.python.calls.values import Later, Values
from doubled_graph.languages.python.modules import Modules

_CONSTANTS = {p.ANYTHING: v.ANY, p.NOTHING: v.NONE, p.LITERAL: v.FOREIGN}
# A value that may be this many things tells no more than a name does.
_MOST_VALUES = 40
_STEPS_TO_SHAPE = 5
_MOST_FILES_TO_BE_THOROUGH = 120
_MOST_OVERRIDES = 12
_MOST_FILES_FOR_SHAPE = 30


class Evaluator:
    def __init__(self, files: Files, names: Names, hierarchy: Hierarchy, *, searches: bool) -> None:
        self.files, self.names, self.hierarchy = files, names, hierarchy
        self.searches = searches
        """Whether it looks through the repository for a parameter's callers or a value's shape."""
        self.budget = Budget(files.sources.grounds)

    def value(self, scope: Scope, ref: p.Ref) -> Values:
        return _CONSTANTS[ref] if ref < 0 else self.budget.remember(_evaluate, self, scope, ref)

    def receiver(self, scope: Scope, ref: p.Ref) -> Values:
        """The value of an expression whose attribute is wanted."""
        found = self.value(scope, ref)
        if ref < 0 or not self.searches or v.is_complete(found):
            return found
        return found | self.budget.spend(_STEPS_TO_SHAPE, v.NONE, _by_shape, self, scope, ref)

    def follow(self, scope: Scope, ref: p.Ref) -> Values:
        """The value of an expression somewhere else, which costs a step."""
        if ref < 0:
            return _CONSTANTS[ref]
        found = self.budget.spend(1, v.ANY, self.value, scope, ref)
        return found if len(found) <= _MOST_VALUES else v.ANY

    def force(self, item: Values | Later) -> Values:
        return self.follow(item.scope, item.ref) if isinstance(item, Later) else item

    def of_origins(self, origins: Iterable[Origin]) -> Values:
        return v.union(map(self._of_origin, origins))

    def _of_origin(self, origin: Origin) -> Values:
        if isinstance(origin, Scope):
            return v.one(v.Class(origin) if origin.kind == "class" else v.Function(origin))
        return self.force(origin) if isinstance(origin, Later) else v.one(origin)

    def attribute(self, owners: Values, name: str) -> Values:
        return v.union(members.read(self, owner, name) for owner in owners)

    def call(self, callees: Values, site: CallSite | None = None) -> Values:
        return _of_call(self, callees, site)

    def call_method(self, owner: v.Value, name: str, site: CallSite | None = None) -> Values:
        return self.call(members.read(self, owner, name), site)

    def elements(self, iterables: Values, position: int | None = None) -> Values:
        return v.union(library.element(self, iterable, position) for iterable in iterables)


class Evaluators:
    def __init__(self, files: Files, modules: Modules) -> None:
        self.files = files
        names = Names(files, modules)
        self.hierarchy = Hierarchy(files, names)
        self.thorough = Evaluator(files, names, self.hierarchy, searches=True)
        self.quick = Evaluator(files, names, self.hierarchy, searches=False)

    def for_name(self, spelling: str) -> Evaluator:
        """A name like `get` has thousands of sites, and a question about it must still be quick."""
        return self.quick if self.is_everywhere(spelling) else self.thorough

    def is_everywhere(self, spelling: str) -> bool:
        return (
            self.files.count(spelling, _MOST_FILES_TO_BE_THOROUGH + 1) > _MOST_FILES_TO_BE_THOROUGH
        )


def _evaluate(ev: Evaluator, scope: Scope, ref: p.Ref) -> Values:
    match node := scope.body.nodes[ref]:
        case p.Attribute():
            return ev.attribute(ev.receiver(scope, node.of), node.name)
        case p.Name() | p.Imported() | p.Defined():
            return ev.of_origins(ev.names.origins(scope, ref))
        case p.Call():
            return ev.call(ev.value(scope, node.callee), CallSite(scope, ref))
        case p.Argument():
            return flows.parameter(ev, scope, node.index)
        case p.Either():
            return v.union(ev.value(scope, option) for option in node.options)
        case p.Variable():
            return ev.follow(scope, node.value)
        case p.Carried():
            later = ev.budget.spend(4, v.NONE, ev.value, scope, node.later)
            return ev.value(scope, node.before) | later
        case p.Collection():
            return v.container(node.kind, *(Later(scope, item) for item in node.items))
        case p.Element():
            return ev.elements(ev.value(scope, node.of), node.position)
        case p.Index():
            return v.union(library.item(ev, of, scope, node) for of in ev.value(scope, node.of))
        case p.Entered():
            return v.union(library.entered(ev, of, node.method) for of in ev.value(scope, node.of))
        case p.Typed():
            declared = forms.instances(ev.value(scope, node.annotation))
            if v.is_complete(declared):
                return declared
            return (declared - v.ANY) | (ev.value(scope, node.value) or v.ANY)
        case p.Reassigned():
            return _reassigned(ev, scope, node)
        case p.Narrowed():
            return forms.narrowed(ev, scope, node)
        case p.Operation():
            return library.operation(ev, scope, node)
        case p.TypeParameter():
            return v.one(v.TypeVariable(Later(scope, ref), Later(scope, node.bound)))


def _reassigned(ev: Evaluator, scope: Scope, node: p.Reassigned) -> Values:
    found = ev.value(scope, node.value)
    if found and all(isinstance(value, v.Object | v.Function) for value in found):
        return found
    declared = ev.value(scope, node.declared)
    return (found - v.ANY) | declared if v.is_known(declared) else found or v.ANY


def _of_call(ev: Evaluator, callees: Values, site: CallSite | None) -> Values:
    overrides = {c for c in callees if isinstance(c, v.Function) and c.override}
    declared = callees - overrides
    if any(isinstance(c, v.Container) and c.kind == "callable" for c in declared):
        declared -= v.ANY  # `Callable[..., Pot]` leaves the function open, but not its result
    found = v.union(_result(ev, callee, site) for callee in declared)
    is_promised = any(isinstance(c, v.Function) and c.scope.body.annotation >= 0 for c in declared)
    if not overrides or (is_promised and v.is_known(found)):
        return found
    if len(overrides) > _MOST_OVERRIDES:
        return found | v.ANY
    return found.union(*(_result(ev, callee, site) for callee in overrides))


def _result(ev: Evaluator, callee: v.Value, site: CallSite | None) -> Values:
    match callee:
        case v.Class():
            return v.one(forms.instance_of(callee))
        case v.Function():
            return _returned(ev, callee, site)
        case v.Outside():
            return library.call_outside(ev, callee, site)
        case v.Inherited() if site and site.method_name == "__new__":
            return library.allocated(ev, site)
        case v.ContainerMethod():
            return library.call_container_method(ev, callee, site)
        case v.Container(kind="callable"):
            return ev.force(callee.items[0])
        case v.Instance():
            return ev.budget.spend(2, v.NONE, ev.call_method, callee, "__call__", site)
        case v.Form():
            return callee.instances
    return v.ANY


def _returned(ev: Evaluator, function: v.Function, site: CallSite | None) -> Values:
    """The annotation, or else the body; `self` and type variables are filled in."""
    scope = function.scope
    found = forms.instances(ev.follow(scope.parent, scope.body.annotation))
    if scope.body.annotation == p.NOTHING or v.UNKNOWN in found:
        found = (found - v.ANY) | _from_body(ev, function, site)
    if not scope.is_method and not scope.body.decorators:
        found = frozenset(_as_made(ev, scope, value) for value in found)
    if forms.is_generic(found):
        found = forms.for_call(ev, found, function, site)
    if scope.is_decorated("contextmanager", "asynccontextmanager"):
        return v.container("context", ev.elements(found))
    return found


def _as_made(ev: Evaluator, function: Scope, promised: v.Value) -> v.Value:
    """`def shelf() -> Shelf: return Shelf()` never gives a subclass."""
    body = function.body
    made = function.node(body.returned)
    if isinstance(promised, v.Instance) and isinstance(made, p.Call) and not body.passed_back:
        named = function.node(made.callee)
        callee = named.of if isinstance(named, p.Index) else made.callee
        if ev.names.definitions(function, callee) == [promised.cls]:
            return replace(promised, open=False)
    return promised


def _from_body(ev: Evaluator, function: v.Function, site: CallSite | None) -> Values:
    scope: Scope = function.scope
    if scope.body.yielded is not None:
        return v.container("list", Later(scope, scope.body.yielded))
    found = ev.follow(scope, scope.body.returned)
    for index in scope.body.passed_back:
        found |= forms.argument(ev, function, site, index)
    return found


def _by_shape(ev: Evaluator, scope: Scope, ref: p.Ref) -> Values:
    """An unknown value's class, if only one family has all the attributes used on it."""
    used = scope.attributes_used_on(ref)
    telling = sorted(used - _common_names())
    if len(used) < 2 or not telling:
        return v.NONE
    return ev.budget.remember(_fitting, ev, used, tuple(telling), scope.file.is_sample)


def _fitting(
    ev: Evaluator, used: frozenset[str], telling: tuple[str, ...], in_sample: bool
) -> Values:
    count, rarest = min((ev.files.count(name, _MOST_FILES_FOR_SHAPE + 1), name) for name in telling)
    if count > _MOST_FILES_FOR_SHAPE:
        return v.NONE
    paths = ev.files.mentioning(rarest)
    files = ev.files.load(path for path in paths if in_sample or not ev.files.is_sample(path))
    owners = [cls for file in files for cls in file.classes() if _has(cls, rarest)]
    family = (below for cls in owners for below in (cls, *ev.hierarchy.descendants(cls)))
    fitting = {cls for cls in family if all(_inherits(ev, cls, name) for name in used)}
    tops = [cls for cls in fitting if fitting.isdisjoint(ev.hierarchy.classes(cls)[1:])]
    return v.one(v.Instance(tops[0], open=True)) if len(tops) == 1 else v.NONE


def _has(cls: Scope, name: str) -> bool:
    return name in cls.names or cls.is_assigned(name)


def _inherits(ev: Evaluator, cls: Scope, name: str) -> bool:
    return any(_has(ancestor, name) for ancestor in ev.hierarchy.classes(cls))


@cache
def _common_names() -> frozenset[str]:
    kinds = (str, bytes, int, list, dict, set, type, BaseException)
    files = (io.TextIOWrapper, io.BufferedReader, io.BytesIO)
    return frozenset(name for kind in (*kinds, *files) for name in dir(kind))
