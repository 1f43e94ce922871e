# START_MODULE_CONTRACT
#   PURPOSE: The `agent` command: register with coding agents, list them, and undo it.
#   SCOPE: Arguments and printing; agents/ does the work.
#   DEPENDS: M-AGENTS, M-CONVERSATION, M-OUTPUT
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - add the subcommands
#   apply_agent_plan - apply or show a plan, and report on it
# END_MODULE_MAP

from argparse import ArgumentParser, Namespace

from msgspec import to_builtins

from doubled_graph.agents.install import installed, plan_add, plan_remove
from doubled_graph.agents.model import CAPTURE, GUARD, Scope
from doubled_graph.agents.plan import Plan
from doubled_graph.agents.table import AGENTS, detect_agents, load_agent
from doubled_graph.cli.arguments import add_dry_run, command, project_root, subcommands
from doubled_graph.cli.console import emit, show_diff
from doubled_graph.conversation.folder import find_folder
from doubled_graph.conversation.health import lack_of_log
from doubled_graph.output.agents import render_agents, render_outcome
from doubled_graph.output.terminal import warn


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    for name, handler, summary in (
        ("add", _add, "register the MCP server, and hooks that brief the agent and guard locks"),
        ("remove", _remove, "remove what `agent add` wrote"),
    ):
        examples = [f"agent {name} claude codex", f"agent {name} cursor --user --dry-run"]
        change = command(add(name, summary), handler, examples=examples)
        change.add_argument("agents", nargs="+", metavar="AGENT", help=", ".join(AGENTS))
        change.add_argument(
            "--user",
            action="store_true",
            help="change your own settings, which apply to every project",
        )
        add_dry_run(change)
    listing = command(
        add("list", "show which agents are connected"), _list, examples=["agent list"]
    )
    listing.add_argument("--user", action="store_true", help="look in your own settings")


def apply_agent_plan(args: Namespace, plan: Plan) -> int:
    """Exit 2 when a file had to be left alone; the others are written all the same."""
    if not args.dry_run:
        plan.apply()
    else:
        show_diff(args, plan.diff())
    result = {
        "changed": plan.paths,
        "dry_run": args.dry_run,
        "problems": to_builtins(plan.problems),
        "notes": plan.notes,
    }
    emit(args, result, lambda shown: render_outcome(shown, plan.deleted, "nothing to change"))
    for problem in plan.problems:
        warn(f"error: {problem}")
    return 2 if plan.problems else 0


def _add(args: Namespace) -> int:
    root = project_root(args)
    plan = plan_add(root, args.agents, GUARD, "user" if args.user else None)
    if not args.user and not (root / ".grace").is_dir():
        plan.note(
            "The agent can ask questions now. To give it a summary of the project too, "
            "run: doubled-graph setup"
        )
    return apply_agent_plan(args, plan)


def _remove(args: Namespace) -> int:
    plan = plan_remove(project_root(args), args.agents, [GUARD], "user" if args.user else None)
    return apply_agent_plan(args, plan)


def _list(args: Namespace) -> int:
    root = project_root(args)
    detected = detect_agents(root)
    rows = []
    for name in AGENTS:
        agent = load_agent(name)
        scope: Scope = "project" if agent.has_project_settings and not args.user else "user"
        row = {"name": name, "scope": scope, "detected": name in detected}
        captures = installed(root, name, CAPTURE, scope)["hooks"]
        rows.append({**row, **installed(root, name, GUARD, scope), "capture": captures})
    notes = list(filter(None, [lack_of_log(root)]))
    emit(args, {"agents": rows, "has_log": bool(find_folder(root)), "notes": notes}, render_agents)
    return 0
