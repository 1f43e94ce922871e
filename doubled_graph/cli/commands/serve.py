# START_MODULE_CONTRACT
#   PURPOSE: The `serve` command.
#   SCOPE: Arguments only; mcp_server/ does the work.
#   DEPENDS: M-MCP-SERVER
#   LINKS: M-CLI
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - add its flags
# END_MODULE_MAP

import os
import signal
from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command


def configure(parser: ArgumentParser) -> None:
    command(parser, _run, examples=["serve --tools core", "serve --repo ../shop"])
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--tools",
        choices=("all", "core"),
        default="all",
        help="`core` offers only five tools, which answer in short text (default: all)",
    )
    add("--memory-only", action="store_true", help="offer only the tools that search past sessions")


def _run(args: Namespace) -> int:
    from doubled_graph.mcp_server.server import serve

    # An orderly exit would wait for the thread that reads stdin, and so for one more line.
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    serve(args.repo, "memory" if args.memory_only else args.tools)
    return 0
