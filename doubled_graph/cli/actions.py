# START_MODULE_CONTRACT
#   PURPOSE: Carries out a governing action: show it, ask if it needs approval, write it.
#   SCOPE: Shared by phase, gate, change, drift, belief and module.
#   DEPENDS: M-CORE, M-GOVERNANCE, M-OUTPUT, M-PROJECT, M-RECORDS
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   add_approval_flags - --yes and --dry-run
#   add_base_flag - for a command that takes a finding's id
#   perform - run an action to its end
# END_MODULE_MAP

import shlex
from argparse import ArgumentParser, Namespace
from os.path import relpath
from pathlib import Path

from doubled_graph.cli.arguments import add_dry_run
from doubled_graph.cli.console import confirm, write_edits
from doubled_graph.errors import with_repo
from doubled_graph.governance.action import Action
from doubled_graph.grace.records.layout import in_project_style
from doubled_graph.output.terminal import say, say_json, warn
from doubled_graph.project.project import Project


def add_approval_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--yes",
        action="store_true",
        help="do not ask for confirmation; only for scripts that a person runs",
    )
    add_dry_run(parser)


def add_base_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--base-ref",
        metavar="REF",
        help="the commit that the check compared with when it reported the finding",
    )


def perform(args: Namespace, project: Project, action: Action) -> int:
    root, as_json = project.repository.root, args.format == "json"
    if action.approves:
        (warn if as_json else say)(action.approves)
        confirm(args, "Approve?")
    changed = write_edits(args, root, in_project_style(project.snapshot, action.edits))
    if as_json:
        say_json({**action.result, "files": changed, "dry_run": args.dry_run})
    elif args.dry_run:
        say("Nothing was written.")
    else:
        done = action.done
        if action.next_command:
            done += f" {with_repo(action.next_command, args.repo)}"
        say(done + (f"\nStage it: git add {_to_stage(root, changed)}" if changed else ""))
    return 0


def _to_stage(root: Path, changed: list[str]) -> str:
    places = dict.fromkeys(".grace" if path.startswith(".grace/") else path for path in changed)
    return shlex.join(relpath(root / place) for place in places)
