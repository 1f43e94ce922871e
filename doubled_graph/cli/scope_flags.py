# START_MODULE_CONTRACT
#   PURPOSE: The flags that choose a scope, and how findings are shown.
#   SCOPE: Shared by `check` and `detect-changes`; `lint` and `report` take some too.
#   DEPENDS: M-CHECKING, M-REPO
#   LINKS: M-CLI
#   MAP_MODE: SUMMARY
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   CI_FORMATS - the formats that CI systems read
#   REPORT_FORMATS - what --format takes
#   add_scope_flags - --scope, --base-ref and --since-ref
#   add_verbose - the flag that lists every finding
# END_MODULE_MAP

from argparse import ArgumentParser, Namespace

from doubled_graph.checking.scopes import SCOPES, Scope, resolve_scope
from doubled_graph.repo.repository import Repository

CI_FORMATS = ("sarif", "github")
REPORT_FORMATS = ("text", "json", *CI_FORMATS, "markdown")


def add_scope_flags(parser: ArgumentParser, default: str) -> None:
    parser.set_defaults(default_scope=default)
    parser.add_argument(
        "--scope",
        choices=SCOPES,
        help="what to look at. staged: what the next commit adds; branch: what this branch adds; "
        f"compare: what changed since --since-ref; all: the whole project (default: {default})",
    )
    parser.add_argument(
        "--base-ref",
        metavar="REF",
        help="with --scope branch: the branch to compare with (default: the remote's "
        "default branch)",
    )
    parser.add_argument(
        "--since-ref",
        metavar="REF",
        help="with --scope compare: the commit to compare with (default: HEAD~1)",
    )


def add_verbose(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--verbose",
        action="store_true",
        help="list every finding, not just the first few of each kind",
    )


def chosen_scope(args: Namespace) -> Scope:
    implied = "branch" if args.base_ref else "compare" if args.since_ref else args.default_scope
    return resolve_scope(
        Repository.find(args.repo), args.scope or implied, args.base_ref, args.since_ref
    )
