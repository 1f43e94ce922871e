# START_MODULE_CONTRACT
#   PURPOSE: Says what one site leads to, and how sure that is.
#   SCOPE: Scoping gives exact targets, values give inferred ones, and a name alone gives guesses.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Lead - one target of a site
#   Leads - the targets of sites
# END_MODULE_MAP

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from doubled_graph.languages.facts import Confidence, Symbol, UseKind
from doubled_graph.languages.python.calls import members
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.evaluator import Evaluator
from doubled_graph.languages.python.calls.flows import has_receiver
from doubled_graph.languages.python.calls.guesses import Guesses
from doubled_graph.languages.python.calls.hierarchy import Hierarchy, method_of
from doubled_graph.languages.python.calls.scopes import Scope
from doubled_graph.languages.python.calls.values import Later, Values

_RUNS = ("calls", "decorates")
# Past this, the declared type says little more than the method's name does.
_WIDEST_DISPATCH = 12
_WIDEST_WITH_DEFAULT = 3  # where the base's method does the work, few calls reach each override


class Lead(Struct, frozen=True):
    target: Symbol
    named: Scope | Symbol
    """What the site has to spell, by its own name or another: for a constructor, the class."""
    kind: UseKind
    confidence: Confidence
    override: Scope | None = None
    """The target, where it is reached by overriding another."""
    skipped: int | None = None
    """How many arguments fill the receiver; None where the arguments are not the target's."""


class Leads:
    def __init__(self, evaluator: Evaluator) -> None:
        self._ev = evaluator
        self._guesses = Guesses(evaluator)

    def of(self, scope: Scope, site: p.Site, spelling: str) -> Iterator[Lead]:
        if site.role == "carries":
            return
        for variable in self._ev.names.variables(scope, site.node):
            yield Lead(variable, variable, "references", "exact")
        found = self.values(scope, site)
        leads = list(self._known(scope, site, spelling, found))
        yield from self._weighed(leads, scope, site)
        if not v.is_complete(found):
            for candidate in self._guesses.candidates(scope, site, spelling):
                yield from self._guessed(candidate, site)

    def _known(self, scope: Scope, site: p.Site, spelling: str, found: Values) -> Iterator[Lead]:
        if not any(map(_scope_of, found)):
            return
        definitions = self._ev.names.definitions(scope, site.node)
        is_member = self._is_exact_member(scope, site, found)
        for value in found:
            target = _scope_of(value)
            if not target or (isinstance(value, v.Instance) and site.role not in _RUNS):
                continue
            is_run = site.role in _RUNS or isinstance(value, v.Property)
            if is_run or target.name == spelling or target in definitions:
                is_exact = is_member or definitions == [target]
                yield from self._to(value, site, "exact" if is_exact else "inferred")

    def _weighed(self, leads: list[Lead], scope: Scope, site: p.Site) -> Iterator[Lead]:
        among = len({lead.target for lead in leads if lead.override})
        node = scope.node(site.node) if among else None
        caller = self._method_of_receiver(scope, node.of) if isinstance(node, p.Attribute) else None
        declared = (lead.named for lead in leads if among and not lead.override)
        has_default = any(isinstance(each, Scope) and _does_the_work(each) for each in declared)
        is_wide = among > (_WIDEST_WITH_DEFAULT if has_default else _WIDEST_DISPATCH)
        for lead in leads:
            if lead.override and not _is_likely(self._ev.hierarchy, lead.override, is_wide, caller):
                lead = replace(lead, confidence="guess")
            yield lead

    def _method_of_receiver(self, scope: Scope, ref: p.Ref) -> Scope | None:
        """The method whose first parameter an expression is."""
        match self._ev.names.definitions(scope, ref):
            case [Later(scope=method, ref=0)] if method.is_method and method.body.formals:
                return method if has_receiver(method) else None
        return None

    def values(self, scope: Scope, site: p.Site) -> Values:
        ev, node = self._ev, scope.node(site.node)
        if not isinstance(node, p.Attribute):
            return ev.value(scope, site.node)
        owners = ev.receiver(scope, node.of)
        found = v.union(members.lookup(ev, owner, node.name) for owner in owners)
        if any(isinstance(owner, v.Container) and owner.abstract for owner in owners):
            found |= v.ANY
        is_held = site.role == "calls" and any(isinstance(value, v.Property) for value in found)
        return found | ev.value(scope, site.node) if is_held else found

    def has_unknown_receiver(self, scope: Scope, site: p.Site) -> bool:
        node = scope.node(site.node)
        if not isinstance(node, p.Attribute):
            return False
        owners = self._ev.receiver(scope, node.of)
        is_opaque = any(isinstance(owner, v.Outside) and owner.may_be_ours for owner in owners)
        return is_opaque or not v.is_complete(owners)

    def _is_exact_member(self, scope: Scope, site: p.Site, found: Values) -> bool:
        """A member of `self`, `cls`, `super()` or a class that is named outright."""
        node = scope.node(site.node)
        declared = [value for value in found if not _is_override(value)]
        if not isinstance(node, p.Attribute) or len(declared) != 1:
            return False
        target, owners = _scope_of(declared[0]), self._ev.value(scope, node.of)
        if not target or target.name != node.name or len(owners) != 1:
            return False
        (owner,) = owners
        cls = owner.after if isinstance(owner, v.Super) else getattr(owner, "cls", None)
        order = self._ev.hierarchy.order(cls) if cls else ()
        if target.parent not in order:
            return False
        if not all(isinstance(earlier, Scope) for earlier in order[: order.index(target.parent)]):
            return False  # a base from outside may have it too
        is_named = self._ev.names.definitions(scope, node.of) == [cls]
        return (
            isinstance(owner, v.Super) or is_named or bool(self._method_of_receiver(scope, node.of))
        )

    def _to(self, value: v.Value, site: p.Site, confidence: Confidence) -> Iterator[Lead]:
        kind: UseKind = "calls" if site.role in ("implies", "carries") else site.role
        if isinstance(value, v.Property):
            value, kind = value.getter, "calls"
            skipped = None
        else:
            skipped = 0 if site.role == "calls" else None
        if isinstance(value, v.Function):
            scope = value.scope
            level = "guess" if value.displaced else "inferred" if value.override else confidence
            is_unbound = scope.is_method and not value.receiver
            if skipped is not None and is_unbound and not scope.is_decorated("staticmethod"):
                skipped = 1
            yield Lead(scope.symbol, scope, kind, level, scope if value.override else None, skipped)
        elif isinstance(value, v.Class) and kind == "calls":
            yield from self._creation(value, confidence)
        elif isinstance(value, v.Class):
            yield Lead(value.cls.symbol, value.cls, kind, confidence)
        elif isinstance(value, v.Instance):
            yield from self._called_object(value, kind)

    def _called_object(self, called: v.Instance, kind: UseKind) -> Iterator[Lead]:
        reaching = self._ev.hierarchy.reaching
        for found in members.lookup(self._ev, called, "__call__"):
            if isinstance(found, v.Function) and called.cls in reaching(found.scope):
                override = found.scope if found.override else None
                yield Lead(found.scope.symbol, called.cls, kind, "inferred", override, 0)

    def _creation(self, made: v.Class, confidence: Confidence) -> Iterator[Lead]:
        hierarchy, cls = self._ev.hierarchy, made.cls
        own = hierarchy.constructors(cls)
        for method in own:
            skipped = None if method.name == "__post_init__" else 0
            yield Lead(method.symbol, cls, "calls", confidence, skipped=skipped)
        if not any(method.parent is cls for method in own):
            yield Lead(cls.symbol, cls, "references" if own else "calls", confidence, skipped=0)
        for below in hierarchy.descendants(cls) if made.open else ():
            for method in hierarchy.constructors(below):
                if method not in own:
                    yield Lead(method.symbol, cls, "calls", "inferred", override=method, skipped=0)

    def _guessed(self, candidate: Scope, site: p.Site) -> Iterator[Lead]:
        if candidate.kind == "class":
            yield from self._to(v.Class(candidate), site, "guess")
        else:
            is_call = site.role == "calls" or members.is_property(self._ev, candidate)
            kind: UseKind = "decorates" if site.role == "decorates" else "references"
            yield Lead(candidate.symbol, candidate, "calls" if is_call else kind, "guess")


