# START_MODULE_CONTRACT
#   PURPOSE: The `setup` command.
#   SCOPE: Everything is planned before anything is written.
#   DEPENDS: M-ADOPTION, M-AGENTS, M-ARCHITECTURE, M-COMPUTED, M-CORE, M-OUTPUT, M-PROJECT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from os.path import relpath
from pathlib import Path

from doubled_graph.adoption.ci import plan_ci
from doubled_graph.adoption.git_hooks.install import plan_install
from doubled_graph.adoption.peers.importing import plan_import
from doubled_graph.adoption.setup import describe_setup, plan_setup
from doubled_graph.agents.install import plan_add
from doubled_graph.agents.plan import Plan
from doubled_graph.agents.table import detect_agents
from doubled_graph.architecture.model import has_rules
from doubled_graph.cli.arguments import add_dry_run, command
from doubled_graph.cli.console import emit, write_edits
from doubled_graph.cli.hook_plans import apply_plans
from doubled_graph.errors import UserError
from doubled_graph.output.adoption import render_setup
from doubled_graph.output.terminal import warn_of
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.project import Project

_MOST_WARNINGS = 10


def configure(parser: ArgumentParser) -> None:
    command(
        parser,
        _run,
        examples=["setup", "setup --ci github", "setup --depth 2 --dry-run", "setup --ide cursor"],
    )
    add = parser.add_argument
    add(
        "--depth",
        type=int,
        metavar="N",
        help="make a module of each folder N levels down (default: choose by size)",
    )
    add(
        "--ide",
        action="append",
        metavar="AGENT",
        help="the agent to connect, `none`, or `auto` for those that the project already"
        " uses (default); may be repeated",
    )
    add("--ci", choices=("github", "gitlab"), help="also write a job that checks pull requests")
    add(
        "--ci-source",
        metavar="URL",
        help="the git URL or path that the job installs from (default: where this copy came from)",
    )
    add("--skip-hooks", action="store_true", help="install no git hooks")
    add(
        "--skip-skills",
        action="store_true",
        help="do not copy the prompts for agents to .grace/prompts/",
    )
    for unneeded in ("--skip-grace-cli", "--skip-analyze"):  # 2.0.2 had these steps
        add(unneeded, action="store_true", help=SUPPRESS)
    add_dry_run(parser)


def _run(args: Namespace) -> int:
    if args.depth is not None and args.depth < 1:
        raise UserError(f"--depth is {args.depth}; it must be 1 or more")
    if args.ci_source is not None and not args.ci:
        raise UserError("--ci-source needs --ci github or --ci gitlab")
    project = Project.open(args.repo)
    if args.dry_run:
        project.cache = FactCache(None)
    root, git = project.repository.root, project.repository.git
    agents = _agent_plan(root, args.ide or ["auto"])
    hooks = plan_install(git) if git and not args.skip_hooks else None
    ci = plan_ci(project.repository, args.ci, args.ci_source) if args.ci else None
    edits, adopted = plan_setup(project, args.depth, prompts=not args.skip_skills)
    found = describe_setup(adopted)
    kept = bool(project.snapshot.under(".grace/graph"))
    # A rule that the team has since deleted must not come back with every run.
    rules, imported = ({}, []) if has_rules(project.snapshot) else plan_import(adopted)
    found["imported"] = imported
    written = write_edits(args, root, edits | rules)
    done = apply_plans(args, hooks, agents)
    warnings = found["warnings"][:_MOST_WARNINGS] + done["warnings"]
    warnings += [f"no rule was imported from {each['error']}" for each in imported if each["error"]]
    if ci:
        written += [
            Path(relpath(ci.top / path, root)).as_posix()
            for path in write_edits(args, ci.top, ci.edits)
        ]
        warnings += ci.warnings
    warnings += _unheeded(args, has_git=git is not None, has_graph=kept)
    if not args.repo and not kept and root != Path.cwd().resolve():
        warnings.append(
            f"the project is all of {root}; `setup --repo .` adopts only the folder that you are in"
        )
    changed = written + done["changed"]
    result = found | done | {"kept": kept, "changed": changed, "warnings": warnings}
    emit(args, result, partial(render_setup, repo=args.repo))
    warn_of(warnings)
    return 0


def _unheeded(args: Namespace, *, has_git: bool, has_graph: bool) -> Iterator[str]:
    if not has_git and not args.skip_hooks:
        yield "not a git repository: after `git init`, run `doubled-graph init-hooks`"
    if has_graph and args.depth:
        yield "--depth had no effect, since .grace/graph/ exists; delete it to start over"


def _agent_plan(root: Path, chosen: list[str]) -> Plan:
    names = detect_agents(root) if "auto" in chosen else []
    names += [name for name in chosen if name not in ("auto", "none", "continue")]
    plan = plan_add(root, names, scope="project")
    if "continue" in chosen:
        plan.note(
            "Continue is not registered for you: add an MCP server running `doubled-graph serve`."
        )
    return plan
