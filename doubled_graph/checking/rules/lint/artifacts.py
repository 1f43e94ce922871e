# START_MODULE_CONTRACT
#   PURPOSE: The rule for `.grace/` and `.grace-lint.json`, with what each of its codes means.
#   SCOPE: One pass reads them all. It is imported late, since most commits never need it.
#   DEPENDS: M-CHECKING, M-CORE, M-FIXES, M-LINT, M-PROJECT, M-REPO
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULE - its check is in lint/artifacts.py, and its fix in fixes/artifacts.py
# END_MODULE_MAP


from doubled_graph.checking.rule import Rule
from doubled_graph.checking.rules.lint.bundle_codes import BUNDLE_CODES
from doubled_graph.findings import Finding
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits


def _side(name: str, document: str, entry: str) -> dict[str, tuple[str, str]]:
    """The graph and the verification share one scheme, and so these explanations."""
    routes = f"{name.title()}Documents"
    shared = {
        (
            "graph.index-invalid-documents-section",
            "verification.index-invalid-documents-section",
        ): (
            f"The index lists its routes in exactly one <{routes}>. Routes elsewhere are not read.",
            f"<{routes}>...</{routes}>\n<{routes}>...</{routes}>",
        ),
        (
            "graph.invalid-document-wrapper",
            "verification.invalid-document-wrapper",
        ): (
            "A document holds its entries in exactly one wrapper, named as its route is.",
            f'<Grace{name.title()}Document graceVersion="4.0">\n  <{entry} />   (no <{document}>)',
        ),
        (
            "projection.graph.duplicate-document-route",
            "projection.verification.duplicate-document-route",
        ): (
            "One id names two documents, or one document has two routes.",
            f"<{document}><Path>{name}/a.xml</Path></{document}>\n<{document}><Path>{name}/b.xml</Path></{document}>",
        ),
        (
            "projection.graph.duplicate-route",
            "projection.verification.duplicate-route",
        ): (
            "The index lists an id twice, often after a merge. `lint --fix` keeps the right one.",
            f"<Owns><{entry} /><{entry} /></Owns>",
        ),
        (
            "projection.graph.unindexed-document",
            "projection.verification.unindexed-document",
        ): (
            "Only what the index routes is read, so this file's entries count for nothing.",
            f".grace/{name}/extra.xml, with no <Path>{name}/extra.xml</Path> in index.xml",
        ),
        (
            "projection.graph.wrapper-mismatch",
            "projection.verification.wrapper-mismatch",
        ): (
            "The index and the document give the document different ids.",
            f"index.xml: <{document}>     main.xml: <{document}-OLD>",
        ),
        (
            "projection.graph.nested-anchors",
            "projection.verification.nested-anchors",
        ): (
            "Only a direct child of the wrapper defines an entry. A grouping tag hides it.",
            f"<{document}><Group><{entry} /></Group></{document}>",
        ),
        (
            "projection.graph.unlisted-anchor",
            "projection.verification.unlisted-anchor",
        ): (
            "An entry is missing from <Owns>, where tools look for it. `lint --fix` adds it.",
            f"main.xml: <{entry}>...</{entry}>     index.xml: <Owns />",
        ),
        (
            "projection.graph.missing-anchor",
            "projection.verification.missing-anchor",
        ): (
            "<Owns> lists an id that no document defines. `lint --fix` takes it out.",
            f"index.xml: <Owns><{entry} /></Owns>     main.xml: <{document} />",
        ),
        (
            "projection.graph.ownership-mismatch",
            "projection.verification.ownership-mismatch",
        ): (
            "An entry moved to another document and the index stayed behind. `lint --fix` follows.",
            f"{document} owns {entry}, which is defined in {document}-OTHER",
        ),
        (
            "projection.graph.duplicate-anchor",
            "projection.verification.duplicate-anchor",
        ): (
            "An id is defined twice, so nobody can tell which definition holds.",
            f"<{entry}>...</{entry}>\n<{entry}>...</{entry}>",
        ),
    }
    return {code: text for pair, text in shared.items() for code in pair if f"{name}." in code}


