# START_MODULE_CONTRACT
#   PURPOSE: The `graph` command.
#   SCOPE: Without `.grace/`, the module level shows the modules that `setup` would propose.
#   DEPENDS: M-ADOPTION, M-OUTPUT, M-PROJECT, M-QUERIES
#   LINKS: M-CLI
#   MAP_MODE: NONE
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT

from argparse import ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.console import emit
from doubled_graph.output.graph import (
    MERMAID_MOST_EDGES,
    dot,
    mermaid,
    render_module_graph,
    render_uses,
)
from doubled_graph.output.terminal import say, warn
from doubled_graph.project.project import Project
from doubled_graph.queries.graph.levels import LEVELS, focused, graph
from doubled_graph.queries.graph.overlay import Edge, Node, Overlay, overlay, proposed_overlay


def configure(parser: ArgumentParser) -> None:
    examples = (
        "graph",
        "graph --format mermaid --focus M-CART",
        "graph --format dot | dot -Tsvg > modules.svg",
        "graph --level symbol --json",
    )
    command(parser, _run, examples=examples, formats=("text", "json", "mermaid", "dot"))
    parser.add_argument(
        "--level",
        choices=LEVELS,
        default="module",
        help="what each node stands for (default: module)",
    )
    parser.add_argument(
        "--focus", metavar="MODULE", help="show only this module, what it uses and what uses it"
    )


def _run(args: Namespace) -> int:
    project = Project.open(args.repo)
    is_proposed = not project.declared.exists and bool(args.level == "module" or args.focus)
    if is_proposed:
        from doubled_graph.adoption.setup import with_proposed_modules

        project = with_proposed_modules(project)
        warn("note: there is no .grace/, so these are the modules that `setup` would propose")
    document = graph(project, args.level)
    focus = project.module(args.focus).id if args.focus else None
    if focus:
        document = focused(document, focus)
    if args.format == "json" or (args.format == "text" and args.level != "module"):
        emit(args, document, render_uses)
    elif args.level == "module":
        modules = proposed_overlay(project) if is_proposed else overlay(project)
        _draw(args.format, modules.around({focus}) if focus else modules)
    else:
        pairs = sorted({(edge["from"], edge["to"]) for edge in document["edges"]})
        nodes = [Node(node["id"]) for node in document["nodes"]]
        _draw(args.format, Overlay(nodes, [Edge(*pair) for pair in pairs]))
    for path, problem in project.unanalysed():
        warn(f"warning: {path}:{problem.line}: not fully analysed: {problem.message}")
    return 0


def _draw(name: str, drawn: Overlay) -> None:
    say({"text": render_module_graph, "mermaid": mermaid, "dot": dot}[name](drawn))
    if name == "mermaid" and len(drawn.edges) > MERMAID_MOST_EDGES:
        warn(
            f"warning: Mermaid draws at most {MERMAID_MOST_EDGES} edges by default, and this has "
            f"{len(drawn.edges):,}; try --focus MODULE, --format dot or `doubled-graph report`"
        )
