# START_MODULE_CONTRACT
#   PURPOSE: The `drift` command.
#   SCOPE: list, accept, revert, record, resolve and unlock.
#   DEPENDS: M-GOVERNANCE, M-OUTPUT, M-PROJECT, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace
from functools import partial

from doubled_graph.cli.actions import add_approval_flags, add_base_flag, perform
from doubled_graph.cli.arguments import AddCommand, add_dry_run, command, subcommands
from doubled_graph.cli.console import emit
from doubled_graph.governance import entries
from doubled_graph.governance.accepting import accept_drift
from doubled_graph.governance.entries import unlock
from doubled_graph.governance.recording import record_drift
from doubled_graph.governance.reverting.applying import apply_reversal, reversal_result
from doubled_graph.governance.reverting.planning import plan_reversal
from doubled_graph.output.governance import render_drift, render_reversal
from doubled_graph.project.project import Project
from doubled_graph.repo.repository import Repository

_REASON = "the reason, which is recorded"


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    listing = command(
        add("list", "list the postponed findings in DRIFT.md, and the modules that they lock"),
        _list,
        examples=("drift list",),
    )
    listing.add_argument("--all", action="store_true", help="list closed entries too")

    _add_ways_out(add)
    _add_lock_commands(add)


def _add_ways_out(add: AddCommand) -> None:
    accept = command(
        add("accept", "approve what a finding reports, and update .grace/ to allow it"),
        _accept,
        examples=(
            'drift accept 7f3a91c2 --reason "the cart needs stock levels"',
            'drift accept undeclared_dependency --reason "seen since the upgrade"',
        ),
    )
    accept.add_argument(
        "findings",
        nargs="+",
        metavar="ID",
        help="the finding's id, or a kind of finding to accept all of that kind",
    )
    accept.add_argument(
        "--module", help="for a file that no module owns: the existing or new module to put it in"
    )
    add_approval_flags(accept)

    revert = command(
        add("revert", "show the smallest patch that undoes the cause of a finding"),
        _revert,
        examples=("drift revert 7f3a91c2", "drift revert 7f3a91c2 --apply"),
    )
    revert.add_argument(
        "finding", metavar="ID", help="the finding's id, which `check` shows in brackets"
    )
    revert.add_argument(
        "--apply",
        action="store_true",
        help="apply the patch to the working tree and to what is staged",
    )
    add_dry_run(revert)

    record = command(
        add("record", "postpone a finding: write it to DRIFT.md and lock its module"),
        _record,
        examples=('drift record 7f3a91c2 --reason "undecided" --deadline 2031-03-09',),
    )
    record.add_argument(
        "finding", metavar="ID", help="the finding's id, which `check` shows in brackets"
    )
    record.add_argument("--owner", help="who will decide (default: your git identity)")
    record.add_argument(
        "--deadline", metavar="DATE", help="when it should be decided, as YYYY-MM-DD"
    )
    add_dry_run(record)

    for subparser in (accept, revert, record):
        add_base_flag(subparser)
    for subparser in (accept, record):
        subparser.add_argument("--reason", help=_REASON)


def _add_lock_commands(add: AddCommand) -> None:
    resolve = command(
        add("resolve", "close an entry of DRIFT.md once its finding is gone"),
        _resolve,
        examples=('drift resolve D-7f3a91c2 --reason "moved the query"',),
    )
    resolve.add_argument("entry", metavar="ENTRY", help="the id that `drift list` shows")
    add_dry_run(resolve)

    lift = command(
        add("unlock", "unlock a module for a limited time, such as for a hotfix"),
        _unlock,
        examples=('drift unlock M-CART --for 2h --reason "checkout is down"',),
    )
    lift.add_argument(
        "entry", metavar="ENTRY", help="the id of an entry in DRIFT.md, or of the locked module"
    )
    lift.add_argument(
        "--for",
        dest="duration",
        default="2h",
        metavar="TIME",
        help="how long, such as 30m, 2h or 1d (default: 2h)",
    )
    add_approval_flags(lift)
    for subparser in (resolve, lift):
        subparser.add_argument("--reason", help=_REASON)


def _list(args: Namespace) -> int:
    emit(args, entries.list_drift(Project.open(args.repo), closed=args.all), render_drift)
    return 0


def _accept(args: Namespace) -> int:
    project = Project.open(args.repo)
    action = accept_drift(
        project, args.findings, args.reason, module_id=args.module, base_ref=args.base_ref
    )
    return perform(args, project, action)


def _revert(args: Namespace) -> int:
    repository = Repository.find(args.repo)
    reversal = plan_reversal(repository, args.finding, args.base_ref)
    result = reversal_result(repository, reversal)
    if args.apply and not args.dry_run:
        result |= {"applied": True, "saved_patch": apply_reversal(repository, reversal)}
    emit(args, result, partial(render_reversal, base_ref=args.base_ref, repo=args.repo))
    return 0


def _record(args: Namespace) -> int:
    project = Project.open(args.repo)
    action = record_drift(
        project,
        args.finding,
        args.reason,
        owner=args.owner,
        deadline=args.deadline,
        base_ref=args.base_ref,
    )
    return perform(args, project, action)


def _resolve(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, entries.resolve_drift(project, args.entry, args.reason))


def _unlock(args: Namespace) -> int:
    project = Project.open(args.repo)
    return perform(args, project, unlock(project, args.entry, args.duration, args.reason))
