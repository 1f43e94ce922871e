# START_MODULE_CONTRACT
#   PURPOSE: The tools that write records into the project.
#   SCOPE: Only what needs no approval: an agent may draft and record, never approve.
#   DEPENDS: M-AGENTS, M-CORE, M-GOVERNANCE, M-REPO
#   LINKS: M-MCP-SERVER
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   TOOLS - record_belief, record_drift and propose_change
# END_MODULE_MAP

from typing import Annotated

from doubled_graph.agents.session import current_session
from doubled_graph.errors import UserError
from doubled_graph.governance import changes, recording
from doubled_graph.governance.action import Action
from doubled_graph.governance.believing import add_belief
from doubled_graph.mcp_server.tool import Result, about, tool
from doubled_graph.mcp_server.workspace import Workspace
from doubled_graph.repo.unseen import refuse_unseen
from doubled_graph.repo.writes import apply_edits


@tool(returns={"files": list[str]}, writes=True)
def record_belief(
    workspace: Workspace,
    anchor: Annotated[str, about("function, function:BLOCK_X or file:line; it must exist")],
    belief: Annotated[str, about("the assumption, in a sentence")],
    session_id: Annotated[str, about("leave out unless you know it")] = "",
    agent: Annotated[str, about("your own name, such as claude or codex")] = "",
) -> Result:
    """Record an assumption that you made about some code and that the code does not show, such
    as "amounts are in cents". Call it after an edit, once for each. It stays with that code, and
    turns stale when the code changes."""
    seen_agent, seen_session = current_session(workspace.root, belief)
    project = workspace.project()
    action = add_belief(project, anchor, belief, session_id or seen_session, agent or seen_agent)
    return _perform(workspace, action)


@tool(returns={"entry": str, "finding": str, "files": list[str]}, writes=True)
def record_drift(
    workspace: Workspace,
    finding_id: Annotated[str, about("the `id` of a finding from detect_changes")],
    reason: Annotated[str, about("why it cannot be decided now")],
    owner: Annotated[str | None, about("who will decide; default: the git identity")] = None,
    deadline: Annotated[str | None, about("such as 2031-03-09")] = None,
) -> Result:
    """Write a finding that nobody can decide yet to DRIFT.md. It stops blocking, but its module
    is locked for everyone until it is resolved, so ask the user first. Prefer fixing the code,
    or propose_change."""
    action = recording.record_drift(
        workspace.project(), finding_id, reason, owner=owner, deadline=deadline
    )
    return _perform(workspace, action)


@tool(returns={"change": str, "status": str, "edits": list[str], "files": list[str]}, writes=True)
def propose_change(
    workspace: Workspace,
    change_id: Annotated[str, about("a new id, such as C-USE-CACHE")],
    from_drift: Annotated[
        tuple[str, ...], about("ids of the findings to make right; none gives an outline to fill")
    ] = (),
    reason: Annotated[str, about("why the design should change")] = "",
    module: Annotated[str | None, about("the module, old or new, for an unowned file")] = None,
) -> Result:
    """Draft a change to the declared graph, when the code is right and needs a new module or
    dependency. It takes effect only once a person has approved it: tell the user, and stop."""
    action = changes.new_change(
        workspace.project(), change_id, from_drift=from_drift, reason=reason, module_id=module
    )
    return _perform(workspace, action)


def _perform(workspace: Workspace, action: Action) -> Result:
    if action.approves:
        raise UserError("this needs a person's approval", "Ask the user to do it in a terminal.")
    refuse_unseen(workspace.root, action.edits)
    return {**action.result, "files": apply_edits(workspace.root, action.edits), "dry_run": False}


TOOLS = (record_belief, record_drift, propose_change)
