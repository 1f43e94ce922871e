# START_MODULE_CONTRACT
#   PURPOSE: Finds a file that moved into another module's folder, and whose LINKS name the old one.
#   SCOPE: The file already belongs to the new module; only git's history shows that.
#   DEPENDS: M-CHECKING, M-CORE, M-FIXES, M-PROJECT, M-REPO
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - `--fix` puts the new module in the contracts
# END_MODULE_MAP

from collections.abc import Iterator

from doubled_graph.checking.rule import Rule
from doubled_graph.findings import Finding
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits

_CODE = "markup.former-owner"
_REASON = (
    "A file was moved into another module's folder and belongs to that module, but its LINKS name "
    "the old one. `check --fix` fixes them. To keep it in the old module, give that its path."
)
_EXAMPLE = "`git mv mail/form.py util/`, with `LINKS: M-MAIL` left in it."


def _check(project: Project) -> Iterator[Finding]:
    for path in project.anchored_files:
        if (owners := project.ownership.of(path)).former:
            header = project.sources.anchors(path).header
            yield Finding(
                kind=_CODE,
                message=f"it has moved to {owners.modules[0]}, but its LINKS name {owners.former}",
                file=path,
                line=header.line if header else 1,
                fixable=True,
            )


def _fix(project: Project, findings: list[Finding]) -> Edits:
    from doubled_graph.checking.fixes.anchors_renaming import relinked_anchors

    return relinked_anchors(project, [found.file for found in findings])


RULE = Rule(
    kind=_CODE,
    codes={_CODE: (_REASON, _EXAMPLE)},
    check=_check,
    severity="warning",
    reach="file",
    only_in="check",
    stops_gate=False,
    fix=_fix,
)
