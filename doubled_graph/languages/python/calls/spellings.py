# START_MODULE_CONTRACT
#   PURPOSE: Finds the other names under which a class or function is used.
#   SCOPE: Follows it through `import as`, assignments, returns and arguments, a few steps deep.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Spellings - where to look for the uses of something
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Iterable, Iterator

from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.evaluator import Evaluator, Evaluators
from doubled_graph.languages.python.calls.hierarchy import CONSTRUCTORS
from doubled_graph.languages.python.calls.scopes import CallSite, Scope

Spelling = tuple[str, str]
"""A name, and the one file where it holds, or "" for all."""
_Holder = tuple[str, str, bool]
"""A spelling, and whether calling it gives the value."""

_MOST_RENAMES = 6
_OWN_CLASS = ("cls", "__class__", "type", "self", "klass")


class Spellings:
    """An edge exists only at a site that this lists, so it is found the same from either end."""

    def __init__(self, evaluators: Evaluators) -> None:
        self._evaluators = evaluators
        self._in_family = evaluators.files.remembered(self._family)
        self._all = evaluators.files.remembered(self._with_renames)
        self._handing_on = evaluators.files.remembered(self._sites_handing_on)

    def allow(self, named: Scope | Symbol, spelling: str, path: str, *, objects: bool) -> bool:
        spelled = {(spelling, ""), (spelling, path)}
        if not spelled.isdisjoint(self._own(named)):
            return True
        return bool(spelled & self._of_own_class(named) or spelled & self._all(named, objects))

    def of(self, named: Scope | Symbol, *, objects: bool) -> list[Spelling]:
        """`objects` also follows a class's instances, which matters only if they can be called."""
        return sorted(self._all(named, objects) | self._of_own_class(named))

    def sites(self, spelling: Spelling) -> Iterator[tuple[Scope, p.Site]]:
        files, (name, path) = self._evaluators.files, spelling
        is_implied = name in ("__enter__", "__exit__", "__aenter__", "__aexit__")
        paths = [path] if path else files.mentioning(name)
        return files.sites(
            name, sorted({*paths, *files.mentioning("with")}) if is_implied else paths
        )

    def _own(self, named: Scope | Symbol) -> set[Spelling]:
        """Most files of a big project spell `__init__`, but only a class's family means its own."""
        is_constructor = named.name in CONSTRUCTORS and self._evaluators.is_everywhere(named.name)
        if not (is_constructor and isinstance(named, Scope) and named.is_method):
            return {(named.name, "")}
        return self._in_family(named)

    def _family(self, constructor: Scope) -> set[Spelling]:
        hierarchy, cls = self._evaluators.hierarchy, constructor.parent
        below = (cls, *hierarchy.descendants(cls, with_samples=True))
        paths = {other.file.path for each in below for other in hierarchy.classes(each)}
        paths.update(self._evaluators.files.mentioning(cls.name))
        return {(constructor.name, path) for path in paths}

    def _of_own_class(self, named: Scope | Symbol) -> set[Spelling]:
        if isinstance(named, Scope) and named.kind == "class":
            return {(name, named.file.path) for name in _OWN_CLASS}
        return set()

    def _with_renames(self, named: Scope | Symbol, objects: bool) -> set[Spelling]:
        found = fresh = {(name, path, objects) for name, path in self._own(named)}
        self._evaluators.files.load(sorted(path for _, path, _ in found if path))
        for _ in range(_MOST_RENAMES):
            fresh = {new for old in fresh for new in self._renamed(named, old, objects)} - found
            found = found | fresh
        return {(name, path) for name, path, _ in found}

    def _renamed(self, named: Scope | Symbol, holder: _Holder, objects: bool) -> Iterator[_Holder]:
        ev = self._evaluators.for_name(holder[0])
        for scope, site in self._handing_on(holder, isinstance(named, Symbol), objects).get(
            named, ()
        ):
            if into := site.into:
                yield into.lstrip(".("), "" if into[0] in ".(" else scope.file.path, into[0] == "("
            if site.role != "calls" and site.call >= 0:
                yield from _parameters(ev, CallSite(scope, site.call), site.node)

    def _sites_handing_on(
        self, holder: _Holder, variables: bool, objects: bool
    ) -> dict[Scope | Symbol, list[tuple[Scope, p.Site]]]:
        """By the variable, or else the class or function, that each hands on."""
        ev, found = self._evaluators.for_name(holder[0]), defaultdict(list)
        for scope, site in self.sites(holder[:2]):
            is_call = site.role == "calls"
            is_argument = not is_call and site.call >= 0
            if (site.into or is_argument) and (holder[2] or not is_call):
                ref = site.call if is_call else site.node
                held = _variables(ev, scope, ref) if variables else _held(ev, scope, ref, objects)
                for named in held:
                    found[named].append((scope, site))
        return found


def _variables(ev: Evaluator, scope: Scope, ref: p.Ref) -> Iterable[Scope | Symbol]:
    return ev.names.variables(scope, ref) if isinstance(scope.node(ref), p.Imported) else ()


def _held(ev: Evaluator, scope: Scope, ref: p.Ref, objects: bool) -> Iterable[Scope | Symbol]:
    found = ev.value(scope, ref)
    for holder in [value for value in found if isinstance(value, v.Container)]:
        found |= v.union(map(ev.force, holder.items))
    kinds = v.Object if objects else v.Class
    classes = {value.cls for value in found if isinstance(value, kinds)}
    return classes.union(value.scope for value in found if isinstance(value, v.Function))


def _parameters(ev: Evaluator, call: CallSite, argument: p.Ref) -> Iterator[_Holder]:
    for callee in ev.value(call.scope, call.call.callee):
        if isinstance(callee, v.Class):
            functions = [(f, 1) for f in ev.hierarchy.constructors(callee.cls)]
        elif isinstance(callee, v.Function):
            functions = [(callee.scope, int(callee.receiver is not None))]
        else:
            continue
        for function, offset in functions:
            for index, formal in enumerate(function.body.formals):
                if call.passed_for(formal, index - offset) == argument:
                    yield formal.name, function.file.path, False
