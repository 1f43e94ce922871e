# START_MODULE_CONTRACT
#   PURPOSE: Knows how values pass through the language's own collections and functions.
#   SCOPE: Iteration, indexing, `with`, operators, and calls that hand back what they are given.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   element - what iterating or unpacking gives
#   item - what indexing gives
#   entered - what `with` gives
#   operation - what a binary operator gives
#   call_outside - what a built-in or third-party call gives
#   allocated - what `object.__new__(cls)` gives
#   call_container_method - what a method of a collection gives
# END_MODULE_MAP


from doubled_graph.languages.python.calls import forms
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.asking import Evaluation
from doubled_graph.languages.python.calls.scopes import CallSite, Scope
from doubled_graph.languages.python.calls.values import Later, Values

_COLLECTS = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "deque", "islice")
_PICKS = ("next", "min", "max", "choice", "heappop")
_HANDS_BACK = (
    *(
        "copy.copy",
        "copy.deepcopy",
        "functools.partial",
        "functools.update_wrapper",
        "weakref.proxy",
    ),
    *("builtins.staticmethod", "builtins.classmethod", "dataclasses.replace", "asyncio.run"),
    *("asyncio.wait_for", "asyncio.create_task", "functools.cache", "functools.partialmethod"),
)
# These give back something that was put in elsewhere, which may be the project's own.
_RETRIEVING_METHODS = (
    *("get", "pop", "popleft", "popitem", "setdefault", "get_nowait", "values", "items", "result"),
    *("first", "one", "all", "load", "enter_context", "enter_async_context", "run_until_complete"),
)
_RETRIEVING_FUNCTIONS = (
    *("builtins.getattr", "builtins.eval", "builtins.globals", "builtins.locals", "builtins.vars"),
    *("builtins.__import__", "importlib.import_module", "functools.reduce", "sys.modules.get"),
    *("pickle.load", "pickle.loads", "builtins.type", "builtins.sum"),
    *("types.SimpleNamespace", "threading.local", "argparse.Namespace", "collections.namedtuple"),
)
_TAKES_ONE = ("get", "pop", "popleft", "setdefault", "get_nowait", "__getitem__", "__next__")


def element(ev: Evaluation, iterable: v.Value, position: int | None) -> Values:
    match iterable:
        case v.Container(kind="tuple") if position is not None:
            is_inside = -len(iterable.items) <= position < len(iterable.items)
            return ev.force(iterable.items[position]) if is_inside else v.NONE
        case v.Container(kind="tuple"):
            return v.union(map(ev.force, iterable.items))
        case v.Container():
            return ev.force(iterable.items[0])
        case v.Instance():
            return ev.budget.spend(2, v.NONE, _iterated, ev, iterable, position)
        case v.Class():  # an enumeration
            return v.one(forms.instance_of(iterable))
    return v.ANY


def _iterated(ev: Evaluation, owner: v.Instance, position: int | None) -> Values:
    defines = ev.hierarchy.defines
    for step in ("__next__", "__anext__"):
        if defines(owner.cls, step):
            return ev.call_method(owner, step)
    for start in ("__iter__", "__aiter__"):
        if defines(owner.cls, start):
            return ev.elements(ev.call_method(owner, start))
    if position is not None and any(base == "NamedTuple" for base, _ in owner.cls.body.bases):
        return v.union(ev.attribute(v.one(owner), n) for n in [*owner.cls.names][position:][:1])
    return ev.elements(forms.outside_bases(ev, owner), position) or v.ANY


def item(ev: Evaluation, of: v.Value, scope: Scope, index: p.Index) -> Values:
    match of:
        case v.Container(kind="dict"):
            return ev.force(of.items[1])
        case v.Container():
            return element(ev, of, index.position)
        case v.Class():
            given = (forms.type_argument(ev.value(scope, key)) for key in index.keys)
            return v.one(v.Class(of.cls, of.open, tuple(given)))
        case v.Instance() if ev.hierarchy.defines(of.cls, "__getitem__"):
            return ev.call_method(of, "__getitem__")
        case v.Instance():
            return v.union(item(ev, b, scope, index) for b in forms.outside_bases(ev, of)) or v.ANY
        case v.Form():
            return v.one(of)
        case v.Outside():
            is_type = of.name.rpartition(".")[2][:1].isupper()
            form = forms.subscripted(ev, of.name, scope, index.keys)
            return form or (v.one(of) if is_type else v.ANY)
    return v.ANY


def entered(ev: Evaluation, manager: v.Value, method: str) -> Values:
    if isinstance(manager, v.Container):
        return ev.force(manager.items[0]) if manager.kind == "context" else v.ANY
    if isinstance(manager, v.Instance) and not ev.hierarchy.defines(manager.cls, method):
        return v.one(manager)
    return ev.call_method(manager, method)


def operation(ev: Evaluation, scope: Scope, node: p.Operation) -> Values:
    left = ev.value(scope, node.left)
    objects = frozenset(value for value in left if isinstance(value, v.Instance))
    found = v.union(ev.call_method(value, node.method) for value in objects if node.method)
    joins = node.method == "__or__" or any(isinstance(value, v.Container) for value in left)
    if joins and not objects:
        found |= ev.value(scope, node.right)
    return found | (left - objects) or v.ANY


