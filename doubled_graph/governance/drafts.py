# START_MODULE_CONTRACT
#   PURPOSE: Drafts a GRACE 4 bundle around the edits that rules propose, and reads them back.
#   SCOPE: The edits stand in the plan's ArtifactEdits, a section that upstream tools pass over.
#   DEPENDS: M-ANCHORS, M-CHECKING, M-CORE, M-DECLARED, M-FIXES, M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   draft_files - the spec and the plan
#   exact_edits - the edits that a bundle lists, or None for one written by hand
#   look_up_findings - each finding that an id names, with the report that holds it
#   edits_for_all - the edits for several findings, each once
# END_MODULE_MAP

from collections.abc import Iterator, Sequence

from doubled_graph.checking.fixes.graph import edit_graph
from doubled_graph.checking.lookup import find_all, find_findings
from doubled_graph.checking.rule import rule_for
from doubled_graph.checking.run import Report
from doubled_graph.errors import NewerFormatError, UserError
from doubled_graph.findings import Finding
from doubled_graph.grace.anchors.missing import MISSING
from doubled_graph.grace.declared.bundles import ACTIVE_FOLDER, Bundle
from doubled_graph.grace.declared.document import GRACE_VERSION, new_document
from doubled_graph.grace.declared.element import Element, element
from doubled_graph.grace.records.approvals import Edit
from doubled_graph.kinds import RULE_FILES
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits

_EDITS_VERSION = 1
_CHECK = "doubled-graph check"
_Found = tuple[Report, Finding]


def draft_files(project: Project, change_id: str, edits: Sequence[Edit], reason: str) -> Edits:
    """Upstream allows a plan only beside an approved spec, so the plan alone says `draft`."""
    files: Edits = {}
    for name, root_tag, status, sections in (
        ("spec.xml", "GraceChangeSpec", "approved", _spec(edits, reason)),
        ("plan.xml", "GraceChangePlan", "draft", _plan(project, edits, reason)),
    ):
        path = f"{ACTIVE_FOLDER}/{change_id}/{name}"
        root = element(
            root_tag, element(change_id, *sections), graceVersion=GRACE_VERSION, status=status
        )
        files[path] = new_document(path, root).encode()
    return files


def exact_edits(bundle: Bundle) -> list[Edit] | None:
    if bundle.plan is None or not (sections := bundle.plan.find_all("ArtifactEdits")):
        return None
    for section in sections:
        if (stated := section.attributes.get("version", "1")) != str(_EDITS_VERSION):
            raise NewerFormatError(f"{bundle.plan_file}:{section.line}", stated, _EDITS_VERSION)
    edits = []
    for node in (node for section in sections for node in section.children):
        edit = Edit(node.text_of("Action"), node.text_of("Module"), node.text_of("Value"))
        if not edit.known or edit.action == "unlock":
            raise UserError(f"{bundle.plan_file}:{node.line}: a bundle cannot {edit.action!r}")
        edits.append(edit)
    return edits


def _spec(edits: Sequence[Edit], reason: str) -> list[Element]:
    goals = [_sentence(edit) for edit in edits] or [MISSING]
    return [
        element("Summary", reason or " ".join(goals)),
        element("Goals", *(element("Goal", goal) for goal in goals)),
        element("Constraints", "Only what the plan lists may change in .grace/."),
        element("NonGoals", "Any other module, path or dependency."),
        element("AcceptanceCriteria", element("Criterion", "The plan's target assertions hold.")),
        _affected_areas(edits),
        element("VerificationIntent", f"Run {_CHECK}."),
    ]


def _affected_areas(edits: Sequence[Edit]) -> Element:
    if modules := _modules(edits):
        return element("AffectedAreas", *map(element, modules))
    return element("AffectedAreas", "The project's settings." if edits else MISSING)


