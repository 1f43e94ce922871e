# START_MODULE_CONTRACT
#   PURPOSE: The `conversation` command: capture, read and check the log.
#   SCOPE: Arguments and printing. Each handler imports what it needs: a sync runs every turn.
#   DEPENDS: M-AGENTS, M-CONVERSATION, M-CORE, M-OUTPUT
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - add the subcommands
# END_MODULE_MAP

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from doubled_graph.agents.table import find_agent, readable_agents
from doubled_graph.cli.arguments import add_dry_run, project_root, subcommands
from doubled_graph.cli.commands.conversation_common import add_workspace, report, runnable
from doubled_graph.cli.commands.conversation_curation import add_curation
from doubled_graph.cli.console import emit, read_standard_input
from doubled_graph.conversation.folder import create_folder, find_folder, require_folder
from doubled_graph.errors import UserError
from doubled_graph.output import conversation as text
from doubled_graph.output.terminal import warn, warn_of

_AGENTS = readable_agents()
_READABLE = f"{', '.join(_AGENTS[:-1])} or {_AGENTS[-1]}"


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    add_workspace(parser)
    runnable(add("init", "create the private log"), _init, "init")
    _hook_arguments(
        add("enable-hooks", "log an agent's turns as they happen"),
        add("disable-hooks", "stop logging an agent's turns, and keep the log"),
    )
    _sync_arguments(add("sync", "copy new turns from the agents' transcripts into the log"))
    _context_arguments(add("context", "show the latest events, or those that match a filter"))
    handoff = runnable(add("handoff", "show what the next agent is told"), _handoff, "handoff")
    handoff.add_argument(
        "--budget",
        type=int,
        metavar="TOKENS",
        help="the most that the quotations may take (default: 600)",
    )
    add_curation(add)
    runnable(
        add("project", "rebuild handoff.md and the other summary files from the log"),
        _project,
        "project",
    )
    verify = runnable(
        add("verify", "check that the log and its summary files have not been altered"),
        _verify,
        "verify",
    )
    verify.add_argument(
        "--accept", metavar="REASON", help="keep a damaged log as it is, and record why"
    )
    _redact_arguments(add("redact", "remove text from the log, leaving a record"))


def _hook_arguments(enable: ArgumentParser, disable: ArgumentParser) -> None:
    examples = "enable-hooks --agent claude", "enable-hooks --agent codex --watcher"
    runnable(enable, _enable_hooks, *examples)
    runnable(disable, _disable_hooks, "disable-hooks --agent claude")
    for parser in (enable, disable):
        parser.add_argument("--agent", required=True, help=_READABLE)
        parser.add_argument(
            "--user",
            action="store_true",
            help="change your own settings, which apply to every project that has a log",
        )
        add_dry_run(parser)
    add = enable.add_argument
    add(
        "--watcher",
        action="store_true",
        help="poll for new turns in the background, where hooks cannot run",
    )
    add("--trust", action="store_true", help="show how to approve the hooks in the agent")


def _sync_arguments(parser: ArgumentParser) -> None:
    examples = "sync", "sync --agent codex --transcript rollout.jsonl"
    add = runnable(parser, _sync, *examples).add_argument
    add("--agent", help=f"{_READABLE} (default: all)")
    add(
        "--transcript",
        metavar="FILE",
        help="read only this file, even if its session ran in another folder",
    )
    # conversation-esaa's flag. A sync before a compaction is like any other here.
    add("--Mode", "--mode", choices=("normal", "compact"), help=SUPPRESS)
    add("--background", choices=("capture", "watch"), help=SUPPRESS)  # how hooks start a sync


def _context_arguments(parser: ArgumentParser) -> None:
    examples = "context --last 10 --agent codex", "context --topic cache", "context --around 7f3a91"
    add = runnable(parser, _context, *examples).add_argument
    add("--last", type=int, metavar="N", help="how many events (default: 20)")
    add("--agent", help="use only this agent's sessions")
    add(
        "--topic",
        "--topic-id",
        help="show only events that contain this text, or belong to this TOP- id",
    )
    add("--module", metavar="ID", help="show only events that name this module or its files")
    add("--before", metavar="EVENT", help="show the events just before this one")
    add("--around", metavar="EVENT", help="show this event and its neighbours")
    add(
        "--window",
        type=int,
        metavar="N",
        help="with --around: how many events on each side (default: 3)",
    )


def _redact_arguments(parser: ArgumentParser) -> None:
    examples = "redact - < leaked.txt", 'redact --event 7f3a91 --reason "customer data"'
    add = runnable(parser, _redact, *examples).add_argument
    add(
        "text",
        nargs="?",
        default="",
        metavar="TEXT",
        help="the exact text to remove; - reads standard input",
    )
    add(
        "--event",
        action="append",
        default=[],
        metavar="ID",
        help="change only this event; without TEXT, remove all of its text",
    )
    add(
        "--secrets",
        action="store_true",
        help="scan the whole log for secrets again, and remove them",
    )
    add("--reason", default="", help="the reason, which is recorded in the log")
    add_dry_run(parser)


def _init(args: Namespace) -> int:
    from doubled_graph.conversation.verify import rebuild_pages

    folder = create_folder(project_root(args), look_above=False)
    result = {"folder": str(folder.path), **rebuild_pages(folder)}
    advice = "Next: doubled-graph conversation enable-hooks --agent claude"
    return report(args, result, lambda _: f"the log is in {folder.path}\n{advice}")


