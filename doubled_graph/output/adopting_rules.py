# START_MODULE_CONTRACT
#   PURPOSE: Says which rules were imported or are proposed, for a person.
#   SCOPE: Text only.
#   DEPENDS: M-ADOPTION, M-ARCHITECTURE, M-CORE
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_import - each file's rules, then all that was not carried over
#   render_proposals - each with its evidence and its debt, then the command that takes them
#   render_taken - what was added, and what is left to write
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import Any

from doubled_graph.adoption.peers.importing import ImportedFile, ImportedRule
from doubled_graph.adoption.proposing.offering import Proposal
from doubled_graph.architecture.model import RULES_FILE
from doubled_graph.architecture.selectors import PACKAGE
from doubled_graph.errors import first_few, with_repo
from doubled_graph.output.terminal import plural

_LONGEST_STATEMENT, _MOST_NAMES = 140, 20


def render_import(files: Sequence[ImportedFile]) -> str:
    return "\n".join(line for file in files if not file["error"] for line in _imported(file))


def _imported(file: ImportedFile) -> Iterator[str]:
    yield f"{file['file']} ({file['tool']}): {plural(len(file['rules']), 'rule')}"
    yield from map(_rule, file["rules"])
    names = defaultdict(list)
    for each in file["not_carried"]:
        names[each["reason"]].append(each["name"])
    if names:
        yield "  Not carried over:"
    for reason, left in names.items():
        rest = " (--json names all)" * (len(left) > _MOST_NAMES)
        yield f"    {first_few(left, _MOST_NAMES)}{rest}: {reason}"


def _rule(rule: ImportedRule) -> str:
    if rule["state"] == "differs":
        return (
            f"  {rule['name']}: a different rule has this name, and was kept; delete it to import"
        )
    if rule["state"] == "there":
        return f"  {rule['name']}: there already"
    debt = f" (debt: {rule['debt']:,})" if rule["debt"] else ""
    return (
        f"  {rule['name']}: {shorten(rule['says'], _LONGEST_STATEMENT, placeholder=' ...')}{debt}"
    )


def render_proposals(result: dict[str, Any], repo: str | None) -> str:
    if not (proposals := result["proposals"]):
        return "Found no further rule to suggest. To write your own, run `rules add`."
    take = with_repo(f"doubled-graph rules propose --take {proposals[0]['name']}", repo)
    closing = (
        "Debt is the imports that already break a rule. They will not block a commit.\n"
        f"Tests and type-only imports are not counted.\nTo add one or several, run: {take}"
    )
    return "\n\n".join([*map(_proposal, proposals), closing])


def _proposal(proposal: Proposal) -> str:
    owed = [
        f"{each['file']}:{each['line']} -> {each['target'].removeprefix(PACKAGE)}"
        for each in proposal["imports"]
    ]
    debt = f"{len(owed):,} ({first_few(owed, 1)})" if owed else "none"
    lines = [f"{proposal['name']}: {proposal['says']}", f"Evidence: {proposal['evidence']}"]
    return "\n  ".join([*lines, f"Debt: {debt}"])


def render_taken(taken: Sequence[Proposal]) -> str:
    if not taken:
        return "Nothing changed: those rules are there already."
    added = (f"Added {each['name']} (debt: {each['debt']:,})." for each in taken)
    return "\n".join([*added, f"Give each a `why` in {RULES_FILE}; every refusal shows it."])
