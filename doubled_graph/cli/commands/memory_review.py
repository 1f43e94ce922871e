# START_MODULE_CONTRACT
#   PURPOSE: `memory review`: a person says which sessions a push may publish.
#   SCOPE: At a terminal it asks about each; elsewhere it lists them.
#   DEPENDS: M-CORE, M-OUTPUT, M-RECALL
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

import sys
from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command, project_root
from doubled_graph.cli.commands.memory_common import report
from doubled_graph.errors import UserError
from doubled_graph.output.memory import review_text, session_preview
from doubled_graph.output.terminal import warn
from doubled_graph.recall.passages import completed
from doubled_graph.recall.pushing import Selection, bound_memory, chosen_sessions
from doubled_graph.recall.remotes.names import find_remote
from doubled_graph.recall.review import Review
from doubled_graph.recall.store import open_store

_QUESTION = "Publish all of this session, tool output too? [y]es, [n]ever, [l]ater, [q]uit: "


def configure(parser: ArgumentParser) -> None:
    examples = ["memory review hf://datasets/acme/shop", "memory review --include 2f3afc56"]
    add = command(parser, _run, examples=examples).add_argument
    add(
        "memory",
        nargs="?",
        metavar="MEMORY",
        help="the shared memory (default: the one given to `memory add`)",
    )
    for flag, summary in (
        ("--include", "allow this session to be published as it is now"),
        ("--exclude", "never publish this session"),
    ):
        add(flag, action="append", default=[], metavar="SESSION", help=summary)
    add("--dry-run", action="store_true", help="list the sessions and record nothing")


def _run(args: Namespace) -> int:
    root = project_root(args)
    with open_store() as store:
        if not (memory := args.memory or bound_memory(store, root)):
            raise UserError(
                "this repository has no shared memory to push to",
                "Name the shared memory that you want to review sessions for.",
            )
        name, known = find_remote(memory).name, store.column("SELECT session_id FROM sessions")
        review = Review(store, name)
        included = [completed("session", start, known) for start in args.include]
        excluded = [completed("session", start, known) for start in args.exclude]
        named = [*included, *excluded]
        sessions = list(dict.fromkeys([*chosen_sessions(store, Selection(root=root)), *named]))
        if not args.dry_run:
            review.record({each: review.state_of(each) for each in included}, excluded)
            if sys.stdin.isatty() and not named:
                _ask(review, [each for each in sessions if review.verdict(each) == "pending"])
        result = {"memory": name, "required": review.is_on}
        report(args, result | {"sessions": list(map(review.describe, sessions))}, review_text)
    return 0


def _ask(review: Review, sessions: list[str]) -> None:
    for session in sessions:
        state = review.state_of(session)
        warn(session_preview(review.describe(session)))
        print(_QUESTION, end="", file=sys.stderr, flush=True)
        match (sys.stdin.readline() or "q").strip().lower():
            case "y" | "yes":
                review.record({session: state})
            case "n" | "no" | "never":
                review.record({}, [session])
            case "q" | "quit":
                return
