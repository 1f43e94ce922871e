# START_MODULE_CONTRACT
#   PURPOSE: Writes entry points as text.
#   SCOPE: One line for each, and one more for each receiver of a signal.
#   DEPENDS: M-QUERIES
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   entry_lines - each with its kind, for answers that mix kinds
#   reached_from - the same in one line, without their places
#   render_listed - the answer of `find --kind`
# END_MODULE_MAP

from collections.abc import Iterable
from typing import TYPE_CHECKING

from doubled_graph.output.terminal import one_line, plural
from doubled_graph.queries.common.results import EntryRow

if TYPE_CHECKING:
    from doubled_graph.queries.find.by_kind import Listed


def entry_lines(rows: Iterable[EntryRow]) -> list[str]:
    return [line for row in rows for line in _lines(row, f"{row['kind']} ")]


def reached_from(rows: list[EntryRow], total: int) -> list[str]:
    names = "; ".join(dict.fromkeys(f"{row['kind']} {_name(row)}" for row in rows))
    more = f" and {total - len(rows):,} more" * (total > len(rows))
    reached = names + more if rows else plural(total, "entry point")
    return [one_line(f"Reached from {reached}")] * bool(total)


def _name(row: EntryRow) -> str:
    return row["name"] + (f" ({row['detail']})" if "detail" in row else "")


def render_listed(found: "Listed") -> str:
    lines = [line for row in found["results"] for line in _lines(row)]
    if left := found["total"] - len(found["results"]):
        lines.append(f"and {left:,} more; -k 0 lists all")
    nothing = "None found. Only the frameworks in docs/languages.md are read."
    return "\n".join([*(lines or [nothing]), *(f"Note: {note}" for note in found["warnings"])])


def _lines(row: EntryRow, label: str = "") -> list[str]:
    symbol = "" if f".{row['name']}".endswith(f".{row['symbol']}") else row["symbol"]
    first = f"{label}{_name(row)}  {row['file']}:{row['line']} {symbol}".rstrip()
    return [first, *(f"  received by {receiver}" for receiver in row.get("receivers", ()))]
