# START_MODULE_CONTRACT
#   PURPOSE: Answers who uses what, from either end.
#   SCOPE: Resolves only the sites that are spelled in a way that could mean the target.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Calls - the call resolver
# END_MODULE_MAP

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from doubled_graph.languages.facts import Symbol, Use
from doubled_graph.languages.listing import has
from doubled_graph.languages.protocol import LooseEnd, Sources
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls import values as v
from doubled_graph.languages.python.calls.absence import Absence
from doubled_graph.languages.python.calls.edges import Lead, Leads
from doubled_graph.languages.python.calls.evaluator import Evaluators
from doubled_graph.languages.python.calls.hierarchy import CONSTRUCTORS
from doubled_graph.languages.python.calls.scopes import CallSite, File, Files, Scope
from doubled_graph.languages.python.calls.spellings import Spelling, Spellings
from doubled_graph.languages.python.modules import Modules
from doubled_graph.languages.table import language_name

_RANKS = {"exact": 0, "inferred": 1, "guess": 2}
# The budget's steps, each through the tallest chain of nodes that a body may have.
_FRAMES_NEEDED = 4000


class Calls:
    def __init__(self, sources: Sources, modules: Modules) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_NEEDED))
        self._files, self._modules = Files(sources), modules
        self._evaluators = Evaluators(self._files, modules)
        self._leads = {ev: Leads(ev) for ev in (self._evaluators.thorough, self._evaluators.quick)}
        self._spellings = Spellings(self._evaluators)
        self._leads_of = self._files.remembered(self._leads_by_target)
        self._sites_by_target = self._files.remembered(self._resolved_sites)
        self._open_sites = self._files.remembered(self._unsure_sites)

    def uses_in(self, path: str) -> Sequence[Use]:
        file = self._files.get(path)
        return sorted(
            use
            for spelling in file.spellings()
            for site in file.sites(spelling)
            for target in self._leads_of(file.scope(site.scope), site, spelling)
            for use in self._uses(file.scope(site.scope), site, spelling, target)
        )

    def uses_of(self, target: Symbol) -> Sequence[Use]:
        objects = target.name.endswith(".__call__")
        sites = {
            site: (scope, site, spelling[0])
            for named in self._names_for(target)
            for spelling in self._spellings.of(named, objects=objects)
            for scope, site in self._sites_by_target(spelling).get(target, ())
        }
        return sorted(use for site in sites.values() for use in self._uses(*site, target))

    def unresolved_calls(self, target: Symbol) -> Sequence[tuple[Symbol, int]]:
        *owners, name = target.name.split(".")
        if not name or not self._is_python(target):
            return []
        name = owners[-1] if owners and name in CONSTRUCTORS else name
        sites = [*self._unknown_calls(name, target), *self._computed_names(name)]
        return sorted(_place(scope, site) for scope, site in sites)

    def loose_ends(self, name: str, stranded: Collection[str]) -> Sequence[LooseEnd]:
        ends = set(Absence(self._evaluators.for_name(name), self._modules).loose_ends(name))
        paths = [path for path in self._files.mentioning(name) if path in stranded]
        for scope, site in self._files.sites(name, paths):
            leads = self._leads_of(scope, site, name).values()
            if site.role != "carries" and all(
                one.confidence == "guess" for to in leads for one in to
            ):
                ends.add(LooseEnd(*_place(scope, site), is_proven=False))
        return sorted(ends)

    def is_known_outside(self, cls: Symbol) -> bool:
        absence, hierarchy = (
            Absence(self._evaluators.quick, self._modules),
            self._evaluators.hierarchy,
        )
        classes = (scope for scope in self._scopes(cls) if scope.kind == "class")
        return any(hierarchy.has_outside_base(c) or absence.is_handed_out(c) for c in classes)

    def _scopes(self, target: Symbol) -> list[Scope]:
        named = self._files.get(target.file).named(target.name.rpartition(".")[2])
        return [scope for scope in named if scope.symbol == target]

    def _unknown_calls(self, name: str, target: Symbol) -> Iterator[tuple[Scope, p.Site]]:
        """A method may also be taken from its object here, and called somewhere else."""
        is_method = any(s.is_method and s.name == name for s in self._scopes(target))
        sites = self._open_sites(name, is_method)
        return ((scope, site) for scope, site, leads in sites if target not in leads)

    def _unsure_sites(
        self, name: str, is_method: bool
    ) -> list[tuple[Scope, p.Site, Collection[Symbol]]]:
        """Each with the targets that it is known to have."""
        found: list[tuple[Scope, p.Site, Collection[Symbol]]] = []
        for scope, site in self._files.sites(name, self._files.mentioning(name)):
            finder = self._finder(name)
            if isinstance(scope.node(site.node), p.Call | p.Index):
                continue  # `load(path)()` calls what `load` gave, and is filed under its name
            if site.role == "calls":
                is_open = _is_open(finder.values(scope, site))
            else:
                is_taken = is_method and site.role == "references"
                is_open = is_taken and finder.has_unknown_receiver(scope, site)
            if not is_open:
                continue
            leads = self._leads_of(scope, site, name)
            if not any(lead.confidence == "guess" for to in leads.values() for lead in to):
                found.append((scope, site, leads))
        return found

    def _resolved_sites(self, spelling: Spelling) -> dict[Symbol, list[tuple[Scope, p.Site]]]:
        found = defaultdict(list)
        for scope, site in self._spellings.sites(spelling):
            for target in self._leads_of(scope, site, spelling[0]):
                found[target].append((scope, site))
        return found

    def _computed_names(self, name: str) -> Iterator[tuple[Scope, p.Site]]:
        """`getattr(x, "visit_" + kind)` may mean any name that starts so."""
        for boundary in re.finditer(r"(?<=[^_]_)|(?<=[a-z])(?=[A-Z])", name):
            prefix = name[: boundary.start()]
            yield from self._files.sites(f"{prefix}*", self._files.mentioning(prefix))

    def _is_python(self, target: Symbol) -> bool:
        return language_name(target.file) == "python" and self._files.sources.of_paths(
            has, target.file
        )

    def _names_for(self, target: Symbol) -> Iterator[Scope | Symbol]:
        """All that a site may name to reach the target: for a constructor, also the classes."""
        if not self._is_python(target):
            return
        file = self._files.get(target.file)
        if target.name in file.scope(0).names:
            yield target
        for scope in self._scopes(target) if target.name else ():
            yield scope
            yield from self._evaluators.hierarchy.reaching(scope)

    def _leads_by_target(
        self, scope: Scope, site: p.Site, spelling: str
    ) -> dict[Symbol, list[Lead]]:
        found: dict[Symbol, list[Lead]] = {}
        for lead in self._finder(spelling).of(scope, site, spelling):
            if lead.confidence == "exact" or self._sees(scope.file, lead.target.file):
                found.setdefault(lead.target, []).append(lead)
        return found

    def _finder(self, spelling: str) -> Leads:
        return self._leads[self._evaluators.for_name(spelling)]

    def _sees(self, user: File, target: str) -> bool:
        """What a test passes into real code makes no edge back into the test."""
        is_sample = self._files.is_sample
        if user.is_sample or not is_sample(target):
            return True
        return any(is_sample(edge.target) for edge in self._modules.dependencies(user.path))

    def _uses(self, scope: Scope, site: p.Site, spelling: str, target: Symbol) -> Iterable[Use]:
        """At most one: the surest."""
        leads = self._leads_of(scope, site, spelling).get(target, ())
        objects = target.name.endswith(".__call__")
        for lead in sorted(leads, key=_doubt):
            if self._spellings.allow(lead.named, spelling, scope.file.path, objects=objects):
                source, line = _place(scope, site)
                edge = (source, target, line, lead.kind, lead.confidence, bool(lead.override))
                return [Use(*edge, *_arguments(scope, site, spelling, lead))]
        return []


def _place(scope: Scope, site: p.Site) -> tuple[Symbol, int]:
    return scope.file.scope(site.owner).symbol, scope.file.line_of(site)


def _is_open(callees: v.Values) -> bool:
    is_opaque = any(isinstance(callee, v.Outside) and callee.opaque for callee in callees)
    return is_opaque or not v.is_complete(callees)


def _doubt(lead: Lead) -> tuple[int, bool, str, int, str]:
    skipped = -1 if lead.skipped is None else lead.skipped
    return _RANKS[lead.confidence], bool(lead.override), lead.kind, skipped, lead.named.name


def _arguments(
    scope: Scope, site: p.Site, spelling: str, lead: Lead
) -> tuple[int, tuple[str, ...]]:
    """Unknown for a callee that came as a value, which may be a `partial`."""
    is_direct = lead.confidence == "exact" or lead.named.name == spelling
    if lead.skipped is None or site.call < 0 or not is_direct:
        return -1, ()
    call = CallSite(scope, site.call).call
    return -1 if call.spread else max(len(call.positional) - lead.skipped, 0), tuple(call.keywords)
