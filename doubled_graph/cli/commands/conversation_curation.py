# START_MODULE_CONTRACT
#   PURPOSE: The subcommands of `conversation` that record judgement: decide, task and topics.
#   SCOPE: Arguments and printing; conversation/ does the work.
#   DEPENDS: M-AGENTS, M-CONVERSATION, M-OUTPUT
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   add_curation - add these subcommands
# END_MODULE_MAP

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from doubled_graph.cli.arguments import AddCommand, Handler, add_dry_run, project_root
from doubled_graph.cli.commands.conversation_common import report, runnable
from doubled_graph.conversation.events import TASK_STATUSES, TOPIC_STATUSES
from doubled_graph.output import conversation as text

_AGENT: dict[str, Any] = {"help": "who is speaking (default: the agent that runs this, if any)"}
_MODULE: dict[str, Any] = {
    "action": "append",
    "dest": "modules",
    "default": [],
    "metavar": "ID",
    "help": "link it to a module that the text does not name",
}


def add_curation(add: AddCommand) -> None:
    _decide_arguments(add("decide", "record a decision"))
    _task_arguments(add("task", "create, update, close or list tasks"))
    _topic_arguments(add("topics", "group events under named topics"))


def _decide_arguments(parser: ArgumentParser) -> None:
    example = 'decide "Keep M-CART free of SQL" --rationale "it is reused offline" --share'
    add = runnable(parser, _decide, example).add_argument
    add("decision", metavar="TEXT", help="what was decided, in a sentence")
    add("--rationale", default="", help="the reason, which is recorded")
    add("--agent", **_AGENT)
    add("--module", **_MODULE)
    add(
        "--source",
        action="append",
        default=[],
        metavar="EVENT",
        help="the id of a turn that led to the decision",
    )
    add("--share", action="store_true", help="also write it to .grace/decisions/, to be committed")
    add_dry_run(parser)


def _actions(
    parser: ArgumentParser, handler: Handler, noun: str
) -> Callable[[str, str, str], ArgumentParser]:
    """A function that adds one action. Given none, the command lists."""
    runnable(parser, handler, noun).set_defaults(action="list")
    group = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, summary: str, example: str) -> ArgumentParser:
        made = group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        made.set_defaults(action=name)
        return runnable(made, handler, f"{noun} {name} {example}".strip())

    return add


def _task_arguments(parser: ArgumentParser) -> None:
    action = _actions(parser, _task, "task")
    create = action("create", "open a task", '"Index the orders table"')
    create.add_argument("title", metavar="TITLE", help="a short title")
    update = action("update", "change a task", 'CONV-001 --next-step "measure it"')
    close = action("close", "mark a task completed", 'CONV-001 --evidence "p95 is 40 ms"')
    listing = action("list", "show the open tasks, or those of one status", "")
    update.add_argument("--title", help="the new title")
    close.add_argument("--evidence", help="what shows that it is done")
    for each in (update, close):
        each.add_argument("task_id", metavar="ID", help="the id of the task, such as CONV-001")
    for each in (update, listing):
        each.add_argument("--status", choices=TASK_STATUSES, help="the task's status")
    for each in (create, update):
        each.add_argument("--next-step", help="what the next person or agent should do first")
        each.add_argument("--module", **_MODULE)
    for each in (create, update, close):
        each.add_argument("--agent", **_AGENT)


def _topic_arguments(parser: ArgumentParser) -> None:
    action = _actions(parser, _topic, "topics")

    listing = action("list", "show the topics", "")
    show = action("show", "show one topic", "TOP-001")
    create = action("create", "start a topic", '"Checkout speed"')
    update = action("update", "change a topic", "TOP-001 --status paused")
    link = action("link", "add events to a topic", "TOP-001 --event-id 7f3a91")
    close = action("close", "mark a topic completed", "TOP-001")
    create.add_argument("title", metavar="TITLE", help="a short title")
    update.add_argument("--title", help="the new title")
    link.add_argument(
        "--event-id",
        "--events",
        dest="event_ids",
        action="append",
        required=True,
        metavar="ID",
        help="an event to add; may be repeated",
    )
    close.add_argument("--evidence", help="what shows that the topic is finished")
    for each in (show, update, link, close):
        each.add_argument("topic_id", metavar="ID", help="the id of the topic, such as TOP-001")
    for each in (create, update):
        each.add_argument("--summary", help="what the topic is about")
    for each in (listing, update):
        each.add_argument("--status", choices=TOPIC_STATUSES, help="the topic's status")
    for each in (create, update, link, close):
        each.add_argument("--agent", **_AGENT)


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    from doubled_graph.agents.session import current_session

    agent = getattr(args, "agent", None) or current_session(project_root(args), "")[0]
    return {"agent": agent} | {name: getattr(args, name) for name in names if name in args}


def _decide(args: Namespace) -> int:
    from doubled_graph.conversation.curation import decide

    given = _given(args, "decision", "rationale", "modules", "share", "dry_run")
    result = decide(project_root(args), sources=args.source, **given)
    return report(args, result, text.decision_text)


def _task(args: Namespace) -> int:
    from doubled_graph.conversation.curation import task

    given = _given(args, "action", "task_id", "title", "status", "next_step", "evidence", "modules")
    return report(args, task(project_root(args), **given), text.tasks_text)


def _topic(args: Namespace) -> int:
    from doubled_graph.conversation.curation import topic

    given = _given(
        args, "action", "topic_id", "title", "summary", "status", "event_ids", "evidence"
    )
    return report(args, topic(project_root(args), **given), text.topics_text)