def _plan(project: Project, edits: Sequence[Edit], reason: str) -> list[Element]:
    existing = [name for name in _modules(edits) if name in project.declared.modules]
    changed = sorted({edit.module for edit in edits if edit.module})
    written = sorted(edit_graph(project, edits))
    exact = (
        [element("ArtifactEdits", *map(_edit_element, edits), version=str(_EDITS_VERSION))]
        if edits
        else []
    )
    return [
        element("IntentSummary", reason or " ".join(map(_sentence, edits)) or MISSING),
        *exact,
        element("BaselineAssertions", _must_exist(existing)),
        element("TargetAssertions", *_target_assertions(edits, existing)),
        _scope("DurableScope", [element(name) for name in changed]),
        _scope("ObservedWriteScope", [element("File", path) for path in written]),
        element("ImplementationPlan", _task()),
    ]


def _scope(tag: str, members: list[Element]) -> Element:
    return element(tag, *(members or [element("None")]))


def _task() -> Element:
    return element(
        "T-001",
        element("Title", "Edit the files in .grace/"),
        element("DependsOn"),
        element("AcceptanceCriteria", element("Criterion", "The target assertions hold.")),
        element("Verification", element("Command", _CHECK)),
    )


def _target_assertions(edits: Sequence[Edit], existing: list[str]) -> list[Element]:
    removed = {edit.module for edit in edits if edit.action == "remove_module"}
    lasting = [e for e in edits if e.module not in removed or e.action == "remove_module"]
    assertions = [node for edit in lasting for node in _targets(edit)]
    return assertions or [_must_exist(existing)]


def _must_exist(modules: list[str]) -> Element:
    """Upstream rejects an empty section, so with no module it names the artifacts' folder."""
    return _exists("MustExist", *(modules or [".grace"]))


def _targets(edit: Edit) -> Iterator[Element]:
    match edit.action:
        case "add_dependency":
            yield element("MustLink", element("From", edit.module), element("To", edit.value))
        case "add_module":
            yield _exists("MustExist", edit.module)
        case "remove_module":
            yield _exists("MustNotExist", edit.module)
        case "add_verification":
            yield element("MustVerify", element("Module", edit.module))


def _exists(kind: str, *values: str) -> Element:
    return element(kind, *(element("Value", value) for value in values))


def _edit_element(edit: Edit) -> Element:
    fields = {"Action": edit.action, "Module": edit.module, "Value": edit.value}
    return element("Edit", *(element(tag, text) for tag, text in fields.items() if text))


def _modules(edits: Sequence[Edit]) -> list[str]:
    targets = {edit.value for edit in edits if edit.action.endswith("_dependency")}
    return sorted({edit.module for edit in edits} - {""} | targets)


def _sentence(edit: Edit) -> str:
    text = str(edit)
    return f"{text[0].upper()}{text[1:]}."


def look_up_findings(project: Project, ids: Sequence[str], base_ref: str | None) -> list[_Found]:
    """A kind in place of an id stands for all the project's findings of that kind."""
    repository = project.repository
    found = find_findings(repository, [given for given in ids if given not in RULE_FILES], base_ref)
    found += [one for kind in ids if kind in RULE_FILES for one in find_all(repository, kind)]
    return [(report, verdict.finding) for report, verdict in found]


def edits_for_all(found: list[_Found], module_id: str | None) -> list[Edit]:
    """`module_id` says which module, old or new, takes an unowned file."""
    edits = (edit for report, finding in found for edit in _edits_for(report, finding, module_id))
    return list(dict.fromkeys(edits))


def _edits_for(report: Report, finding: Finding, module_id: str | None) -> list[Edit]:
    accept = rule_for(finding.kind).accept
    if accept and (edits := accept(report.project, finding, module_id)):
        return edits
    by_hand = f"Fix {finding.file_and_line} by hand: {finding.message}"
    raise UserError(
        f"no edit to the graph fixes {finding.kind}, so there is nothing to approve",
        "Run: doubled-graph check --fix" if finding.fixable else by_hand,
    )
