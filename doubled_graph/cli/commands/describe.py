# START_MODULE_CONTRACT
#   PURPOSE: The `describe` command: what to describe next, and the answers in bulk.
#   SCOPE: Descriptions are prose, so none of it needs a person's approval.
#   DEPENDS: M-CORE, M-DESCRIBING, M-OUTPUT, M-PROJECT, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace
from pathlib import Path

from doubled_graph.cli.arguments import add_dry_run, command, subcommands
from doubled_graph.cli.console import emit, read_standard_input, write_edits
from doubled_graph.describing.applying import plan_description
from doubled_graph.describing.batch import DEFAULT_BUDGET, next_batch
from doubled_graph.describing.pruning import Pruned, plan_pruning
from doubled_graph.errors import UserError
from doubled_graph.output.describe import render_applied, render_batch, render_pruned
from doubled_graph.output.terminal import warn_of
from doubled_graph.project.project import Project
from doubled_graph.repo.text import decode


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    asking = command(
        add("next", "print outlines of the code that most needs a description"),
        _next,
        examples=("describe next", "describe next M-CART", "describe next shop/cart.py::total"),
    )
    asking.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="look only at these modules, folders, files or functions",
    )
    asking.add_argument(
        "--budget",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="TOKENS",
        help=f"about how much to print (default: {DEFAULT_BUDGET})",
    )
    applying = command(
        add("apply", "check a file of descriptions, and write all of them or none"),
        _apply,
        examples=("describe apply answers.txt", "describe apply - --dry-run"),
    )
    applying.add_argument("file", metavar="FILE", help="the answers; - reads standard input")
    add_dry_run(applying)
    pruning = command(
        add("prune", "remove the lines of MODULE_MAP comments that only repeat a name"),
        _prune,
        examples=("describe prune --dry-run", "describe prune M-CART"),
    )
    pruning.add_argument(
        "targets", nargs="*", metavar="TARGET", help="change only these modules, folders or files"
    )
    add_dry_run(pruning)


def _next(args: Namespace) -> int:
    emit(args, next_batch(Project.open(args.repo), args.targets, args.budget), render_batch)
    return 0


def _apply(args: Namespace) -> int:
    source = "standard input" if args.file == "-" else args.file
    text = _read(args.file)
    project = Project.open(args.repo)
    description = plan_description(project, text, source)
    changed = write_edits(args, project.repository.root, description.edits)
    applied = description.finish(changed, args.dry_run)
    warn_of(applied["warnings"])
    emit(args, applied, render_applied)
    return 0


def _prune(args: Namespace) -> int:
    project = Project.open(args.repo)
    pruning = plan_pruning(project, args.targets)
    changed = write_edits(args, project.repository.root, pruning.edits)
    warn_of([f"{path}: left alone: {cause}" for path, cause in pruning.refused.items()])
    emit(args, Pruned(lines=pruning.lines, changed=changed, dry_run=args.dry_run), render_pruned)
    return 0


def _read(file: str) -> str:
    if file == "-":
        return read_standard_input()
    try:
        return decode(file, Path(file).read_bytes()).content
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}") from None
