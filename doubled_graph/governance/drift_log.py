# START_MODULE_CONTRACT
#   PURPOSE: Adds to DRIFT.md without disturbing what people wrote there.
#   SCOPE: New sections and closing lines; two branches that each add an entry merge.
#   DEPENDS: M-PROJECT, M-RECORDS, M-REPO
#   LINKS: M-GOVERNANCE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   append_section - the edits that add a section
#   close_entry - the edits that close an entry
# END_MODULE_MAP

import re

from doubled_graph.grace.records.drift_file import (
    DRIFT_VERSION,
    Entry,
    drift_files_in,
    main_drift_file,
    parse_entries,
)
from doubled_graph.grace.records.store import now
from doubled_graph.project.project import Project
from doubled_graph.repo.snapshot import Edits
from doubled_graph.repo.text import Text

_OPEN_HEADING = r"(?im)^## [^\w\n]*(?:open|active|открыт\w*|активн\w*)\b.*"
_PREAMBLE = f"""# Drift

<!-- doubled-graph format {DRIFT_VERSION} -->

Differences between the code and `.grace/` that nobody has decided yet. An open entry locks
its module. `doubled-graph drift list` shows them and what to do.
"""


def append_section(project: Project, section: str) -> Edits:
    """`section` begins with a `##` heading. An entry goes under "Open", where the file has that."""
    snapshot = project.snapshot
    path = main_drift_file(snapshot)
    text = snapshot.text(path) if path in snapshot else Text("")
    content = text.content if text.content.strip() else _PREAMBLE
    end = len(content)
    if section.startswith("## D-") and (heading := re.search(_OPEN_HEADING, content)):
        section = f"#{section}"
        if following := re.search(r"\n##? ", content[heading.end() :]):
            end = heading.end() + following.start() + 1
    before, after = content[:end], content[end:]
    while not before.endswith("\n\n"):
        before += "\n"
    written = before + section + (f"\n{after}" if after else "")
    return {path: text.encode(written), **_merge_rule(project, path)}


def _merge_rule(project: Project, path: str) -> Edits:
    """Git's own `union` driver keeps both sides' entries, where a plain merge would conflict."""
    snapshot = project.snapshot
    text = snapshot.text(".gitattributes") if ".gitattributes" in snapshot else Text("")
    if not project.repository.git or re.search(r"(?m)^\S*DRIFT\.md\s.*merge", text.content):
        return {}
    kept = text.content if text.content[-1:] in ("", "\n") else f"{text.content}\n"
    return {".gitattributes": text.encode(f"{kept}/{path} merge=union\n")}


def close_entry(project: Project, entry_id: str, reason: str, outcome: str) -> Edits:
    """Every open entry of that id: a merge may have kept two."""
    fields = [
        f"- **Resolved:** {now():%Y-%m-%d}: {reason}",
        f"- **Outcome:** {outcome} ({entry_id})",
    ]
    edits: Edits = {}
    for path in drift_files_in(project.snapshot):
        text = project.snapshot.text(path)
        lines = text.content.split("\n")
        for entry in reversed(parse_entries(path, text.content)):
            if entry.id == entry_id and not entry.verified:
                _insert_below_heading(lines, entry, fields)
                edits[path] = text.encode("\n".join(lines))
    return edits


def _insert_below_heading(lines: list[str], entry: Entry, fields: list[str]) -> None:
    """At the entry's end, a union merge could hand them to an entry that another branch adds."""
    body = (at for at in range(entry.line, entry.end_line) if lines[at].strip())
    at = next(body, entry.line)
    above = [] if at > entry.line else [""]
    following = lines[at] if at < len(lines) else ""
    below = [""] if following.strip() and not following.startswith("- ") else []
    lines[at:at] = [*above, *fields, *below]
