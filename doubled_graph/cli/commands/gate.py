# START_MODULE_CONTRACT
#   PURPOSE: The `gate` command.
#   SCOPE: list, approve and revoke.
#   DEPENDS: M-CORE, M-GOVERNANCE, M-OUTPUT, M-PROJECT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace
from typing import Any

from doubled_graph.cli.actions import add_approval_flags, perform
from doubled_graph.cli.arguments import command, subcommands
from doubled_graph.cli.console import emit
from doubled_graph.errors import UserError
from doubled_graph.governance.gates import approve_gates, describe_gate, list_gates, revoke_gate
from doubled_graph.output.governance import render_gates
from doubled_graph.project.project import Project


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    listing = command(
        add("list", "show which modules are approved, and what the others lack"),
        _list,
        examples=("gate list", "gate list M-BILLING"),
    )
    listing.add_argument("modules", nargs="*", metavar="MODULE", help="show these modules in full")
    approve = command(
        add("approve", "approve modules, so that they are enforced from now on"),
        _approve,
        examples=("gate approve M-BILLING", "gate approve --all"),
    )
    approve.add_argument("modules", nargs="*", metavar="MODULE", help="the ids of the modules")
    approve.add_argument(
        "--all", action="store_true", help="approve every module that is not approved yet"
    )
    approve.add_argument("--reason", default="", help="a note to keep with the approval")
    add_approval_flags(approve)
    revoke = command(
        add("revoke", "stop enforcing a module"),
        _revoke,
        examples=('gate revoke M-BILLING --reason "splitting it"',),
    )
    revoke.add_argument("module", metavar="MODULE", help="the id of the module")
    revoke.add_argument("--reason", help="the reason, which is recorded")
    add_approval_flags(revoke)


def _list(args: Namespace) -> int:
    project = Project.open(args.repo)
    state = list_gates(project)
    if named := {project.module(name).id for name in args.modules}:
        state["modules"] = [row for row in state["modules"] if row["id"] in named]
    emit(args, state, _in_full if named else render_gates)
    return 0


def _in_full(state: dict[str, Any]) -> str:
    return "\n\n".join(map(describe_gate, state["modules"]))


def _approve(args: Namespace) -> int:
    if args.all == bool(args.modules):
        raise UserError(
            "name the modules to approve, or give --all", "`doubled-graph gate list` shows them."
        )
    project = Project.open(args.repo)
    return perform(args, project, approve_gates(project, args.modules or None, args.reason))


def _revoke(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, revoke_gate(project, args.module, args.reason))
