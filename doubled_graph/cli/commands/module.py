# START_MODULE_CONTRACT
#   PURPOSE: The `module` command: show, find, health, rename, split and merge.
#   SCOPE: Arguments and printing.
#   DEPENDS: M-ADOPTION, M-CONVERSATION, M-CORE, M-GOVERNANCE, M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace
from functools import partial

from doubled_graph.adoption.reshaping import merge_modules, rename_module, split_module
from doubled_graph.cli.actions import add_approval_flags, perform
from doubled_graph.cli.arguments import AddCommand, command, subcommands
from doubled_graph.cli.console import emit
from doubled_graph.conversation.curation import follow_renames
from doubled_graph.errors import UserError
from doubled_graph.governance.action import Action
from doubled_graph.output.modules import render_matches, render_module, render_module_health
from doubled_graph.project.project import Project
from doubled_graph.queries.modules.health import module_health
from doubled_graph.queries.modules.lookup import MOST_FILES, find_modules, show_module

_FILES_IN_TEXT = 20
_TARGET = "a module id, or a path that the module owns"


def configure(parser: ArgumentParser) -> None:
    add = subcommands(parser)
    _add_questions(add)
    _add_changes(add)


def _add_questions(add: AddCommand) -> None:
    show = add("show", "show a module's purpose, files and dependencies")
    command(show, _show, examples=["module show M-CART", "module show shop/cart.py"])
    show.add_argument("target", metavar="TARGET", help=_TARGET)
    show.add_argument(
        "--with-verification", action="store_true", help="also show its test commands and scenarios"
    )
    show.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help="how many files to show; 0 shows all (default: 20; with --json, 200)",
    )
    show.add_argument("--offset", type=int, default=0, metavar="N", help="how many files to skip")
    find = add("find", "list the modules that match some words or a path")
    command(find, _find, examples=["module find billing"])
    find.add_argument(
        "query", nargs="+", metavar="QUERY", help="words that must all match, or a path"
    )
    health = add("health", "check that a module has code, test commands and its log markers")
    command(health, _health, examples=["module health M-CART"])
    health.add_argument("target", metavar="TARGET", help=_TARGET)


def _add_changes(add: AddCommand) -> None:
    rename = add("rename", "give a module another id")
    command(rename, _rename, examples=["module rename M-CTX M-CONTEXT"])
    split = add("split", "move some of a module's files to a new module; no code moves")
    command(split, _split, examples=["module split M-SHOP M-TAX shop/tax shop/rates.py"])
    for change in (rename, split):
        change.add_argument("target", metavar="MODULE", help=_TARGET)
        change.add_argument("new", metavar="NEW", help="the new id")
    split.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or globs")
    split.add_argument("--summary", default="", help="the purpose of the new module")
    merge = add("merge", "merge several modules into one; no code moves")
    command(merge, _merge, examples=["module merge M-CART M-BASKET --into M-CART"])
    merge.add_argument("targets", nargs="+", metavar="MODULE", help=_TARGET)
    merge.add_argument("--into", metavar="ID", help="an existing or a new id (default: the first)")
    for change in (rename, split, merge):
        add_approval_flags(change)


def _show(args: Namespace) -> int:
    usual = MOST_FILES if args.format == "json" else _FILES_IN_TEXT
    page = {"offset": args.offset, "limit": usual if args.limit is None else args.limit}
    if min(page.values()) < 0:
        raise UserError("--limit and --offset cannot be negative")
    result = show_module(Project.open(args.repo), args.target, args.with_verification, **page)
    emit(args, result, partial(render_module, offset=args.offset))
    return 0


def _find(args: Namespace) -> int:
    result = find_modules(Project.open(args.repo), " ".join(args.query))
    emit(args, result, render_matches)
    return 0 if result["modules"] else 1


def _health(args: Namespace) -> int:
    result = module_health(Project.open(args.repo), args.target)
    emit(args, result, render_module_health)
    return 1 if result["state"] == "blocked" else 0


def _rename(args: Namespace) -> int:
    project = Project.open(args.repo)
    return _finish(args, project, rename_module(project, args.target, args.new))


def _split(args: Namespace) -> int:
    project = Project.open(args.repo)
    action = split_module(project, args.target, args.new, args.paths, args.summary)
    return _finish(args, project, action)


def _merge(args: Namespace) -> int:
    project = Project.open(args.repo)
    return _finish(args, project, merge_modules(project, args.targets, args.into))


def _finish(args: Namespace, project: Project, action: Action) -> int:
    code = perform(args, project, action)
    if not args.dry_run:
        follow_renames(project.repository.root, action.result["renamed"])
    return code
