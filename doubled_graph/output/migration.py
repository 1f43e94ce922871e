# START_MODULE_CONTRACT
#   PURPOSE: Shows a migration from GRACE 3 as text.
#   SCOPE: What needs a person's eye, then the totals and the next step.
#   DEPENDS: none
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_migration - the report as text
# END_MODULE_MAP

from typing import Any

from doubled_graph.output.terminal import plural, styled

_SHOWN = 10
_HEADINGS = {
    "recovered": "Recovered from malformed XML",
    "dropped": "Left out, because it names something that does not exist",
    "changed": "Changed on the way",
    "no_counterpart": "No counterpart in GRACE 4; it stays in the old files",
}


def render_migration(report: dict[str, Any], written: bool, verbose: bool) -> str:
    if report["layout"] == "grace4":
        return "Nothing to migrate: the project has its graph in .grace/."
    if report["layout"] == "none":
        return "No GRACE 3 files are in docs/. To start from the code, run: doubled-graph setup"
    lines = []
    for kind, heading in _HEADINGS.items():
        if notes := [note for note in report["notes"] if note["kind"] == kind]:
            shown = notes if verbose else notes[:_SHOWN]
            lines += [styled(f"{heading}:", "bold")]
            lines += [f"  {note['file']}:{note['line']}: {note['message']}" for note in shown]
            if hidden := len(notes) - len(shown):
                lines.append(f"  ... and {hidden:,} more; --verbose lists them")
            lines.append("")
    return "\n".join([*lines, *_summary(report, written)])


def _summary(report: dict[str, Any], written: bool) -> list[str]:
    counts = report["counts"]
    parts = [plural(counts[f"{noun}s"], noun) for noun in ("module", "link", "flow")]
    entries = plural(counts["verification_entries"], "verification entry", "verification entries")
    artifacts = sum(path.startswith(".grace/") for path in report["changed"])
    work = f"{'Wrote' if written else 'Would write'} {plural(artifacts, 'file')} in .grace/"
    if sources := len(report["changed"]) - artifacts:
        work += f", and {'fixed' if written else 'fix'} the anchors of {plural(sources, 'file')}"
    step = (
        "check, to compare the graph with the code; setup, for the hooks"
        if written
        else "migrate apply"
    )
    return [
        f"Read {', '.join(parts)} and {entries}.",
        f"{work}. The files in docs/ stay.",
        f"Next: doubled-graph {step}",
    ]