def _scope_of(value: v.Value) -> Scope | None:
    if isinstance(value, v.Property):
        return value.getter.scope
    return value.scope if isinstance(value, v.Function) else getattr(value, "cls", None)


def _is_override(value: v.Value) -> bool:
    function = value.getter if isinstance(value, v.Property) else value
    return isinstance(function, v.Function) and function.override


def _is_likely(
    hierarchy: Hierarchy, override: Scope, is_wide: bool, on_self_in: Scope | None
) -> bool:
    """Whether a call is likely to reach an override; the others stay in the graph, as guesses.

    `on_self_in` is the calling method, where the receiver is its own `self` or `cls`.
    """
    if _switches_off(hierarchy, override):
        return False
    if on_self_in is None:
        return not is_wide
    heirs = hierarchy.heirs(override)
    related = [cls for cls in heirs if on_self_in.parent in hierarchy.order(cls)]
    return not related or any(_runs(hierarchy, cls, on_self_in) for cls in related)


def _does_the_work(method: Scope) -> bool:
    is_abstract = method.is_decorated("abstractmethod")
    return method.is_method and method.body.conduct == "works" and not is_abstract


def _switches_off(hierarchy: Hierarchy, override: Scope) -> bool:
    """It only raises, or it does nothing where the method that it replaces does something."""
    if override.body.conduct != "empty":
        return override.body.conduct == "refuses"
    replaced = (method_of(cls, override.name) for cls in hierarchy.classes(override.parent)[1:])
    return any(method and method.body.conduct == "works" for method in replaced)


def _runs(hierarchy: Hierarchy, cls: Scope, method: Scope) -> bool:
    """False if the class replaces the method and never goes back to it."""
    for ancestor in hierarchy.classes(cls):
        if ancestor is method.parent:
            break
        other = method_of(ancestor, method.name)
        if method.name in ancestor.names and not (other and _calls_upwards(other)):
            return False
    return True


def _calls_upwards(method: Scope) -> bool:
    """As `super().name` or `Base.name`; `child.name` is another object's."""
    return any(
        isinstance(node, p.Attribute) and node.name == method.name and _is_above(method, node.of)
        for node in method.body.nodes
    )


def _is_above(method: Scope, ref: p.Ref) -> bool:
    match node := method.node(ref):
        case p.Either():
            return any(_is_above(method, option) for option in node.options)
        case p.Attribute():
            return _is_above(method, node.of)
        case p.Call():
            return _is_above(method, node.callee)
    return isinstance(node, p.Name | p.Imported)
