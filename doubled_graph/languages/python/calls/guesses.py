# START_MODULE_CONTRACT
#   PURPOSE: Lists what a site with an unknown receiver could mean, by its name.
#   SCOPE: Leaves out what cannot take the arguments, and tests that the site could not see.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Guesses - the candidates for sites
# END_MODULE_MAP

from msgspec import Struct

from doubled_graph.languages.python.calls import members
from doubled_graph.languages.python.calls import program as p
from doubled_graph.languages.python.calls.evaluator import Evaluator
from doubled_graph.languages.python.calls.scopes import CallSite, Scope

# With more candidates than this, a call is listed as unresolved instead.
_MOST_GUESSES = 25


class _Question(Struct, frozen=True):
    """All that the answer depends on; thousands of `x.get(key)` share one."""

    name: str
    role: p.Role
    is_attribute: bool
    is_argument: bool
    sample_folder: str | None
    positional: int | None = None
    keywords: frozenset[str] = frozenset()


class Guesses:
    def __init__(self, evaluator: Evaluator) -> None:
        self._ev = evaluator
        self._answers = evaluator.files.remembered(self._answer)

    def candidates(self, scope: Scope, site: p.Site, spelling: str) -> list[Scope]:
        node, path = scope.node(site.node), scope.file.path
        is_attribute = isinstance(node, p.Attribute) and node.name == spelling
        is_unbound = isinstance(node, p.Name) and self._ev.names.is_unbound(scope, node.name)
        if site.role == "implies" or not (is_attribute or is_unbound):
            return []
        call = CallSite(scope, site.call).call if site.role == "calls" and site.call >= 0 else None
        question = _Question(
            spelling,
            site.role,
            is_attribute,
            is_argument=site.call >= 0,
            sample_folder=path[: path.rfind("/") + 1] if scope.file.is_sample else None,
            positional=len(call.positional) if call and not call.spread else None,
            keywords=frozenset(call.keywords if call else ()),
        )
        return self._answers(question)

    def _answer(self, question: _Question) -> list[Scope]:
        with_samples = question.sample_folder is not None
        named = self._ev.files.defining(question.name, with_samples=with_samples)
        fitting = [candidate for candidate in named if self._fits(candidate, question)]
        likeliest = [method for method in fitting if method.is_method] or fitting
        return likeliest if len(likeliest) <= _MOST_GUESSES else []

    def _fits(self, candidate: Scope, question: _Question) -> bool:
        if not _is_in_sight(candidate, question):
            return False
        if question.role == "references":
            return question.is_argument or members.is_property(self._ev, candidate)
        if question.role == "inherits":
            return candidate.kind == "class"
        is_opaque = candidate.kind == "class" or bool(candidate.body.decorators)
        return is_opaque or _takes(candidate, question)


def _is_in_sight(candidate: Scope, question: _Question) -> bool:
    """A test's helpers serve the tests beside them and below them."""
    path = candidate.file.path
    folder = path[: path.rfind("/") + 1]
    if candidate.file.is_sample and not (question.sample_folder or "").startswith(folder):
        return False
    if candidate.parent.kind == "function":  # a closure, which may be kept in an attribute
        return question.is_attribute and question.role == "calls"
    return question.is_attribute or candidate.parent.kind == "module"


def _takes(function: Scope, question: _Question) -> bool:
    if question.positional is None or function.name.startswith("__"):  # often called unbound
        return True
    formals = function.body.formals[function.is_method :]
    kinds = [formal.kind for formal in function.body.formals]
    room = sum(formal.kind in ("plain", "positional") for formal in formals)
    unfilled = formals[min(question.positional, room) :]
    needed = {formal.name for formal in unfilled if not formal.optional}
    return (
        ("rest" in kinds or question.positional <= room)
        and ("keyword_rest" in kinds or question.keywords <= {formal.name for formal in formals})
        and needed <= question.keywords
    )
