"""Writes the reference pages from the code: `python -m scripts.reference`."""

import ast
import inspect
import json
import re
from argparse import SUPPRESS, Action, ArgumentParser
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from msgspec.structs import fields

from doubled_graph.cli.arguments import build_parser
from doubled_graph.cli.parser import subcommands_of
from doubled_graph.cli.table import COMMANDS
from doubled_graph.kinds import DRIFT_KINDS
from doubled_graph.project.settings import Settings
from doubled_graph.queries.explanations import explanations

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Written by `python -m scripts.reference`; edit the code instead. -->"
EVERYWHERE = ("help", "repo", "format")
COMMANDS_INTRODUCTION = """\
Every command works from any subfolder, and takes `--repo DIR` and `--help`. Results go to standard
output as text, or as JSON with `--json`, and warnings go to standard error. The exit code is 0 if
nothing blocks, 1 if something blocks or was not found, and 2 if the job could not be done."""


def pages() -> dict[Path, str]:
    settings = DOCS / "settings.md"
    table = rf"(?<={re.escape(NOTICE)}\n\n)(?:\|.*\n)*"
    return {
        DOCS / "commands.md": _page("Commands", COMMANDS_INTRODUCTION, *_commands()),
        DOCS / "findings.md": _page("Findings", *_findings()),
        settings: re.sub(table, lambda _: "".join(_settings()), settings.read_text("utf-8")),
    }


def _page(title: str, *blocks: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *blocks]) + "\n"


def _commands() -> Iterator[str]:
    for group, commands in COMMANDS.items():
        yield f"## {group}"
        for name, summary in commands.items():
            yield from _command(name, build_parser(name, summary))


def _command(name: str, parser: ArgumentParser) -> Iterator[str]:
    if children := subcommands_of(parser):
        for child_name, child in children.items():
            yield from _command(f"{name} {child_name}", child)
        return
    summary = parser.description or ""
    yield f"### {name}\n\n{_prose(summary[:1].upper() + summary[1:])}."
    if rows := [_argument(action) for action in parser._actions if _is_worth_a_row(action)]:
        yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows])
    if examples := [line.strip() for line in (parser.epilog or "").splitlines()[1:]]:
        yield "\n".join(["```sh", *examples, "```"])


def _is_worth_a_row(action: Action) -> bool:
    has_own_formats = action.dest == "format" and {*(action.choices or ())} - {"text", "json"}
    return action.help != SUPPRESS and (action.dest not in EVERYWHERE or bool(has_own_formats))


def _argument(action: Action) -> str:
    value = action.metavar or "/".join(map(str, action.choices or ())) or action.dest.upper()
    written = [", ".join(action.option_strings), "" if action.nargs == 0 else str(value)]
    meaning = _prose((action.help or "").replace("%%", "%"))
    return f"| `{' '.join(filter(None, written))}` | {meaning} |".replace("|  |", "| |")


def _findings() -> Iterator[str]:
    yield (
        "`doubled-graph explain KIND` prints the same text. "
        "You can change the severity of a kind in the [settings](settings.md#settings)."
    )
    texts = explanations()
    yield "## Drift"
    for kind in DRIFT_KINDS:
        yield f"### {kind}\n\n{_prose(texts.pop(kind))}"
    yield "## Lint and health"
    rows = (
        f"| `{code}` | {_prose(' '.join(text.split()))} |" for code, text in sorted(texts.items())
    )
    yield "\n".join(["| Code | Meaning |", "|---|---|", *rows])


def _settings() -> Iterator[str]:
    yield "| Setting | Default | Meaning |\n|---|---|---|\n"
    (definition,) = ast.parse(inspect.getsource(Settings)).body
    meanings = {
        field.target.id: " ".join(after.value.value.split())
        for field, after in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }
    for field in fields(Settings):
        default = json.dumps(getattr(Settings(), field.name))
        yield f"| `{field.name}` | `{default}` | {_prose(meanings[field.name])} |\n"


def _prose(text: str) -> str:
    """Escapes what Markdown would take for a tag, a table cell or emphasis."""
    pieces = re.split(r"(`[^`]*`)", text)
    pieces[::2] = (re.sub(r"[<*]", r"\\\g<0>", plain) for plain in pieces[::2])
    return "".join(pieces).replace("|", r"\|")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