_CODES = {
    "project.grace3-detected": (
        "The project has GRACE 3 XML and no .grace/. `doubled-graph migrate apply` converts it.",
        "docs/knowledge-graph.xml exists; .grace/ does not",
    ),
    "project.missing-grace": (
        "There is no declared graph to lint. `doubled-graph setup` writes one.",
        "`doubled-graph lint` in a repository with no .grace/",
    ),
    "project.missing-change-directory": (
        "Something else stands where bundles are kept. A folder that is just absent is fine.",
        ".grace/changes/archive is a file",
    ),
    "config.invalid-json": (
        ".grace-lint.json does not parse, so no folder is ignored.",
        '{"ignoredDirs": ["fixtures",]}',
    ),
    "config.invalid-shape": (
        ".grace-lint.json must hold one JSON object.",
        '["fixtures"]',
    ),
    "config.unknown-key": (
        "An unknown key does nothing here, and makes the GRACE CLI skip all anchors.",
        '{"ignoreDirs": ["fixtures"]}',
    ),
    "config.invalid-ignored-dirs": (
        "ignoredDirs is a list of bare folder names. A path or a glob never matches.",
        '{"ignoredDirs": "fixtures"}',
    ),
    "xml.parse": (
        "The file is not well-formed XML, is not text, or declares entities. It is not read.",
        "<Command>make && make test</Command>     (write &amp;&amp;)",
    ),
    "xml.missing-file": (
        "Five context files, two indexes and each bundle's spec.xml are required.",
        ".grace/context/principles.xml was deleted",
    ),
    "artifact.invalid-root-tag": (
        "The root tag is none of GRACE 4's. Case matters, and `lint --fix` corrects that.",
        '<GraceUxGuidelines graceVersion="4.0">     (write GraceUXGuidelines)',
    ),
    "artifact.unexpected-root-tag": (
        "The root tag belongs to another kind of file than the one that lies here.",
        'graph/main.xml: <GraceVerificationDocument graceVersion="4.0">',
    ),
    "artifact.missing-grace-version": (
        "Each root states its format's version. `lint --fix` adds it.",
        "<GraceRequirements>",
    ),
    "artifact.unsupported-grace-version": (
        "The format is 4.0, whatever a tool's own release. Another major version is refused.",
        '<GraceGraphIndex graceVersion="4.2.1">',
    ),
    "artifact.forbidden-root-attribute": (
        "A root carries its version and nothing else; other facts are child elements.",
        '<GraceTechnology graceVersion="4.0" updated="2031-03-09">',
    ),
    "artifact.forbidden-status-attribute": (
        "Only a change has a status. The other files always describe the present.",
        '<GraceRequirements graceVersion="4.0" status="draft">',
    ),
    "artifact.malformed-semantic-anchor": (
        "A tag begins like an id but is not one, so what it defines or links to is not seen.",
        "<M-user_store>     (write M-USER-STORE)",
    ),
    "artifact.semantic-anchor-has-attributes": (
        "An id is a bare tag, so that a search for `<M-CART>` finds it. Facts are children.",
        '<M-CART NAME="Cart">',
    ),
    "artifact.semantic-anchor-attribute": (
        "An id inside an attribute is not a link, and no tool follows or checks it.",
        '<CrossLink from="M-CART" to="M-DB" />     (write <M-DB /> inside <M-CART>)',
    ),
    "context.unexpected-root-tag": (
        "Each context file has a root tag of its own.",
        'technology.xml: <GraceRequirements graceVersion="4.0">',
    ),
    "context.empty-artifact": (
        "A context file with no text in any child tells its reader nothing.",
        '<GracePrinciples graceVersion="4.0"><Summary /></GracePrinciples>',
    ),
    "context.applicability-missing": (
        "The deployment and UX files say whether they apply, so that silence is not a guess.",
        '<GraceDeployment graceVersion="4.0"><Target>Docker</Target></GraceDeployment>',
    ),
    "context.applicability-duplicate": (
        "A file says once whether it applies.",
        "<Applicability>applicable</Applicability>\n<Applicability>not-applicable</Applicability>",
    ),
    "context.applicability-invalid": (
        "The two values are applicable and not-applicable.",
        "<Applicability>yes</Applicability>",
    ),
    "context.not-applicable-reason-missing": (
        "A file that does not apply says why, in Reason, NotApplicableReason or Rationale.",
        "<Applicability>not-applicable</Applicability>     (and no <Reason>)",
    ),
    "context.ux-not-applicable-reason-insufficient": (
        "Having no screens is not enough: commands, APIs and messages have users too.",
        "<Reason>No UI.</Reason>",
    ),
    "projection.index.missing-path": (
        "A route with no Path leads to no document, so its entries cannot be read.",
        "<GD-MAIN><Owns><M-CART /></Owns></GD-MAIN>",
    ),
    "projection.index.duplicate-path": (
        "A route leads to one document. A second document needs a route of its own.",
        "<GD-MAIN><Path>graph/a.xml</Path><Path>graph/b.xml</Path></GD-MAIN>",
    ),
    "projection.index.invalid-path": (
        "A route's Path is relative to .grace/, and names an XML file in its own folder.",
        "<Path>main.xml</Path>     (write graph/main.xml)",
    ),
    "projection.graph.dangling-link": (
        "A link leads to an id that is not defined. Written as text, it is only a warning.",
        "<M-CART><M-DATABSE /></M-CART>",
    ),
    "projection.verification.missing-module-coverage": (
        "Every module has a V-M-* entry that says how to check it, even an empty one.",
        "<M-CART> is defined; <V-M-CART> is not",
    ),
    "projection.verification.dangling-module": (
        "A verification entry outlived its module, or was not renamed with it.",
        "<V-M-CART> is defined; <M-CART> is not",
    ),
    "projection.verification.duplicate-cwd": (
        "An entry's commands all run in one folder.",
        "<V-M-CART><Cwd>web</Cwd><Cwd>api</Cwd></V-M-CART>",
    ),
    "projection.verification.invalid-cwd": (
        "Cwd names an existing folder inside the project.",
        "<Cwd>../web</Cwd>",
    ),
    "projection.verification.invalid-test-file": (
        "A test file must exist. Its path is from the project's root, whatever Cwd says.",
        "<Cwd>web</Cwd><TestFiles><File>cart.test.ts</File></TestFiles>",
    ),
    **_side("graph", "GD-MAIN", "M-CART"),
    **_side("verification", "VD-MAIN", "V-M-CART"),
    **BUNDLE_CODES,
}


def _check(project: Project) -> list[Finding]:
    from doubled_graph.checking.lint.artifacts import artifact_findings

    return artifact_findings(project)


def _fix(project: Project, findings: list[Finding]) -> Edits:
    from doubled_graph.checking.fixes.artifacts import fix_artifacts

    return fix_artifacts(project, findings)


RULE = Rule(
    kind="artifact.*",
    codes=_CODES,
    check=_check,
    severity="case by case",
    reach="structure",
    fix=_fix,
)
