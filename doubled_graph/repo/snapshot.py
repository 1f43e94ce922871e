# START_MODULE_CONTRACT
#   PURPOSE: A fixed set of files: paths mapped to content. Everything is read through one.
#   SCOPE: The common behaviour, git's index and commits, and edits laid over a snapshot.
#   DEPENDS: M-CORE
#   LINKS: M-REPO
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Edits - new content by path; None deletes
#   UnreadableError - a listed file whose content cannot be had
#   NeverReadError - a file that is not read by design
#   SealedError - a file that is encrypted, or stored outside git
#   blob_id - git's name for some content
#   is_content_of - whether what was read is what was listed
#   Snapshot - the files of a working tree, an index or a commit
#   GitSnapshot - the index or a commit
#   LINK_MODES - git's modes for entries that are not files
#   TOO_LARGE - why a file over the limit is not read
#   read_blobs - files by git's ids for them; a lost object ends the whole job
# END_MODULE_MAP

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import sha1, sha256

from doubled_graph.errors import UserError
from doubled_graph.repo.filters import Filters
from doubled_graph.repo.git import MAX_FILE_BYTES, Git
from doubled_graph.repo.globs import glob_regex, is_glob
from doubled_graph.repo.text import Text, decode

Edits = dict[str, bytes | None]

LINK_MODES = {"120000": "symbolic link", "160000": "submodule"}
TOO_LARGE = f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
_SEALS = {
    b"\0GITCRYPT\0": "git holds it encrypted, and this clone has no key",
    b"version https://git-lfs.github.com/spec/": "git holds only a pointer to it (LFS)",
}


