# START_MODULE_CONTRACT
#   PURPOSE: Builds a command's parser with the common flags, and runs the command.
#   SCOPE: A command's `configure` calls `command` or `subcommands`, then adds its own flags.
#   DEPENDS: M-OUTPUT, M-REPO
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Handler - runs a parsed command and returns the exit code
#   build_parser - the parser of one command
#   run_command - parse and run one command
#   command - make a parser runnable, with --repo and --format
#   subcommands - a function that adds subcommands to a parser
#   add_dry_run - the flag of every command that changes files
#   project_root - the folder of the project that a command is about
#   AddCommand - adds a subcommand, given its name and summary
# END_MODULE_MAP

from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from doubled_graph.cli.parser import Parser
from doubled_graph.output.terminal import warn

Handler = Callable[[Namespace], int]
AddCommand = Callable[[str, str], ArgumentParser]


def build_parser(name: str, summary: str) -> ArgumentParser:
    parser = Parser(f"doubled-graph {name}", description=summary, allow_abbrev=False)
    import_module(f"doubled_graph.cli.commands.{name.replace('-', '_')}").configure(parser)
    return parser


def run_command(name: str, summary: str, arguments: list[str]) -> int:
    try:
        args = build_parser(name, summary).parse_args(
            arguments, Namespace(repo=None, format="text")
        )
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 2
    handler: Handler = args.handler
    if not _changes_the_project(name, args):
        return handler(args)
    from doubled_graph.repo.turns import turn_to_write

    root = project_root(args)
    if name in ("agent", "init-hooks", "uninstall") and not (root / ".grace").is_dir():
        return handler(args)  # adding and removing leave no cache folder in such a project
    with turn_to_write(root, warn):
        return handler(args)


def _changes_the_project(name: str, args: Namespace) -> bool:
    """Every such command has --dry-run. The log and the memory have locks of their own."""
    given = vars(args)
    if name in ("conversation", "memory") or given.get("user"):
        return False
    is_only_asked_to_look = any(not given[flag] for flag in ("fix", "apply") if flag in given)
    return "dry_run" in given and not args.dry_run and not is_only_asked_to_look


# START_CONTRACT: command
#   PURPOSE: Give a parser its handler, its examples and the flags that all commands share.
#   INPUTS: { parser, handler, examples, formats }
#   OUTPUTS: { ArgumentParser }
#   SIDE_EFFECTS: Changes the parser that it is given.
# END_CONTRACT: command
def command(
    parser: ArgumentParser,
    handler: Handler,
    *,
    examples: Sequence[str] = (),
    formats: Sequence[str] = ("text", "json"),
) -> ArgumentParser:
    """Examples are written without the leading `doubled-graph`."""
    parser.set_defaults(handler=handler)
    parser.formatter_class = RawDescriptionHelpFormatter
    if examples:
        parser.epilog = "\n".join(["examples:", *(f"  doubled-graph {line}" for line in examples)])
    _add_common_flags(parser, formats)
    return parser


def subcommands(parser: ArgumentParser) -> AddCommand:
    """The function returned takes a name and a summary; pass its parser on to `command`."""
    _add_common_flags(parser, ("text", "json"))
    group = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    return lambda name, summary: group.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )


def _add_common_flags(parser: ArgumentParser, formats: Sequence[str]) -> None:
    # With no defaults of their own, they work before a subcommand as well as after it.
    add = parser.add_argument_group("options of every command").add_argument
    add(
        "--repo",
        metavar="DIR",
        default=SUPPRESS,
        help="the project's folder (default: the project that you are in)",
    )
    add("--format", choices=formats, default=SUPPRESS, help="the output format (default: text)")
    if "json" not in formats:
        return
    add(
        "--json",
        action="store_const",
        const="json",
        dest="format",
        default=SUPPRESS,
        help="short for --format json",
    )


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def project_root(args: Namespace) -> Path:
    from doubled_graph.repo.repository import Repository

    return Repository.find(args.repo).root
