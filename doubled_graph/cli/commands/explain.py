# START_MODULE_CONTRACT
#   PURPOSE: The `explain` command.
#   SCOPE: With no code, it lists them.
#   DEPENDS: M-QUERIES
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit
from doubled_graph.queries.explanations import explain, explanations


def configure(parser: ArgumentParser) -> None:
    command(
        parser, _run, examples=("explain undeclared_dependency", "explain markup.duplicate-marker")
    )
    parser.add_argument(
        "code",
        nargs="?",
        metavar="CODE",
        help="the name that a finding shows (default: list all names)",
    )


def _run(args: Namespace) -> int:
    if args.code:
        emit(args, explain(args.code), lambda found: f"{found['code']}\n\n{found['explanation']}")
    else:
        emit(args, {"codes": list(explanations())}, lambda found: "\n".join(found["codes"]))
    return 0
