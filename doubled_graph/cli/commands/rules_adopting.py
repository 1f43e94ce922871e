# START_MODULE_CONTRACT
#   PURPOSE: The commands that give a project its first rules: `rules import` and `rules propose`.
#   SCOPE: Flags only; the work is in adoption/.
#   DEPENDS: M-ADOPTION, M-ARCHITECTURE, M-CORE, M-GOVERNANCE, M-OUTPUT, M-PROJECT
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   add_commands - both, for the `rules` command
#   warn_if_unenforced - says that no hook will check a rule that was just written
# END_MODULE_MAP

from argparse import Namespace
from functools import partial

from doubled_graph.cli.arguments import AddCommand, add_dry_run, command
from doubled_graph.cli.console import emit
from doubled_graph.errors import NotFoundError, UserError, with_repo
from doubled_graph.project.project import Project


def add_commands(add: AddCommand) -> None:
    importing = command(
        add("import", "convert the rules of import-linter, tach or dependency-cruiser"),
        _import,
        examples=("rules import", "rules import config/cruiser.json --dry-run"),
    )
    importing.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="the other tool's settings file (default: where each tool looks)",
    )
    add_dry_run(importing)
    proposing = command(
        add("propose", "suggest rules that the code already follows, or nearly"),
        _propose,
        examples=("rules propose", "rules propose --take app-layers no-cycles-in-app"),
    )
    proposing.add_argument("--take", nargs="+", metavar="NAME", help="add these suggested rules")
    add_dry_run(proposing)


def warn_if_unenforced(args: Namespace, project: Project) -> None:
    """Rules need no `setup`, so their author may never have installed the hooks."""
    from doubled_graph.adoption.git_hooks.install import installed_hooks
    from doubled_graph.output.terminal import warn

    git = project.repository.git
    if git and not args.dry_run and not installed_hooks(git)["pre-commit"]:
        install = with_repo("doubled-graph init-hooks", args.repo)
        warn(f"No git hook checks commits in this clone yet. To install one, run: {install}")


def _import(args: Namespace) -> int:
    from doubled_graph.adoption.peers.importing import plan_import
    from doubled_graph.architecture.state import architecture_of
    from doubled_graph.cli.actions import perform
    from doubled_graph.governance.action import Action
    from doubled_graph.output.adopting_rules import render_import
    from doubled_graph.output.terminal import say, warn_of

    project = Project.open(args.repo)
    edits, files = plan_import(project, [project.repository.relative(f) for f in args.files])
    if not files:
        raise NotFoundError(
            "found no settings of import-linter, tach or dependency-cruiser",
            "Name the file. Or, for rules that the code already follows, run: "
            "doubled-graph rules propose",
        )
    errors = "\n".join(file["error"] for file in files if file["error"])
    if all(file["error"] for file in files):
        raise UserError(errors)
    if args.format != "json":
        say(render_import(files))
    warn_of(architecture_of(project).blind_spots())
    done = (
        "Wrote the rules. Imports that already break them are debt, which does not block."
        if edits
        else "Nothing changed."
    )
    perform(args, project, Action(edits=edits, result={"settings": files}, done=done))
    warn_if_unenforced(args, project)
    if errors:
        raise UserError(errors)
    return 0


def _propose(args: Namespace) -> int:
    from doubled_graph.adoption.proposing.offering import propose_rules, take_proposals
    from doubled_graph.architecture.state import architecture_of
    from doubled_graph.cli.actions import perform
    from doubled_graph.governance.action import Action
    from doubled_graph.output.adopting_rules import render_proposals, render_taken
    from doubled_graph.output.terminal import warn_of

    project = Project.open(args.repo)
    if args.take:
        edits, taken = take_proposals(project, args.take)
        action = Action(edits=edits, result={"taken": taken}, done=render_taken(taken))
        perform(args, project, action)
        warn_if_unenforced(args, project)
        return 0
    proposals, warnings = propose_rules(project), architecture_of(project).blind_spots()
    result = {"proposals": proposals, "warnings": warnings}
    emit(args, result, partial(render_proposals, repo=args.repo))
    warn_of(warnings)
    return 0
