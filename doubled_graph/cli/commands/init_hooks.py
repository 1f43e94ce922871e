# START_MODULE_CONTRACT
#   PURPOSE: The `init-hooks` command.
#   SCOPE: Git hooks, and on request Claude Code's.
#   DEPENDS: M-ADOPTION, M-AGENTS, M-CONVERSATION, M-OUTPUT, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import SUPPRESS, ArgumentParser, Namespace

from doubled_graph.adoption.git_hooks.install import plan_install
from doubled_graph.adoption.git_hooks.launcher import HOOKS
from doubled_graph.agents.install import plan_add
from doubled_graph.cli.arguments import add_dry_run, command
from doubled_graph.cli.hook_plans import report_plans
from doubled_graph.conversation.health import lack_of_log
from doubled_graph.output.terminal import warn_of
from doubled_graph.repo.repository import Repository


def configure(parser: ArgumentParser) -> None:
    command(parser, _run, examples=["init-hooks", "init-hooks --dry-run"])
    add = parser.add_argument
    add("--post-commit", action="store_true", help="install only the hook that refreshes the cache")
    add(
        "--claude-code", action="store_true", help="install only Claude Code's hooks and MCP server"
    )
    add("--all", action="store_true", help="install both the git hooks and Claude Code's")
    add("--prepare-commit-msg", action="store_true", help=SUPPRESS)  # 2.0.2's, which did nothing
    add_dry_run(parser)


def _run(args: Namespace) -> int:
    repository = Repository.find(args.repo)
    hooks, agents = None, None
    if args.all or args.post_commit or not args.claude_code:
        names = ["post-commit"] if args.post_commit and not args.all else HOOKS
        hooks = plan_install(repository.require_git("installing hooks"), names)
    if args.all or args.claude_code:
        agents = plan_add(repository.root, ["claude"], scope="project")
    code = report_plans(args, hooks, agents, "The hooks are installed already.")
    warn_of(filter(None, [lack_of_log(repository.root)]))
    return code
