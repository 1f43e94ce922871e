# START_MODULE_CONTRACT
#   PURPOSE: The `memory add`, `remove` and `push` commands.
#   SCOPE: Registration with an agent, and asking a person before anything first leaves the machine.
#   DEPENDS: M-AGENTS, M-CORE, M-OUTPUT, M-RECALL
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure_add - its flags
#   configure_remove - its flags
#   configure_push - its flags
# END_MODULE_MAP

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from msgspec.structs import replace

from doubled_graph.agents.install import has_hooks, plan_add, plan_remove
from doubled_graph.agents.model import MEMORY
from doubled_graph.agents.plan import Plan
from doubled_graph.agents.table import AGENTS, find_agent
from doubled_graph.agents.transcripts import reading
from doubled_graph.cli.arguments import add_dry_run, command, project_root
from doubled_graph.cli.commands.agent import apply_agent_plan
from doubled_graph.cli.commands.memory_common import BUDGET, add_period_flags, report
from doubled_graph.cli.console import confirm
from doubled_graph.errors import NotFoundError, UserError
from doubled_graph.output.memory import index_text, leaving_text, push_text
from doubled_graph.output.progress import show_count
from doubled_graph.output.terminal import warn
from doubled_graph.recall.extras import require_extra
from doubled_graph.recall.failures import forget_failure, push_job
from doubled_graph.recall.models import Models
from doubled_graph.recall.pushing import Push, Selection, agree, bind, bound_memory, has_agreed
from doubled_graph.recall.remotes.names import find_remote
from doubled_graph.recall.remotes.protocol import Remote
from doubled_graph.recall.store import Store, local_path, open_store
from doubled_graph.recall.upkeep import index

_MEMORY = "hf://datasets/OWNER/NAME, s3://BUCKET/PREFIX or a folder"
_NOWHERE = "none"
_YES = "do not ask before the first push"


def configure_add(parser: ArgumentParser) -> None:
    examples = ["memory add claude", "memory add codex hf://datasets/acme/shop-memory"]
    add = command(parser, _add, examples=examples).add_argument
    add("agent", metavar="AGENT", help=", ".join(AGENTS))
    where = f"push this repository's sessions to {_MEMORY}; {_NOWHERE} ends that"
    add("memory", nargs="?", metavar="MEMORY", help=where)
    add("--yes", action="store_true", help=_YES)
    add_dry_run(parser)


def configure_remove(parser: ArgumentParser) -> None:
    command(parser, _remove, examples=["memory remove claude"])
    parser.add_argument("agent", metavar="AGENT", help=", ".join(AGENTS))
    add_dry_run(parser)


def configure_push(parser: ArgumentParser) -> None:
    examples = [
        "memory push hf://datasets/acme/shop-memory",
        "memory push s3://acme/v2 --since 2026-03-01 --until 2026-03-31 --dry-run",
    ]
    add = command(parser, _push, examples=examples).add_argument
    add(
        "memory",
        nargs="?",
        metavar="MEMORY",
        help=f"{_MEMORY} (default: the one given to `memory add`)",
    )
    add(
        "--session",
        action="append",
        default=[],
        metavar="ID",
        help="this session; may be repeated (default: all of this repository's)",
    )
    add_period_flags(parser)
    add("--thinking", action="store_true", help="send the agents' reasoning too")
    add("--yes", action="store_true", help=_YES)
    add("--dry-run", action="store_true", help="show what would leave and send nothing")


def _add(args: Namespace) -> int:
    """In the user's own settings: a memory is personal, and a project's settings are committed."""
    root, agent = project_root(args), find_agent(args.agent)
    remote = find_remote(args.memory) if args.memory and args.memory != _NOWHERE else None
    if remote:
        require_extra("scan", "scanning sessions for secrets before each push")
    is_readable = agent.name in reading.AGENTS
    feature = MEMORY if is_readable else replace(MEMORY, jobs={})
    plan = plan_add(root, [agent.name], feature, "user")
    if not is_readable:
        plan.note(f"{agent.title} can recall, but its own sessions cannot be read.")
    if not args.dry_run:
        with open_store(create=True) as store:
            if args.memory == _NOWHERE:
                bind(store, root, None)
                plan.note("This repository's sessions are no longer pushed as they end.")
            if is_readable:
                _first_index(store, agent.name, plan)
            if remote:
                _bind(args, store, remote, plan)
    return apply_agent_plan(args, plan)


def _first_index(store: Store, agent: str, plan: Plan) -> None:
    result = index(store, agent, None, BUDGET, Models(), show_count)
    plan.note(index_text(result))
    for note in result["notes"][-3:]:
        warn(f"note: {note}")


def _bind(args: Namespace, store: Store, remote: Remote, plan: Plan) -> None:
    selection, can_ask = Selection(root=plan.root), sys.stdin.isatty()
    if args.yes or can_ask or has_agreed(store, remote.name, selection, remote.audience()):
        plan.note(push_text(_publish(args, store, remote, selection, is_bound=True)))
    else:
        plan.note("Nothing leaves until you have run `doubled-graph memory push` in a terminal.")
    bind(store, plan.root, remote.name)
    plan.note(f"This repository's sessions go to {remote.name} as each one ends.")


def _remove(args: Namespace) -> int:
    root, name = project_root(args), find_agent(args.agent).name
    plan = plan_remove(root, [name], [MEMORY], "user")
    if local_path().exists():
        is_last = not any(has_hooks(root, other, MEMORY) for other in AGENTS if other != name)
        if is_last and not args.dry_run:
            _end_bindings(plan)
        plan.note(f"The memory itself stays, in {local_path()}.")
    return apply_agent_plan(args, plan)


def _end_bindings(plan: Plan) -> None:
    """A damaged store is not written to, and must not keep the hooks from going."""
    try:
        with open_store() as store:
            if store.setting("bindings"):
                store.verify()
                store.set("bindings", {})
                plan.note(
                    "That was the last agent, so no sessions are pushed automatically any more."
                )
    except UserError as error:
        plan.note(f"Its setting for automatic pushes could not be removed: {error.message}.")


def _push(args: Namespace) -> int:
    root = project_root(args)
    selection = Selection(
        root=root, sessions=args.session, since=args.since, until=args.until, thinking=args.thinking
    )
    with open_store() as store:
        bound = bound_memory(store, root)
        if not (memory := args.memory or bound):
            raise UserError(
                "this repository has no shared memory to push to", f"Name one: {_MEMORY}."
            )
        remote = find_remote(memory)
        result = _publish(args, store, remote, selection, is_bound=remote.name == bound)
    report(args, result, push_text)
    return 2 if result["withheld"] and not result["turns"] else 0


def _publish(
    args: Namespace, store: Store, remote: Remote, selection: Selection, *, is_bound: bool
) -> dict[str, Any]:
    push = Push(store, remote, selection)
    if push.is_empty and not is_bound:
        hint = "Run `memory index` first, or choose sessions with --session."
        raise NotFoundError(f"the memory has no such session of {selection.root}", hint)
    audience = remote.audience()
    facts = {"audience": audience, "dry_run": args.dry_run}
    if args.dry_run:
        return push.summary() | facts | {"files": []}
    if push.is_gone or not has_agreed(store, remote.name, selection, audience):
        warn(leaving_text(push.summary() | facts))
        later = ", and any session of this repository that is indexed later" if is_bound else ""
        confirm(args, f"Send this{later}? It cannot be taken back from here.")
        agree(store, remote.name, selection, audience)
    files = push.send(Models(), show_count)
    if is_bound:
        forget_failure(push_job(selection.root))
    return push.summary() | facts | {"files": files}
