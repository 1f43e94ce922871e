# START_MODULE_CONTRACT
#   PURPOSE: Reads and appends to the log, one process at a time.
#   SCOPE: The log is the truth: its index is rebuilt whenever anything else has touched it.
#   DEPENDS: M-CORE, M-AGENTS
#   LINKS: M-CONVERSATION
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Log - an open log
#   open_log - lock a log and bring its index up to date
#   locked - only the lock
# END_MODULE_MAP

import contextlib
import errno
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from doubled_graph.agents.transcripts.records import (
    digest,
    mapping,
    parse_record,
    string,
    well_formed,
)
from doubled_graph.agents.transcripts.secrets import redact_secrets
from doubled_graph.conversation.chain import Link, LogLine, LogScan, Problem, seal
from doubled_graph.conversation.events import (
    Event,
    completed,
    is_turn,
    with_prose_changed,
    wording_digest,
)
from doubled_graph.conversation.folder import LogFolder
from doubled_graph.conversation.index import Index, Place
from doubled_graph.conversation.original import for_original, from_original, original_lock
from doubled_graph.errors import NotFoundError, UserError

_INDEX = "run/index.sqlite"
# The chain cannot show that its own end was cut off, so the last event's id is kept beside it.
_HEAD = "head.json"
_PATIENCE = 60.0


