# START_MODULE_CONTRACT
#   PURPOSE: Reads and checks `.grace/doubled-graph.toml`: the phase and the settings.
#   SCOPE: Every mistake is reported at once, each with its line.
#   DEPENDS: M-CORE, M-REPO
#   LINKS: M-PROJECT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   SETTINGS_FILE - where they are kept
#   FORMAT_VERSION - the version of that file that this release writes
#   Phase - migration or post_migration
#   Level - what a kind of finding can be set to
#   Override - severities for some paths
#   Settings - the values, with their defaults
#   SettingsError - a file that cannot be used
#   read_settings - the settings of a snapshot
# END_MODULE_MAP

import re
import tomllib
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct, ValidationError, convert
from msgspec.structs import fields, replace

from doubled_graph.errors import UserError, did_you_mean
from doubled_graph.kinds import DRIFT_KINDS, LINT_FAMILIES
from doubled_graph.repo.globs import matches_any
from doubled_graph.repo.snapshot import Snapshot

SETTINGS_FILE = ".grace/doubled-graph.toml"
FORMAT_VERSION = 1

Phase = Literal["migration", "post_migration"]
Level = Literal["error", "warning", "off"]


class Override(Struct, frozen=True, forbid_unknown_fields=True):
    paths: tuple[str, ...]
    severity: dict[str, Level]


class Settings(Struct, frozen=True, kw_only=True):
    version: int = FORMAT_VERSION
    """The format of this file. A newer one is refused."""
    phase: Phase = "post_migration"
    """Whether every module is enforced. Change it with `phase set`."""
    exclude: tuple[str, ...] = ()
    """Files that are not checked at all."""
    include: tuple[str, ...] = ()
    """Files that are source, whatever `exclude`, their names or their headers suggest."""
    tests: tuple[str, ...] = ()
    """Files that are tests, beyond those that each language recognises."""
    generated: tuple[str, ...] = ()
    """Files that a tool writes, beyond those whose headers or `.gitattributes` say so."""
    source_roots: tuple[str, ...] = ()
    """Folders that Python imports start from, beyond those that are found."""
    type_only_dependencies: bool = True
    """A type-only import must be declared."""
    type_only_cycles: bool = False
    """A type-only import can close a cycle."""
    block_on_bookkeeping: bool = True
    """If false, the hook fixes what `check --fix` would, and a file needs no contract."""
    require_contracts: tuple[str, ...] = ()
    """Modules or paths whose files need a contract even then; `["*"]` is all."""
    require_function_contracts: bool = False
    """A public function with no contract is `markup_missing`."""
    severity: dict[str, Level] = {}
    """`"error"`, `"warning"` or `"off"`, by kind of drift or lint code."""
    overrides: tuple[Override, ...] = ()
    """Severities for some `paths`; the last that matches wins."""

    def level(self, kind: str, path: str) -> Level | None:
        """What the settings make of a kind of finding at a path; None leaves its default."""
        tables = [o.severity for o in reversed(self.overrides) if matches_any(o.paths, path)]
        names = (kind, kind.partition(".")[0] + ".*")
        return next(
            (t[name] for t in (*tables, self.severity) for name in names if name in t), None
        )


class SettingsError(UserError):
    pass


# START_CONTRACT: read_settings
#   PURPOSE: Read and validate a snapshot's settings, or give the defaults where it has none.
#   INPUTS: { snapshot: Snapshot }
#   OUTPUTS: { Settings }
#   SIDE_EFFECTS: Raises SettingsError, with the line of each mistake.
# END_CONTRACT: read_settings
def read_settings(snapshot: Snapshot) -> Settings:
    if SETTINGS_FILE not in snapshot:
        return Settings()
    text = snapshot.text(SETTINGS_FILE).content
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        place = line[1] if line else text.rstrip().count("\n") + 1
        raise SettingsError(f"{SETTINGS_FILE}:{place}: not valid TOML: {error}") from None
    if isinstance(version := values.get("version"), int) and version > FORMAT_VERSION:
        raise SettingsError(
            f"{SETTINGS_FILE}:{_line_of(text, 'version')}: format version {version} is newer "
            f"than this release reads ({FORMAT_VERSION})",
            "Upgrade doubled-graph.",
        )
    values = _with_dotted_codes(values)
    if mistakes := sorted((_line_of(text, key), cause) for key, cause in _mistakes(values)):
        raise SettingsError("\n".join(f"{SETTINGS_FILE}:{n}: {cause}" for n, cause in mistakes))
    settings = convert(values, Settings)
    roots = (
        root.replace("\\", "/").removeprefix("./").strip("/") for root in settings.source_roots
    )
    return replace(settings, source_roots=tuple("" if root == "." else root for root in roots))


def _with_dotted_codes(value: Any, key: str = "") -> Any:
    """TOML reads an unquoted `markup.invalid-role` as a nested table."""
    if isinstance(value, list):
        return [_with_dotted_codes(item) for item in value]
    if not isinstance(value, dict):
        return value
    if key != "severity":
        return {name: _with_dotted_codes(item, name) for name, item in value.items()}
    flat = {}
    for name, item in value.items():
        nested = _with_dotted_codes(item, key) if isinstance(item, dict) else None
        flat.update({f"{name}.{k}": v for k, v in nested.items()} if nested else {name: item})
    return flat


def _mistakes(values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    types = {field.name: field.type for field in fields(Settings)}
    for key, value in values.items():
        if key not in types:
            yield key, f"unknown setting {key!r}. {did_you_mean(key, types)}".strip()
        elif key == "phase" and value not in ("migration", "post_migration"):
            yield key, f'phase is {value!r}; it must be "migration" or "post_migration"'
        elif key == "severity" and isinstance(value, dict):
            yield from _severity_mistakes(value)
        else:
            try:
                checked = convert(value, types[key])
            except ValidationError as error:
                yield key, f"bad value for {key}: {error}"
                continue
            if key in ("exclude", "include", "tests", "generated", "require_contracts"):
                yield from _pattern_mistakes(key, checked)
            for override in checked if key == "overrides" else ():
                yield from _pattern_mistakes("paths", override.paths)
                yield from _severity_mistakes(override.severity)


def _pattern_mistakes(key: str, patterns: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """What other tools understand would match nothing here, and nobody would notice."""
    for pattern in patterns:
        if pattern.startswith("!"):
            yield key, f"{pattern!r}: a pattern cannot be negated; `include` overrules the others"
        elif re.search(r"\{[^{}]*,[^{}]*\}", pattern):
            yield key, f"{pattern!r}: braces are not expanded; write one pattern for each choice"


def _severity_mistakes(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for kind, level in table.items():
        family, dot, _ = kind.partition(".")
        if kind in Settings.__struct_fields__:
            yield kind, f"{kind} is a setting; move it above the first [table] of the file"
        elif kind not in DRIFT_KINDS and not (dot and family in LINT_FAMILIES):
            yield (
                kind,
                f"unknown kind of finding {kind!r}. {did_you_mean(kind, DRIFT_KINDS)}".strip(),
            )
        elif level not in ("error", "warning", "off"):
            yield kind, f'{kind} is {level!r}; it must be "error", "warning" or "off"'


def _line_of(text: str, key: str) -> int:
    found = re.search(rf"^[^#\n]*?(?<![\w.-]){re.escape(key)}[\"']?\s*[=\].]", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1
