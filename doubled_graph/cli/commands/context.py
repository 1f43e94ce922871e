# START_MODULE_CONTRACT
#   PURPOSE: The `context` command.
#   SCOPE: For a symbol, a file or a module.
#   DEPENDS: M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import chosen_limit, emit_answers
from doubled_graph.output.context import render_contexts
from doubled_graph.project.project import Project
from doubled_graph.queries.common.several import about_each
from doubled_graph.queries.context.answer import context


def configure(parser: ArgumentParser) -> None:
    add = command(parser, _run, examples=("context Cart.total", "context M-CART")).add_argument
    add(
        "target",
        nargs="+",
        metavar="TARGET",
        help="a name, Class.method, dotted path, file::name, file:line, file or module id",
    )
    add("--depth-callers", type=int, default=2, metavar="N", help="levels of callers (default: 2)")
    add("--depth-callees", type=int, default=2, metavar="N", help="levels of callees (default: 2)")
    add(
        "--limit",
        type=int,
        metavar="N",
        help="how many callers and callees to show; 0 leaves nothing out",
    )


def _run(args: Namespace) -> int:
    project = Project.open(args.repo)
    options = (args.depth_callers, args.depth_callees, chosen_limit(args))
    answers = about_each(args.target, lambda target: context(project, target, *options))
    return emit_answers(args, answers, render_contexts)
