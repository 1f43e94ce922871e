# START_MODULE_CONTRACT
#   PURPOSE: Looks up attributes.
#   SCOPE: Methods in their real order, overrides, fields, properties and descriptors.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   lookup - what an attribute is, with properties not yet run
#   is_property - whether reading a method runs it
#   read - what reading an attribute gives
# END_MODULE_MAP

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from doubled_graph.languages.python.calls import forms, models
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.asking import Evaluation
from doubled_graph.languages.python.calls.hierarchy import Ancestor, method_of
from doubled_graph.languages.python.calls.receivers import possible_subclasses
from doubled_graph.languages.python.calls.scopes import Scope
from doubled_graph.languages.python.calls.values import Values

_PROPERTIES = ("property", "reify", "getter", "cached_attribute", "lazy_attribute", "declared_attr")
_IMPLICIT_CLASS_METHODS = ("__init_subclass__", "__class_getitem__")


def read(ev: Evaluation, owner: v.Value, name: str) -> Values:
    found = lookup(ev, owner, name)
    getters = frozenset(value.getter for value in found if isinstance(value, v.Property))
    if not getters:
        return found
    return ev.call(getters) | {value for value in found if not isinstance(value, v.Property)}


def lookup(ev: Evaluation, owner: v.Value, name: str) -> Values:
    match owner:
        case v.Instance() if name == "__class__":
            return v.one(forms.class_of(owner))
        case v.Object():
            return ev.budget.remember(_of_object, ev, owner, name)
        case v.Module():
            return ev.of_origins(ev.names.member(owner, name))
        case v.Outside():
            return v.one(owner.attribute(name))
        case v.Super():
            return _of_super(ev, owner, name)
        case v.Container(kind=models.QUERY):
            return models.of_query(ev, owner, name)
        case v.Container():
            return v.one(v.ContainerMethod(owner, name))
        case v.TypeVariable():
            limits = forms.instances(ev.force(owner.bound or v.ANY))
            known = (limit for limit in limits if not isinstance(limit, v.TypeVariable))
            return v.union(lookup(ev, limit, name) for limit in known)
        case v.Function() if not owner.scope.body.decorators:
            return v.FOREIGN
    return v.ANY


def _of_object(ev: Evaluation, owner: v.Object, name: str) -> Values:
    hierarchy = ev.hierarchy
    order = hierarchy.order(owner.cls)
    found, is_settled = _inherited(ev, owner, order, name)
    actual = hierarchy.order(owner.assigned) if owner.assigned else ()
    if found and actual and hierarchy.definer(actual, name) not in order:
        found = frozenset(map(_displaced, found))
    is_private = name.startswith("__") and not name.endswith("__")
    if owner.open and not is_private:
        below = v.union(_from_subclasses(ev, owner, name, with_data=not is_settled))
        found = below | (found or v.NONE) if below else found
    found = models.member(ev, owner, order, name, found)
    return _not_found(ev, owner, order, name) if found is None else found


def _displaced(value: v.Value) -> v.Value:
    return replace(value, displaced=True) if isinstance(value, v.Function) else value


def _inherited(
    ev: Evaluation, owner: v.Object, order: Sequence[Ancestor], name: str
) -> tuple[Values | None, bool]:
    """None if no class has it. Also says whether an annotation or a `def` settles what it is."""
    definer = ev.hierarchy.definer(order, name)
    places: list[tuple[Scope, p.Ref]] = []
    for cls in (ancestor for ancestor in order if isinstance(ancestor, Scope)):
        own = [(cls, cls.names[name])] if name in cls.names else []
        for scope, ref in (*own, *cls.stores(name)):
            is_annotated = isinstance(scope.node(ref), p.Typed)
            if is_annotated and not places and v.is_complete(found := _held(ev, owner, scope, ref)):
                is_only = len(own) + len(cls.stores(name)) == 1
                return _with_assigned(ev, found, scope, ref) if is_only else found, True
        places += [*(own if cls is definer else ()), *cls.stores(name)]
        if cls is definer and method_of(cls, name):
            found = _held(ev, owner, *own[0])
            if any(isinstance(value, v.Property) for value in found):
                return found, True
            break
    if not places:
        return (v.INHERITED if definer else None), False
    return v.union(_held(ev, owner, scope, ref) for scope, ref in places), False


def _with_assigned(ev: Evaluation, declared: Values, scope: Scope, ref: p.Ref) -> Values:
    node = scope.node(ref)
    if not isinstance(node, p.Typed) or isinstance(scope.node(node.value), p.Argument):
        return declared
    match [*declared, *ev.follow(scope, node.value)] if len(declared) == 1 else []:
        case [v.Object() as promised, v.Object() as given]:
            actual = given.assigned or given.cls
            return declared if actual is promised.cls else v.one(replace(promised, assigned=actual))
    return declared


def _held(ev: Evaluation, owner: v.Object, scope: Scope, ref: p.Ref) -> Values:
    """The value of a class-level binding, or of a field that a method assigns."""
    node = scope.node(ref)
    if scope.kind != "class":
        return forms.for_receiver(ev, v.detached(ev.follow(scope, ref)), owner)
    if _is_enum_member(ev, owner, node):
        return v.one(v.Instance(owner.cls))
    if isinstance(node, p.Call) and (related := models.declared(ev, owner, scope, ref)):
        return related
    if isinstance(node, p.Call) and _is_made_by_a_library(ev, scope, node):
        return v.ANY  # often a descriptor, like an ORM's relation
    found = ev.value(scope, ref) if isinstance(node, p.Defined) else ev.follow(scope, ref)
    bound = v.union(_bound(ev, owner, value) for value in found)
    return forms.for_receiver(ev, bound, owner)