def _handoff(args: Namespace) -> int:
    from doubled_graph.conversation.handoff import session_handoff
    from doubled_graph.conversation.takeover import FEWEST_TOKENS, TOKENS

    root, tokens = project_root(args), TOKENS if args.budget is None else args.budget
    if tokens < FEWEST_TOKENS:
        raise UserError(f"--budget is {tokens}; it must be {FEWEST_TOKENS} or more")
    if not (page := session_handoff(root, tokens=tokens)):
        require_folder(root)
    empty = "Nothing has been logged yet. Run: doubled-graph conversation sync"
    return report(args, {"handoff": page}, lambda _: page.rstrip() or empty)


def _readable_agent(name: str) -> str:
    if (agent := find_agent(name).name) not in _AGENTS:
        raise UserError(f"the transcripts of {agent} cannot be read", f"Choose {_READABLE}.")
    return agent


def _enable_hooks(args: Namespace) -> int:
    from doubled_graph.agents.install import plan_add
    from doubled_graph.agents.model import CAPTURE
    from doubled_graph.cli.commands.agent import apply_agent_plan
    from doubled_graph.conversation.capture import start_watcher
    from doubled_graph.conversation.verify import rebuild_pages

    root, agent = project_root(args), _readable_agent(args.agent)
    plan = plan_add(root, [] if args.watcher else [agent], CAPTURE, "user" if args.user else None)
    if args.trust:
        plan.note(find_agent(agent).consent or f"{find_agent(agent).title} asks for no consent.")
    if not args.dry_run:
        warn_of(rebuild_pages(create_folder(root))["warnings"])
    if not args.watcher:
        return apply_agent_plan(args, plan)
    if not args.dry_run:
        start_watcher(require_folder(root), agent)
    verb = "would watch" if args.dry_run else "watching"
    lines = [f"{verb} {agent}'s sessions until disable-hooks or the next reboot", *plan.notes]
    emit(args, {"watching": agent, "dry_run": args.dry_run}, lambda _: "\n".join(lines))
    return 0


def _disable_hooks(args: Namespace) -> int:
    from doubled_graph.agents.install import plan_remove
    from doubled_graph.agents.model import CAPTURE
    from doubled_graph.cli.commands.agent import apply_agent_plan
    from doubled_graph.conversation.capture import stop_watcher, watch_marker

    root, agent = project_root(args), _readable_agent(args.agent)
    plan = plan_remove(root, [agent], [CAPTURE], "user" if args.user else None)
    if (folder := find_folder(root)) and watch_marker(folder, agent).exists():
        plan.note(f"The watcher {'would stop' if args.dry_run else 'stops'}.")
        if not args.dry_run:
            stop_watcher(folder, agent)
    return apply_agent_plan(args, plan)


def _sync(args: Namespace) -> int:
    from doubled_graph.conversation.sync import sync

    if args.background:
        from doubled_graph.conversation.worker import work

        work(args.background, args.repo or ".", args.agent, args.transcript or "")
        return 0
    agent = args.agent and _readable_agent(args.agent)
    if not args.transcript:
        result = sync(create_folder(project_root(args)), [agent] if agent else _AGENTS)
    elif not agent:
        raise UserError("--transcript needs --agent", f"Say who wrote it: {_READABLE}.")
    else:
        result = sync(create_folder(project_root(args)), given=[(agent, Path(args.transcript))])
    return report(args, result, text.sync_text)


def _context(args: Namespace) -> int:
    from doubled_graph.conversation.windows import conversation_context

    root = project_root(args)
    if not find_folder(root):
        warn("warning: this project has no log. Run: doubled-graph conversation sync")
    names = ("last", "agent", "topic", "around", "window", "before", "module")
    result = conversation_context(root, **{name: getattr(args, name) for name in names})
    if args.agent and not result["events"]:
        _warn_if_unknown(args.agent)
    return report(args, result, text.events_text)


def _warn_if_unknown(agent: str) -> None:
    """No error, since `decide --agent` takes any name."""
    try:
        find_agent(agent)
    except UserError as error:
        warn(f"warning: {error.message}. {error.hint}")


def _project(args: Namespace) -> int:
    from doubled_graph.conversation.verify import rebuild_pages

    result = rebuild_pages(require_folder(project_root(args)))
    return report(args, result, lambda _: f"rebuilt {', '.join(result['changed']) or 'nothing'}")


def _verify(args: Namespace) -> int:
    from doubled_graph.conversation.rewrite import accept
    from doubled_graph.conversation.verify import verify

    folder = require_folder(project_root(args))
    warnings = [] if args.accept is None else accept(folder, args.accept)
    result = verify(folder)
    result["warnings"] = list(dict.fromkeys(warnings + result["warnings"]))
    return report(args, result, text.verify_text)


def _redact(args: Namespace) -> int:
    from doubled_graph.conversation.rewrite import redact

    result = redact(
        require_folder(project_root(args)),
        read_standard_input().strip() if args.text == "-" else args.text,
        args.event,
        secrets=args.secrets,
        reason=args.reason,
        dry_run=args.dry_run,
    )
    return report(args, result, text.redaction_text)
