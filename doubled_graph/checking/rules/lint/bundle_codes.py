# START_MODULE_CONTRACT
#   PURPOSE: Explains the codes about change bundles, their assertions and their scopes.
#   SCOPE: Each has a reason and an example of the mistake.
#   DEPENDS: none
#   LINKS: M-RULES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   BUNDLE_CODES - (reason, example) by code
# END_MODULE_MAP

BUNDLE_CODES = {
    "change.invalid-bundle-id": (
        "A bundle's folder is named by its C-* id.",
        ".grace/changes/active/use-cache/     (write C-USE-CACHE)",
    ),
    "change.unexpected-file": (
        "XML other than a bundle's spec, plan and design context is never read.",
        ".grace/changes/active/C-USE-CACHE/notes.xml",
    ),
    "change.invalid-root-tag": (
        "spec.xml holds a GraceChangeSpec, and plan.xml a GraceChangePlan.",
        'spec.xml: <GraceChangePlan graceVersion="4.0" status="draft">',
    ),
    "change.invalid-wrapper": (
        "A spec or a plan holds its sections in exactly one C-* wrapper.",
        "<GraceChangeSpec ...><Summary>...</Summary></GraceChangeSpec>",
    ),
    "change.bundle-id-mismatch": (
        "The wrapper and the folder name different changes, often after copying a bundle.",
        "C-USE-CACHE/spec.xml: <C-ADD-LOGIN>",
    ),
    "change.spec-plan-id-mismatch": (
        "The plan belongs to another change than the spec beside it.",
        "spec.xml: <C-USE-CACHE>     plan.xml: <C-ADD-LOGIN>",
    ),
    "change.missing-status": (
        "The root's status says whether a change is approved, or how it ended.",
        '<GraceChangeSpec graceVersion="4.0">',
    ),
    "change.invalid-status": (
        "The statuses are draft, approved, applied, rejected, cancelled and superseded.",
        '<GraceChangeSpec graceVersion="4.0" status="done">',
    ),
    "change.invalid-active-status": (
        "A change that has ended belongs in archive/.",
        'active/C-USE-CACHE/spec.xml: status="applied"',
    ),
    "change.invalid-archive-status": (
        "A change in archive/ says how it ended.",
        'archive/C-USE-CACHE/spec.xml: status="approved"',
    ),
    "change.plan-requires-approved-spec": (
        "What to do is approved before how to do it is planned.",
        'spec.xml: status="draft", beside a plan.xml',
    ),
    "change.archive-status-mismatch": (
        "A change ends in one way, so its spec and its plan share a status.",
        'spec.xml: status="applied"     plan.xml: status="cancelled"',
    ),
    "change.applied-plan-missing": (
        "The plan is the record of what an applied change did.",
        "archive/C-USE-CACHE/ holds only an applied spec.xml",
    ),
    "change.superseded-missing-replacement": (
        "A superseded spec or plan leads its reader to the change that took its place.",
        'status="superseded", with no <Replacement>',
    ),
    "change.superseded-self-replacement": (
        "A change cannot take its own place.",
        "<C-USE-CACHE><Replacement>C-USE-CACHE</Replacement>",
    ),
    "change.superseded-replacement-not-found": (
        "The replacement must be a bundle in active/ or archive/.",
        "<Replacement>C-NEVER-WRITTEN</Replacement>",
    ),
    "change.spec-missing-section": (
        "A spec has seven sections, so that whoever approves it sees its limits too.",
        "a spec with no <NonGoals>",
    ),
    "change.spec-duplicate-section": (
        "Tools read one of each section, and would miss the second.",
        "<Goals>...</Goals>\n<Goals>...</Goals>",
    ),
    "change.plan-missing-section": (
        "A plan states its intent, two sets of assertions, two scopes and its tasks.",
        "a plan with no <TargetAssertions>",
    ),
    "change.plan-duplicate-section": (
        "Tools read one of each section, and would miss the second.",
        "<DurableScope>...</DurableScope>\n<DurableScope>...</DurableScope>",
    ),
    "change.empty-section": (
        "A required section needs text or an id. If there is nothing to say, say so.",
        "<Constraints />",
    ),
    "change.plan-invalid-section-shape": (
        "A scope of an archived plan holds text, a foreign tag or nothing at all.",
        "<DurableScope>the cart</DurableScope>",
    ),
    "change.plan-missing-task": (
        "A plan needs at least one task, directly inside ImplementationPlan.",
        "<ImplementationPlan>Just do it.</ImplementationPlan>",
    ),
    "change.duplicate-task-id": (
        "A dependency on an id that two tasks share could mean either.",
        "<T-001>...</T-001>\n<T-001>...</T-001>",
    ),
    "change.task-missing-section": (
        "A task has a Title, DependsOn, AcceptanceCriteria and Verification.",
        "<T-001><Title>Add the cache</Title></T-001>",
    ),
    "change.task-duplicate-section": (
        "Tools read one of each section of a task, and would miss the second.",
        "<Title>Add the cache</Title><Title>Test it</Title>",
    ),
    "change.task-empty-title": (
        "The title is all that a list of tasks shows.",
        "<Title />",
    ),
    "change.task-empty-acceptance": (
        "Without a Criterion nobody can tell when the task is done.",
        "<AcceptanceCriteria>It works.</AcceptanceCriteria>",
    ),
    "change.task-empty-verification": (
        "A task names a Command that shows it to be done.",
        "<Verification />",
    ),
    "change.task-invalid-dependency": (
        "A task depends on task ids. With none, DependsOn stays empty.",
        "<DependsOn>the first one</DependsOn>",
    ),
    "change.task-duplicate-dependency": (
        "A repeated dependency is usually a slip for another one.",
        "<DependsOn><Task>T-001</Task><Task>T-001</Task></DependsOn>",
    ),
    "change.task-self-dependency": (
        "A task that waits for itself never starts.",
        "<T-002><DependsOn>T-002</DependsOn>",
    ),
    "change.task-unknown-dependency": (
        "A task waits for one that the plan does not have.",
        "<DependsOn>T-009</DependsOn>",
    ),
    "change.task-dependency-cycle": (
        "Tasks that wait for each other never start.",
        "T-001 depends on T-002, and T-002 on T-001",
    ),
    "design-context.invalid-root-tag": (
        "design-context.xml holds a GraceChangeDesignContext.",
        '<DesignContext graceVersion="4.0">',
    ),
    "design-context.missing-grace-version": (
        "Each root states its format's version. `lint --fix` adds it.",
        "<GraceChangeDesignContext>",
    ),
    "design-context.unsupported-grace-version": (
        "The format is 4.0, whatever a tool's own release.",
        '<GraceChangeDesignContext graceVersion="3.0">',
    ),
    "design-context.forbidden-status": (
        "A design context explains a change. It is not approved, so it has no status.",
        '<GraceChangeDesignContext graceVersion="4.0" status="approved">',
    ),
    "design-context.forbidden-root-attribute": (
        "A root carries its version and nothing else; other facts are child elements.",
        '<GraceChangeDesignContext graceVersion="4.0" date="2031-03-09">',
    ),
    "design-context.missing-change-id": (
        "A design context names its bundle, in <Change> or by a C-* wrapper.",
        '<GraceChangeDesignContext graceVersion="4.0"><Notes>...</Notes>',
    ),
    "design-context.ambiguous-change-id": (
        "A design context names its bundle once.",
        "<Change>C-USE-CACHE</Change><C-USE-CACHE>...</C-USE-CACHE>",
    ),
    "design-context.invalid-change-id": (
        "<Change> holds a C-* id and nothing else.",
        "<Change>the cache work</Change>",
    ),
    "design-context.bundle-id-mismatch": (
        "The design context names another change than its folder does.",
        "C-USE-CACHE/design-context.xml: <Change>C-ADD-LOGIN</Change>",
    ),
    "assertion.MustExist": (
        "The plan counts on an id or a path that is not there. Globs are not expanded.",
        "<MustExist><Value>M-CACHE</Value></MustExist>",
    ),
    "assertion.MustNotExist": (
        "An id or a path is still there. A module counts while its V-M-* entry remains.",
        "<MustNotExist><Value>shop/legacy.py</Value></MustNotExist>",
    ),
    "assertion.MustOwn": (
        "The named document does not define the entry.",
        "<MustOwn><Owner>GD-MAIN</Owner><Anchor>M-CACHE</Anchor></MustOwn>",
    ),
    "assertion.MustLink": (
        "The graph has no direct link from the one entry to the other.",
        "<MustLink><From>M-CART</From><To>M-CACHE</To></MustLink>",
    ),
    "assertion.MustVerify": (
        "The module has no V-M-* entry. Nothing is run.",
        "<MustVerify><Module>M-CACHE</Module></MustVerify>",
    ),
    "assertion.MustPassCommand": (
        "The command did not exit 0 within its time limit, in the project's folder.",
        "<MustPassCommand><Command>pytest -q</Command></MustPassCommand>",
    ),
    "assertion.MustContain": (
        "The file is missing, or lacks the literal text.",
        "<MustContain><File>README.md</File><Text>CACHE_URL</Text></MustContain>",
    ),
    "assertion.MustNotContain": (
        "The file is missing, or still holds the literal text.",
        "<MustNotContain><File>cart.py</File><Text>import db</Text></MustNotContain>",
    ),
    "assertion.unknown-kind": (
        "An assertion section holds only the eight kinds that can be evaluated.",
        "<MustWork>checkout</MustWork>",
    ),
    "assertion.invalid-shape": (
        "Each kind of assertion has fixed fields, which hold plain text.",
        "<MustExist>M-CACHE</MustExist>     (write <Value>M-CACHE</Value> inside)",
    ),
    "assertion.invalid-section-shape": (
        "Prose in an assertion section looks like a promise, and is never checked.",
        "<TargetAssertions>The cache is used.</TargetAssertions>",
    ),
    "assertion.empty-section": (
        "A section with no assertion would hold whatever happened.",
        "<BaselineAssertions />",
    ),
    "assertion.invalid-path": (
        "An assertion's path stays inside the project.",
        "<MustContain><File>../secrets.txt</File><Text>key</Text></MustContain>",
    ),
    "assertion.command-not-evaluated": (
        "Commands from a plan run only when asked, and one that did not run has not passed.",
        "lint --assertions target --change C-USE-CACHE     (add --run-commands)",
    ),
    "assertion.phase-incompatible-command": (
        "`--assertions current` checks baselines, which a finished change no longer meets.",
        "<TargetAssertions>: <Command>grace lint --assertions current</Command>",
    ),
    "assertion.change-required": (
        "The modes baseline, target and final are about one bundle.",
        "lint --assertions target     (add --change C-USE-CACHE)",
    ),
    "assertion.invalid-change-id": (
        "--change takes a C-* id.",
        "lint --assertions target --change use-cache",
    ),
    "assertion.change-not-approved": (
        "Assertions are evaluated only for an active bundle with an approved spec and plan.",
        "lint --assertions target --change C-STILL-A-DRAFT",
    ),
    "scope.invalid-durable-shape": (
        "DurableScope holds empty id tags and context file names, bare or in their groups.",
        "<DurableScope><Module>M-CART</Module></DurableScope>     (write <M-CART />)",
    ),
    "scope.invalid-observed-shape": (
        "ObservedWriteScope holds File, Path and Glob entries with plain text.",
        "<ObservedWriteScope><Folder>shop</Folder></ObservedWriteScope>",
    ),
    "scope.invalid-context-artifact": (
        "A <ContextArtifact> names one of the five context files, by its bare name.",
        "<ContextArtifact>README.md</ContextArtifact>",
    ),
    "scope.invalid-path": (
        "A plan writes only to files inside the project.",
        "<File>/etc/hosts</File>",
    ),
    "scope.unsupported-glob": (
        "A scope's glob has `*`, `?` and whole-segment `**`, so that overlaps can be decided.",
        "<Glob>shop/*.{py,pyi}</Glob>",
    ),
    "scope.none-with-entries": (
        "<None /> says that a scope is empty, and an entry says that it is not.",
        "<DurableScope><None /><M-CART /></DurableScope>",
    ),
    "scope.empty-durable-scope": (
        "An empty scope may be an oversight. <None /> says that it is meant.",
        "<DurableScope />",
    ),
    "scope.empty-observed-write-scope": (
        "An empty scope may be an oversight. <None /> says that it is meant.",
        "<ObservedWriteScope />",
    ),
    "scope.durable-overlap": (
        "A warning: two approved plans claim one entry, so the first may outdate the second.",
        "C-USE-CACHE and C-ADD-LOGIN both have <M-CART /> in DurableScope",
    ),
    "scope.parallel-durable-overlap": (
        "Under --parallel-preflight: two approved plans would edit one entry at once.",
        "C-USE-CACHE claims <GD-MAIN />, and C-ADD-LOGIN its <M-CART />",
    ),
    "scope.observed-write-overlap": (
        "Under --parallel-preflight: two approved plans could write to the same file.",
        "<Glob>shop/**</Glob> in one plan, <File>shop/cart.py</File> in the other",
    ),
}
