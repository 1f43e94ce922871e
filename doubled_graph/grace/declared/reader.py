# START_MODULE_CONTRACT
#   PURPOSE: Reads the declared graph from `.grace/`.
#   SCOPE: Follows the indexes; never raises for what a file holds.
#   DEPENDS: M-REPO
#   LINKS: M-DECLARED
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   LINT_CONFIG_FILE - the one artifact outside `.grace/`
#   read_declared - the declared graph of a snapshot
#   preload_artifacts - fetch the graph, verification and context files in one trip
# END_MODULE_MAP

from doubled_graph.grace.declared.catalog import GRAPH, VERIFICATION, Catalog
from doubled_graph.grace.declared.entries import read_flow, read_module, read_verification
from doubled_graph.grace.declared.ids import id_kind
from doubled_graph.grace.declared.model import DeclaredGraph
from doubled_graph.repo.snapshot import Snapshot

LINT_CONFIG_FILE = ".grace-lint.json"


# START_CONTRACT: read_declared
#   PURPOSE: Read the modules, flows and verification that a snapshot declares.
#   INPUTS: { snapshot: Snapshot }
#   OUTPUTS: { DeclaredGraph - what could be read; `unreadable` says what could not }
#   SIDE_EFFECTS: none
#   CHECKED: 2026-12-31
# END_CONTRACT: read_declared
def read_declared(snapshot: Snapshot) -> DeclaredGraph:
    if not _has_artifacts(snapshot):
        return DeclaredGraph()
    preload_artifacts(snapshot)
    graph, checks = Catalog(snapshot, GRAPH), Catalog(snapshot, VERIFICATION)
    modules, flows = {}, {}
    for name, entry in graph.entries.items():
        if id_kind(name) == "M":
            modules[name] = read_module(entry.node, entry.file, snapshot)
        else:
            flows[name] = read_flow(entry.node, entry.file)
    verification = (read_verification(entry.node, entry.file) for entry in checks.entries.values())
    return DeclaredGraph(
        exists=True,
        modules=modules,
        flows=flows,
        verification={entry.module_id: entry for entry in verification},
        unreadable=(*graph.unreadable, *checks.unreadable),
    )


def _has_artifacts(snapshot: Snapshot) -> bool:
    """Settings, decisions and architecture rules can be used without a graph."""
    names = {path.split("/")[1] for path in snapshot.under(".grace")}
    return bool(names - {"doubled-graph.toml", "decisions", "rules.toml", "debt", "approvals"})


def preload_artifacts(snapshot: Snapshot, *others: str) -> None:
    context = [path for path in snapshot.under(".grace/context") if path.endswith(".xml")]
    files = [*GRAPH.files(snapshot), *VERIFICATION.files(snapshot), *context]
    snapshot.preload([*files, LINT_CONFIG_FILE, *others])
