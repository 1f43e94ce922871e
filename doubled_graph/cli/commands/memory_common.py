# START_MODULE_CONTRACT
#   PURPOSE: What the `memory` subcommands have in common.
#   SCOPE: Shared flags, argument types, and printing a result with its notes.
#   DEPENDS: M-AGENTS, M-CORE, M-OUTPUT
#   LINKS: M-CLI
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   report - print a result and its notes; the rest are flags and argument types
# END_MODULE_MAP

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from doubled_graph.agents.table import find_agent
from doubled_graph.agents.transcripts.reading import AGENTS
from doubled_graph.cli.console import emit
from doubled_graph.errors import UserError
from doubled_graph.output.terminal import warn

BUDGET = 60.0
_NOTES_SHOWN = 12


def add_memory_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--memory",
        help="use a shared memory: hf://datasets/OWNER/NAME, s3://BUCKET/PREFIX or a folder",
    )


def add_period_flags(parser: ArgumentParser) -> None:
    for flag in ("--since", "--until"):
        parser.add_argument(flag, metavar="TIME", help="a date or time in UTC, or an age like 7d")


def at_least(least: float) -> Callable[[str], float]:
    """Reads a number of the same type as `least`."""

    def number(text: str) -> float:
        if not least <= (value := type(least)(text)) < 1e9:
            raise ArgumentTypeError(f"must be from {least:g} to a billion, not {text}")
        return value

    return number


def readable_agent(name: str) -> str:
    if (agent := find_agent(name)).name not in AGENTS:
        hint = f"There are readers for {', '.join(AGENTS)}."
        raise UserError(f"the transcripts of {agent.title} cannot be read", hint)
    return agent.name


def report(args: Namespace, result: dict[str, Any], render: Callable[[Any], str]) -> None:
    emit(args, result, render)
    notes = result.get("notes", [])
    for note in notes[-_NOTES_SHOWN:]:
        warn(f"note: {note}")
    if len(notes) > _NOTES_SHOWN:
        warn(f"note: and {len(notes) - _NOTES_SHOWN} more, which --json lists")
