# START_MODULE_CONTRACT
#   PURPOSE: Publishes sessions to a shared memory, and remembers where its owner agreed to push.
#   SCOPE: Plans what would leave, withholds what looks secret, and sends what the remote lacks.
#   DEPENDS: M-CORE
#   LINKS: M-RECALL
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Selection - which sessions and blocks
#   Push - what would leave; `send` sends it
#   chosen_sessions - the sessions that a selection names
#   bind - push to a memory at the end of each session, or stop
#   bound_memory - where that is
#   has_agreed - whether a person has seen and allowed such a push
#   agree - record that
# END_MODULE_MAP

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from doubled_graph.errors import InterruptError, UserError
from doubled_graph.recall.entries import Entry, blocks_of
from doubled_graph.recall.extras import require_extra
from doubled_graph.recall.filters import Filters, condition_for
from doubled_graph.recall.mirror import Mirror
from doubled_graph.recall.models import Models, Progress, embed_pending
from doubled_graph.recall.passages import completed
from doubled_graph.recall.redaction import secret_kinds
from doubled_graph.recall.remotes.protocol import Remote
from doubled_graph.recall.repositories import main_folder, sessions_in
from doubled_graph.recall.review import MARKER, MARKER_CONTENT, Review, Verdict
from doubled_graph.recall.shards import CARD, Row, encode_shard, is_shard
from doubled_graph.recall.store import Store, open_store
from doubled_graph.recall.turns import AMONG, load_entry

_SHARD_CHARACTERS = 4_000_000


class Selection(Struct, frozen=True, kw_only=True):
    root: Path
    sessions: Sequence[str] = ()
    """With none, those of the project at `root`."""
    since: str | None = None
    until: str | None = None
    thinking: bool = False


class Push:
    """Making one reads the remote into its local copy, and sends nothing."""

    def __init__(self, store: Store, remote: Remote, selection: Selection) -> None:
        require_extra("scan", "scanning sessions for secrets before a push")
        self._store, self._mirror = store, Mirror(remote)
        self.remote = remote
        self._files = remote.files()
        self.is_gone = self._files is None and self._mirror.has_files()
        """Deleted on purpose, unmounted or closed to us. Its copy may be all that is left."""
        self._notes = [] if self.is_gone else self._mirror.refresh(self._files or [])
        self._withheld: list[dict[str, Any]] = []
        self._blocks: dict[int, set[tuple[int, str]]] = {}
        """For each turn that is to leave, the number and type of each block."""
        self._sessions: dict[str, dict[str, Any]] = {}
        self._types: Counter[str] = Counter()
        self._review = Review(store, remote.name)
        if MARKER in (self._files or ()) and not self._review.is_on:
            self._review.record({})  # so that `memory status` knows without asking the remote
        chosen = chosen_sessions(store, selection)
        self.is_empty = not chosen
        verdicts = {name: self._verdict(name) for name in chosen}
        self._pending = [name for name in chosen if verdicts[name] == "pending"]
        with open_store(self._mirror.path) as copy:
            for turn in (
                t for name in chosen if verdicts[name] == "included" for t in chosen[name]
            ):
                self._consider(turn, copy, selection.thinking)

    def summary(self) -> dict[str, Any]:
        return {
            "memory": self.remote.name,
            "turns": len(self._blocks),
            "sessions": list(self._sessions.values()),
            "characters": dict(self._types),
            "cautions": list(self._cautions()),
            "withheld": self._withheld,
            "pending_review": self._pending,
            "notes": self._notes,
        }

    def send(self, models: Models, progress: Progress | None = None) -> list[str]:
        """Each file stands alone, so a push that is cut short has lost nothing."""
        if not self._blocks:
            return []
        sent: list[str] = []
        try:
            embed_pending(self._store, models, progress=progress, among=self._chunks())
            self._notes += models.notes
            self._begin()
            for rows in filter(None, map(self._still_included, self._batches())):
                sent.append(self._send_shard(rows, len(self._files or ()) + len(sent)))
        except (UserError, KeyboardInterrupt) as error:
            hint = f"Nothing is lost: {len(sent)} of its files arrived, and the next push goes on."
            if not isinstance(error, UserError):
                raise InterruptError("the push was interrupted", hint) from None
            hint = f"{error.hint} {hint}".strip()
            raise UserError(f"the push stopped: {error.message}", hint) from None
        return sent

    def _verdict(self, session_id: str) -> Verdict:
        return self._review.verdict(session_id) if self._review.is_on else "included"

    def _cautions(self) -> Iterator[str]:
        if self.is_gone:
            yield "It held a memory before, and is gone or closed to you. It would be made anew."
        others = sorted(set(self._files or ()) - {"README.md", "data", ".gitattributes", MARKER})
        if others and not any(map(is_shard, others)):
            yield f"It is no memory yet, and holds other files, such as {others[0]}."

    def _consider(self, turn: int, copy: Store, thinking: bool) -> None:
        entry = load_entry(self._store, turn)
        blocks = blocks_of(c for c in entry.chunks if thinking or c.type != "thinking")
        copied = copy.value("SELECT id FROM turns WHERE key = ?", entry.key)
        is_there = copied and not self.is_gone
        there = set(blocks_of(load_entry(copy, copied).chunks).values()) if is_there else set()
        if there >= set(blocks.values()):
            return
        clean = {n: block for n, block in blocks.items() if self._is_clean(entry, block.text)}
        if there >= set(clean.values()):
            return
        self._blocks[turn] = {(number, block.type) for number, block in clean.items()}
        for block in clean.values():
            self._types[block.type] += len(block.text)
        first_words = " ".join(next(iter(clean.values())).text.split())[:60]
        about = {"session_id": entry.session_id, "agent": entry.agent, "ts": entry.ts}
        about |= {"begins": first_words}
        self._sessions.setdefault(entry.session_id, {**about, "turns": 0})["turns"] += 1

    def _is_clean(self, entry: Entry, text: str) -> bool:
        if kinds := secret_kinds(text):
            where = {"session_id": entry.session_id, "turn_id": entry.turn_id}
            self._withheld.append({**where, "kinds": kinds})
        return not kinds

    def _chunks(self) -> list[int]:
        query = f"SELECT id, turn, block, type FROM chunks WHERE turn {AMONG}"
        rows = self._store.rows(query, json.dumps(list(self._blocks)))
        return [chunk for chunk, turn, block, kind in rows if (block, kind) in self._blocks[turn]]

    def _begin(self) -> None:
        if self._files is None:
            self.remote.create()
        if "README.md" not in (self._files or ()):
            self.remote.write("README.md", CARD.encode())
        if self._review.is_on and MARKER not in (self._files or ()):
            self.remote.write(MARKER, MARKER_CONTENT)
        if self.is_gone:
            self._mirror.refresh([])

    def _batches(self) -> Iterator[list[Row]]:
        rows, size = [], 0
        for turn in self._blocks:
            rows.append(self._row(turn))
            size += sum(len(chunk.text) for chunk in rows[-1].chunks)
            if size >= _SHARD_CHARACTERS:
                yield rows
                rows, size = [], 0
        if rows:
            yield rows

    def _row(self, turn: int) -> Row:
        """Scanned once more as it leaves, since a hook may have replaced it since the plan."""
        entry = load_entry(self._store, turn)
        kept = {
            number
            for number, block in blocks_of(entry.chunks).items()
            if (number, block.type) in self._blocks[turn] and self._is_clean(entry, block.text)
        }
        chunks = [chunk for chunk in entry.chunks if chunk.block in kept]
        entry = replace(
            entry, chunks=chunks, edition=datetime.now(UTC).isoformat(timespec="microseconds")
        )
        has_vectors = any(chunk.vector for chunk in chunks)
        embedder = self._store.setting("vectors_by") if has_vectors else ""
        return Row(**asdict(entry), embedder=embedder)

    def _still_included(self, rows: list[Row]) -> list[Row]:
        """A hook may have added to a session since the plan."""
        verdicts = {name: self._verdict(name) for name in {row.session_id for row in rows}}
        return [row for row in rows if verdicts[row.session_id] == "included"]

    def _send_shard(self, rows: list[Row], files_there: int) -> str:
        file, content = encode_shard(rows, files_there)
        self.remote.write(file, content)
        with open_store(self._mirror.path) as copy:
            self._mirror.take(copy, file, rows)
        return file


