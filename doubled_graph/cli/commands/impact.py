# START_MODULE_CONTRACT
#   PURPOSE: The `impact` command.
#   SCOPE: For a target, or with --diff for a change.
#   DEPENDS: M-CORE, M-OUTPUT, M-PROJECT, M-QUERIES, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import SUPPRESS, ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import chosen_limit, emit, emit_answers
from doubled_graph.cli.overlap import importing_meanwhile
from doubled_graph.errors import UserError
from doubled_graph.queries.options import DEFAULT_DEPTH, DIRECTIONS
from doubled_graph.repo.repository import Repository


def configure(parser: ArgumentParser) -> None:
    examples = (
        "impact Cart.total Cart.add",
        "impact shop/cart.py:42 --direction both",
        "impact M-CART",
        "impact --diff staged",
    )
    add = command(parser, _run, examples=examples).add_argument
    add(
        "target",
        nargs="*",
        metavar="TARGET",
        help="a name, Class.method, dotted path, file::name, file:line, file, route or module id",
    )
    add(
        "--diff",
        choices=("uncommitted", "staged", "branch"),
        help="show what a change affects, in place of a TARGET",
    )
    add("--base-ref", metavar="REF", help="with --diff branch: the branch to compare with")
    add(
        "--direction",
        choices=DIRECTIONS,
        default="upstream",
        help="upstream lists what uses the target (default), downstream what it uses",
    )
    add(
        "--depth",
        type=int,
        metavar="N",
        help="also list indirect callers, up to N calls away (default with --json: 3)",
    )
    add("--no-tests", action="store_true", help="do not list callers in tests")
    add("--limit", type=int, metavar="N", help="how many results to show; 0 shows all")
    add("--offset", type=int, default=0, metavar="N", help="how many results to skip")
    add("--scope", choices=("full", "module", "file"), help=SUPPRESS)  # 2.0.2 took it, to no effect


def _run(args: Namespace) -> int:
    if bool(args.target) == bool(args.diff):
        raise UserError(
            "give either a TARGET or --diff", "For example: doubled-graph impact Cart.total"
        )
    options = (not args.no_tests, chosen_limit(args), args.offset)
    repository = Repository.find(args.repo)
    if args.target:
        with importing_meanwhile("queries.impact.answer", "output.impact"):
            tree = repository.working_tree()
        from doubled_graph.output.impact import render_impacts
        from doubled_graph.project.project import Project
        from doubled_graph.queries.common.several import about_each
        from doubled_graph.queries.impact.answer import impact

        project = Project(repository, tree)
        answers = about_each(
            args.target, lambda one: impact(project, one, args.direction, args.depth, *options)
        )
        return emit_answers(args, answers, render_impacts)
    from doubled_graph.output.impact import render_diff_impact
    from doubled_graph.queries.diff.answer import diff_impact, diff_scope

    change = diff_scope(repository, args.diff, args.base_ref)
    depth = DEFAULT_DEPTH if args.depth is None else args.depth
    emit(args, diff_impact(change, depth, *options), render_diff_impact)
    return 0
