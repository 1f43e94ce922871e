# START_MODULE_CONTRACT
#   PURPOSE: The `lint` command.
#   SCOPE: Upstream GRACE's flags, those of doubled-graph 2.0.2, and --fix.
#   DEPENDS: M-CHECKING, M-CORE, M-LINT, M-OUTPUT, M-PROJECT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import SUPPRESS, ArgumentParser, Namespace

from doubled_graph.checking.lint.assertions import COMMAND_SECONDS
from doubled_graph.checking.lint_report import LintOptions, lint_report, requested_findings
from doubled_graph.cli.arguments import add_dry_run, command
from doubled_graph.cli.console import emit, write_edits
from doubled_graph.cli.scope_flags import CI_FORMATS, add_verbose
from doubled_graph.cli.verdicts import print_for_ci
from doubled_graph.errors import UserError
from doubled_graph.output.findings import lint_summary, render_lint
from doubled_graph.output.notices import lint_notices
from doubled_graph.output.terminal import plural, warn
from doubled_graph.project.project import Project


def configure(parser: ArgumentParser) -> None:
    examples = (
        "lint",
        "lint --fix --dry-run",
        "lint --assertions target --change C-USE-CACHE --run-commands",
    )
    command(parser, _run, examples=examples, formats=("text", "json", *CI_FORMATS))
    add = parser.add_argument
    add("--path", dest="repo", metavar="DIR", default=SUPPRESS, help="the same as --repo")
    add("--fix", action="store_true", help="fix the findings that need no decision")
    add_dry_run(parser)
    add_verbose(parser)
    add(
        "--fail-on",
        choices=("errors", "warnings", "never"),
        default="errors",
        help="when to exit 1 (default: errors)",
    )
    add(
        "--assertions",
        choices=("current", "baseline", "target", "final"),
        default="current",
        help="which assertions of change bundles to check. current (default): the "
        "baseline of every approved plan; baseline or target: that section of "
        "--change; final: its target and the other plans' baselines",
    )
    add("--change", metavar="ID", default="", help="the approved bundle whose assertions to check")
    add("--run-commands", action="store_true", help="run the commands that assertions name")
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        default=COMMAND_SECONDS,
        help=f"the time limit for each command (default: {COMMAND_SECONDS:g})",
    )
    add(
        "--parallel-preflight",
        action="store_true",
        help="fail if two approved plans would change the same entries or files",
    )


def _run(args: Namespace) -> int:
    options = _options(args)
    project = Project.open(args.repo)
    changed = _fix(args, project) if args.fix else []
    if changed and not args.dry_run:
        project = Project.open(args.repo)
    findings = requested_findings(project, options)
    report, notices = lint_report(project, findings), lint_notices(findings)
    if args.format in CI_FORMATS:
        print_for_ci(args.format, project.repository, notices, lint_summary(report), ())
    else:
        result = report | {"changed": changed} if args.fix else report
        emit(args, result, lambda _: render_lint(project, notices, report, args.verbose))
    counts = report["summary"]
    failures = {"errors": counts["errors"], "warnings": counts["issues"], "never": 0}
    return 1 if failures[args.fail_on] else 0


def _options(args: Namespace) -> LintOptions:
    if not 0 < args.timeout < float("inf"):
        raise UserError(f"--timeout is {args.timeout:g}; it must be a number of seconds above 0")
    if args.change and args.assertions == "current":
        warn("warning: --change has no effect without --assertions baseline, target or final")
    return LintOptions(
        assertions=args.assertions,
        change=args.change,
        command_seconds=args.timeout if args.run_commands and not args.dry_run else None,
        parallel=args.parallel_preflight,
    )


def _fix(args: Namespace, project: Project) -> list[str]:
    from doubled_graph.checking.fixing import fix_lint

    changed = write_edits(args, project.repository.root, fix_lint(project))
    if changed and not args.dry_run:
        warn(f"Fixed {plural(len(changed), 'file')}.")
    return changed
