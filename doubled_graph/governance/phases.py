# START_MODULE_CONTRACT
#   PURPOSE: Changes the phase.
#   SCOPE: Forward only when the repository is ready; back only with a reason, on the record.
#   DEPENDS: M-CHECKING, M-CORE, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   set_phase - the action
# END_MODULE_MAP

import re
from typing import Any

from doubled_graph.checking.relaxations import BACK_TO_MIGRATION
from doubled_graph.errors import RefusedError, UserError, capped
from doubled_graph.governance.action import Action, new_approval, require_reason
from doubled_graph.governance.drift_log import append_section
from doubled_graph.governance.gates import approve_gates, list_gates
from doubled_graph.grace.records.approvals import save_approval
from doubled_graph.grace.records.store import now
from doubled_graph.project.legacy_settings import PHASE_BLOCK
from doubled_graph.project.project import Project
from doubled_graph.project.settings import SETTINGS_FILE, Phase
from doubled_graph.repo.snapshot import Edits

_SHOWN = 10


def set_phase(
    project: Project, phase: Phase, reason: str | None, *, offer_gates: bool = False
) -> Action:
    """With `offer_gates`, a person who is present may pass the remaining gates in the same step."""
    project.require_graph()
    if not project.governed:
        raise UserError(
            f"there is no {SETTINGS_FILE} to hold the phase", "Run: doubled-graph setup"
        )
    result = {"phase": phase, "previous": project.settings.phase}
    if phase == project.settings.phase:
        return Action(result=result, done=f"The phase is already {phase}.")
    if phase == "migration":
        return _go_back(project, require_reason(reason, "going back to migration"), result)
    gates = _remaining_gates(project, reason or "", offer_gates)
    return Action(
        edits=gates.edits | _written(project, phase, " ".join((reason or "").split())),
        result=result,
        approves=gates.approves,
        done="The phase is post_migration: from the next commit on, the modules are enforced.",
    )


def _remaining_gates(project: Project, reason: str, offer: bool) -> Action:
    state = list_gates(project)
    blockers = state["unassigned"] + [line for row in state["modules"] for line in row["blockers"]]
    waiting = [row["id"] for row in state["modules"] if not row["approved"]]
    is_lenient = not project.settings.block_on_bookkeeping
    if not blockers and waiting and is_lenient and _is_first_graph(project):
        return Action(approves=_overview(state["modules"]), done="")
    if not blockers and (offer or is_lenient or not waiting):
        return approve_gates(project, None, reason)
    lines = capped(blockers, _SHOWN)
    steps = ["To fix those, run: doubled-graph annotate && doubled-graph sync"] if blockers else []
    if waiting:
        lines.append(f"these modules have not passed their gates: {', '.join(waiting)}")
        steps.append("To approve them, a person runs: doubled-graph gate approve --all")
    raise RefusedError("\n  ".join(["not ready for post_migration:", *lines]), "\n".join(steps))


def _is_first_graph(project: Project) -> bool:
    """A gate approves a graph against an earlier one. With none in the history, it adds nothing."""
    git, folder = project.repository.git, ".grace/graph"
    if not git or not git.find_commit("HEAD"):
        return True
    versions = (
        git.answer("log", "-2", "--format=%H", "--", f":/{git.prefix}{folder}") or ""
    ).split()
    if len(versions) != 1:
        return not versions
    changed = project.snapshot.changed_from(project.repository.at("HEAD"))
    return not any(path.startswith(folder) for path in changed)


def _overview(modules: list[dict[str, Any]]) -> str:
    lines = [f"{m['id']} may use {', '.join(m['dependencies']) or 'no other'}" for m in modules]
    return "\n".join([*lines, "Any further dependency will need a person's approval."])


def _go_back(project: Project, reason: str, result: dict[str, Phase]) -> Action:
    approval = new_approval(project.repository, [BACK_TO_MIGRATION], reason)
    heading = f"## Back to migration ({approval.approved_at:%Y-%m-%d})"
    note = f"{heading}\n\nBy {approval.approved_by}: {reason}\n"
    return Action(
        edits=_written(project, "migration", reason)
        | save_approval(approval)
        | append_section(project, note),
        result=dict(result),
        approves="In migration, only modules that have passed their gates are enforced.",
        done="The phase is migration. Gates stay passed until `doubled-graph gate revoke`.",
    )


def _written(project: Project, phase: Phase, reason: str) -> Edits:
    import tomlkit

    text = project.snapshot.text(SETTINGS_FILE)
    document = tomlkit.parse(text.content)
    document["phase"] = phase
    edits: Edits = {SETTINGS_FILE: text.encode(tomlkit.dumps(document))}
    if "AGENTS.md" in project.snapshot:
        agents = project.snapshot.text("AGENTS.md")
        mirrored = PHASE_BLOCK.sub(
            lambda block: _mirrored(block[0], phase, reason), agents.content, count=1
        )
        edits["AGENTS.md"] = agents.encode(mirrored)
    return edits


def _mirrored(block: str, phase: Phase, reason: str) -> str:
    """2.0.2's block, kept true for whoever still reads it."""
    block = re.sub(r"(?m)^([ \t]*phase:[ \t]*)\w*", rf"\g<1>{phase}", block)
    block = re.sub(r"(?m)^([ \t]*updated:).*", rf"\1 {now():%Y-%m-%d}", block)
    comment = f"<!-- reason: {re.sub('-{2,}', '-', reason)} -->\n" if reason else ""
    return re.sub(r"(?m)^<!-- reason:.*\n", lambda _: comment, block)
