# START_MODULE_CONTRACT
#   PURPOSE: The `migrate` command.
#   SCOPE: `check` previews the move from GRACE 3, and `apply` makes it.
#   DEPENDS: M-ADOPTION, M-COMPUTED, M-OUTPUT, M-PROJECT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace
from typing import Any

from doubled_graph.adoption.migration import plan_migration
from doubled_graph.cli.arguments import add_dry_run, command, subcommands
from doubled_graph.cli.console import emit, write_edits
from doubled_graph.output.migration import render_migration
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.project import Project


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    check = add("check", "show what converting from GRACE 3 would do")
    command(check, _check, examples=["migrate check", "migrate check --json"])
    apply = add("apply", "write .grace/ from the XML files in docs/, and leave those in place")
    command(apply, _apply, examples=["migrate apply", "migrate apply --dry-run --no-markup-fix"])
    add_dry_run(apply)
    apply.add_argument(
        "--no-markup-fix", action="store_true", help="leave source files as they are"
    )
    for subcommand in (check, apply):
        subcommand.add_argument("--verbose", action="store_true", help="list every note")


def _check(args: Namespace) -> int:
    _, report = plan_migration(Project.open(args.repo))
    return _finish(args, report, written=False)


def _apply(args: Namespace) -> int:
    project = Project.open(args.repo)
    if args.dry_run:
        project.cache = FactCache(None)
    edits, report = plan_migration(project, fix_markup=not args.no_markup_fix)
    report["changed"] = write_edits(args, project.repository.root, edits)
    return _finish(args, report, written=not args.dry_run)


def _finish(args: Namespace, report: dict[str, Any], written: bool) -> int:
    emit(args, report, lambda result: render_migration(result, written, args.verbose))
    return 1 if report["layout"] == "none" else 0
