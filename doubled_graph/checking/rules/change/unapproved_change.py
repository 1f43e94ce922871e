# START_MODULE_CONTRACT
#   PURPOSE: Reports edits to the artifacts that no person approved.
#   SCOPE: One finding per module, and one for the settings.
#   DEPENDS: M-ARCHITECTURE, M-CHECKING, M-CORE, M-DECLARED, M-PROJECT, M-RECORDS
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - accepting a finding approves its edits as they stand
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Iterator

from doubled_graph.architecture.model import DEBT_FOLDER, RULES_FILE
from doubled_graph.checking.comparison import Comparison
from doubled_graph.checking.rule import Rule
from doubled_graph.errors import capped
from doubled_graph.findings import Finding
from doubled_graph.grace.declared.catalog import GRAPH
from doubled_graph.grace.declared.reader import LINT_CONFIG_FILE
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.grace.records.drift_file import main_drift_file
from doubled_graph.grace.records.gates import gate_path
from doubled_graph.project.project import Project
from doubled_graph.project.settings import SETTINGS_FILE

_SHOWN = 4


class _Unapproved(Finding, frozen=True, kw_only=True):
    edits: tuple[Edit, ...]


def _check(change: Comparison) -> Iterator[Finding]:
    by_module = defaultdict(list)
    for edit in change.unapproved:
        by_module[edit.module].append(edit)
    for module_id, group in by_module.items():
        file, line = _place(change.result.project, group[0])
        listed = "; ".join(capped([str(edit) for edit in group], _SHOWN))
        yield _Unapproved(
            kind="unapproved_change",
            message=f"nobody approved this: {listed}",
            file=file,
            line=line,
            module_id=module_id or None,
            identity=(module_id or "settings",),
            edits=tuple(group),
        )


def _place(project: Project, edit: Edit) -> tuple[str, int | None]:
    if edit.action in ("own_file", "exempt_file"):
        header = project.sources.anchors(edit.value).header
        return edit.value, header.line if header else 1
    if edit.action == "weaken_rule":
        return RULES_FILE, None
    if edit.action == "add_debt":
        return f"{DEBT_FOLDER}/{edit.value.partition(':')[0]}.json", None
    if edit.action == "erase_lock":
        return main_drift_file(project.snapshot), None
    if edit.action == "revoke_gate":
        return gate_path(edit.module), None
    if edit.action == "relax":
        return LINT_CONFIG_FILE if "ignoredDirs" in edit.value else SETTINGS_FILE, None
    module = project.declared.modules.get(edit.module)
    entry = project.declared.verification.get(edit.module)
    if entry and edit.action in ("remove_verification", "remove_test_file"):
        return entry.file, entry.line
    if module is None:
        return GRAPH.index, None
    lines = (link.line for link in module.links if link.target == edit.value)
    return module.file, next(lines, module.line)


def _accept(project: Project, finding: Finding, module_id: str | None) -> list[Edit]:
    return list(finding.edits) if isinstance(finding, _Unapproved) else []


RULE = Rule(
    kind="unapproved_change",
    explanation="""
    `.grace/` was changed in a way that needs a person's approval, and nobody has given it.

    Otherwise the easy way past any finding would be to edit the graph along with the code. It
    covers adding or changing a module, a path or a dependency, giving a file another owner
    through `LINKS`, removing verification, relaxing a setting or the phase, revoking a gate,
    erasing a lock, weakening an architecture rule and adding to its debt. Dropping a dependency,
    adding a rule or verification, and editing prose need no approval.

    Example: one commit adds `import db` to `ui/cart.py` and `<M-DB />` to `<M-UI>`.

    A person approves the edit as it stands with `drift accept ID`; `drift revert ID` undoes it.
    """,
    check_change=_check,
    recordable=False,
    accept=_accept,
    revert="artifacts",
)
