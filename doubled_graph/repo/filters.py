# START_MODULE_CONTRACT
#   PURPOSE: Files that git stores in another form than they have on disk, as with git-crypt.
#   SCOPE: Which they are, and their content. LFS is left alone, since its filter downloads.
#   DEPENDS: M-CORE
#   LINKS: M-REPO
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Filters - the clean and smudge filters of one checkout
# END_MODULE_MAP

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from doubled_graph.errors import LostContentError, UserError
from doubled_graph.repo.git import Git

_ATTRIBUTES = ".gitattributes"


class Filters:
    def __init__(self, git: Git, listed: Iterable[str]) -> None:
        """`listed` are all the paths of the project."""
        self._git, self._listed = git, listed

    def among(self, paths: list[str]) -> list[str]:
        if not paths or not self._are_used:
            return []
        asked = os.fsencode("\0".join(paths))
        fields = self._output(paths[0], "check-attr", "-z", "--stdin", "filter", stdin=asked)
        values = zip(paths, fields.split(b"\0")[2::3], strict=True)
        return [path for path, name in values if name not in (b"unspecified", b"unset", b"lfs")]

    def as_checked_out(self, path: str, blob: str) -> bytes:
        return self._output(path, "cat-file", "--filters", f"--path={self._git.prefix}{path}", blob)

    @cached_property
    def _are_used(self) -> bool:
        """Spares most projects a git process for every read."""
        git = self._git
        above = (folder for folder in git.root.parents if folder.is_relative_to(git.top))
        files = [git.common_dir / "info/attributes", *(folder / _ATTRIBUTES for folder in above)]
        files += (git.root / path for path in self._listed if path.endswith(_ATTRIBUTES))
        for file in files:
            with suppress(FileNotFoundError, NotADirectoryError):
                if not file.is_symlink() and re.search(rb"\sfilter=(?!lfs\s)", file.read_bytes()):
                    return True
        return False

    def _output(self, path: str, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            return self._git.output(*arguments, stdin=stdin)
        except UserError as error:
            message = f"{path}: git cannot give its content, so nothing was concluded: {error}"
            raise LostContentError(message, f"Fix the filter that {_ATTRIBUTES} names.") from None
