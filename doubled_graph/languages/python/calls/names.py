# START_MODULE_CONTRACT
#   PURPOSE: Follows a name to its definition by the scoping and import rules alone.
#   SCOPE: Closures, globals, imports, re-exports, star imports and plain aliases; no types.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Origin - where a name leads
#   Names - the lookups
#   holder_of - the scope whose binding of a name some code sees
# END_MODULE_MAP

import builtins
import typing
from collections.abc import Iterable, Iterator

from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls.scopes import Files, Scope
from doubled_graph.languages.python.calls.values import UNKNOWN, Later, Module, Outside, Value
from doubled_graph.languages.python.hints import about_export
from doubled_graph.languages.python.modules import Modules
from doubled_graph.languages.python.roots import join

Origin = Scope | Later | Value
"""A class or function, an expression that has to be evaluated, or a module, outsider or unknown."""

_Trail = frozenset[tuple[Scope, str | p.Ref]]
_LONGEST_TRAIL = 16
_BUILTINS = frozenset(
    {*dir(builtins), "unicode", "basestring", "long", "xrange", "unichr", "raw_input", "__file__"}
)


class Names:
    """Only whole answers are remembered: one cut short by a cycle depends on where it started."""

    def __init__(self, files: Files, modules: Modules) -> None:
        self._files, self._modules = files, modules
        self.member = files.remembered(self._whole_member)
        self._of_name = files.remembered(self._whole_name)
        self._of_expression = files.remembered(self._whole_expression)

    def origins(self, scope: Scope, ref: p.Ref) -> tuple[Origin, ...]:
        """Stops at the first variable."""
        node = scope.node(ref)
        if isinstance(node, p.Name):
            return self._of_name(holder_of(scope, node.name), node.name)
        while isinstance(node, p.Attribute):
            node = scope.node(node.of)
        if isinstance(node, p.Argument | p.Call):  # most of all expressions
            return (Later(scope, ref),)
        return self._of_expression(scope, ref)

    def _whole_name(self, holder: Scope, name: str) -> tuple[Origin, ...]:
        return tuple(dict.fromkeys(self._name(holder, name, frozenset())))

    def _whole_expression(self, scope: Scope, ref: p.Ref) -> tuple[Origin, ...]:
        return tuple(dict.fromkeys(self._follow(scope, ref, frozenset())))

    def _whole_member(self, module: Module, name: str) -> tuple[Origin, ...]:
        return tuple(dict.fromkeys(self._member(module, name, frozenset()))) or (UNKNOWN,)

    def variables(self, scope: Scope, ref: p.Ref) -> list[Symbol]:
        places = (origin for origin in self.origins(scope, ref) if isinstance(origin, Later))
        nodes = ((place.scope.file.path, place.scope.node(place.ref)) for place in places)
        return [Symbol(path, node.name) for path, node in nodes if isinstance(node, p.Variable)]

    def is_unbound(self, scope: Scope, name: str) -> bool:
        """Nothing in sight defines it, as after a star import from outside."""
        holder = holder_of(scope, name)
        return name not in holder.names and not holder.is_assigned(name)

    def definitions(self, scope: Scope, ref: p.Ref) -> list[Origin]:
        """Goes on through variables that are only another name for something."""
        return list(dict.fromkeys(self._unaliased(self.origins(scope, ref), frozenset())))

    def _unaliased(self, origins: Iterable[Origin], trail: _Trail) -> Iterator[Origin]:
        for origin in dict.fromkeys(origins):
            node = origin.scope.node(origin.ref) if isinstance(origin, Later) else None
            if not isinstance(origin, Later) or not isinstance(node, p.Variable):
                yield origin
            elif (origin.scope, origin.ref) not in trail and len(trail) < _LONGEST_TRAIL:
                longer = trail | {(origin.scope, origin.ref)}
                yield from self._unaliased(self._follow(origin.scope, node.value, longer), longer)

    def _follow(self, scope: Scope, ref: p.Ref, trail: _Trail) -> Iterator[Origin]:
        match node := scope.node(ref):
            case p.Defined():
                yield scope.file.scope(node.scope)
            case p.Name():
                yield from self._name(holder_of(scope, node.name), node.name, trail)
            case p.Imported():
                yield from self._imported(scope.file.path, node, trail)
            case p.Either():
                for option in node.options:
                    yield from self._follow(scope, option, trail)
            case p.Attribute():
                yield from self._attribute(Later(scope, ref), node, trail)
            case _ if ref != p.NOTHING:
                yield Later(scope, ref)

    def _attribute(self, whole: Later, node: p.Attribute, trail: _Trail) -> Iterator[Origin]:
        for owner in self._unaliased(self._follow(whole.scope, node.of, trail), trail):
            if isinstance(owner, Module):
                yield from list(self._member(owner, node.name, trail)) or [UNKNOWN]
            elif isinstance(owner, Outside):
                yield owner.attribute(node.name)
            elif isinstance(owner, Scope) and (nested := _nested_class(owner, node.name)):
                yield nested
            else:
                yield whole

    def _name(self, holder: Scope, name: str, trail: _Trail) -> Iterator[Origin]:
        if found := list(self._bound(holder, name, trail)):
            yield from found
        elif "typing" in holder.body.stars and name in typing.__all__:
            yield Outside(f"typing.{name}")
        elif name not in holder.names:
            yield Outside(f"builtins.{name}") if name in _BUILTINS else UNKNOWN

    def _bound(self, scope: Scope, name: str, trail: _Trail) -> Iterator[Origin]:
        if (scope, name) in trail or len(trail) > _LONGEST_TRAIL:
            return
        trail |= {(scope, name)}
        if name in scope.names:
            yield from self._follow(scope, scope.names[name], trail)
        else:
            yield from self._starred(scope, name, trail)
        for writer, ref in scope.stores(name):
            yield Later(writer, ref)

    def _starred(self, scope: Scope, name: str, trail: _Trail) -> list[Origin]:
        """The last star import that gives the name wins. Each module is looked at once."""
        seen, pending = {scope.file.path}, self._stars(scope)
        while pending:
            place, path = pending.pop()
            is_listed, has_list = self._files.sources.part("facts", path, about_export, name)
            if path in seen or (not is_listed and (has_list or name.startswith("_"))):
                continue
            seen.add(path)
            module = self._files.get(path).scope(0)
            is_submodule = is_listed and self._modules.exists(join(place, name))
            is_here = name in module.names or is_submodule
            if is_here and (found := list(self._member(Module(place), name, trail))):
                return found
            pending += self._stars(module)
        return []

    def _stars(self, scope: Scope) -> list[tuple[str, str]]:
        places = (self._modules.locate(scope.file.path, star) for star in scope.body.stars)
        files = ((place, self._modules.file_at(place)) for place in places if place is not None)
        return [(place, path) for place, path in files if path]

    def _imported(self, path: str, node: p.Imported, trail: _Trail) -> Iterator[Origin]:
        module = self._module(path, node.module, top=node.binds_top)
        if not node.name:
            yield module
        elif isinstance(module, Module):
            yield from list(self._member(module, node.name, trail)) or [UNKNOWN]
        elif isinstance(inner := self._module(path, f"{node.module}.{node.name}"), Module):
            yield inner
        else:
            yield inner if isinstance(module, Outside) else UNKNOWN

    def _module(self, importer: str, dotted: str, *, top: bool = False) -> Value:
        place = self._modules.locate(importer, dotted)
        if top and "." in dotted:
            dotted, below = dotted.split(".", 1)
            if place is None:
                return self._module(importer, dotted)
            place = place[: -len(below) - 1]
        if place is None:
            return Outside(dotted) if self._modules.is_outside(dotted) else UNKNOWN
        return Module(place) if self._modules.file_at(place) else Module(place, importer, dotted)

    def _member(self, module: Module, name: str, trail: _Trail) -> Iterator[Origin]:
        path = self._modules.file_at(module.place)
        found = list(self._bound(self._files.get(path).scope(0), name, trail)) if path else []
        if found and found != [UNKNOWN]:
            yield from found
        elif not path:
            dotted = module.dotted + "." * (not module.dotted.endswith(".")) + name
            yield self._module(module.importer, dotted)
        elif self._modules.exists(inner := join(module.place, name)):
            is_regular = self._modules.file_at(inner)
            yield Module(inner) if is_regular else Module(inner, path, f".{name}")
        else:
            yield from found


def holder_of(scope: Scope, name: str) -> Scope:
    """A class's names are not seen from the code inside it; its own body has them inlined."""
    while scope.kind != "module" and (scope.kind == "class" or name not in scope.names):
        ref = scope.names.get(name, p.NOTHING)
        if isinstance(scope.node(ref), p.TypeParameter):
            break
        scope = scope.parent
    return scope


def _nested_class(owner: Scope, name: str) -> Scope | None:
    node = owner.node(owner.names.get(name, p.NOTHING))
    inner = owner.file.scope(node.scope) if isinstance(node, p.Defined) else None
    return inner if owner.kind == "class" and inner and inner.kind == "class" else None
