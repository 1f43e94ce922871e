# START_MODULE_CONTRACT
#   PURPOSE: Shows, from the edited files alone, which rules can find nothing new in a change.
#   SCOPE: It can only spare a rule the whole repository; in any doubt, the rule sees all of it.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-CHECKING
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   concerned_rules - those that may find something new, where no other file is affected
# END_MODULE_MAP

import re
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.rule import Rule, rules_for
from doubled_graph.languages.folders import folder_of
from doubled_graph.languages.table import has_graph, language_name, load_language
from doubled_graph.project.project import Project

_NEVER_CONFIGURATION = (".md", ".rst", ".html", ".css", ".po")
_FILES_AT_ONCE, _MOST_ONLOOKERS = 25, 300

# Who uses whom, and whether for types only, which decides about cycles.
_Pair = tuple[str, str, bool]


class _Excerpt(Project):
    """A project whose rules see only some files. Imports still resolve among all of them."""

    def __init__(self, whole: Project, paths: list[str]) -> None:
        super().__init__(whole.repository, whole.snapshot, whole.settings)
        self.cache, self.sources, self.declared = whole.cache, whole.sources, whole.declared
        self.roles, self.ownership = whole.roles, whole.ownership
        self._paths = sorted(paths)

    @cached_property
    def paths(self) -> list[str]:
        return self._paths

    def keeping_imports(self) -> AbstractContextManager[None]:
        return nullcontext()


def concerned_rules(comparison: Comparison) -> list[Rule] | None:
    """None where the change may alter what is found about files that it did not touch."""
    result, changed = comparison.result.project, comparison.changed
    if not _may_be_local(comparison):
        return None
    base = comparison.base.project
    edited = [path for path in changed if path in base.snapshot]
    if not all(_looks_the_same(base, result, path) for path in edited):
        return None
    if (onlookers := _onlookers(base, result, changed)) is None:
        return None
    base.sources.borrow_dependencies(result.sources, changed)
    before, after = _Excerpt(base, edited + onlookers), _Excerpt(result, changed + onlookers)
    pairs = _pairs(before) ^ _pairs(after)
    has_structure = all(_holds_elsewhere(result, changed, pair) for pair in pairs)

    def is_concerned(rule: Rule) -> bool:
        if rule.reach == "file":
            return not _findings(after, rule) <= _findings(before, rule)
        return rule.may_change(comparison) if rule.reach == "repository" else not has_structure

    return [rule for rule in rules_for(result) if rule.only_in != "lint" and is_concerned(rule)]


def _may_be_local(comparison: Comparison) -> bool:
    result, base = comparison.result.project.snapshot, comparison.base_snapshot
    # A bundle's assertions can be about any file.
    if any(path.endswith(".xml") for path in result.under(".grace/changes/active")):
        return False
    is_plain = all(path in result and _is_code_or_prose(path) for path in comparison.changed)
    return is_plain and result.links == base.links


def _onlookers(base: Project, result: Project, changed: list[str]) -> list[str] | None:
    """The untouched files that might have come to use a new one, if none of them has."""
    if not (added := [path for path in changed if path not in base.snapshot]):
        return []
    if base.sources.wiring.shown_by_files != result.sources.wiring.shown_by_files:
        return None
    found: set[str] = set()
    for path in added:
        if not _is_one_of_many(base, result, path) or (users := _may_use(result, path)) is None:
            return None
        found |= users
    onlookers = sorted(found.difference(changed))
    if len(onlookers) > _MOST_ONLOOKERS:
        return None
    for project in (base, result):
        project.sources.preload_together(("facts", "anchors"), onlookers)
    is_unmoved = all(
        _seen_by_importers(result, path) is not None
        and base.sources.dependencies(path) == result.sources.dependencies(path)
        for path in onlookers
    )
    return onlookers if is_unmoved else None


def _is_one_of_many(base: Project, result: Project, path: str) -> bool:
    """Beside an old file of its kind, it changes nothing about its folder or its module."""
    if _seen_from_outside(result, path) is None or result.sources.wiring.seen_by_others(path):
        return False
    folder, kind = folder_of(path), _kind(result, path)
    beside = (other for other in base.snapshot.under(folder) if folder_of(other) == folder)
    alike = (other for other in beside if language_name(other) == language_name(path))
    return any(_kind(base, other) == kind == _kind(result, other) for other in alike)


def _kind(project: Project, path: str) -> tuple[object, ...]:
    return project.roles.of(path), project.owners(path)


def _may_use(project: Project, new: str) -> set[str] | None:
    stem = new.rpartition("/")[2].partition(".")[0]
    words = re.findall(r"[\w$]+", stem)
    if not words or not stem.isascii():  # outside ASCII, one name has several spellings
        return None
    sources, own = project.sources, language_name(new)
    languages = [name for name in sources.by_language if has_graph(name)]
    unnamed = [load_language(name).unnamed_users(sources, new) for name in languages]
    if None in unnamed:
        return None
    naming = (set(sources.mentioning(word, *([own] if own else languages))) for word in words)
    return set.intersection(*naming).union(*filter(None, unnamed))


def _is_code_or_prose(path: str) -> bool:
    is_governing = path.startswith(".") or path.endswith("DRIFT.md")
    return not is_governing and bool(language_name(path) or path.endswith(_NEVER_CONFIGURATION))


def _looks_the_same(base: Project, result: Project, path: str) -> bool:
    old, new = (_seen_from_outside(project, path) for project in (base, result))
    if old is None or old != new:
        return False
    # Another file's map may list a name that it takes from this one with a star.
    return set(base.sources.facts(path).exports) <= set(result.sources.facts(path).exports)


def _seen_from_outside(project: Project, path: str) -> tuple[object, ...] | None:
    """All that findings about other files and about modules can take from this one."""
    facts, for_importers = project.sources.facts(path), _seen_by_importers(project, path)
    for_frameworks = project.sources.wiring.seen_by_others(path)
    if for_importers is None or for_frameworks is None or facts.problems:
        return None
    stars = [site.specifier for site in facts.imports if "*" in site.names]
    return for_importers, for_frameworks, stars, facts.generated, facts.empty, project.owners(path)


def _seen_by_importers(project: Project, path: str) -> object:
    if not ((language := language_name(path)) and has_graph(language)):
        return ()
    sources = project.sources
    return load_language(language).seen_by_importers(sources, path, sources.facts(path))


def _pairs(project: Project) -> set[_Pair]:
    dependencies = project.module_dependencies.items()
    return {(*modules, use.type_only) for modules, uses in dependencies for _, use in uses}


def _holds_elsewhere(project: Project, changed: list[str], pair: _Pair) -> bool:
    """Whether a file that was not edited makes the same declared dependency, at run time."""
    user, used, _ = pair
    if (user, used) not in project.declared.links():
        return False
    patterns = project.declared.modules[user].paths
    others = sorted({f for p in patterns for f in project.snapshot.matching(p)} - set(changed))
    return any(
        (user, used, False) in _pairs(_Excerpt(project, others[start : start + _FILES_AT_ONCE]))
        for start in range(0, len(others), _FILES_AT_ONCE)
    )


def _findings(project: Project, rule: Rule) -> set[tuple[object, ...]]:
    return {(f.id, f.file, f.severity, f.extent) for f in rule.findings(project)}