def chosen_sessions(store: Store, selection: Selection) -> dict[str, list[int]]:
    """The turns of each. Dates choose whole sessions: those that have a turn between them."""
    if selection.sessions:
        known = store.column("SELECT session_id FROM sessions")
        names = json.dumps([completed("session", name, known) for name in selection.sessions])
        sessions = store.column(f"SELECT id FROM sessions WHERE session_id {AMONG}", names)
    else:
        sessions = sessions_in(store, selection.root)
    where = condition_for(store, Filters(since=selection.since, until=selection.until))
    chosen: dict[str, list[int]] = {}
    for session_id, turn in store.rows(
        "SELECT session_id, turns.id FROM turns JOIN sessions ON sessions.id = session"
        f" WHERE session {AMONG}"
        f" AND session IN (SELECT session FROM chunks WHERE {where.sql}) ORDER BY session, seq",
        *(json.dumps(sessions), *where.values),
    ):
        chosen.setdefault(session_id, []).append(turn)
    return chosen


def bind(store: Store, root: Path, memory: str | None) -> None:
    """Kept in the user's store, never in the repository, so a clone cannot redirect a push."""
    with store.writing():
        bindings = store.setting("bindings", {}) | {str(main_folder(root)): memory}
        store.set("bindings", {folder: name for folder, name in bindings.items() if name})


def bound_memory(store: Store, root: Path) -> str | None:
    memory: str | None = store.setting("bindings", {}).get(str(main_folder(root)))
    return memory


def has_agreed(store: Store, memory: str, selection: Selection, audience: str) -> bool:
    """Agreeing to a part is not agreeing to the whole, nor to a dataset that turns public."""
    return _terms(memory, selection, audience) in store.setting("agreed", [])


def agree(store: Store, memory: str, selection: Selection, audience: str) -> None:
    with store.writing():
        agreed, terms = store.setting("agreed", []), _terms(memory, selection, audience)
        store.set("agreed", agreed if terms in agreed else [*agreed, terms])


def _terms(memory: str, selection: Selection, audience: str) -> list[object]:
    chosen = [sorted(selection.sessions), selection.since, selection.until, selection.thinking]
    return [memory, audience, str(main_folder(selection.root)), *chosen]