class UnreadableError(UserError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: cannot be read: {cause}")
        self.cause = cause


class NeverReadError(UnreadableError):
    """The cause lies in the content, so it is the same for everyone and no accident."""


class SealedError(NeverReadError):
    """Git holds a pointer or a ciphertext in the file's place."""


def blob_id(content: bytes, length: int = 40) -> str:
    """`length` is 64 in a SHA-256 repository."""
    digest = (sha1 if length == 40 else sha256)(b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def is_content_of(content_id: str, content: bytes) -> bool:
    """False when the file changed after it was listed: caching that would outlive the edit."""
    return content_id in (
        blob_id(content, len(content_id)),
        b"\r\n" in content and blob_id(content.replace(b"\r\n", b"\n"), len(content_id)),
    )


class Snapshot:
    """Regular files only, by path relative to the project's root. Alone, it is the empty one."""

    def __init__(
        self, label: str, ids: dict[str, str] | None = None, links: dict[str, str] | None = None
    ) -> None:
        self.label = label
        self.commit = ""
        """Empty unless it is one."""
        self.links = links or {}
        """Symbolic links and submodules, which are never followed, with what each is."""
        self.unread: dict[str, UnreadableError] = {}
        """Every file that was asked for in vain, whatever its reader then made of that."""
        self._ids = ids or {}  # "" until the content has been hashed
        self._held: dict[str, bytes] = {}
        self._changes: dict[Snapshot, list[str]] = {}

    def __contains__(self, path: object) -> bool:
        return path in self._ids

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._ids)

    @cached_property
    def folders(self) -> frozenset[str]:
        """Every folder that holds a file, at any depth; the root is ""."""
        found = {""}
        for folder in {path.rpartition("/")[0] for path in self._ids}:
            while folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return frozenset(found)

    def under(self, folder: str) -> list[str]:
        if not (folder := folder.rstrip("/")):
            return self.paths
        # "0" is the character after "/".
        first, last = (bisect_left(self.paths, folder + edge) for edge in "/0")
        return self.paths[first:last]

    def ending_in(self, *endings: str) -> list[str]:
        return [path for path in self.paths if path.endswith(endings)]

    def matching(self, path: str) -> list[str]:
        """The files that a file name, a folder or a glob covers."""
        if not is_glob(path):
            return [path] if path in self else self.under(path)
        fixed = re.split(r"[*?]", path)[0].rpartition("/")[0]
        patterns = (glob_regex(path), glob_regex(f"{path}/**"))
        return [file for file in self.under(fixed) if any(p.fullmatch(file) for p in patterns)]

    def is_linked(self, path: str) -> bool:
        """Whether the path is, holds or lies in a link or a submodule, whose content is unknown."""
        return any(
            f"{path}/".startswith(f"{link}/") or link.startswith(f"{path}/") for link in self.links
        )

    def content_id(self, path: str) -> str:
        """Equal ids mean equal content, across snapshots too."""
        if not self._ids[path]:
            self._ids[path] = blob_id(self.read(path))
        return self._ids[path]

    def digest(self) -> str:
        """Equal for two snapshots that hold the same files."""
        listing = "\0".join(f"{path}\0{self.content_id(path)}" for path in self.paths)
        return sha256(listing.encode(errors="surrogateescape")).hexdigest()

    def read(self, path: str) -> bytes:
        if path not in self._ids:
            raise UnreadableError(path, f"it is not in {self.label}")
        content = self._held.get(path)
        if content is None:
            fetched = self.read_many([path])[path]
            if isinstance(fetched, UnreadableError):
                raise fetched
            content = self._held[path] = fetched
        return content

    def files_read(self) -> list[str]:
        return list(self._held)

    def read_many(self, paths: Iterable[str]) -> dict[str, bytes | UnreadableError]:
        """One trip for many files, which are not kept in memory."""
        wanted = list(paths)
        fetched = self._fetch([path for path in wanted if path not in self._held])
        for path, content in fetched.items():
            if isinstance(content, bytes) and content.startswith(tuple(_SEALS)):
                cause = next(cause for seal, cause in _SEALS.items() if content.startswith(seal))
                content = fetched[path] = SealedError(path, cause)
            if isinstance(content, UnreadableError) and path in self._ids:
                self.unread[path] = content
        return {path: self._held[path] if path in self._held else fetched[path] for path in wanted}

    def preload(self, paths: Iterable[str]) -> None:
        """Make later reads of these files free; each costs a git process otherwise."""
        for path, content in self.read_many(path for path in paths if path in self._ids).items():
            if isinstance(content, bytes):
                self._held[path] = content

    def text(self, path: str, declared_encoding: str | None = None) -> Text:
        return decode(path, self.read(path), declared_encoding)

    def changed_from(self, base: "Snapshot") -> list[str]:
        """The paths that were added, removed or given other content."""
        if base not in self._changes:
            old, new = base._ids, self._ids
            suspects = [path for path, blob in new.items() if not blob or blob != old.get(path)]
            changed = [path for path in suspects if path not in old or self._differs(path, base)]
            self._changes[base] = sorted([*changed, *(old.keys() - new.keys())])
        return list(self._changes[base])

    def has_paths_of(self, other: "Snapshot") -> bool:
        """Whether the two differ in nothing but the content of files."""
        return self._ids.keys() == other._ids.keys() and self.links == other.links

    def _differs(self, path: str, base: "Snapshot") -> bool:
        try:
            return self.content_id(path) != base.content_id(path)
        except UnreadableError:
            return True

    def with_edits(self, edits: Mapping[str, bytes | None]) -> "Snapshot":
        """This snapshot as it would be after the edits. Nothing is written."""
        return _Edited(self, edits)

    def _fetch(self, paths: list[str]) -> dict[str, bytes | UnreadableError]:
        return {path: UnreadableError(path, f"it is not in {self.label}") for path in paths}


class _Edited(Snapshot):
    def __init__(self, base: Snapshot, edits: Mapping[str, bytes | None]) -> None:
        written = {path: content for path, content in edits.items() if content is not None}
        kept = {path: blob for path, blob in base._ids.items() if path not in edits}
        super().__init__(base.label, kept | dict.fromkeys(written, ""), base.links)
        self._base, self._held = base, written

    def _fetch(self, paths: list[str]) -> dict[str, bytes | UnreadableError]:
        return self._base.read_many(paths)


class GitSnapshot(Snapshot):
    def __init__(
        self, git: Git, label: str, entries: Iterable[tuple[str, str, str]], commit: str = ""
    ) -> None:
        super().__init__(label)
        self._git, self.commit = git, commit
        for path, mode, blob in entries:
            if mode in LINK_MODES:
                self.links[path] = LINK_MODES[mode]
            else:
                self._ids[path] = blob

    @classmethod
    def of_commit(cls, git: Git, commit: str, label: str = "") -> "GitSnapshot":
        records = git.records("ls-tree", "-r", "-z", commit, may_fetch=True)
        rows = (record.partition("\t") for record in records)
        entries = ((path, head[:6], head.rpartition(" ")[2]) for head, _, path in rows)
        return cls(git, label or f"commit {commit[:8]}", entries, commit)

    @classmethod
    def of_index(cls, git: Git) -> "GitSnapshot":
        rows = [record.partition("\t") for record in git.records("ls-files", "--stage", "-z")]
        if unmerged := next((path for head, _, path in rows if head[-1] != "0"), None):
            raise UserError(
                f"{unmerged}: has a merge conflict that is not resolved",
                "Resolve it and `git add` it, then run this again.",
            )
        return cls(git, "the index", ((path, head[:6], head[7:-2]) for head, _, path in rows))

    def _fetch(self, paths: list[str]) -> dict[str, bytes | UnreadableError]:
        found = read_blobs(self._git, {path: self._ids[path] for path in paths})
        for path in self._filters.among(paths):
            if isinstance(found[path], bytes):
                found[path] = self._filters.as_checked_out(path, self._ids[path])
        return found

    @cached_property
    def _filters(self) -> Filters:
        return Filters(self._git, self._ids)


def read_blobs(git: Git, ids: Mapping[str, str]) -> dict[str, bytes | UnreadableError]:
    return {
        path: NeverReadError(path, TOO_LARGE) if content is None else content
        for path, content in git.blobs(ids).items()
    }
