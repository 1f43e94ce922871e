# START_MODULE_CONTRACT
#   PURPOSE: The `memory` command: index past sessions, search them and share them.
#   SCOPE: Lists the subcommands; indexing, scrubbing and status are here.
#   DEPENDS: M-CORE, M-OUTPUT, M-RECALL
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - add the subcommands
# END_MODULE_MAP

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from doubled_graph.cli.arguments import command, project_root, subcommands
from doubled_graph.cli.commands import memory_reading, memory_review, memory_sharing
from doubled_graph.cli.commands.memory_common import (
    BUDGET,
    add_memory_flag,
    at_least,
    readable_agent,
    report,
)
from doubled_graph.cli.console import read_standard_input
from doubled_graph.errors import UserError
from doubled_graph.output.memory import index_text, scrub_text, status_text
from doubled_graph.output.progress import show_count
from doubled_graph.recall.models import Models, choose_models
from doubled_graph.recall.remotes.dataset import DatasetRemote
from doubled_graph.recall.remotes.names import find_remote
from doubled_graph.recall.scrubbing import scrub
from doubled_graph.recall.status import memory_status
from doubled_graph.recall.store import open_store
from doubled_graph.recall.upkeep import after_hook, index, index_shared


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    memory_sharing.configure_add(add("add", "index an agent's sessions, now and as they happen"))
    memory_sharing.configure_remove(
        add("remove", "stop indexing an agent's sessions, and keep the memory")
    )
    _configure_index(add("index", "read new turns into the memory"))
    memory_reading.configure_recall(add("recall", "find the passages that answer a question"))
    memory_reading.configure_get(add("get", "show a whole turn in its context"))
    memory_reading.configure_ask(add("ask", "have your agent answer from the passages"))
    memory_review.configure(add("review", "choose which sessions `memory push` may publish"))
    memory_sharing.configure_push(add("push", "publish sessions to a dataset, bucket or folder"))
    _configure_scrub(add("scrub", "remove secrets, given text or whole sessions from the memory"))
    status = add("status", "show what the memory holds, and check it")
    add_memory_flag(command(status, _status, examples=["memory status"]))


def _configure_index(parser: ArgumentParser) -> None:
    examples = ["memory index", "memory index ~/old-transcripts", "memory index --budget 0"]
    add = command(parser, _index, examples=examples).add_argument
    add(
        "path",
        nargs="?",
        metavar="PATH",
        help="a transcript, a folder of them, a funes memory, or traces in Parquet, also at hf://",
    )
    add("--agent", help="index only this agent's sessions; with PATH, the agent that wrote it")
    add(
        "--budget",
        type=at_least(0.0),
        metavar="SECONDS",
        help=f"stop after this long; 0 for never (default: {BUDGET:g}, or never with PATH)",
    )
    add(
        "--no-embed",
        action="store_true",
        help="index for keyword search only, and compute embeddings later",
    )
    add("--embedder", metavar="MODEL", help="the embedding model: OWNER/NAME, a folder or none")
    add("--reranker", metavar="MODEL", help="the reranking model: OWNER/NAME, a folder or none")
    add("--after", choices=("turn", "session"), help=SUPPRESS)
    add_memory_flag(parser)


def _configure_scrub(parser: ArgumentParser) -> None:
    examples = ["memory scrub", "memory scrub - < names.txt", "memory scrub --session 2f3afc56"]
    add = command(parser, _scrub, examples=examples).add_argument
    add(
        "texts",
        nargs="*",
        metavar="TEXT",
        help="the text to remove; - reads one text a line from standard input (default: "
        "every secret that the scanners find)",
    )
    add("--session", action="append", default=[], metavar="ID", help="forget this whole session")
    add("--dry-run", action="store_true", help="count the turns and change nothing")


def _index(args: Namespace) -> int:
    path = Path(args.path).expanduser() if args.path else None
    agent = args.agent and readable_agent(args.agent)
    if args.after:
        after_hook(project_root(args), agent, path, args.after == "session")
        return 0
    if args.memory and (path or agent):
        raise UserError("--memory copies a shared memory whole, and takes no PATH or --agent")
    seconds = (0 if path else BUDGET) if args.budget is None else args.budget
    with open_store(create=True) as store:
        choose_models(store, args.embedder, args.reranker)
        models = None if args.no_embed else Models()
        if args.memory:
            result = index_shared(args.memory, seconds, models, show_count)
        else:
            result = index(store, agent, _dataset(args.path) or path, seconds, models, show_count)
    report(args, result, index_text)
    return 0


def _dataset(name: str | None) -> DatasetRemote | None:
    remote = find_remote(name) if name and name.startswith(("hf://", "https://")) else None
    return remote if isinstance(remote, DatasetRemote) else None


def _scrub(args: Namespace) -> int:
    texts = args.texts
    if texts == ["-"]:
        texts = [line for line in read_standard_input().splitlines() if line]
        if not texts:
            raise UserError("stdin holds no text to scrub")
    report(args, scrub(texts, args.session, args.dry_run), scrub_text)
    return 0


def _status(args: Namespace) -> int:
    report(args, memory_status(project_root(args), args.memory), status_text)
    return 0
