# START_MODULE_CONTRACT
#   PURPOSE: The `belief` command.
#   SCOPE: add, list, explain, reaffirm and retire.
#   DEPENDS: M-AGENTS, M-BELIEFS, M-CORE, M-GOVERNANCE, M-OUTPUT, M-PROJECT, M-QUERIES, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

import sys
from argparse import ArgumentParser, Namespace

from doubled_graph.agents.session import current_session
from doubled_graph.cli.actions import perform
from doubled_graph.cli.arguments import AddCommand, add_dry_run, command, subcommands
from doubled_graph.cli.console import emit, read_standard_input
from doubled_graph.errors import UserError
from doubled_graph.governance.believing import add_belief, reaffirm_belief, retire_belief
from doubled_graph.output.beliefs import render_beliefs, render_explanation
from doubled_graph.project.beliefs.listing import list_beliefs
from doubled_graph.project.project import Project
from doubled_graph.queries.beliefs.explain import explain_log, project_at
from doubled_graph.repo.repository import Repository

_ANCHOR = "function, function:BLOCK_X or file:line"


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    _add_recording(add)
    _add_questions(add)
    _add_upkeep(add)


def _add_recording(add: AddCommand) -> None:
    record = command(
        add("add", "record an assumption that the code does not show"),
        _add,
        examples=('belief add "due dates are local midnight" --anchor renew:BLOCK_SHIFT_DUE',),
    )
    record.add_argument("text", metavar="TEXT", help="the assumption, in a sentence")
    record.add_argument("--anchor", required=True, help=_ANCHOR)
    record.add_argument(
        "--session-id",
        "--session",
        metavar="ID",
        help="the session to record (default: that of the agent that runs this)",
    )
    record.add_argument("--agent", help="the agent to record (default: the one that runs this)")

    add_dry_run(record)


def _add_questions(add: AddCommand) -> None:
    listing = command(
        add("list", "list the beliefs, and whether their code has changed"),
        _list,
        examples=("belief list --module M-LOANS",),
    )
    listing.add_argument("--module", help="list only this module's beliefs")
    listing.add_argument("--all", action="store_true", help="list retired beliefs too")

    explain = command(
        add("explain", "show the contracts and beliefs behind a log line or a stack trace"),
        _explain,
        examples=(
            'belief explain "[Loans][renew][BLOCK_SHIFT_DUE] failed"',
            "belief explain --at 2031-03-09 < traceback.txt",
        ),
    )
    explain.add_argument(
        "text",
        nargs="?",
        default="-",
        metavar="TEXT",
        help="the log line or stack trace (default: standard input)",
    )
    explain.add_argument(
        "--at", metavar="WHEN", help="answer as of this commit or date (default: now)"
    )


def _add_upkeep(add: AddCommand) -> None:
    reaffirm = command(
        add("reaffirm", "confirm that a belief still holds after its code changed"),
        _reaffirm,
        examples=("belief reaffirm B-7f3a91c2",),
    )
    reaffirm.add_argument("--anchor", help=f"where its code is now: {_ANCHOR}")
    retire = command(
        add("retire", "mark a belief as no longer true"),
        _retire,
        examples=("belief retire B-7f3a91c2",),
    )
    retire.add_argument("--reason", default="", help="the reason, which is recorded")
    for subparser in (reaffirm, retire):
        subparser.add_argument("belief", metavar="ID", help="the id that `belief list` shows")
        add_dry_run(subparser)


def _add(args: Namespace) -> int:
    project = Project.open(args.repo)
    agent, session_id = current_session(project.repository.root, args.text)
    action = add_belief(
        project, args.anchor, args.text, args.session_id or session_id, args.agent or agent
    )
    return perform(args, project, action)


def _list(args: Namespace) -> int:
    project = Project.open(args.repo)
    project.require_graph()
    module_id = args.module and project.module(args.module).id
    emit(args, list_beliefs(project, module_id, retired=args.all), render_beliefs)
    return 0


def _explain(args: Namespace) -> int:
    if args.text == "-" and sys.stdin.isatty():
        raise UserError("give a log line or a stack trace, as an argument or on standard input")
    text = read_standard_input() if args.text == "-" else args.text
    project, commit = project_at(Repository.find(args.repo), args.at)
    emit(args, explain_log(project, text, commit), render_explanation)
    return 0


def _reaffirm(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, reaffirm_belief(project, args.belief, args.anchor))


def _retire(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, retire_belief(project, args.belief, args.reason))