def _is_enum_member(ev: Evaluation, owner: v.Object, node: p.Node | None) -> bool:
    if not isinstance(owner, v.Class) or isinstance(node, p.Defined | p.Either):
        return False
    bases = (base for base in ev.hierarchy.order(owner.cls) if isinstance(base, v.Outside))
    return any(base.name.endswith(("Enum", "Flag", "Choices")) for base in bases)


def _is_made_by_a_library(ev: Evaluation, scope: Scope, call: p.Call) -> bool:
    makers = ev.names.definitions(scope, call.callee)
    return any(isinstance(maker, v.Outside) and maker.is_third_party for maker in makers)


def _bound(ev: Evaluation, owner: v.Object, value: v.Value) -> Values:
    if isinstance(value, v.Function) and not value.receiver:
        function = value.scope
        if function.is_decorated("staticmethod") or function.name == "__new__":
            return v.one(value)
        if function.is_decorated("classmethod") or function.name in _IMPLICIT_CLASS_METHODS:
            return v.one(v.Function(function, forms.class_of(owner)))
        if is_property(ev, function):
            is_read = isinstance(owner, v.Instance) or not function.is_decorated("property")
            return v.one(v.Property(v.Function(function, owner))) if is_read else v.FOREIGN
        return v.one(v.Function(function, owner) if isinstance(owner, v.Instance) else value)
    if isinstance(value, v.Property):
        return v.one(v.Property(replace(value.getter, receiver=owner)))
    if isinstance(value, v.Instance) and ev.hierarchy.defines(value.cls, "__get__"):
        return ev.budget.spend(1, v.NONE, ev.call_method, value, "__get__") - {value}
    return v.one(value)


def is_property(ev: Evaluation, function: Scope) -> bool:
    for spelled, ref in function.body.decorators:
        if spelled.lower().endswith(_PROPERTIES):
            return True
        for origin in ev.names.definitions(function.parent, ref):
            if isinstance(origin, v.Outside) and origin.name.endswith("property"):
                return True
            if isinstance(origin, Scope) and "method" not in spelled and _is_descriptor(ev, origin):
                return True
    return False


def _is_descriptor(ev: Evaluation, cls: Scope) -> bool:
    return ev.hierarchy.defines(cls, "__get__") and not ev.hierarchy.defines(cls, "__call__")


def _from_subclasses(
    ev: Evaluation, owner: v.Object, name: str, *, with_data: bool
) -> Iterator[Values]:
    hierarchy = ev.hierarchy
    others = hierarchy.added_below(owner.cls, name)
    below = possible_subclasses(ev, owner) if others else []
    winners = {hierarchy.definer(hierarchy.order(cls), name) for cls in below}
    if hierarchy.is_protocol(owner.cls):
        implementers = hierarchy.implementers(owner.cls, name)
        yield from (_as_override(_held(ev, owner, c, c.names[name])) for c in implementers)
    for cls in others:
        if cls in winners and (with_data or method_of(cls, name)):
            yield _as_override(_held(ev, owner, cls, cls.names[name]))
        for scope, ref in cls.stores(name) if with_data else ():
            yield _as_override(_held(ev, owner, scope, ref))


def _as_override(found: Values) -> Values:
    return frozenset(map(_marked, found))


def _marked(value: v.Value) -> v.Value:
    if isinstance(value, v.Property):
        return v.Property(replace(value.getter, override=True))
    return replace(value, override=True) if isinstance(value, v.Function) else value


def _not_found(ev: Evaluation, owner: v.Object, order: Sequence[Ancestor], name: str) -> Values:
    if isinstance(owner, v.Class) and (found := _of_metaclass(ev, owner, name)):
        return found
    # The objects of a metaclass are classes, with members of their own.
    is_meta = v.Outside("builtins.type") in order or v.Outside("abc.ABCMeta") in order
    is_dynamic = is_meta or v.UNKNOWN in order or ev.hierarchy.defines(owner.cls, "__getattr__")
    has_outside_base = any(isinstance(ancestor, v.Outside) for ancestor in order)
    if name in dir(type):
        return v.FOREIGN
    return v.INHERITED if has_outside_base and not is_dynamic else v.ANY


def _of_metaclass(ev: Evaluation, owner: v.Class, name: str) -> Values:
    for cls in ev.hierarchy.classes(owner.cls):
        if metaclasses := ev.follow(cls.parent, cls.body.metaclass):
            return ev.budget.spend(1, v.NONE, ev.attribute, forms.instances(metaclasses), name)
    return v.NONE


def _of_super(ev: Evaluation, owner: v.Super, name: str) -> Values:
    """A subclass may put other classes between this one and its own bases."""
    hierarchy, cls = ev.hierarchy, owner.after
    rest = hierarchy.order(cls)[1:]
    definer = hierarchy.definer(rest, name)
    found = v.ANY if v.UNKNOWN in rest else v.INHERITED
    if isinstance(definer, Scope):
        found = _held(ev, owner.receiver, definer, definer.names[name])
    for below in hierarchy.descendants(cls) if hierarchy.added_below(cls, name) else ():
        order = hierarchy.order(below)
        other = hierarchy.definer(order[order.index(cls) + 1 :], name) if cls in order else None
        if isinstance(other, Scope) and other is not definer:
            found |= _as_override(_held(ev, owner.receiver, other, other.names[name]))
    return found
