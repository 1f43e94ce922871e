# START_MODULE_CONTRACT
#   PURPOSE: The `check` command.
#   SCOPE: Lint and drift together, and --fix. During a commit it also mends bookkeeping.
#   DEPENDS: M-CHECKING, M-CORE, M-OUTPUT, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from doubled_graph.cli.arguments import add_dry_run, command
from doubled_graph.cli.overlap import importing_meanwhile
from doubled_graph.cli.scope_flags import (
    REPORT_FORMATS,
    add_scope_flags,
    add_verbose,
    chosen_scope,
)
from doubled_graph.errors import UserError, first_few
from doubled_graph.output.terminal import plural, warn

if TYPE_CHECKING:
    from doubled_graph.checking.run import Report


def configure(parser: ArgumentParser) -> None:
    examples = (
        "check",
        "check --scope staged",
        "check --scope branch --base-ref origin/main",
        "check --scope branch --format markdown",
        "check --format sarif > drift.sarif",
        "check --fix",
    )
    command(parser, _run, examples=examples, formats=REPORT_FORMATS)
    add_scope_flags(parser, "all")
    add_verbose(parser)
    parser.add_argument("--fix", action="store_true", help="fix the findings that need no decision")
    add_dry_run(parser)


def _run(args: Namespace) -> int:
    if args.fix:
        _fix(args)
    with importing_meanwhile("checking.results", "cli.verdicts"):
        scope = chosen_scope(args)
    from doubled_graph.checking.results import check_result
    from doubled_graph.checking.run import judge
    from doubled_graph.cli.verdicts import print_report
    from doubled_graph.repo.committing import is_committing

    report = judge(scope)
    if scope.name == "staged" and is_committing() and not args.dry_run:
        report = _kept_up(report)
    return print_report(args, report, check_result)


def _kept_up(report: "Report") -> "Report":
    from doubled_graph.checking.upkeep import keep_up

    try:
        upkeep = keep_up(report)
    except UserError as error:  # bookkeeping is no reason to refuse a commit
        warn(f"Could not bring .grace/ and the contracts up to date: {error.message}")
        return report
    if upkeep.mended:
        warn(f"Brought up to date in this commit: {first_few(upkeep.mended, 5)}.")
    if upkeep.postponed:
        files = first_few(upkeep.postponed, 5)
        warn(f"A later commit will update {files}, which may have unstaged changes now.")
    return upkeep.report


def _fix(args: Namespace) -> None:
    from doubled_graph.checking.fixing import fix_scope
    from doubled_graph.cli.console import write_edits

    scope = chosen_scope(args)
    changed = write_edits(args, scope.repository.root, fix_scope(scope))
    if changed and not args.dry_run:
        verb = "Commit" if scope.name == "branch" else "Stage"
        step = f" {verb} {'them' if changed[1:] else 'it'}." if scope.repository.git else ""
        warn(f"Fixed {plural(len(changed), 'file')}: {first_few(changed, 5)}.{step}")
