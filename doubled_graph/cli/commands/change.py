# START_MODULE_CONTRACT
#   PURPOSE: The `change` command.
#   SCOPE: new, list, approve, apply and reject.
#   DEPENDS: M-GOVERNANCE, M-LINT, M-OUTPUT, M-PROJECT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace

from doubled_graph.checking.lint.assertions import COMMAND_SECONDS
from doubled_graph.cli.actions import add_approval_flags, add_base_flag, perform
from doubled_graph.cli.arguments import AddCommand, add_dry_run, command, subcommands
from doubled_graph.cli.console import emit
from doubled_graph.governance import changes
from doubled_graph.output.governance import render_changes
from doubled_graph.project.project import Project

_BUNDLE = "the id of the change bundle, such as C-USE-CACHE"


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    _add_drafting(add)
    listing = command(
        add("list", "list the change bundles and their state"), _list, examples=("change list",)
    )
    listing.add_argument("--all", action="store_true", help="list archived bundles too")
    _add_deciding(add)


def _add_drafting(add: AddCommand) -> None:
    new = command(
        add("new", "draft a change bundle: a proposed edit to the declared graph"),
        _new,
        examples=("change new C-USE-CACHE --from-drift 7f3a91c2",),
    )
    new.add_argument(
        "--from-drift",
        action="append",
        default=[],
        metavar="ID",
        help="draft the edit that would allow this finding; may be repeated",
    )
    new.add_argument(
        "--module", help="for a file that no module owns: the existing or new module to put it in"
    )
    add_base_flag(new)
    new.add_argument("change", metavar="BUNDLE", help=_BUNDLE)
    add_dry_run(new)
    new.add_argument("--reason", default="", help="the reason, which is recorded")


def _add_deciding(add: AddCommand) -> None:
    approve = command(
        add("approve", "approve a change bundle as it is written now"),
        _approve,
        examples=("change approve C-USE-CACHE",),
    )
    apply = command(
        add("apply", "make an approved bundle's edits, check its assertions and archive it"),
        _apply,
        examples=("change apply C-USE-CACHE",),
    )
    apply.add_argument(
        "--run-commands", action="store_true", help="run the plan's MustPassCommand assertions"
    )
    reject = command(
        add("reject", "archive a change bundle without applying it"),
        _reject,
        examples=("change reject C-USE-CACHE",),
    )
    for subparser in (approve, apply, reject):
        subparser.add_argument("change", metavar="BUNDLE", help=_BUNDLE)
        (add_approval_flags if subparser is approve else add_dry_run)(subparser)
    approve.add_argument("--reason", default="", help="the reason, which is recorded")


def _new(args: Namespace) -> int:
    project = Project.open(args.repo)
    action = changes.new_change(
        project,
        args.change,
        from_drift=args.from_drift,
        reason=args.reason,
        module_id=args.module,
        base_ref=args.base_ref,
    )
    return perform(args, project, action)


def _list(args: Namespace) -> int:
    project = Project.open(args.repo)
    project.require_graph()
    emit(args, changes.list_changes(project, archived=args.all), render_changes)
    return 0


def _approve(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, changes.approve_change(project, args.change, args.reason))


def _apply(args: Namespace) -> int:
    project = Project.open(args.repo)
    seconds = COMMAND_SECONDS if args.run_commands else None
    return perform(args, project, changes.apply_change(project, args.change, seconds))


def _reject(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, changes.reject_change(project, args.change))
