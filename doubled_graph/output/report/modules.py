# START_MODULE_CONTRACT
#   PURPOSE: What the report says of each module and each source file.
#   SCOPE: Of decisions, only those that were shared in `.grace/`.
#   DEPENDS: M-ARCHITECTURE, M-BELIEFS, M-DECLARED, M-PROJECT, M-QUERIES, M-RECORDS, M-RULES
#   LINKS: M-REPORT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Modules - describes modules, with their entry points, rules, beliefs and decisions
#   file_rows - every source file, with its contract and its imports
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Any

from msgspec.structs import asdict

from doubled_graph.architecture.model import has_rules
from doubled_graph.architecture.state import architecture_of
from doubled_graph.architecture.uses import Use
from doubled_graph.architecture.wording import statement
from doubled_graph.checking.rules.drift import markup_missing
from doubled_graph.grace.declared.model import DERIVED, Module
from doubled_graph.grace.records.decisions import read_decisions
from doubled_graph.grace.records.gates import read_gates
from doubled_graph.project.beliefs.listing import list_beliefs
from doubled_graph.project.project import Project
from doubled_graph.queries.brief.modules import is_stated, purpose_of
from doubled_graph.queries.common.contracts import contract_of
from doubled_graph.queries.common.entry_points import entry_row
from doubled_graph.queries.context.outline import file_purpose, public_definitions
from doubled_graph.queries.graph.overlay import Node
from doubled_graph.queries.rules.binding import BindingRule, rules_binding

_ENTRY_KINDS = ("route", "page", "task", "schedule", "command", "signal")
_MOST_DEFINITIONS = 8


class Modules:
    def __init__(self, project: Project, base: Project) -> None:
        self._project, self._base = project, base
        self._gates = read_gates(project.snapshot)
        self._decisions = read_decisions(project.snapshot)[::-1]
        self._beliefs, self._entry_points = defaultdict(list), defaultdict(list)
        for row in list_beliefs(project)["beliefs"]:
            kept = ("id", "belief", "state", "file", "line")
            self._beliefs[row["module"]].append({key: row[key] for key in kept})
        for entry in project.calls.entry_points.of_kind(*_ENTRY_KINDS):
            self._entry_points[entry.symbol.file].append(entry)

    def describe(self, node: Node) -> dict[str, Any]:
        project = self._project
        side = self._base if node.change == "removed" else project
        module = side.declared.modules.get(node.id)
        purpose = purpose_of(side, module) if module else ""
        module = module or Module(id=node.id)
        is_derived = not purpose and module.summary.startswith(DERIVED)
        files = project.module_files.get(node.id, [])
        gate, checks = self._gates.get(node.id), side.declared.verification.get(node.id)
        entries = (entry for path in files for entry in self._entry_points[path])
        return asdict(node) | {
            "purpose": purpose,
            "derived": module.summary.removeprefix(DERIVED).strip() if is_derived else "",
            "paths": module.paths,
            "exports": module.exports,
            "files": files,
            "removedFiles": self._removed_files(node),
            "entryPoints": [entry_row(project, entry) for entry in entries],
            "definitions": public_definitions(project, node.id, files)[:_MOST_DEFINITIONS],
            "rules": self._rules(files),
            "beliefs": self._beliefs[node.id],
            "decisions": [asdict(each) for each in self._decisions if node.id in each.modules],
            "commands": checks.commands if checks else (),
            "scenarios": checks.scenarios if checks else (),
            "tests": checks.test_files if checks else (),
            "cwd": checks.cwd if checks else "",
            "gate": gate and {"by": gate.approved_by, "on": f"{gate.approved_at:%Y-%m-%d}"},
        }

    def _rules(self, files: list[str]) -> list[BindingRule]:
        """Those that limit what it may use, and then those that limit who may use it."""
        rows = {row["name"]: row for row in rules_binding(self._project, files)}
        for row, protected in self._protecting:
            if not protected.isdisjoint(files):
                rows.setdefault(row["name"], row)
        return list(rows.values())

    @cached_property
    def _protecting(self) -> list[tuple[BindingRule, set[str]]]:
        project = self._project
        if not has_rules(project.snapshot) or (state := architecture_of(project)).invalid():
            return []
        found, files = [], project.source_files
        for rule in (rule for rule in state.rules if rule.to):
            sides = {(ban, ban.side(path)) for ban in state.engine(rule).bans for path in files}
            bound = [(ban, side) for ban, side in sides if side is not None]
            closed = {f for f in files if any(ban.forbids(side, Use("", f)) for ban, side in bound)}
            row = BindingRule(name=rule.name, says=statement(rule), why=rule.why, debt=0)
            found.append((row, closed))
        return found

    def _removed_files(self, node: Node) -> list[str]:
        before = self._base.module_files.get(node.id, ()) if node.change else ()
        return [path for path in before if path not in self._project.snapshot]


def file_rows(project: Project, base: Project, changed: Collection[str]) -> list[dict[str, Any]]:
    """An import is a position in this list and a line, which keeps a large project's page small."""
    position = {path: at for at, path in enumerate(project.source_files)}
    unmarked = {finding.file for finding in markup_missing.RULE.findings(project)}
    rows = []
    for path in project.source_files:
        contract, purpose = contract_of(project, path, None), file_purpose(project, path)
        uses = (use for use in project.sources.dependencies(path) if use.target in position)
        rows.append(
            {
                "path": path,
                "module": project.owner(path),
                "purpose": purpose if is_stated(purpose) else "",
                "contract": contract and {k: v for k, v in contract.items() if is_stated(v)},
                "lacksContract": path in unmarked,
                "change": ("changed" if path in base.snapshot else "added") * (path in changed),
                "imports": sorted({(position[use.target], use.line) for use in uses}),
            }
        )
    return rows
