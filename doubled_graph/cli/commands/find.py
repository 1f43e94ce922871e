# START_MODULE_CONTRACT
#   PURPOSE: The `find` command.
#   SCOPE: Exits 1 when nothing fits.
#   DEPENDS: M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - takes the text from the arguments or from standard input
# END_MODULE_MAP

from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit, read_standard_input
from doubled_graph.output.entry_points import render_listed
from doubled_graph.output.find import render_found
from doubled_graph.project.project import Project
from doubled_graph.queries.find.answer import find
from doubled_graph.queries.find.by_kind import find_entry_points
from doubled_graph.queries.options import DEFAULT_FILES, ENTRY_KINDS


def configure(parser: ArgumentParser) -> None:
    examples = (
        'find "the total ignores discounts"',
        "find - < bug-report.txt",
        "find --kind route orders",
    )
    add = command(parser, _run, examples=examples).add_argument
    add(
        "text",
        nargs="*",
        metavar="TEXT",
        help="a task, an error, a URL or a name; - reads standard input",
    )
    add(
        "--kind",
        choices=ENTRY_KINDS,
        help="list the routes, tasks or other entry points that match the text",
    )
    add(
        "-k",
        type=int,
        metavar="N",
        help=f"how many files; 0 for all (default: {DEFAULT_FILES}; with --kind, all)",
    )


def _run(args: Namespace) -> int:
    text = read_standard_input() if args.text == ["-"] else " ".join(args.text)
    if args.kind:
        listed = find_entry_points(Project.open(args.repo), args.kind, text, args.k or 0)
        emit(args, listed, render_listed)
        return 0 if listed["results"] else 1
    found = find(Project.open(args.repo), text, DEFAULT_FILES if args.k is None else args.k)
    emit(args, found, render_found)
    return 0 if found["results"] else 1
