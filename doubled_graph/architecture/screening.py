# START_MODULE_CONTRACT
#   PURPOSE: Tells from the edited files alone that a change cannot break a rule.
#   SCOPE: A shortcut for commits. Where it is not sure, the rules are checked in full.
#   DEPENDS: M-LANGUAGES, M-PROJECT
#   LINKS: M-ARCHITECTURE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   may_break_a_rule - false only if no rule can have a violation that the base lacked
# END_MODULE_MAP

from doubled_graph.architecture.state import architecture_of
from doubled_graph.languages.facts import FileFacts
from doubled_graph.project.project import Project


def may_break_a_rule(base: Project, result: Project, changed: list[str]) -> bool:
    """For a change that removes no file, and leaves how others resolve imports alone."""
    before, after = architecture_of(base), architecture_of(result)
    for path in filter(after.uses.is_own, changed):
        is_old = path in base.snapshot
        if is_old and _may_redirect_a_name(base.sources.facts(path), result.sources.facts(path)):
            return True
        for rule in after.rules:
            old = {use.ends for use in before.engine(rule).uses_of(path)} if is_old else set()
            gained = [use for use in after.engine(rule).uses_of(path) if use.ends not in old]
            if any(map(after.engine(rule).may_break, gained)):
                return True
    return False


def _may_redirect_a_name(old: FileFacts, new: FileFacts) -> bool:
    """Whether what other files take from this one may now come from somewhere else."""
    had, has = (
        {(site.specifier, name) for site in facts.imports for name in site.names or ("",)}
        for facts in (old, new)
    )
    lost = had - has or {*old.exports, *old.locals} - {*new.exports, *new.locals}
    gained = {name for _, name in has - had}
    return bool(gained and lost) or bool(gained & {"*", *old.exports, *old.locals})
