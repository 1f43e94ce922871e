# START_MODULE_CONTRACT
#   PURPOSE: Knows each class's method resolution order and its subclasses.
#   SCOPE: Also which class defines a name, and what creating an object runs.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Ancestor - an entry of a method resolution order
#   Hierarchy - questions about classes
#   CONSTRUCTORS - the methods that creating an object runs
#   method_of - the function that a class body defines under a name
# END_MODULE_MAP

import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence

from doubled_graph.languages.python.calls import parts
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls.base_index import BaseIndex
from doubled_graph.languages.python.calls.names import Names
from doubled_graph.languages.python.calls.scopes import File, Files, Scope
from doubled_graph.languages.python.calls.values import UNKNOWN, Outside, Unknown

Ancestor = Scope | Outside | Unknown

CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_WITHOUT_MEMBERS = ("object", "Generic", "Protocol", "ABC")
_WRITES_INIT = ("dataclass", "define", "frozen", "attrs")
_LONGEST_ANCESTRY = 60
_FEW_FILES = 15


class Hierarchy:
    def __init__(self, files: Files, names: Names) -> None:
        self._files, self._names = files, names
        self._index = BaseIndex(files)
        self.bases = files.remembered(self._bases)
        self.order = files.remembered(self._order)
        self.reaching = files.remembered(self._reaching)
        self._children_of = files.remembered(self._children)
        self._below = files.remembered(self._descendants)
        self._added_below = files.remembered(self._added)
        self._relatives = files.remembered(self._relatives_by_member)

    def _bases(self, cls: Scope) -> list[tuple[Ancestor, p.Ref]]:
        written = cls.body.bases
        return [(base, ref) for spelled, ref in written for base in self._base(cls, spelled, ref)]

    def _base(self, cls: Scope, spelled: str, ref: p.Ref) -> Iterable[Ancestor]:
        node = cls.parent.node(ref)
        plain = node.of if isinstance(node, p.Index) else ref
        for origin in self._names.definitions(cls.parent, plain):
            if isinstance(origin, Outside):
                yield origin
            elif not isinstance(origin, Scope) or origin.kind != "class":
                yield UNKNOWN
            # A base that `descendants` could not find from the other end must not count here.
            elif spelled == origin.name or self._is_alias(spelled, origin, cls):
                yield origin
            else:
                yield UNKNOWN

    def _is_alias(self, spelled: str, base: Scope, cls: Scope) -> bool:
        return spelled in self._index.spellings(base.name, cls.file.is_sample)

    def _order(self, cls: Scope) -> tuple[Ancestor, ...]:
        return self._linearised(cls, (), {})

    def _linearised(
        self, cls: Scope, below: tuple[Scope, ...], seen: dict[Scope, tuple[Ancestor, ...]]
    ) -> tuple[Ancestor, ...]:
        """Shares no work between questions, so that a cycle looks the same from wherever asked."""
        if cls not in seen and cls not in below and len(below) < _LONGEST_ANCESTRY:
            bases = [base for base, _ in self.bases(cls) if not _has_no_members(base)]
            lines = [
                self._linearised(base, (*below, cls), seen) if isinstance(base, Scope) else (base,)
                for base in bases
            ]
            seen[cls] = (cls, *(lines[0] if len(lines) == 1 else _merged([*lines, bases])))
        return seen.get(cls, ())

    def classes(self, cls: Scope) -> list[Scope]:
        return [ancestor for ancestor in self.order(cls) if isinstance(ancestor, Scope)]

    def descendants(self, cls: Scope, *, with_samples: bool = False) -> list[Scope]:
        """Tests and examples extend only their own kind, unless they are asked for."""
        return self._below(cls, with_samples or cls.file.is_sample)

    def _descendants(self, cls: Scope, samples: bool) -> list[Scope]:
        found, level = {cls: None}, [cls]
        while level:
            self._index.preload(names := [each.name for each in level], samples)
            self._files.load(self._index.deriving(names, samples))
            children = (child for c in level for child in self._children_of(c, samples))
            level = [child for child in dict.fromkeys(children) if child not in found]
            found.update(dict.fromkeys(level))
        return list(found)[1:]

    def _children(self, cls: Scope, samples: bool) -> list[Scope]:
        spellings = self._index.spellings(cls.name, samples)
        return [
            other
            for file in self._files.load(self._index.deriving([cls.name], samples))
            for other in file.deriving_from(spellings)
            if any(base is cls for base, _ in self.bases(other))
        ]

    def added_below(self, cls: Scope, name: str) -> list[Scope]:
        """The subclasses, and their other bases, that define or assign a name."""
        return self._added_below(cls, name)

    def _added(self, cls: Scope, name: str) -> list[Scope]:
        by_member, files = self._relatives(cls)
        # Any new file may hold a common word, and few are relatives.
        is_rare = len(files) > _FEW_FILES and self._files.count(name, _FEW_FILES) < _FEW_FILES
        for path in files.keys() & self._files.mentioning(name) if is_rare else files:
            files[path].rest_on(parts.holders, name)
        return by_member.get(name, [])

    def _relatives_by_member(self, cls: Scope) -> tuple[dict[str, list[Scope]], dict[str, File]]:
        """It reads every member, but each question rests only on the one that it is about."""
        own, added, files = set(self.order(cls)), defaultdict(list), {}
        relatives = (other for below in self.descendants(cls) for other in self.classes(below))
        for other in (other for other in dict.fromkeys(relatives) if other not in own):
            files[other.file.path] = other.file
            for member in {*other.body.names, *other.body.stores}:
                added[member].append(other)
        return added, files

    def definer(self, order: Sequence[Ancestor], name: str) -> Ancestor | None:
        """The first that is known to have the name in its class body."""
        for ancestor in order:
            if isinstance(ancestor, Scope):
                if name in ancestor.names:
                    return ancestor
                if name == "__init__" and ancestor.is_decorated(*_WRITES_INIT):
                    return Outside()
            elif isinstance(ancestor, Outside) and _built_in_has(ancestor.name, name):
                return ancestor
        return None

    def defines(self, cls: Scope, name: str) -> bool:
        return isinstance(self.definer(self.order(cls), name), Scope)

    def has_outside_base(self, cls: Scope) -> bool:
        """One whose members are not known, as those of a built-in are."""
        others = (base for base in self.order(cls) if not isinstance(base, Scope))
        return not all(getattr(base, "name", "").startswith("builtins.") for base in others)

    def heirs(self, method: Scope, *, with_samples: bool = False) -> list[Scope]:
        """The classes for which this is the method of its name."""
        family = [method.parent, *self.descendants(method.parent, with_samples=with_samples)]
        return [
            cls for cls in family if self.definer(self.order(cls), method.name) is method.parent
        ]

    def _reaching(self, method: Scope) -> list[Scope]:
        """The classes whose name, or whose objects, may run a method without spelling it."""
        is_implicit = method.is_method and method.name in (*CONSTRUCTORS, "__call__")
        heirs = self.heirs(method, with_samples=True) if is_implicit else []
        return list(dict.fromkeys(above for cls in heirs for above in self.classes(cls)))

    def constructors(self, cls: Scope) -> list[Scope]:
        owners = ((self.definer(self.order(cls), name), name) for name in CONSTRUCTORS)
        found = (method_of(owner, name) for owner, name in owners if isinstance(owner, Scope))
        return [method for method in found if method]

    def is_protocol(self, cls: Scope) -> bool:
        return any(spelled == "Protocol" for spelled, _ in cls.body.bases)

    def implementers(self, protocol: Scope, name: str) -> list[Scope]:
        """The classes that have all of a protocol's methods, this one in their own body."""
        wanted = [n for c in self.classes(protocol) for n in c.names if method_of(c, n)]
        return [
            method.parent
            for method in self._files.defining(name, with_samples=protocol.file.is_sample)
            if method.is_method and not self.is_protocol(method.parent)
            if all(self.definer(self.order(method.parent), other) for other in wanted)
        ]


def method_of(cls: Scope, name: str) -> Scope | None:
    node = cls.node(cls.names.get(name, p.NOTHING))
    while isinstance(node, p.Either):
        node = cls.node(node.options[0])
    found = cls.file.scope(node.scope) if isinstance(node, p.Defined) else None
    return found if found and (found.kind, found.name) == ("function", name) else None


def _has_no_members(base: Ancestor) -> bool:
    return isinstance(base, Outside) and base.name.rpartition(".")[2] in _WITHOUT_MEMBERS


def _built_in_has(dotted: str, name: str) -> bool:
    module, _, spelled = dotted.rpartition(".")
    built_in = getattr(builtins, spelled.lower() if module == "typing" else spelled, None)
    return module in ("builtins", "typing") and isinstance(built_in, type) and name in dir(built_in)


def _merged(lines: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """C3. Where Python would refuse the order, the leftmost base goes first."""
    merged: list[Ancestor] = []
    while lines := [line for line in lines if line]:
        free = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        merged.append(head := next(free, lines[0][0]))
        lines = [[entry for entry in line if entry != head] for line in lines]
    return merged
