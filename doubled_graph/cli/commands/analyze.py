# START_MODULE_CONTRACT
#   PURPOSE: The `analyze` command.
#   SCOPE: Also the work of the post-commit hook.
#   DEPENDS: M-CHECKING, M-COMPUTED, M-CORE, M-OUTPUT, M-PROJECT, M-QUERIES, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import SUPPRESS, ArgumentParser, Namespace

from doubled_graph.checking.passed import take_pass
from doubled_graph.checking.run import judge
from doubled_graph.checking.scopes import commit_scope
from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit
from doubled_graph.errors import UserError
from doubled_graph.output.findings import render_report
from doubled_graph.output.status import render_analysis
from doubled_graph.output.terminal import say, warn, warn_of
from doubled_graph.project.project import Project
from doubled_graph.repo.repository import Repository
from doubled_graph.repo.system import lower_priority, start_detached


def configure(parser: ArgumentParser) -> None:
    command(parser, _run, examples=("analyze", "analyze --force"))
    parser.add_argument("--force", action="store_true", help="empty the cache first")
    parser.add_argument(
        "--mode",
        choices=("auto", "full", "incremental"),
        default="auto",
        help="`full` is the same as --force",
    )
    parser.add_argument(
        "--paths", nargs="+", default=(), metavar="PATH", help="read only these files"
    )
    parser.add_argument(
        "--calls", action="store_true", help="resolve all calls now, and not in the background"
    )
    parser.add_argument("--silent", action="store_true", help="print nothing")
    parser.add_argument(
        "--after-commit",
        action="store_true",
        help="for the post-commit hook: report what a skipped check would have refused, "
        "and refresh the cache in the background",
    )
    parser.add_argument("--since-ref", help=SUPPRESS)  # from 2.0.2; content decides what is new


def _run(args: Namespace) -> int:
    if args.after_commit:
        return _after_commit(args)
    from doubled_graph.project.computed.ahead import start_resolving
    from doubled_graph.queries.analyze import analyze, resolve_calls

    if args.calls:
        lower_priority()
    project = Project.open(args.repo)
    result = analyze(project, args.paths, force=args.force or args.mode == "full")
    if args.calls:
        resolve_calls(project)
    elif not args.paths:
        start_resolving(project.repository.root, project.sources)
    if not args.silent:
        emit(args, result, render_analysis)
        warn_of(result["warnings"])
    return 0


def _after_commit(args: Namespace) -> int:
    try:
        repository = Repository.find(args.repo)
        git = repository.require_git("--after-commit")
        # A rebase replays commits that were judged when they were made.
        if any((git.git_dir / name).exists() for name in ("rebase-merge", "rebase-apply")):
            return 0
        committed = repository.at_commit("HEAD")
        if ".grace" not in committed.folders:
            return 0
        if (
            not take_pass(repository, committed)
            and (report := judge(commit_scope(repository))).blocking
        ):
            say(f"This commit skipped the check, and CI will refuse it:\n\n{render_report(report)}")
        start_detached(repository.root, "analyze", "--silent")
    except UserError as error:
        warn(f"doubled-graph could not judge this commit: {error.message}")
    return 0
