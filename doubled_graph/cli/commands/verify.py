# START_MODULE_CONTRACT
#   PURPOSE: The `verify` command.
#   SCOPE: Commands from `.grace/` run only under --run.
#   DEPENDS: M-CORE, M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit
from doubled_graph.errors import UserError
from doubled_graph.output.modules import render_entries, render_runs
from doubled_graph.output.terminal import warn, warn_of
from doubled_graph.output.tests import render_jobs
from doubled_graph.project.project import Project
from doubled_graph.queries.modules.verify import (
    change_to_verify,
    choose_entries,
    jobs_of,
    run_entries,
)


def configure(parser: ArgumentParser) -> None:
    examples = ["verify M-CART", "verify --run", "verify --run --affected --base-ref origin/main"]
    command(parser, _run, examples=examples)
    add = parser.add_argument
    add(
        "target",
        nargs="?",
        metavar="ID",
        help="a module id, its V-M- id or a path (default: all modules)",
    )
    add("--run", action="store_true", help="run the test commands, and do not just print them")
    add(
        "--affected",
        action="store_true",
        help="choose only the tests that can reach the uncommitted changes",
    )
    add(
        "--base-ref",
        metavar="REF",
        help="with --affected: count all changes since branching from REF",
    )
    add(
        "--timeout",
        type=float,
        default=600,
        metavar="SECONDS",
        help="the time limit for each command (default: 600)",
    )


def _run(args: Namespace) -> int:
    if not 0 < args.timeout < float("inf"):
        raise UserError(f"--timeout is {args.timeout:g}; it must be a number above 0")
    if args.base_ref and not args.affected:
        raise UserError("--base-ref needs --affected")
    project = Project.open(args.repo)
    change = change_to_verify(project, args.base_ref) if args.affected else None
    chosen = choose_entries(project, args.target, change)
    if not args.run:
        tests = chosen.get("affected_tests")
        jobs = jobs_of(project, chosen)
        emit(args, chosen, (lambda _: render_jobs(jobs, tests)) if tests else render_entries)
        warn_of(chosen["warnings"])
        return 0
    result = run_entries(project, chosen, args.timeout, lambda job: warn(f"running {job}"))
    emit(args, result, render_runs)
    warn_of(result["warnings"])
    # Finding nothing to run is no pass, unless it is because the change reaches nothing.
    found_nothing = not result["runs"] and not args.affected
    return 1 if result["failed"] or found_nothing else 0
