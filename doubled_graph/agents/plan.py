# START_MODULE_CONTRACT
#   PURPOSE: Collects changes to agents' settings, in the project and in the user's folders.
#   SCOPE: Nothing is written until `apply`. A file that cannot be edited is reported.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-AGENTS
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Problem - a file that was left alone, and what to paste into it
#   Plan - the changes, what could not be done, and what the user still has to do
# END_MODULE_MAP

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from doubled_graph.agents.model import Place
from doubled_graph.errors import UserError
from doubled_graph.repo.formats.protocol import FormatError
from doubled_graph.repo.snapshot import Edits
from doubled_graph.repo.system import real_path
from doubled_graph.repo.text import Text, UndecodableError, decode
from doubled_graph.repo.writes import apply_edits, diff_edits


class Problem(Struct, frozen=True):
    file: str
    line: int | None
    cause: str
    snippet: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        advice = f" Fix it and run this again, or add by hand:\n{self.snippet}"
        return f"{place}: {self.cause}. It was left alone.{advice if self.snippet else ''}"


class Plan:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.edits: Edits = {}
        """To project files, by path from the root."""
        self.user_edits: dict[Path, bytes | None] = {}
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    @property
    def paths(self) -> list[str]:
        return sorted([*self.edits, *map(str, self.user_edits)])

    @property
    def deleted(self) -> list[str]:
        edits = (*self.edits.items(), *self.user_edits.items())
        return [str(path) for path, content in edits if content is None]

    def read(self, place: Place, file: str) -> str | None:
        text = self._decoded(place, file)
        return text.content if text else None

    def edit(
        self, place: Place, file: str, change: Callable[[str | None], str | None], snippet: str = ""
    ) -> None:
        """`change` maps the file's text to its new text; None is a file that does not exist."""
        try:
            text = self._decoded(place, file)
            old = text.content if text else None
            if (new := change(old)) != old:
                self._record(place, file, None if new is None else (text or Text("")).encode(new))
        except (FormatError, UserError) as error:
            shown = file if place.scope == "project" else str(place.root / file)
            problem = Problem(shown, getattr(error, "line", None), str(error), snippet)
            if problem not in self.problems:
                self.problems.append(problem)

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def diff(self) -> str:
        outside = (
            diff_edits(Path(path.anchor), {path.relative_to(path.anchor).as_posix(): content})
            for path, content in self.user_edits.items()
        )
        return diff_edits(self.root, self.edits) + "".join(outside)

    def apply(self) -> None:
        apply_edits(self.root, self.edits)
        for path, content in self.user_edits.items():
            apply_edits(path.parent, {path.name: content})

    def _target(self, place: Place, file: str) -> Path:
        """Through symbolic links: CLAUDE.md is often one, and so are a user's dotfiles."""
        target = real_path(place.root / file)
        if place.scope == "project" and not target.is_relative_to(self.root):
            raise FormatError("it leads outside the repository")
        return target

    def _record(self, place: Place, file: str, content: bytes | None) -> None:
        target = self._target(place, file)
        if place.scope == "project":
            self.edits[target.relative_to(self.root).as_posix()] = content
        else:
            self.user_edits[target] = content

    def _decoded(self, place: Place, file: str) -> Text | None:
        target = self._target(place, file)
        planned = {self.root / path: content for path, content in self.edits.items()}
        planned |= self.user_edits
        try:
            content = planned[target] if target in planned else target.read_bytes()
            return None if content is None else decode(file, content)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise FormatError(f"it cannot be read: {error.strerror or error}") from None
        except UndecodableError as error:
            raise FormatError(error.cause, error.line) from None
