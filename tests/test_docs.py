"""The manual stays true: references match the code, links lead somewhere, commands exist."""

import re
import shlex
from pathlib import Path

import pytest

from doubled_graph.cli.arguments import build_parser
from doubled_graph.cli.parser import subcommands_of
from doubled_graph.cli.table import SUMMARIES
from scripts.reference import pages

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def test_the_reference_pages_match_the_code():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run: python -m scripts.reference"


def links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in link]


def headings(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        name, _, fragment = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not fragment or fragment in headings(target), link


def test_every_page_of_the_docs_is_listed():
    listed = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/**/*.md")) <= listed


def test_pages_that_the_code_names_exist():
    sources = [*ROOT.glob("doubled_graph/**/*.py"), *ROOT.glob("prompts/*.md"), *PAGES]
    texts = (path.read_text("utf-8") for path in sources)
    named = {name for text in texts for name in re.findall(r"(?<![\w/])docs/[a-z-]+\.md", text)}
    assert not {name for name in named if not (ROOT / name).exists()}


@each_page
def test_nothing_is_installed_by_the_name_that_another_program_has(page):
    by_name = r"(?:install|uvx|pipx run)(?: -\S+)* ['\"]?doubled[-_]graph"
    code = re.findall(r"(?s)```.*?```|`[^`\n]*`", page.read_text("utf-8"))
    assert not re.findall(by_name, "\n".join(code))


def test_every_argument_is_explained():
    rows = (ROOT / "docs/commands.md").read_text("utf-8").splitlines()
    assert not [row for row in rows if row.endswith("` | |")]


@each_page
def test_commands_and_flags_that_are_shown_exist(page):
    shown = r"(?m)(?:^[ $]*|`|&& )doubled-graph ([a-z][^`\n]*?)(?=`|\s+[#|>&]|$)"
    text = page.read_text("utf-8")
    code = re.findall(r"(?s)```.*?```|`[^`\n]*`|\n    [^\n]*", text)
    for line in re.findall(shown, "\n".join(code)):
        name, *words = shlex.split(re.sub(r" (?:<|\\\|) .*|\\$", "", line))
        assert name in SUMMARIES, line
        parser = build_parser(name, "")
        while words and (children := subcommands_of(parser)) and words[0][0] != "-":
            assert words[0] in children, line
            parser = children[words.pop(0)]
        flags = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert flags <= parser._option_string_actions.keys(), line
        # A bare name or a synopsis is only a mention. The rest must work when pasted.
        if words and not re.search(r"--help|\[--|\\$| \.\.\.", line):
            try:
                parser.parse_args(words)
            except SystemExit:
                pytest.fail(line)
