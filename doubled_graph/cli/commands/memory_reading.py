# START_MODULE_CONTRACT
#   PURPOSE: The `memory recall`, `get` and `ask` commands.
#   SCOPE: Flags and exit codes only.
#   DEPENDS: M-AGENTS, M-OUTPUT, M-PROJECT, M-RECALL, M-REPO
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure_recall - its flags
#   configure_get - its flags
#   configure_ask - its flags
# END_MODULE_MAP

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from doubled_graph.agents.table import find_agent, headless_agents
from doubled_graph.cli.arguments import command, project_root
from doubled_graph.cli.commands.memory_common import (
    add_memory_flag,
    add_period_flags,
    at_least,
    report,
)
from doubled_graph.output.memory import answer_text, recall_text, turns_text
from doubled_graph.output.terminal import warn
from doubled_graph.project.project import Project
from doubled_graph.recall.asking import ask
from doubled_graph.recall.entries import TYPES
from doubled_graph.recall.filters import Filters
from doubled_graph.recall.ranking import HALF_LIFE
from doubled_graph.recall.reader import Reader
from doubled_graph.repo.repository import Repository


def configure_recall(parser: ArgumentParser) -> None:
    examples = [
        'memory recall "why did we drop the cache?"',
        "memory recall retry --module M-BILLING --since 30d --type text",
    ]
    add = command(parser, _recall, examples=examples).add_argument
    add(
        "query",
        nargs="+",
        metavar="QUERY",
        help="the question; - reads one a line from standard input and answers in JSON Lines",
    )
    _add_search_flags(parser)


def configure_get(parser: ArgumentParser) -> None:
    add = command(parser, _get, examples=["memory get 2f3afc56 d083787d"]).add_argument
    add("session", metavar="SESSION", help="the session's id, or the beginning of it")
    add("turn", metavar="TURN", help="the turn's id, or the beginning of it")
    add(
        "--window",
        type=at_least(0),
        default=3,
        metavar="N",
        help="how many turns to show on each side (default: 3)",
    )
    add_memory_flag(parser)


def configure_ask(parser: ArgumentParser) -> None:
    examples = ['memory ask claude "why did we drop the cache?"']
    add = command(parser, _ask, examples=examples).add_argument
    add("answerer", metavar="AGENT", help=", ".join(headless_agents()))
    add("query", nargs="+", metavar="QUESTION", help="the question, in plain words")
    add(
        "--timeout",
        type=at_least(0.0),
        default=300,
        metavar="SECONDS",
        help="how long to wait for the agent (default: 300)",
    )
    _add_search_flags(parser)


def _add_search_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-k",
        type=at_least(1),
        default=8,
        metavar="N",
        help="how many passages to return (default: 8)",
    )
    add("--agent", help="use only this agent's sessions")
    add(
        "--type",
        action="append",
        choices=TYPES,
        help="search only this kind of content; may be repeated",
    )
    add_period_flags(parser)
    add("--here", action="store_true", help="search only this repository's sessions (default: all)")
    add("--module", metavar="ID", help="search only exchanges that name this module or its files")
    add(
        "--half-life",
        type=at_least(0.0),
        default=HALF_LIFE,
        metavar="DAYS",
        help=f"how fast the bonus for recency fades; 0 turns it off (default: {HALF_LIFE:g})",
    )
    add(
        "--neighbors",
        type=at_least(0),
        default=1,
        metavar="N",
        help="how many turns to preview on each side (default: 1)",
    )
    add("--no-rerank", action="store_true", help="skip reranking, which is quicker and less exact")
    add_memory_flag(parser)


def _project_here(args: Namespace) -> Path | None:
    repository = Repository.find(args.repo)
    return repository.root if repository.git else None


def _searcher(args: Namespace) -> Callable[[str], dict[str, Any]]:
    filters = Filters(
        agent=args.agent and find_agent(args.agent).name,
        types=tuple(args.type or ()),
        since=args.since,
        until=args.until,
        root=project_root(args) if args.here else None,
        module=(Project.open(args.repo), args.module) if args.module else None,
        asked_in=_project_here(args),
    )
    return partial(
        Reader(args.memory).recall,
        filters=filters,
        k=args.k,
        rerank=not args.no_rerank,
        half_life=args.half_life,
        neighbors=args.neighbors,
    )


def _recall(args: Namespace) -> int:
    search = _searcher(args)
    if args.query == ["-"]:
        return _recall_each_line(search)
    result = search(" ".join(args.query))
    report(args, result, recall_text)
    return 0 if result["results"] else 1


def _recall_each_line(search: Callable[[str], dict[str, Any]]) -> int:
    """A blank line gets an empty answer, so that answers stay in step with queries."""
    told: set[str] = set()
    for line in sys.stdin.buffer:
        query = line.decode("utf-8-sig", "replace").strip()
        result = search(query) if query else {"query": "", "results": [], "notes": []}
        print(json.dumps(result), flush=True)
        for note in sorted(set(result["notes"]) - told):
            warn(f"note: {note}")
            told.add(note)
    return 0


def _get(args: Namespace) -> int:
    report(args, Reader(args.memory).get(args.session, args.turn, args.window), turns_text)
    return 0


def _ask(args: Namespace) -> int:
    result = ask(args.answerer, _searcher(args)(" ".join(args.query)), args.timeout)
    report(args, result, answer_text)
    return 0 if result["supported"] else 1
