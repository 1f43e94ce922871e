# START_MODULE_CONTRACT
#   PURPOSE: The `phase` command.
#   SCOPE: get and set.
#   DEPENDS: M-GOVERNANCE, M-PROJECT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

import sys
from argparse import ArgumentParser, Namespace

from doubled_graph.cli.actions import add_approval_flags, perform
from doubled_graph.cli.arguments import command, subcommands
from doubled_graph.cli.console import emit
from doubled_graph.project.project import Project


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    command(
        add("get", "print the phase: migration (not enforced) or post_migration (enforced)"),
        _get,
        examples=("phase get",),
    )
    setter = command(
        add("set", "change the phase"),
        _set,
        examples=('phase set post_migration --reason "adopted"',),
    )
    setter.add_argument(
        "phase",
        choices=("migration", "post_migration"),
        help="post_migration enforces every module; migration only approved ones",
    )
    setter.add_argument(
        "--reason", help="the reason, which is required for going back to migration"
    )
    add_approval_flags(setter)


def _get(args: Namespace) -> int:
    phase = Project.open(args.repo).settings.phase
    emit(args, {"phase": phase}, lambda _: phase)
    return 0


def _set(args: Namespace) -> int:
    from doubled_graph.governance.phases import set_phase

    project = Project.open(args.repo)
    is_asking = not args.yes and sys.stdin.isatty()
    action = set_phase(project, args.phase, args.reason, offer_gates=is_asking)
    return perform(args, project, action)
