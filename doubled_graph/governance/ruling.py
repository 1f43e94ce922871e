# START_MODULE_CONTRACT
#   PURPOSE: Adds one architecture rule, after making sure that it does something.
#   SCOPE: Adding needs no approval, so agents may do it too. Nothing here changes an existing rule.
#   DEPENDS: M-ARCHITECTURE, M-CORE, M-PROJECT
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   add_rule - from the keys of a `[[rule]]` table
# END_MODULE_MAP

from typing import Any

from doubled_graph.architecture.adding import add_rules
from doubled_graph.architecture.coverage import unmatched_selectors
from doubled_graph.architecture.model import RULES_FILE
from doubled_graph.architecture.reading import rule_from
from doubled_graph.architecture.state import architecture_of
from doubled_graph.architecture.wording import statement
from doubled_graph.errors import RefusedError, UserError
from doubled_graph.governance.action import Action
from doubled_graph.project.project import Project


def add_rule(project: Project, table: dict[str, Any]) -> Action:
    state, rule = architecture_of(project), rule_from(table)
    if any(old.name == rule.name and old != rule for old in state.require()):
        hint = f"Choose another name, or edit the rule in {RULES_FILE}."
        raise RefusedError(f"another rule is called {rule.name}", hint)
    if idle := [f"{p.text} {cause}" for p, cause in unmatched_selectors(state, rule)]:
        hint = (
            "Paths start at the project's root. Write ?PATH for code that does not exist yet, "
            "and package:NAME for a third-party package."
        )
        raise UserError("\n".join(idle), hint)
    if not (edits := add_rules(project, [rule])):
        return Action(result={"rule": rule.name}, done=f"{rule.name} is there already.")
    debt = len(state.engine(rule).violations())
    result = {"rule": rule.name, "says": statement(rule), "debt": debt}
    done = f"Added {rule.name}: {statement(rule)}."
    if not debt:
        return Action(edits=edits, result=result, done=f"{done}\nThe code already follows it.")
    return Action(
        edits=edits,
        result=result,
        done=f"{done}\nImports that already break it are recorded as debt ({debt:,}), and will not "
        "block a commit.\nTo list them, run:",
        next_command=f"doubled-graph rules plan {rule.name}",
    )
