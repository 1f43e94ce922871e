# START_MODULE_CONTRACT
#   PURPOSE: The `report` command.
#   SCOPE: Writes into the cache folder, which git ignores, unless given a file.
#   DEPENDS: M-CORE, M-OUTPUT, M-REPO, M-REPORT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit
from doubled_graph.cli.scope_flags import add_scope_flags, chosen_scope
from doubled_graph.errors import UserError
from doubled_graph.output.report.contents import report_contents
from doubled_graph.output.report.html import report_html
from doubled_graph.output.terminal import warn, warn_of
from doubled_graph.repo.cache_folder import CACHE_FOLDER, cache_folder
from doubled_graph.repo.system import real_path
from doubled_graph.repo.writes import write_file


def configure(parser: ArgumentParser) -> None:
    command(parser, _run, examples=("report --open", "report --scope branch --output review.html"))
    add_scope_flags(parser, "all")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f"where to write it; - for stdout (default: {CACHE_FOLDER}/report.html)",
    )
    parser.add_argument("--open", action="store_true", help="show it in the default browser")


def _run(args: Namespace) -> int:
    if args.output == "-" and (args.open or args.format == "json"):
        raise UserError(
            "--output - prints the page itself, so it goes with neither --open nor --json"
        )
    scope = chosen_scope(args)
    contents = report_contents(scope)
    if not contents["phase"]:
        warn_of(["there is no .grace/, so these are the modules that `setup` would propose"])
    warn_of(contents["warnings"])
    page = report_html(contents)
    if args.output == "-":
        sys.stdout.write(page)
        return 0
    path = _destination(args.output, scope.repository.root)
    write_file(path, page.encode())
    emit(args, {"file": str(path)}, lambda _: f"Wrote {path}")
    if args.open:
        import webbrowser

        if not webbrowser.open(path.as_uri()):
            warn("warning: found no browser to show it in")
    return 0


def _destination(output: str | None, root: Path) -> Path:
    if output is None:
        if folder := cache_folder(root):
            return folder / "report.html"
        raise UserError(f"cannot write in {root / CACHE_FOLDER}", "Name a file with --output.")
    path = real_path(output)
    if path.exists() and not path.is_file():
        raise UserError(f"{output}: is not a plain file", "Name a file, or - for stdout.")
    return path
