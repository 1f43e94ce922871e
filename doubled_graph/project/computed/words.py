# START_MODULE_CONTRACT
#   PURPOSE: Tells which files hold an identifier.
#   SCOPE: The index by name that lets calls be resolved on demand.
#   DEPENDS: none
#   LINKS: M-COMPUTED
#   MAP_MODE: SUMMARY
#   CHECKED: 2026-12-31
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   words_of - one file's words, as they are cached
#   listed_in - the same words, as a set
#   as_indexed - a name, as the index spells it
# END_MODULE_MAP

from collections import defaultdict
from itertools import compress
from zlib import crc32

_SEPARATORS_TO_SPACES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_$" else 32 for byte in range(256)
)
_FILTER_BYTES = 1024
# Building the inverted index costs about as much as this many scans.
_SCANS_BEFORE_INDEXING = 1000
_ONLY_BIT = {1 << n: bytes(byte & 1 << n for byte in range(256)) for n in range(8)}


def words_of(source: bytes) -> bytes:
    """A Bloom filter, which spares most files the search, and then the words between spaces."""
    found = set(source.translate(_SEPARATORS_TO_SPACES).split())
    if b"$" in source:  # part of a name in JavaScript, but the start of one in a Kotlin string
        found.update(b" ".join(found).replace(b"$", b" ").split())
    words = sorted(found)
    bits = bytearray(_FILTER_BYTES)
    for place, bit in map(_filter_bit, words):
        bits[place] |= bit
    return b"%b %b " % (bytes(bits), b" ".join(words))


def listed_in(words: bytes) -> set[bytes]:
    return set(words[_FILTER_BYTES:].split())


def holds_any(words: bytes, *wanted: str) -> bool:
    return any(words.find(b" %b " % as_indexed(word), _FILTER_BYTES) > 0 for word in wanted)


def as_indexed(word: str) -> bytes:
    return word.lstrip("#").encode(errors="replace")


def _filter_bit(word: bytes) -> tuple[int, int]:
    checksum = crc32(word)
    return (checksum >> 3) % _FILTER_BYTES, 1 << (checksum & 7)


class WordIndex:
    def __init__(self, words_by_file: dict[str, bytes]) -> None:
        self._files = [(path, words) for path, words in words_by_file.items() if words]
        self._filters = b"".join(words[:_FILTER_BYTES] for _, words in self._files)
        self._scans = 0
        self._inverted: dict[bytes, list[str]] = defaultdict(list)

    def files_with(self, word: str) -> list[str]:
        wanted = as_indexed(word)
        self._scans += 1
        if self._scans < _SCANS_BEFORE_INDEXING:
            needle, (place, bit) = b" %b " % wanted, _filter_bit(wanted)
            # One slice takes that byte of every filter, with no loop in Python.
            may_hold = self._filters[place::_FILTER_BYTES].translate(_ONLY_BIT[bit])
            likely = compress(self._files, may_hold)
            return [path for path, words in likely if words.find(needle, _FILTER_BYTES) > 0]
        if not self._inverted:
            for path, words in self._files:
                for each in listed_in(words):
                    self._inverted[each].append(path)
        return self._inverted.get(wanted, [])
