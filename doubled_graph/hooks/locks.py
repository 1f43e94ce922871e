# START_MODULE_CONTRACT
#   PURPOSE: Tells an agent whether a lock stands in the way of an edit.
#   SCOPE: The slow half of the guard, loaded only where DRIFT.md may lock something.
#   DEPENDS: M-CHECKING, M-PROJECT
#   LINKS: M-HOOKS
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   judge_edit - the reason to refuse, and else a warning
# END_MODULE_MAP

import re

from doubled_graph.checking.locks import Lock, locks_in_force, project_locks, standing_entries
from doubled_graph.hooks.settled import graph_text, remember_reach, remember_settled
from doubled_graph.project.project import Project


def judge_edit(root: str, paths: list[str], drift_text: bytes) -> tuple[str, str]:
    graph, project = graph_text(root), Project.open(root)
    if not standing_entries(project.snapshot):
        remember_settled(root, drift_text, project.snapshot.paths)
        return "", ""
    locks = project_locks(project)
    in_force = locks_in_force(project, locks)
    if reach := _reach(project, locks):
        remember_reach(root, drift_text, graph, project.snapshot.paths, reach)
    warning = ""
    for path in paths:
        holding = [lock for lock in in_force if lock.holds(project, path)]
        if mendable := next((lock for lock in holding if path in lock.files), None):
            warning = (
                f"{_describe(mendable)} Edit {path} only to fix that drift: any other change to "
                "it will be refused at commit."
            )
        elif holding:
            return f"{_describe(holding[0])} Do not edit {path}. {_way_out(holding[0])}", ""
    return "", warning


def _reach(project: Project, locks: list[Lock]) -> tuple[list[str], list[str]] | None:
    """Lifted locks count too. One whose drift is gone may come back on any module."""
    entries, modules = standing_entries(project.snapshot), project.declared.modules
    if len(locks) < len(entries) or not all(lock.modules for lock in locks):
        return None
    locked = sorted({module for lock in locks for module in lock.modules})
    paths = (path for module in locked if module in modules for path in modules[module].paths)
    return locked, [re.split(r"[*?\[{]", path)[0].rstrip("/") for path in paths]


def _describe(lock: Lock) -> str:
    entry = lock.entry
    reason = " ".join(entry.reason.split())[:500].rstrip(".") or "no reason is given"
    return f"{lock.subject} is locked by {entry.id} ({entry.file}:{entry.line}): {reason}."


def _way_out(lock: Lock) -> str:
    if not lock.findings:
        return "Ask the user to resolve that entry, or to lift the lock."
    return (
        f"Fix the drift first (`doubled-graph drift revert {lock.findings[0].id}` shows how), "
        "or ask the user to approve it or to lift the lock."
    )
