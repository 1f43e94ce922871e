# START_MODULE_CONTRACT
#   PURPOSE: The gates of migration: how far each module is, and approving or revoking it.
#   SCOPE: A module with open drift cannot pass; gaps are shown and do not stop it.
#   DEPENDS: M-ANCHORS, M-CHECKING, M-CORE, M-DECLARED, M-PROJECT, M-RECORDS
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   list_gates - every module's state
#   approve_gates - pass some modules
#   revoke_gate - take one back
#   describe_gate - a module's state, as shown before approving
# END_MODULE_MAP

from collections.abc import Sequence
from typing import Any

from doubled_graph.checking.policy import Verdict
from doubled_graph.checking.rule import rule_for
from doubled_graph.checking.run import judge_everything
from doubled_graph.errors import RefusedError, UserError, capped
from doubled_graph.governance.action import Action, new_approval, require_reason
from doubled_graph.grace.anchors.missing import MISSING
from doubled_graph.grace.anchors.substance import file_name, says_something
from doubled_graph.grace.declared.model import Module, Verification
from doubled_graph.grace.records.approvals import Edit, save_approval
from doubled_graph.grace.records.gates import Gate, gate_path, read_gates
from doubled_graph.grace.records.store import encode_record, git_identity, now
from doubled_graph.project.project import Project

_SHOWN = 5
_MOST_BLOCKERS = 20


def list_gates(project: Project) -> dict[str, Any]:
    modules = project.require_graph().modules
    verdicts = judge_everything(project).verdicts
    gates = read_gates(project.snapshot)
    rows = [
        _state(
            project,
            modules[name],
            gates.get(name),
            [v for v in verdicts if v.finding.module_id == name],
        )
        for name in sorted(modules)
    ]
    return {
        "phase": project.settings.phase,
        "total": len(rows),
        "approved": sum(row["approved"] for row in rows),
        "modules": rows,
        "unassigned": [
            _line(v) for v in verdicts if v.finding.module_id not in modules and _stops(v)
        ],
    }


def _state(
    project: Project, module: Module, gate: Gate | None, verdicts: list[Verdict]
) -> dict[str, Any]:
    files, entry = project.module_files[module.id], project.declared.verification.get(module.id)
    headers = {path: project.sources.anchors(path).header for path in files}
    purposes = [(path, header.get("PURPOSE")) for path, header in headers.items() if header]
    unexplained = sum(not says_something(text, file_name(path)) for path, text in purposes)
    is_described = module.has_purpose and says_something(module.summary, module.id)
    gaps = [] if is_described else [f"{module.id} has no purpose"]
    if unexplained:
        gaps.append(f"files with no purpose: {unexplained} of {len(files)}")
    return {
        "id": module.id,
        "approved": gate is not None,
        "approved_by": gate and gate.approved_by,
        "approved_at": gate and gate.approved_at.isoformat(),
        "purpose": module.summary,
        "paths": list(module.paths),
        "files": len(files),
        "dependencies": [link.target for link in module.links],
        "verification": _checks(entry) if entry else [],
        "blockers": [_line(verdict) for verdict in verdicts if _stops(verdict)],
        "gaps": gaps + [_line(verdict) for verdict in verdicts if not _stops(verdict)],
    }


def _checks(entry: Verification) -> list[str]:
    return [*entry.commands, *entry.scenarios] or list(entry.test_files)


def _stops(verdict: Verdict) -> bool:
    finding = verdict.finding
    is_open_error = finding.severity == "error" and not verdict.recorded_as
    return is_open_error and rule_for(finding.kind).stops_gate


def _line(verdict: Verdict) -> str:
    finding = verdict.finding
    return f"{finding.file_and_line}: {finding.kind}: {finding.message} [{finding.id}]"


def describe_gate(row: dict[str, Any]) -> str:
    def some(items: list[str], separator: str) -> str:
        return separator.join(capped(items, _SHOWN)) or "none"

    below = "\n" + " " * 16
    lines = [
        f"{row['id']}: {row['purpose'] or MISSING}",
        f"  files:        {row['files']} in {some(row['paths'], ', ')}",
        f"  depends on:   {', '.join(row['dependencies']) or 'nothing'}",
        f"  verification: {some([text[:160] for text in row['verification']], below)}",
        f"  gaps:         {some(row['gaps'], below)}",
    ]
    return "\n".join(
        lines + ([f"  not ready:    {some(row['blockers'], below)}"] if row["blockers"] else [])
    )


def approve_gates(project: Project, module_ids: Sequence[str] | None, reason: str = "") -> Action:
    """With None, every module that has not passed yet."""
    named = module_ids and {project.module(name).id for name in module_ids}
    rows = [row for row in list_gates(project)["modules"] if not named or row["id"] in named]
    if not (waiting := [row for row in rows if not row["approved"]]):
        return Action(result={"approved": []}, done="Already approved; nothing to do.")
    _require_ready(waiting)
    person, time = git_identity(project.repository), now()
    gates = [
        Gate(
            module=row["id"],
            approved_by=person,
            approved_at=time,
            reason=reason,
            paths=tuple(row["paths"]),
            dependencies=tuple(row["dependencies"]),
        )
        for row in waiting
    ]
    names = [gate.module for gate in gates]
    subject = ", ".join(names) if len(names) <= _SHOWN else f"{len(names)} modules"
    outlook, next_command = _next_step(project, names)
    return Action(
        edits={gate_path(gate.module): encode_record(gate) for gate in gates},
        result={"approved": names, "approved_by": person, "modules": waiting},
        approves="\n\n".join(map(describe_gate, waiting)),
        done=f"Approved {subject}, enforced from now on. {outlook}".strip(),
        next_command=next_command,
    )


def _require_ready(rows: list[dict[str, Any]]) -> None:
    lines = [f"{row['id']}: {line}" for row in rows for line in row["blockers"][:2]]
    if len(lines) > _MOST_BLOCKERS:
        lines[_MOST_BLOCKERS:] = ["... `doubled-graph gate list` has the rest"]
    if lines:
        raise RefusedError(
            "\n  ".join(["not ready for the gate, so nothing was approved:", *lines]),
            "`doubled-graph annotate` and `doubled-graph sync` fix most of this; "
            "`doubled-graph drift record ID` postpones what you cannot decide yet.",
        )


def _next_step(project: Project, approved: list[str]) -> tuple[str, str]:
    if project.settings.phase != "migration":
        return "", ""
    if left := project.declared.modules.keys() - read_gates(project.snapshot) - set(approved):
        return f"{len(left)} to go.", ""
    return "Next:", 'doubled-graph phase set post_migration --reason "adopted"'


def revoke_gate(project: Project, module_id: str, reason: str | None) -> Action:
    name = project.module(module_id).id
    if name not in read_gates(project.snapshot):
        raise RefusedError(f"{name} has not passed its gate")
    if project.settings.phase != "migration":
        raise UserError(
            "in post_migration every module is enforced, with or without its gate",
            'Go back first: doubled-graph phase set migration --reason "..."',
        )
    edit = Edit("revoke_gate", name)
    approval = new_approval(project.repository, [edit], require_reason(reason, "revoking a gate"))
    return Action(
        edits={gate_path(name): None, **save_approval(approval)},
        result={"revoked": name},
        approves=f"{name} will no longer be enforced, and `sync` may change it.",
        done=f"Revoked the gate of {name}.",
    )
