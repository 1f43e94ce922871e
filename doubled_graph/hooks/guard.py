# START_MODULE_CONTRACT
#   PURPOSE: The job that runs before a tool: it refuses edits to locked modules, and approvals.
#   SCOPE: With nothing to look into, it imports nothing more and reads at most DRIFT.md.
#   DEPENDS: M-AGENTS
#   LINKS: M-HOOKS
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   run - the verdict on one tool call
#   command_name - "gate approve", from the arguments
#   needs_a_person - whether a run approves, unlocks or changes the phase
# END_MODULE_MAP

import os

from doubled_graph.agents.base import Json
from doubled_graph.hooks.call import HookCall, folder_with
from doubled_graph.hooks.settled import drift_text, is_far_from_locks, is_settled

_ALWAYS = {
    "change approve",
    "drift accept",
    "drift unlock",
    "gate approve",
    "gate revoke",
    "phase set",
}
_WITH_YES = {"memory add", "memory push", "module merge", "module rename", "module split"}
_WITH_INCLUDE = {"memory review"}
_HARMLESS_FLAGS = {"--dry-run", "--help", "-h"}
_WATCHED = {*_ALWAYS, *_WITH_YES, *_WITH_INCLUDE, "belief add"}
_QUOTING = str.maketrans("", "", "\"'\\")


def run(call: HookCall) -> Json | None:
    if reason := _approval_in(call):
        return call.agent.refusal(reason)
    if call.tool.endswith("record_belief"):
        _note_session(call, [str(value) for value in call.tool_input.values()])
    warnings = []
    for root, paths in _paths_by_project(call).items():
        if is_settled(root, text := drift_text(root)) or is_far_from_locks(root, text, paths):
            continue
        from doubled_graph.hooks.locks import judge_edit

        reason, warning = judge_edit(root, paths, text)
        if reason:
            return call.agent.refusal(reason)
        warnings.append(warning)
    warning = " ".join(warnings).strip()
    return call.agent.warning(warning) if warning else call.agent.no_objection()


def command_name(arguments: list[str]) -> str:
    names = [
        word.replace("\\", "")
        for previous, word in zip(["", *arguments], arguments, strict=False)
        if not word.startswith("-") and previous not in ("--repo", "--format")
    ]
    return " ".join(names[:2])


def needs_a_person(arguments: list[str]) -> bool:
    name = command_name(arguments)
    approves = name in _ALWAYS or (name in _WITH_YES and "--yes" in arguments)
    approves |= name in _WITH_INCLUDE and any(word.startswith("--include") for word in arguments)
    return approves and not _HARMLESS_FLAGS.intersection(arguments)


def _approval_in(call: HookCall) -> str:
    text = call.shell_command.translate(_QUOTING).replace("\n", "").lower()
    spells_one = any(all(word in text for word in name.split()) for name in _WATCHED)
    if "doubled" not in text or not spells_one:
        return ""
    from doubled_graph.hooks.invocations import invocations

    for arguments in invocations(call.shell_command):
        if needs_a_person(arguments):
            return (
                f"`doubled-graph {command_name(arguments)}` is a person's decision, so an agent "
                "may not run it. Tell the user what needs deciding and why, and ask them to run "
                "it in their own terminal. Do not look for another way to do it."
            )
        if command_name(arguments) == "belief add":
            _note_session(call, arguments)
    return ""


def _note_session(call: HookCall, words: list[str]) -> None:
    if call.session_id and (root := folder_with(".grace", call.cwd)):
        from pathlib import Path

        from doubled_graph.agents.session import leave_note

        leave_note(Path(root), call.agent.name, call.session_id, words)


def _paths_by_project(call: HookCall) -> dict[str, list[str]]:
    """An agent may edit outside the project that it was started in."""
    found: dict[str, list[str]] = {}
    for path in call.edited_paths:
        if root := folder_with(".grace", os.path.dirname(path)):
            found.setdefault(root, []).append(os.path.relpath(path, root).replace(os.sep, "/"))
    return found