class Log:
    def __init__(self, folder: LogFolder, index: Index) -> None:
        self.folder, self.index = folder, index
        self.warnings: list[str] = []

    def read(self, places: Iterable[Place]) -> Iterator[Event]:
        with contextlib.ExitStack() as stack:
            file = None
            for place in places:
                file = file or stack.enter_context(self.folder.log.open("rb"))
                file.seek(place.offset)
                event = from_original(completed(parse_record(file.read(place.size)) or {}))
                # conversation-esaa redacts nothing.
                yield event if "hash" in event else with_prose_changed(event, redact_secrets)

    def find(self, event_id: str) -> tuple[str, int]:
        """The whole id and the number of an event, given its id or the beginning of it."""
        found = self.index.numbers_of(well_formed(event_id)) if event_id else {}
        if len(found) == 1:
            return found.popitem()
        if found:
            raise NotFoundError(f"several events begin with {event_id}", "\n".join(found))
        raise NotFoundError(
            f"no event has the id {event_id!r}", "`doubled-graph conversation context` shows ids."
        )

    def append(self, events: Sequence[Event]) -> None:
        """All or none, together with what has been put into the index since the last append."""
        if not events:
            self.index.db.commit()
            return
        head_is_there = self._lost_head() is None
        with self.folder.log.open("r+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            ending = b"" if file.read(1) in (b"", b"\n") else b"\n"
            data = memoryview(ending + self._index_new(events, size + len(ending)))
            try:
                while data:
                    data = data[file.write(data) :]
                os.fsync(file.fileno())
                self.index.set_fact("stamp", _stamp(self.folder))
                self.index.db.commit()
            except (OSError, sqlite3.Error) as error:
                file.truncate(size)
                cause = getattr(error, "strerror", None) or error
                raise UserError(
                    f"{self.folder.log}: cannot be written: {cause}", "Nothing was added."
                ) from None
        if head_is_there:
            self.mark_head()

    def mark_head(self) -> None:
        head = {"version": 1, "event_id": self._end().event_id}
        self.write_derived(_HEAD, msgspec.json.encode(head) + b"\n")

    def write_derived(self, name: str, content: bytes) -> None:
        """A failure is only a warning: the event is in the log, and must not be sent again."""
        try:
            if self.folder.read(name) != content:
                self.folder.write(name, content)
        except UserError as error:
            self.warnings.append(error.message)

    def problems(self) -> list[Problem]:
        found = msgspec.json.decode(self.index.fact("problems"), type=list[Problem])
        if lost := self._lost_head():
            message = f"event {lost} was removed from the end of the log"
            found.append(Problem("removed", message, event_id=lost))
        return found

    def rebuild_index(self, *, mend: bool) -> None:
        self.index.clear()
        scan = LogScan(self.folder.log, self.folder.is_shared)
        copies = _Copies(self)
        for line in scan.lines():
            if line.event is not None:
                is_copy = copies.is_copy(line.event, Place(0, line.offset, len(line.raw)))
                self.index.add(line.event, line.offset, len(line.raw), is_copy=is_copy)
        if scan.torn and mend:
            self._set_aside(scan.torn)
        elif scan.torn:
            self.warnings.append(f"{self.folder.log}: ends in a half-written line; sync repairs it")
        self.index.set_fact("end", scan.end)
        self.index.set_fact("problems", scan.problems())
        self.index.set_fact("stamp", _stamp(self.folder))
        self.index.db.commit()

    def _set_aside(self, torn: LogLine) -> None:
        name = f"run/torn-{digest(torn.raw)[:8]}.txt"
        self.folder.write(name, redact_secrets(torn.raw.decode(errors="replace")).encode())
        os.truncate(self.folder.log, torn.offset)
        self.warnings.append(f"{self.folder.log}: a half-written last line was moved to {name}")

    def _index_new(self, events: Sequence[Event], offset: int) -> bytes:
        end, lines = self._end(), []
        root = well_formed(str(self.folder.root))
        for event in map(for_original, events) if self.folder.is_shared else events:
            sealed = seal(event | {"workspace_root": root}, end)
            end = end.after(sealed)
            lines.append(msgspec.json.encode(sealed) + b"\n")
            self.index.add(sealed, offset, len(lines[-1]))
            offset += len(lines[-1])
        self.index.set_fact("end", end)
        return b"".join(lines)

    def _end(self) -> Link:
        return msgspec.json.decode(self.index.fact("end"), type=Link)

    def _lost_head(self) -> str | None:
        head = string(mapping(parse_record(self.folder.read(_HEAD) or b"{}")).get("event_id"))
        return head if head and not self.index.has(head) else None


class _Copies:
    """Finds the turns that conversation-esaa logged after we had. Each of ours answers for one."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._unread: list[Place] = []
        """Most logs have no such turn, so ours are compared only once one comes."""
        self._ours: dict[str, set[str]] = defaultdict(set)

    def is_copy(self, event: Event, place: Place) -> bool:
        if not is_turn(event):
            return False
        if "turn_key" in event:
            self._unread.append(place)
            return False
        for turn in self._log.read(self._unread):
            self._ours[wording_digest(turn)].add(string(turn["turn_key"]))
        self._unread = []
        same = self._ours and self._ours.get(
            wording_digest(with_prose_changed(event, redact_secrets))
        )
        return bool(same and same.pop())


@contextlib.contextmanager
def locked(folder: LogFolder, patience: float = _PATIENCE) -> Iterator[bool]:
    """Gives False, and no lock, for a folder that cannot be written, as in an agent's sandbox."""
    from filelock import FileLock

    with contextlib.ExitStack() as stack:
        try:
            folder.prepare()
            stack.enter_context(FileLock(folder.file("run/log.lock"), patience, mode=0o600))
            if folder.is_shared:
                stack.enter_context(original_lock(folder, patience))
            writable = True
        except TimeoutError:
            raise UserError(
                f"{folder.log}: another process has been writing for {patience:.0f} s", "Try again."
            ) from None
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            writable = False
        yield writable


# START_CONTRACT: open_log
#   PURPOSE: Hold the conversation log, with an index that is up to date, for a `with` block.
#   INPUTS: { folder: LogFolder, write: bool, patience: float }
#   OUTPUTS: { Iterator[Log] }
#   SIDE_EFFECTS: Takes the lock where it can write. Rebuilds a stale index, mending the log, and
#     discards a damaged one.
# END_CONTRACT: open_log
@contextlib.contextmanager
def open_log(
    folder: LogFolder, *, write: bool = False, patience: float = _PATIENCE
) -> Iterator[Log]:
    with locked(folder, patience) as writable:
        if write and not writable:
            raise UserError(f"{folder.log}: cannot be written: no permission")
        path = folder.file(_INDEX)
        try:
            index = _open_index(path) if writable else Index(None)
            with contextlib.closing(index.db):
                log = Log(folder, index)
                if index.fact("stamp") != msgspec.json.encode(_stamp(folder)):
                    log.rebuild_index(mend=writable)
                yield log
        except sqlite3.DatabaseError as error:
            _discard_index(path)
            raise UserError(f"{path}: {error}", "The log is whole. Run this again.") from None


def _open_index(path: Path) -> Index:
    try:
        path.touch(mode=0o600)
        return Index(path)
    except sqlite3.DatabaseError:
        _discard_index(path)
        path.touch(mode=0o600)
        return Index(path)


def _discard_index(path: Path) -> None:
    for file in path.parent.glob(f"{path.name}*"):
        file.unlink(missing_ok=True)


def _stamp(folder: LogFolder) -> list[int]:
    """Whether the store is shared counts too: it decides what is a fault."""
    if not folder.log.exists():
        return []
    state = folder.log.stat()
    return [state.st_ino, state.st_size, state.st_mtime_ns, *([1] if folder.is_shared else [])]
