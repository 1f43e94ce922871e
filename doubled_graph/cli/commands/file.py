# START_MODULE_CONTRACT
#   PURPOSE: The `file show` command.
#   SCOPE: Flags only; the answer comes from the query.
#   DEPENDS: M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - its flags and handler
# END_MODULE_MAP

from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command, subcommands
from doubled_graph.cli.console import emit
from doubled_graph.output.file_show import render_file
from doubled_graph.output.terminal import warn
from doubled_graph.project.project import Project
from doubled_graph.queries.file_show import show_file


def configure(parser: ArgumentParser) -> None:
    show = subcommands(parser)("show", "show a file's module, role, contract and imports")
    command(show, _show, examples=["file show shop/cart.py --contracts"])
    show.add_argument("path", metavar="PATH", help="a file of the project")
    show.add_argument("--contracts", action="store_true", help="list its function contracts")
    show.add_argument("--blocks", action="store_true", help="list its blocks")


def _show(args: Namespace) -> int:
    project = Project.open(args.repo)
    result = show_file(project, args.path, contracts=args.contracts, blocks=args.blocks)
    for warning in result["warnings"]:
        warn(warning)
    emit(args, result, render_file)
    return 0
