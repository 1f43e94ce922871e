# START_MODULE_CONTRACT
#   PURPOSE: The `rules` command: state the wanted architecture, and pay down the difference.
#   SCOPE: Flags only; the work is in architecture/ and queries/rules/.
#   DEPENDS: M-ARCHITECTURE, M-GOVERNANCE, M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   configure - list, add, plan and may-use
# END_MODULE_MAP

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from functools import partial

from doubled_graph.architecture.model import KEYS, SWITCHES
from doubled_graph.cli.arguments import AddCommand, add_dry_run, command, subcommands
from doubled_graph.cli.commands.rules_adopting import add_commands, warn_if_unenforced
from doubled_graph.cli.console import emit
from doubled_graph.output.rules import render_permission, render_plans, render_rules
from doubled_graph.project.project import Project

_KINDS = (
    "layers: each of --layers may use only those after it; "
    "forbidden: --from may not use --to; "
    "only: only --from may use --to; "
    "independent: --members may not use each other; "
    "acyclic: no cycles --within these folders; "
    "interface: outsiders may use only the --public parts of --to"
)
_LISTS = {
    "layers": "the layers, highest first; join the members of one layer with commas",
    "containers": "the folders in each of which the layers are repeated",
    "from": "the importing files: paths, globs, dotted names or module ids",
    "to": "what they import: files, file::symbol or package:NAME",
    "members": "the parts that may not use each other",
    "within": "the folders that may have no cycles",
    "public": "the files and symbols that outsiders may use",
    "ignore": 'imports that do not count, each as "USER -> USED"',
}
_SWITCHES = {
    "exhaustive": "every file must be in a layer",
    "indirect": "also count a chain of imports through other files",
    "tests": "apply the rule to tests too",
    "generated": "apply the rule to generated files too",
    "type_only": "type-only imports count (default)",
    "deferred": "imports inside functions count (default)",
    "reexports": "follow re-exports to the real symbol (default)",
}


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    listing = command(
        add("list", "list the rules, and how many old imports still break each"),
        _list,
        examples=("rules list", "rules list back-end-layers"),
    )
    listing.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="show only this rule, with the imports that break it",
    )
    _add_adding(add)
    add_commands(add)
    plan = command(
        add("plan", "list the imports to remove to satisfy a rule or break a cycle, easiest first"),
        _plan,
        examples=("rules plan", "rules plan back-end-layers", "rules plan M-CART"),
    )
    plan.add_argument("name", nargs="?", metavar="NAME", help="a rule, or a module in a cycle")
    plan.add_argument("--verbose", action="store_true", help="list every import")
    asking = command(
        add("may-use", "ask whether an import would be allowed, before you write it"),
        _may_use,
        examples=(
            "rules may-use app/store/orders.py app/routes/cart.py",
            "rules may-use app/routes/cart.py package:sqlalchemy",
        ),
    )
    asking.add_argument("file", metavar="FILE", help="the importing file, which need not exist yet")
    asking.add_argument("target", metavar="TARGET", help="FILE, FILE::SYMBOL or package:NAME")


def _add_adding(add: AddCommand) -> None:
    adding = command(
        add("add", "add a rule; imports that already break it are recorded and do not block"),
        _add,
        examples=(
            'rules add no-ui-in-store --kind forbidden --from app/store --to app/ui --why "reused"',
            "rules add back-end-layers --kind layers --layers app/routes app/services app/store",
            "rules add sql-in-store --kind only --from app/store --to package:sqlalchemy",
        ),
    )
    adding.add_argument(
        "name", metavar="NAME", help="a name of your choice: small letters, digits and hyphens"
    )
    adding.add_argument("--kind", required=True, choices=list(KEYS), metavar="KIND", help=_KINDS)
    adding.add_argument("--why", default=SUPPRESS, help="the reason, shown with every refusal")
    for key, text in _LISTS.items():
        adding.add_argument(
            f"--{key}", nargs="+", action="extend", default=SUPPRESS, metavar="SELECTOR", help=text
        )
    for key in SWITCHES:
        flag, text = f"--{key.replace('_', '-')}", _SWITCHES[key]
        action = BooleanOptionalAction if text.endswith("(default)") else "store_true"
        adding.add_argument(flag, action=action, default=SUPPRESS, help=text)
    add_dry_run(adding)


def _list(args: Namespace) -> int:
    from doubled_graph.queries.rules.listing import list_rules

    result = list_rules(Project.open(args.repo), args.name)
    emit(args, result, partial(render_rules, with_imports=bool(args.name)))
    return 0


def _add(args: Namespace) -> int:
    from doubled_graph.cli.actions import perform
    from doubled_graph.governance.ruling import add_rule

    keys = ("name", "kind", "why", *_LISTS, *SWITCHES)
    table = {key: value for key, value in vars(args).items() if key in keys}
    if "layers" in table:
        table["layers"] = [layer.split(",") for layer in table["layers"]]
    project = Project.open(args.repo)
    perform(args, project, add_rule(project, table))
    warn_if_unenforced(args, project)
    return 0


def _plan(args: Namespace) -> int:
    from doubled_graph.queries.rules.plan import plan_rules

    result = plan_rules(Project.open(args.repo), args.name)
    emit(args, result, partial(render_plans, whole=args.verbose or bool(args.name)))
    return 0


def _may_use(args: Namespace) -> int:
    from doubled_graph.queries.rules.may_use import may_use

    result = may_use(Project.open(args.repo), args.file, args.target)
    emit(args, result, render_permission)
    return 0 if result["allowed"] else 1
