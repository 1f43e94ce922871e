# START_MODULE_CONTRACT
#   PURPOSE: Keeps what one check has resolved for the next, as far as no edit can have changed it.
#   SCOPE: Other paths, or an edit to a config or to what importers see of a file, start afresh.
#   DEPENDS: M-LANGUAGES, M-REPO
#   LINKS: M-COMPUTED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   KeptImports - recalls them when it is made, and saves them after each job
# END_MODULE_MAP

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from msgspec import DecodeError, Struct, msgpack

from doubled_graph.languages.table import has_graph, language_name, load_language
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.sources import Resolved, SnapshotSources
from doubled_graph.repo.snapshot import UnreadableError

_ASPECT, _KEY = "imports", b"last"
_GROWTH_WORTH_SAVING = 1.02


class _Kept(Struct, array_like=True):
    paths_digest: bytes
    code: dict[str, str]
    """The content id of every source file."""
    configs: dict[str, str]
    """And of each other file that had been read, such as a tsconfig."""
    resolved: Resolved


class KeptImports:
    def __init__(self, sources: SnapshotSources, cache: FactCache, *, only_read: bool) -> None:
        self._sources, self._cache, self._only_read = sources, cache, only_read
        paths = (path for paths in sources.by_language.values() for path in paths)
        code = {path: _id(sources, path) for path in paths}
        self._now = _Kept(sources.paths_digest, code, {}, sources.resolved)
        _recall(sources, cache, self._now)
        self._saved = len(sources.resolved)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        yield
        sources, now = self._sources, self._now
        # Writing it all again costs more than resolving a few files again.
        if self._only_read or len(now.resolved) <= self._saved * _GROWTH_WORTH_SAVING:
            return
        # A fault is reported by whoever meets it, so the next run must meet it too.
        if sources.is_consistent and not (sources.snapshot.unread or sources.config_problems()):
            read = {*sources.snapshot.files_read(), *sources.read_by_frameworks} - now.code.keys()
            now.configs |= {p: _id(sources, p) for p in read if not p.startswith(".grace/")}
            with suppress(UnicodeError):  # a file name that is not Unicode costs only the caching
                self._cache.put([(_ASPECT, _KEY, msgpack.encode(now))])
            self._saved = len(now.resolved)


def _recall(sources: SnapshotSources, cache: FactCache, now: _Kept) -> None:
    try:
        old = msgpack.decode(cache.get(_ASPECT, [_KEY])[_KEY], type=_Kept)
    except (KeyError, DecodeError, UnicodeError):
        return
    if old.paths_digest != now.paths_digest:
        return
    if any(_id(sources, path) != was for path, was in old.configs.items()):
        return
    edited = {path: was for path, was in old.code.items() if now.code[path] != was}
    if not all(_looks_the_same(sources, path, was) for path, was in edited.items()):
        return
    now.configs |= old.configs
    now.resolved.imported |= {
        p: uses for p, uses in old.resolved.imported.items() if p not in edited
    }
    if not edited:  # these can rest on anything in any file
        now.resolved.wired |= old.resolved.wired
        now.resolved.origins |= old.resolved.origins


def _looks_the_same(sources: SnapshotSources, path: str, earlier_id: str) -> bool:
    name, old = language_name(path), sources.earlier_facts(path, earlier_id)
    if not name or not has_graph(name) or old is None:
        return False
    seen = partial(load_language(name).seen_by_importers, sources, path)
    return (before := seen(old)) is not None and before == seen(sources.facts(path))


def _id(sources: SnapshotSources, path: str) -> str:
    snapshot = sources.snapshot
    was_needed = path in snapshot.unread
    try:
        return snapshot.content_id(path)
    except (KeyError, UnreadableError):
        if not was_needed:  # an excluded file may be unreadable without spoiling the verdict
            snapshot.unread.pop(path, None)
        return ""
