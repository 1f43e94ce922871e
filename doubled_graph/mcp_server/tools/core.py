# START_MODULE_CONTRACT
#   PURPOSE: The few tools of `serve --tools core`.
#   SCOPE: Each answers with its command's text. Agents pay for every word here on every turn.
#   DEPENDS: M-CHECKING, M-CORE, M-OUTPUT, M-QUERIES
#   LINKS: M-MCP-SERVER
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   INSTRUCTIONS - what the server tells an agent when it connects
#   find - The files and symbols to read for a task, bug report, stack trace, error, URL or setting.
#   context - The source of a function, or the outline of a class, file or module, with its...
#   impact - Who uses the targets, and the command for the tests that reach them.
#   check - Whether your uncommitted edits break the project's architecture rules or contracts...
#   brief - The project's parts, how to test them, its rules and the work under way.
#   TOOLS - find, context, impact, check and brief
# END_MODULE_MAP

import re
from typing import Annotated, Literal

from doubled_graph.checking.run import judge
from doubled_graph.checking.scopes import uncommitted_scope
from doubled_graph.errors import UserError
from doubled_graph.mcp_server.tool import about, text_tool
from doubled_graph.mcp_server.workspace import Workspace
from doubled_graph.output.context import render_contexts
from doubled_graph.output.find import render_found
from doubled_graph.output.findings import render_report
from doubled_graph.output.impact import render_diff_impact, render_impacts
from doubled_graph.output.terminal import with_plain_names
from doubled_graph.queries.brief import answer as briefing
from doubled_graph.queries.brief.running import ways_to_run
from doubled_graph.queries.brief.text import brief_text, way_text
from doubled_graph.queries.common.several import about_each
from doubled_graph.queries.context.answer import context as context_of
from doubled_graph.queries.diff.answer import diff_impact, diff_scope
from doubled_graph.queries.find import answer as finding
from doubled_graph.queries.impact.answer import impact as impact_of
from doubled_graph.queries.options import DEFAULT_FILES

INSTRUCTIONS = """\
Answers reflect the files as they are now. Commands that they name run in a shell. Approving, \
unlocking and changing the phase are for a person."""
_NOT_SET_UP = "This project declares no modules or rules. find, context and impact need none."

_Targets = Annotated[
    tuple[str, ...], about("each a name, Class.method, file::name, file:line, file or module id")
]
_Whole = Annotated[bool, about("leave nothing out; can be long")]


@text_tool
def find(workspace: Workspace, text: str) -> str:
    """The files and symbols to read for a task, bug report, stack trace, error, URL or setting.
    Call it first when you do not know where to look."""
    return render_found(with_plain_names(finding.find(workspace.project(), text, DEFAULT_FILES)))


@text_tool
def context(workspace: Workspace, targets: _Targets, whole: _Whole = False) -> str:
    """The source of a function, or the outline of a class, file or module, with its callers, its
    callees and the rules and decisions that bind it. Cheaper than reading the file."""
    project, limit = workspace.project(), 0 if whole else None
    if not targets:
        raise UserError("context: give at least one target")
    answers = about_each(targets, lambda target: context_of(project, target, limit=limit))
    return render_contexts(with_plain_names(answers))


@text_tool
def impact(
    workspace: Workspace,
    targets: _Targets = (),
    diff: Annotated[Literal["uncommitted", "branch"] | None, about("in place of targets")] = None,
    whole: _Whole = False,
) -> str:
    """Who uses the targets, and the command for the tests that reach them. Call it before an
    edit, in place of grep: it says when its list is complete. After editing, call it with `diff`
    to see what you broke."""
    if bool(targets) == bool(diff):
        raise UserError("impact: give either `targets` or `diff`")
    limit = 0 if whole else None
    if diff:
        change = diff_scope(workspace.repository, diff)
        return _for_tools(render_diff_impact(with_plain_names(diff_impact(change, limit=limit))))
    project = workspace.project()
    answers = about_each(
        targets, lambda target: impact_of(project, target, depth=None, limit=limit)
    )
    return _for_tools(render_impacts(with_plain_names(answers)))


def _for_tools(text: str) -> str:
    return re.sub(r"(?m)(:|, add) --limit 0$", r"\1 `whole`", text)


@text_tool
def check(workspace: Workspace) -> str:
    """Whether your uncommitted edits break the project's architecture rules or contracts, and how
    to fix that. Call it before you commit."""
    return render_report(judge(uncommitted_scope(workspace.repository)))


@text_tool
def brief(workspace: Workspace) -> str:
    """The project's parts, how to test them, its rules and the work under way. Skip it if you
    were given this at the start."""
    project = workspace.project()
    if not (project.repository.root / ".grace").exists():
        return "\n".join([_NOT_SET_UP, *map(way_text, with_plain_names(ways_to_run(project)))])
    return brief_text(with_plain_names(briefing.brief(project, briefing.SHORT_BUDGET)))


TOOLS = (find, context, impact, check, brief)
