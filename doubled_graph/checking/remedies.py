# START_MODULE_CONTRACT
#   PURPOSE: Says what to do about a finding, as commands that work when pasted.
#   SCOPE: None of them ever shows --yes.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-CHECKING
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   remedies - (what it does, the command) for one verdict
#   remedies_for_recorded - the same, for the drift behind a lock
#   bundle_id_for - an id that no bundle has, here or on another branch
# END_MODULE_MAP

import shlex
from hashlib import sha256
from pathlib import Path

from doubled_graph.checking.policy import Verdict
from doubled_graph.checking.rule import Remedy, rule_for
from doubled_graph.checking.run import Report
from doubled_graph.checking.scopes import Scope
from doubled_graph.errors import with_repo
from doubled_graph.findings import Finding
from doubled_graph.repo.snapshot import Snapshot


def remedies(report: Report, verdict: Verdict) -> list[Remedy]:
    if paths := report.to_stage.get(verdict.finding.id):
        return [("the fix is not staged yet", _git_add(report.scope, paths))]
    repo = _repo_folder(report.scope)
    return [(purpose, with_repo(command, repo)) for purpose, command in _commands(report, verdict)]


def remedies_for_recorded(drift: Finding) -> list[Remedy]:
    accept = f'doubled-graph drift accept {drift.id} --reason "why"'
    revert = ("undo the change", f"doubled-graph drift revert {drift.id}")
    if rule_for(drift.kind).accept:
        return [("approve it (a person)", accept), revert]
    return [("fix the contract", accept), revert] if drift.fixable else [revert]


def bundle_id_for(snapshot: Snapshot, finding: Finding, *salt: str) -> str:
    """A finding's id is not enough: it comes back, and two branches can have the same one."""
    sites = (f"{site.file}:{site.line}" for site in finding.sites)
    parts = (finding.message, *sites, *snapshot.under(".grace/changes"), *salt)
    mark = sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:4]
    return f"C-DRIFT-{finding.id}-{mark}".upper()


def _git_add(scope: Scope, paths: list[str]) -> str:
    """Named from the top of the repository, since a hook cannot know its user's folder."""
    prefix = scope.repository.require_git("staging").prefix
    places = dict.fromkeys(".grace" if path.startswith(".grace/") else path for path in paths)
    return shlex.join(["git", "add", *(f":/{prefix}{place}" for place in places)])


def _repo_folder(scope: Scope) -> str:
    """For a project in a subfolder that was checked from outside it, as git's hooks do."""
    root, git = scope.repository.root, scope.repository.git
    if not (git and git.prefix) or Path.cwd().resolve().is_relative_to(root):
        return ""
    # A hook cannot know the folder that its user is in, and CI does not know the user's machine.
    return root.as_posix() if scope.name == "staged" else git.prefix.rstrip("/")


def _commands(report: Report, verdict: Verdict) -> list[Remedy]:
    finding = verdict.finding
    if not verdict.blocking or report.project.declared.unreadable:
        return []
    rule = rule_for(finding.kind)
    if rule.remedies:
        return rule.remedies(finding)
    target = _with_its_base(finding, report.scope)
    accept = f'doubled-graph drift accept {target} --reason "why"'
    bundle = bundle_id_for(report.project.snapshot, finding)
    draft = f"doubled-graph change new {bundle} --from-drift {target}"
    record = f'doubled-graph drift record {target} --reason "undecided"'
    steps = []
    if finding.fixable:
        steps.append(
            ("record it as debt" if finding.rule else "fix it", _fix_command(report.scope))
        )
    elif rule.accept:
        purpose = "approve it" if rule.check_change else "allow it"
        purpose = "allow it as debt" if finding.rule else purpose
        steps.append((f"{purpose} (a person)", accept))
        steps += [("ask for approval", draft)] if report.project.declared.exists else []
    steps.append(("undo it", f"doubled-graph drift revert {target}"))
    if rule.recordable:
        steps.append(("postpone it and lock the module", record))
    return steps


def _with_its_base(finding: Finding, scope: Scope) -> str:
    rule = rule_for(finding.kind)
    if (rule.check_change or rule.worse_when_new) and scope.base_commit:
        return f"{finding.id} --base-ref {scope.base_commit[:12]}"
    return finding.id


def _fix_command(scope: Scope) -> str:
    if not scope.base_commit:
        return "doubled-graph check --fix"
    base = "--scope branch --base-ref" if scope.name == "branch" else "--since-ref"
    return f"doubled-graph check --fix {base} {scope.base_commit[:12]}"