def call_container_method(
    ev: Evaluation, method: v.ContainerMethod, site: CallSite | None
) -> Values:
    items, is_dict = method.of.items, method.of.kind == "dict"
    if method.name in _TAKES_ONE and items:
        default = ev.value(site.scope, site.positional(1)) if site and is_dict else v.NONE
        return default | ev.force(items[-1])
    if is_dict and method.name in ("items", "iteritems", "popitem"):
        pair = v.container("tuple", *items)
        return pair if method.name == "popitem" else v.container("list", pair)
    if is_dict and method.name in ("keys", "values", "iterkeys", "itervalues"):
        return v.container("list", items[method.name.endswith("values")])
    return v.one(method.of) if method.name in ("copy", "union", "difference") else v.FOREIGN


def call_outside(ev: Evaluation, callee: v.Outside, site: CallSite | None) -> Values:
    module, _, name = callee.name.rpartition(".")
    found = _passed_through(ev, callee.name, site) if site and module else None
    if found is not None:
        return found
    retrieves = callee.name in _RETRIEVING_FUNCTIONS if module else name in _RETRIEVING_METHODS
    if retrieves or (site and _is_given_a_class(ev, site)):
        return v.ANY
    is_library = callee.opaque or callee.from_library or callee.is_third_party
    is_constructor = name[:1].isupper()
    return v.one(v.Outside("", is_library and not is_constructor, is_library))


def allocated(ev: Evaluation, site: CallSite) -> Values:
    given = ev.value(site.scope, site.positional(0))
    return ev.call(frozenset(cls for cls in given if isinstance(cls, v.Class))) or v.ANY


def _is_given_a_class(ev: Evaluation, site: CallSite) -> bool:
    """A registry or an ORM that is handed one of the project's classes may return its objects."""
    origins = ev.names.definitions(site.scope, site.positional(0))
    return any(isinstance(origin, Scope) and origin.kind == "class" for origin in origins)


def _passed_through(ev: Evaluation, dotted: str, site: CallSite) -> Values | None:
    def given(position: int) -> Values:
        return ev.value(site.scope, site.positional(position))

    name, count = dotted.rpartition(".")[2], len(site.call.positional)
    if dotted in _HANDS_BACK:
        return given(0)
    if name in _COLLECTS and count:
        return v.container("list", ev.elements(given(0)))
    if name in _PICKS:
        return ev.elements(given(0)) | given(1)
    match name:
        case "super":
            return _super(ev, site)
        case "cast" if count == 2:
            declared = forms.instances(given(0))
            return declared if v.is_known(declared) else given(1)
        case "type" if count == 1:
            return frozenset(
                forms.class_of(of) if isinstance(of, v.Instance) else v.UNKNOWN for of in given(0)
            )
        case "__new__" if count:
            return allocated(ev, site)
        case "TypeVar":
            bound = site.call.keywords.get("bound", p.ANYTHING)
            return v.one(v.TypeVariable(Later(site.scope, site.ref), Later(site.scope, bound)))
        case "Depends" | "Security" if count or "dependency" in site.call.keywords:
            named = site.call.keywords.get("dependency", site.positional(0))
            return v.union(_provided(ev, provider) for provider in ev.value(site.scope, named))
        case "get_object_or_404" if count:
            return v.union(element(ev, rows, None) for rows in given(0))
        case "NewType":
            return given(1)
        case "property" | "cached_property":
            return frozenset(v.Property(f) for f in given(0) if isinstance(f, v.Function)) or v.ANY
        case "field" | "Field":
            factory = site.call.keywords.get("default_factory", p.ANYTHING)
            return ev.call(ev.value(site.scope, factory))
        case "ref" | "closing" | "nullcontext":
            return v.container("callable" if name == "ref" else "context", given(0))
        case "enumerate":
            return v.container("list", v.container("tuple", v.FOREIGN, ev.elements(given(0))))
        case "zip":
            columns = (ev.elements(given(position)) for position in range(count))
            return v.container("list", v.container("tuple", *columns))
        case "chain":
            return v.container("list", ev.elements(v.union(map(given, range(count)))) or v.ANY)
        case "filter" | "map" if dotted.startswith("builtins."):
            return v.container(
                "list", ev.call(given(0)) if name == "map" else ev.elements(given(1))
            )
        case "dict" | "OrderedDict" if count:
            return (
                frozenset(d for d in given(0) if isinstance(d, v.Container) and d.kind == "dict")
                or None
            )
        case "defaultdict":
            return v.container("dict", v.ANY, ev.call(given(0)))
    return None


def _provided(ev: Evaluation, provider: v.Value) -> Values:
    """A dependency that yields hands over what it yields."""
    result = ev.call(v.one(provider))
    yields = isinstance(provider, v.Function) and provider.scope.body.yielded is not None
    return ev.elements(result) if yields else result


def _super(ev: Evaluation, site: CallSite) -> Values:
    method = site.scope
    while method.kind != "module" and not method.is_method:
        method = method.parent
    if len(site.call.positional) == 2:
        named, receivers = (ev.value(site.scope, ref) for ref in site.call.positional)
        classes = [value.cls for value in named if isinstance(value, v.Class)]
    elif method.is_method and method.body.formals:
        classes, receivers = [method.parent], ev.value(method, 0)
    else:
        return v.ANY
    objects = [receiver for receiver in receivers if isinstance(receiver, v.Object)]
    return frozenset(v.Super(cls, receiver) for cls in classes for receiver in objects) or v.ANY
