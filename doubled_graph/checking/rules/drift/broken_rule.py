# START_MODULE_CONTRACT
#   PURPOSE: Finds the uses that an architecture rule forbids and its debt does not cover.
#   SCOPE: The engine is loaded only for a project that has rules.
#   DEPENDS: M-ARCHITECTURE, M-CHECKING, M-CORE, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - accepting a finding adds it to the debt
# END_MODULE_MAP

from collections.abc import Iterator

from msgspec.structs import replace

from doubled_graph.architecture.model import DEBT_FOLDER, RULES_FILE
from doubled_graph.checking.authority import Authority
from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.rule import Rule
from doubled_graph.checking.rule_edits import debt_edit, record_debt
from doubled_graph.findings import Finding
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits


def _check(project: Project) -> Iterator[Finding]:
    if RULES_FILE not in project.snapshot:
        return
    from doubled_graph.architecture.reporting import broken_findings
    from doubled_graph.architecture.state import architecture_of

    state = architecture_of(project)
    with project.keeping_imports():
        broken = {rule: state.standing(rule).broken for rule in state.rules}
    for rule, violations in broken.items():
        yield from broken_findings(state, rule, violations)


def _returned(change: Comparison) -> Iterator[Finding]:
    """An entry stays in the debt file until someone runs `check --fix`, but excuses nothing."""
    result = change.result.project
    if not change.base_snapshot.under(DEBT_FOLDER):
        return
    if result.snapshot.has_paths_of(change.base_snapshot) and not _may_change(change):
        return
    from doubled_graph.architecture.reporting import broken_findings
    from doubled_graph.architecture.state import architecture_of

    state, approves = architecture_of(result), Authority(change.base_snapshot, result).approves
    rules = change.of_architecture
    with result.keeping_imports():
        returned = {rule: rules.returned_debt(rule) for rule in state.rules}
    for rule, paid in returned.items():
        if paid:
            back = (v for v in state.standing(rule).debt if v.use.ends in paid)
            refused = [v for v in back if not approves(debt_edit(rule.name, v.use.ends))]
            for finding in broken_findings(state, rule, refused):
                yield replace(
                    finding,
                    message=f"{finding.message}; this import had been removed before",
                )


def _may_change(change: Comparison) -> bool:
    if RULES_FILE not in change.result.project.snapshot:
        return False
    from doubled_graph.architecture.screening import may_break_a_rule

    return may_break_a_rule(change.base.project, change.result.project, change.changed)


def _refine(project: Project, finding: Finding, changes: list[Comparison]) -> Finding:
    from doubled_graph.architecture.state import architecture_of

    rule = architecture_of(project).rule(finding.rule)
    if changes and rule.kind == "acyclic":  # any import of a cycle could take the blame
        edited = (site for site in finding.sites if site.file in changes[0].changed)
        site = next(edited, finding.sites[0])
        finding = replace(finding, file=site.file, line=site.line)
    imports = set(getattr(finding, "imports", ()))
    if changes and all(each.of_architecture.is_first_debt(rule, imports) for each in changes):
        hint = "This is older than the rule, so it can be recorded as its debt."
        return replace(finding, fixable=True, hint=f"{hint} {finding.hint}".strip())
    return finding


def _accept(project: Project, finding: Finding, module_id: str | None) -> list[Edit]:
    return [debt_edit(finding.rule, ends) for ends in getattr(finding, "imports", ())]


def _fix(project: Project, findings: list[Finding]) -> Edits:
    edits = (edit for finding in findings for edit in _accept(project, finding, None))
    return record_debt(project, edits, at_start=True)


RULE = Rule(
    kind="broken_rule",
    explanation="""
    The code imports or uses something that a rule in `.grace/rules.toml` forbids.

    The finding names the rule, its reason and, for an indirect use, the shortest chain. Rules hold
    in either phase, and a declared dependency excuses none. Recorded debt does not block.

    Example: `app/store/orders.py` imports `app.routes`, which lies in a higher layer.

    Move the code to a place that the rule allows, or undo it (`drift revert ID`). A person
    can add it to the rule's debt (`drift accept ID`). Where the rule is newer than the use,
    `check --fix` does that with no approval.
    """,
    check=_check,
    check_change=_returned,
    may_change=_may_change,
    needs_graph=False,
    recordable=False,
    is_bookkeeping=False,
    refine=_refine,
    fix=_fix,
    accept=_accept,
)
