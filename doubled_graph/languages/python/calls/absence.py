# START_MODULE_CONTRACT
#   PURPOSE: Tells a name that is not there from one that is merely unknown.
#   SCOPE: Says no wherever the name could be made at run time.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Absence - the loose ends of a name, and classes handed to libraries
# END_MODULE_MAP

import builtins
import collections.abc
import enum
import re
from collections.abc import Iterator

from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.protocol import LooseEnd
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.evaluator import Evaluator
from doubled_graph.languages.python.calls.hierarchy import Ancestor
from doubled_graph.languages.python.calls.names import holder_of
from doubled_graph.languages.python.calls.scopes import Scope
from doubled_graph.languages.python.modules import Modules
from doubled_graph.languages.python.roots import join

_Trail = frozenset[tuple[Scope, str]]
_CLOSED_MODULES = {"collections.abc": collections.abc, "typing": collections.abc, "enum": enum}
_MAKES_NAMES = rb"globals\(\)(?:\[.*\] *=[^=]|\.update)|sys\.modules\[__name__\]"


class Absence:
    def __init__(self, evaluator: Evaluator, modules: Modules) -> None:
        self._ev, self._modules = evaluator, modules

    def loose_ends(self, name: str) -> Iterator[LooseEnd]:
        files = self._ev.files
        paths = files.mentioning(name)
        for scope, site in files.sites(name, paths):
            if site.role != "carries" and self._is_loose(scope, site.node, frozenset()):
                user = scope.file.scope(site.owner).symbol
                yield LooseEnd(
                    user, scope.file.line_of(site), self._may_be_inherited(scope, site.node)
                )
        files.sources.preload("facts", paths)
        for path in paths:
            for found in files.sources.facts(path).imports:
                if name in found.names and self._fails(path, found.specifier, name, frozenset()):
                    yield LooseEnd(Symbol(path, ""), found.line)

    def is_handed_out(self, cls: Scope) -> bool:
        """The class, or a new object of it, is an argument of a call that leaves the project."""
        files = self._ev.files
        for scope, site in files.sites(cls.name, files.mentioning(cls.name)):
            if site.call < 0:
                continue
            given = site.call if site.role == "calls" else site.node
            holders = (
                n for n in scope.all_nodes() if isinstance(n, p.Variable) and n.value == given
            )
            held = (
                (user, use.node)
                for holder in holders
                for user, use in files.sites(holder.name, [scope.file.path])
            )
            if any(self._is_passed_out(*place) for place in ((scope, given), *held)):
                return True
        return False

    def _is_passed_out(self, scope: Scope, given: p.Ref) -> bool:
        calls = (node for node in scope.all_nodes() if isinstance(node, p.Call))
        takers = (c.callee for c in calls if given in (*c.positional, *c.keywords.values()))
        return any(_is_library(one) for ref in takers for one in self._ev.value(scope, ref))

    def _is_loose(self, scope: Scope, ref: p.Ref, trail: _Trail) -> bool:
        match node := scope.node(ref):
            case p.Name():
                is_built_in = hasattr(builtins, node.name)
                return not is_built_in and self._lacks(
                    holder_of(scope, node.name), node.name, trail
                )
            case p.Imported() if node.name:
                return self._fails(scope.file.path, node.module, node.name, trail)
            case p.Either():
                return all(self._is_loose(scope, option, trail) for option in node.options)
            case p.Attribute():
                owners = self._ev.value(scope, node.of)
                # `requests.put(x)` reads like filling a queue, but a module stays a module.
                if any(isinstance(owner, v.Module) for owner in owners):
                    owners = frozenset(o for o in owners if not isinstance(o, v.Container))
                return bool(owners) and all(self._owner_lacks(o, node.name, trail) for o in owners)
        return False

    def _fails(self, importer: str, module: str, name: str, trail: _Trail) -> bool:
        place = self._modules.locate(importer, module)
        return place is not None and self._owner_lacks(v.Module(place), name, trail)

    def _lacks(self, scope: Scope, name: str, trail: _Trail) -> bool:
        body, file = scope.body, scope.file
        if (scope, name) in trail:
            return True
        trail |= {(scope, name)}
        if scope.is_assigned(name):
            return False
        if name in scope.names:
            return self._is_loose(scope, scope.names[name], trail)
        sources = self._ev.files.sources
        if any(problem.fatal for problem in sources.facts(file.path).problems):
            return False
        if "__getattr__" in scope.names or re.search(
            _MAKES_NAMES, sources.snapshot.read(file.path)
        ):
            return False
        return all(
            self._withholds(file.path, star, name) or self._fails(file.path, star, name, trail)
            for star in body.stars
        )

    def _withholds(self, importer: str, star: str, name: str) -> bool:
        """Its `__all__` leaves the name out."""
        place = self._modules.locate(importer, star)
        path = None if place is None else self._modules.file_at(place)
        facts = self._ev.files.sources.facts(path) if path else None
        return facts is not None and facts.exports_exact and name not in facts.exports

    def _owner_lacks(self, owner: v.Value, name: str, trail: _Trail) -> bool:
        hierarchy = self._ev.hierarchy
        if isinstance(owner, v.Module):
            path = self._modules.file_at(owner.place)
            if path is None or self._modules.exists(join(owner.place, name)):
                return False
            return self._lacks(self._ev.files.get(path).scope(0), name, trail)
        if not isinstance(owner, v.Object | v.Super) or hasattr(type, name):
            return False
        is_super = isinstance(owner, v.Super)
        cls = owner.after if isinstance(owner, v.Super) else owner.cls
        if getattr(owner, "open", True) and any(
            not is_super or cls not in hierarchy.order(other)
            for other in hierarchy.added_below(cls, name)
        ):
            return False
        order = hierarchy.order(cls)[is_super:]
        return not hierarchy.definer(order, name) and not any(_may_make(a, name) for a in order)

    def _may_be_inherited(self, scope: Scope, ref: p.Ref) -> bool:
        node = scope.node(ref)
        owners = self._ev.value(scope, node.of) if isinstance(node, p.Attribute) else ()
        classes = (o.after if isinstance(o, v.Super) else getattr(o, "cls", None) for o in owners)
        return any(
            not isinstance(base, Scope) and not _is_built_in(base) and not _standard_class(base)
            for cls in classes
            if cls
            for base in self._ev.hierarchy.order(cls)
        )


def _is_library(callee: v.Value) -> bool:
    if isinstance(callee, v.Outside):
        return not callee.name.startswith(("builtins.", "typing."))
    return isinstance(callee, v.Inherited)


def _is_built_in(base: Ancestor) -> bool:
    return isinstance(base, v.Outside) and base.name.startswith("builtins.")


def _standard_class(base: Ancestor) -> type | None:
    """One of the few classes of the standard library whose members all stand in the class."""
    module, _, name = base.name.rpartition(".") if isinstance(base, v.Outside) else ("", "", "")
    found = getattr(_CLOSED_MODULES.get(module), name, None) if module else None
    return found if isinstance(found, type) else None


def _may_make(ancestor: Ancestor, name: str) -> bool:
    if not isinstance(ancestor, Scope):
        cls = _standard_class(ancestor)
        return cls is not None and any(name in vars(above) for above in cls.__mro__)
    return ancestor.is_assigned(name) or "__getattr__" in ancestor.names
