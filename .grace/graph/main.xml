<GraceGraphDocument graceVersion="4.0">
  <GD-MAIN>
    <M-ADOPTION>
      <Summary>Setup, module inference, sync, reshaping modules, git hooks and CI workflows.</Summary>
      <Path>doubled_graph/adoption</Path>
      <M-AGENTS />
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-CHECKING />
      <M-CONVERSATION />
      <M-CORE />
      <M-DECLARED />
      <M-FIXES />
      <M-GOVERNANCE />
      <M-LANG-JAVASCRIPT />
      <M-LANGUAGES />
      <M-PROJECT />
      <M-QUERIES />
      <M-RECORDS />
      <M-REPO />
      <M-RULES />
    </M-ADOPTION>
    <M-AGENTS>
      <Summary>One home for each coding agent: its settings, hook replies and transcripts.</Summary>
      <Path>doubled_graph/agents</Path>
      <M-CORE />
      <M-REPO />
    </M-AGENTS>
    <M-ANCHORS>
      <Summary>The comment grammar: reads and writes contracts, maps and blocks.</Summary>
      <Path>doubled_graph/grace/anchors</Path>
      <M-LANGUAGES />
    </M-ANCHORS>
    <M-API>
      <Summary>The few names that Python programs may use.</Summary>
      <Path>doubled_graph/__init__.py</Path>
      <M-CHECKING />
      <M-CORE />
      <M-PROJECT />
      <M-QUERIES />
      <M-REPO />
    </M-API>
    <M-ARCHITECTURE>
      <Summary>The architecture that a team wants: its rules, what breaks them, and their debt.</Summary>
      <Path>doubled_graph/architecture</Path>
      <M-CORE />
      <M-LANGUAGES />
      <M-PROJECT />
      <M-RECORDS />
      <M-REPO />
    </M-ARCHITECTURE>
    <M-BELIEFS>
      <Summary>Follows a belief's code through moves and renames, and finds code from a log line.</Summary>
      <Path>doubled_graph/project/beliefs</Path>
      <M-CORE />
      <M-LANGUAGES />
      <M-PROJECT />
      <M-RECORDS />
    </M-BELIEFS>
    <M-CHECKING>
      <Summary>Judges a scope: what is new, what lacks approval, what is locked, and what blocks.</Summary>
      <Path>doubled_graph/checking</Path>
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-CORE />
      <M-DECLARED />
      <M-FIXES />
      <M-LANGUAGES />
      <M-LINT />
      <M-PROJECT />
      <M-RECORDS />
      <M-REPO />
    </M-CHECKING>
    <M-CLI>
      <Summary>The command line: one thin file per command.</Summary>
      <Path>doubled_graph/cli</Path>
      <Path>doubled_graph/__main__.py</Path>
      <M-ADOPTION />
      <M-AGENTS />
      <M-ARCHITECTURE />
      <M-BELIEFS />
      <M-CHECKING />
      <M-COMPUTED />
      <M-CONVERSATION />
      <M-CORE />
      <M-DESCRIBING />
      <M-FIXES />
      <M-GOVERNANCE />
      <M-LINT />
      <M-MCP-SERVER />
      <M-OUTPUT />
      <M-PROJECT />
      <M-QUERIES />
      <M-RECALL />
      <M-RECORDS />
      <M-REPO />
      <M-REPORT />
    </M-CLI>
    <M-COMPUTED>
      <Summary>Extracts facts on all cores, caches them by content, and resolves them on demand.</Summary>
      <Path>doubled_graph/project/computed</Path>
      <M-ANCHORS />
      <M-FRAMEWORKS />
      <M-LANGUAGES />
      <M-REPO />
    </M-COMPUTED>
    <M-CONVERSATION>
      <Summary>The private, append-only log of turns, decisions and tasks, and its projections.</Summary>
      <Path>doubled_graph/conversation</Path>
      <M-AGENTS />
      <M-CORE />
      <M-DECLARED />
      <M-PROJECT />
      <M-RECORDS />
      <M-REPO />
    </M-CONVERSATION>
    <M-CORE>
      <Summary>The errors, findings and version that every other module shares.</Summary>
      <Path>doubled_graph/errors.py</Path>
      <Path>doubled_graph/findings.py</Path>
      <Path>doubled_graph/kinds.py</Path>
      <Path>doubled_graph/version.py</Path>
    </M-CORE>
    <M-DECLARED>
      <Summary>The XML in .grace/: reads it, edits it in place, and imports GRACE 3.</Summary>
      <Path>doubled_graph/grace</Path>
      <M-ANCHORS />
      <M-CORE />
      <M-REPO />
    </M-DECLARED>
    <M-DESCRIBING>
      <Summary>Hands an agent outlines of what has no description, and checks and writes its answers.</Summary>
      <Path>doubled_graph/describing</Path>
      <M-ANCHORS />
      <M-CORE />
      <M-DECLARED />
      <M-FIXES />
      <M-LANGUAGES />
      <M-LINT />
      <M-PROJECT />
      <M-QUERIES />
      <M-REPO />
    </M-DESCRIBING>
    <M-FIXES>
      <Summary>Works out edits to anchors and artifacts: annotating, and what has one right answer.</Summary>
      <Path>doubled_graph/checking/fixes</Path>
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-CORE />
      <M-DECLARED />
      <M-LANGUAGES />
      <M-LINT />
      <M-PROJECT />
      <M-RECORDS />
      <M-REPO />
    </M-FIXES>
    <M-FRAMEWORKS>
      <Summary>What a framework's module offers, the table of frameworks, and entry points.</Summary>
      <Path>doubled_graph/frameworks</Path>
      <M-LANGUAGES />
    </M-FRAMEWORKS>
    <M-FRAMEWORKS-JAVASCRIPT>
      <Summary>The routes and pages of JavaScript frameworks.</Summary>
      <Path>doubled_graph/frameworks/javascript</Path>
      <M-FRAMEWORKS />
      <M-LANG-JAVASCRIPT />
      <M-LANGUAGES />
    </M-FRAMEWORKS-JAVASCRIPT>
    <M-FRAMEWORKS-PYTHON>
      <Summary>The routes, settings, signals, tasks, commands and fixtures of Python frameworks.</Summary>
      <Path>doubled_graph/frameworks/python</Path>
      <M-FRAMEWORKS />
      <M-LANG-PYTHON />
      <M-LANGUAGES />
      <M-REPO />
    </M-FRAMEWORKS-PYTHON>
    <M-FRAMEWORKS-TYPED>
      <Summary>The routes, pages, schedules and listeners of Spring, ASP.NET and Go's routers.</Summary>
      <Path>doubled_graph/frameworks/csharp</Path>
      <Path>doubled_graph/frameworks/go</Path>
      <Path>doubled_graph/frameworks/java</Path>
      <Path>doubled_graph/frameworks/typed</Path>
      <M-FRAMEWORKS />
      <M-LANG-TYPED />
      <M-LANGUAGES />
    </M-FRAMEWORKS-TYPED>
    <M-GOVERNANCE>
      <Summary>Phases, gates, change bundles, recording and reverting drift, and recording beliefs.</Summary>
      <Path>doubled_graph/governance</Path>
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-BELIEFS />
      <M-CHECKING />
      <M-CORE />
      <M-DECLARED />
      <M-FIXES />
      <M-LANGUAGES />
      <M-LINT />
      <M-PROJECT />
      <M-RECORDS />
      <M-REPO />
    </M-GOVERNANCE>
    <M-HOOKS>
      <Summary>The minimal entry point that agents' hooks call: brief, guard and capture.</Summary>
      <Path>doubled_graph/hooks</Path>
      <M-AGENTS />
      <M-CHECKING />
      <M-CONVERSATION />
      <M-CORE />
      <M-PROJECT />
      <M-QUERIES />
      <M-RECALL />
      <M-REPO />
    </M-HOOKS>
    <M-LANG-CSHARP>
      <Summary>C#, on the shared resolver.</Summary>
      <Path>doubled_graph/languages/csharp</Path>
      <M-LANG-TYPED />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-CSHARP>
    <M-LANG-GO>
      <Summary>Go, on the shared resolver.</Summary>
      <Path>doubled_graph/languages/go</Path>
      <M-LANG-TYPED />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-GO>
    <M-LANG-JAVA>
      <Summary>Java, on the shared resolver.</Summary>
      <Path>doubled_graph/languages/java</Path>
      <M-LANG-JVM />
      <M-LANG-TYPED />
      <M-LANGUAGES />
    </M-LANG-JAVA>
    <M-LANG-JAVASCRIPT>
      <Summary>Extracts JavaScript and TypeScript files and resolves their imports and calls.</Summary>
      <Path>doubled_graph/languages/javascript</Path>
      <M-CORE />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-JAVASCRIPT>
    <M-LANG-JVM>
      <Summary>What Java and Kotlin have in common: packages, source sets and build tools.</Summary>
      <Path>doubled_graph/languages/jvm</Path>
      <M-LANG-TYPED />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-JVM>
    <M-LANG-KOTLIN>
      <Summary>Kotlin, on the shared resolver.</Summary>
      <Path>doubled_graph/languages/kotlin</Path>
      <M-LANG-JVM />
      <M-LANG-TYPED />
      <M-LANGUAGES />
    </M-LANG-KOTLIN>
    <M-LANG-PYTHON>
      <Summary>Extracts Python files and resolves their imports and calls.</Summary>
      <Path>doubled_graph/languages/python</Path>
      <M-CORE />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-PYTHON>
    <M-LANG-RUST>
      <Summary>Rust, on the shared resolver.</Summary>
      <Path>doubled_graph/languages/rust</Path>
      <M-LANG-TYPED />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-RUST>
    <M-LANG-SWIFT>
      <Summary>Swift, on the shared resolver.</Summary>
      <Path>doubled_graph/languages/swift</Path>
      <M-LANG-TYPED />
      <M-LANGUAGES />
      <M-REPO />
    </M-LANG-SWIFT>
    <M-LANG-TYPED>
      <Summary>The one resolver that the statically typed languages share.</Summary>
      <Path>doubled_graph/languages/typed</Path>
      <M-CORE />
      <M-LANGUAGES />
    </M-LANG-TYPED>
    <M-LANGUAGES>
      <Summary>What a language must offer, the facts that it yields, and the table of languages.</Summary>
      <Path>doubled_graph/languages</Path>
      <M-CORE />
      <M-REPO />
    </M-LANGUAGES>
    <M-LINT>
      <Summary>Checks that artifacts and anchors are well formed, with upstream GRACE's codes.</Summary>
      <Path>doubled_graph/checking/lint</Path>
      <M-ANCHORS />
      <M-CORE />
      <M-DECLARED />
      <M-LANGUAGES />
      <M-PROJECT />
      <M-REPO />
    </M-LINT>
    <M-MCP-SERVER>
      <Summary>The MCP server: thin tools over the same functions as the command line.</Summary>
      <Path>doubled_graph/mcp_server</Path>
      <M-ADOPTION />
      <M-AGENTS />
      <M-CHECKING />
      <M-COMPUTED />
      <M-CONVERSATION />
      <M-CORE />
      <M-DESCRIBING />
      <M-GOVERNANCE />
      <M-OUTPUT />
      <M-PROJECT />
      <M-QUERIES />
      <M-RECALL />
      <M-REPO />
    </M-MCP-SERVER>
    <M-OUTPUT>
      <Summary>Renders results as text, SARIF, annotations, Markdown and diagrams.</Summary>
      <Path>doubled_graph/output</Path>
      <M-ADOPTION />
      <M-AGENTS />
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-CHECKING />
      <M-COMPUTED />
      <M-CONVERSATION />
      <M-CORE />
      <M-DECLARED />
      <M-DESCRIBING />
      <M-PROJECT />
      <M-QUERIES />
    </M-OUTPUT>
    <M-PROJECT>
      <Summary>One snapshot, understood: its settings, its two graphs, and who owns each file.</Summary>
      <Path>doubled_graph/project</Path>
      <M-AGENTS />
      <M-ANCHORS />
      <M-COMPUTED />
      <M-CORE />
      <M-DECLARED />
      <M-LANGUAGES />
      <M-REPO />
    </M-PROJECT>
    <M-QUERIES>
      <Summary>Answers questions as JSON-ready data: impact, context, brief, status, graph and verification.</Summary>
      <Path>doubled_graph/queries</Path>
      <M-AGENTS />
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-BELIEFS />
      <M-CHECKING />
      <M-COMPUTED />
      <M-CONVERSATION />
      <M-CORE />
      <M-DECLARED />
      <M-FRAMEWORKS />
      <M-GOVERNANCE />
      <M-LANGUAGES />
      <M-LINT />
      <M-PROJECT />
      <M-RECALL />
      <M-RECORDS />
      <M-REPO />
      <M-RULES />
    </M-QUERIES>
    <M-RECALL>
      <Summary>Indexes past sessions in the user's data folder, searches them, and shares them as a dataset.</Summary>
      <Path>doubled_graph/recall</Path>
      <M-AGENTS />
      <M-CONVERSATION />
      <M-CORE />
      <M-PROJECT />
      <M-REPO />
    </M-RECALL>
    <M-RECORDS>
      <Summary>Reads and stores approvals, gates, beliefs, decisions and the entries of DRIFT.md.</Summary>
      <Path>doubled_graph/grace/records</Path>
      <M-CORE />
      <M-REPO />
    </M-RECORDS>
    <M-REPO>
      <Summary>Git, snapshots of a working tree, an index or a commit, decoding, and careful writes.</Summary>
      <Path>doubled_graph/repo</Path>
      <M-CORE />
    </M-REPO>
    <M-REPORT>
      <Summary>The project, its rules and its drift as one self-contained HTML page.</Summary>
      <Path>doubled_graph/output/report</Path>
      <M-ADOPTION />
      <M-ARCHITECTURE />
      <M-BELIEFS />
      <M-CHECKING />
      <M-CORE />
      <M-DECLARED />
      <M-GOVERNANCE />
      <M-PROJECT />
      <M-QUERIES />
      <M-RECORDS />
      <M-RULES />
    </M-REPORT>
    <M-RULES>
      <Summary>One file per rule: drift, lint, and what only a change can show.</Summary>
      <Path>doubled_graph/checking/rules</Path>
      <M-ANCHORS />
      <M-ARCHITECTURE />
      <M-BELIEFS />
      <M-CHECKING />
      <M-CORE />
      <M-DECLARED />
      <M-FIXES />
      <M-LANGUAGES />
      <M-LINT />
      <M-PROJECT />
      <M-RECORDS />
      <M-REPO />
    </M-RULES>
  </GD-MAIN>
</GraceGraphDocument>
