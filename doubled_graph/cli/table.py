# START_MODULE_CONTRACT
#   PURPOSE: Lists the commands, by task.
#   SCOPE: Command `a-b` lives in commands/a_b.py, which offers `configure(parser)`.
#   DEPENDS: none
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   COMMANDS - a summary of each command, by group
#   SUMMARIES - the same, by name
# END_MODULE_MAP

COMMANDS = {
    "Everyday commands": {
        "find": "find the files and symbols for a task, an error or a URL",
        "impact": "show what an edit affects, and which tests to run",
        "context": "show a symbol's source, callers and rules",
        "check": "check the code against the declared modules and the rules",
        "rules": "add, propose, import and list architecture rules",
        "drift": "accept, revert or postpone what `check` refused",
    },
    "Setting up": {
        "setup": "propose modules, write .grace/ and install the git hooks",
        "phase": "turn enforcement on or off for the whole project",
        "agent": "connect a coding agent: MCP server, instructions and hooks",
        "init-hooks": "install the git hooks in this clone",
        "gate": "turn enforcement on for one module at a time",
        "sync": "update .grace/ to match the code, until it is enforced",
        "migrate": "convert a GRACE 3 project",
        "completion": "print the tab completion script for bash, zsh or fish",
        "uninstall": "remove the git hooks and the agents' settings; keep .grace/",
    },
    "Looking at the project": {
        "brief": "summarise the project in one page, for a newcomer",
        "report": "draw the project as one HTML page",
        "graph": "print the graph of modules, files or symbols",
        "module": "show, find, rename, split or merge modules",
        "file": "show which module owns a file, and why",
        "status": "count the files, modules, dependencies and findings",
        "health": "check that the hooks, agents and modules are in working order",
        "explain": "explain a kind of finding",
    },
    "Writing down what the code is for": {
        "describe": "have an agent describe modules, files and functions",
        "annotate": "add an outline of a contract comment to source files",
        "belief": "record assumptions that the code does not show",
        "change": "draft a change to the declared graph for a person to approve",
    },
    "Remembering agents' sessions": {
        "conversation": "keep a log that hands work from one agent to the next",
        "memory": "search your past sessions with every agent",
    },
    "For scripts and hooks": {
        "verify": "show or run the tests of a module or of a change",
        "lint": "check only the form of .grace/ and of contract comments",
        "detect-changes": "run `check` without `lint`, on what is staged by default",
        "analyze": "fill the cache ahead of time",
        "serve": "run the MCP server",
    },
}
SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}
