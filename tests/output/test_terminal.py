import subprocess
import sys

import pytest

from doubled_graph.output import progress as progress_line
from doubled_graph.project.computed import progress
from tests.shop import CODE, MODULES, WITHOUT_ANCHORS, Shop


def test_a_finding_shows_its_line_and_the_ways_out(repo):
    lines = Shop.open(repo).cross().run("check").out.splitlines()
    assert lines[0].startswith("ui/menu.py:1: error undeclared_dependency: M-UI imports db.rows,")
    assert lines[1:3] == ["  1 | import db.rows", "    |        ^^^^^^^"]
    assert "doubled-graph drift accept" in lines[3]


def test_a_long_line_is_cut_around_the_import_and_obeys_no_escape(folder):
    line = f"x = '{'я' * 300}\x1b[2J'; import db.rows"
    folder.write(CODE | {"ui/a\nb.py": f"{line}\n"}).declare(MODULES, settings=WITHOUT_ANCHORS)
    head, source, carets = folder.run("check").out.splitlines()[:3]
    assert head.startswith("ui/a\\nb.py:1: error") and source.endswith("\\x1b[2J'; import db.rows")
    assert len(source) < 120 and source.index("db.rows") == carets.index("^")


def test_the_next_commands_are_shown_once_for_many_alike(repo):
    shop = Shop.open(repo).cross(statement="from db import rows").cross("tax/rates.py")
    shop.write({"lone/a.py": "import db.rows\n"})
    shop.declare(MODULES | {"M-LONE": "lone"}, settings=WITHOUT_ANCHORS)
    text, last = shop.run("check").out, shop.findings()[-1]["id"]
    assert (
        text.count("drift accept") == 1 and f"the same commands apply, with the id {last}" in text
    )
    assert "1 | from db import rows\n    |                ^^^^\n" in text


@pytest.mark.parametrize(
    "command",
    ["brief", "brief --audit", "brief --quiz", "module show M-DB", "impact tax/rates.py",
     "context M-DB", "gate list", "impact --diff uncommitted", "file show tax/rates.py"],
)  # fmt: skip
def test_a_files_name_cannot_pass_for_a_line(repo, command):
    shop = Shop.open(repo, "migration")
    shop.write({f"{top}\nFORGED.py": "import tax.rates\nx = 1\n" for top in ("db/a", "b")})
    outcome = shop.run(*command.split())
    assert outcome.code == 0 and "\nFORGED" not in outcome.text


def test_grace_that_is_not_committed_is_not_called_missing(repo):
    repo.write(CODE).commit()
    outcome = repo.declare(MODULES).run("check", "--scope", "branch")
    assert outcome.code == 2 and "commit it" in outcome.err and "setup" not in outcome.err


def test_a_long_list_is_summarised(folder):
    folder.write({f"ui/f{n}.py": "x = 1\n" for n in range(30)}).declare({"M-UI": "ui"}, "migration")
    text = folder.run("check").out
    assert text.count("to do markup_missing") == 3 and "... and 27 more markup_missing" in text
    assert "     30  to do     markup_missing" in text
    assert folder.run("check", "--verbose").out.count("to do markup_missing") == 30


@pytest.mark.parametrize(
    ("files", "settings", "remedy"),
    [
        ({}, "", "annotate"),
        ({"ui/menu.py": "import db.rows\n"}, WITHOUT_ANCHORS, "sync"),
        ({"ui/menu.py": "def broken(:\nimport (\n"}, WITHOUT_ANCHORS, None),
    ],
)
def test_the_summary_suggests_only_what_mends(folder, files, settings, remedy):
    folder.write(CODE | files).declare(MODULES, "migration", settings)
    summary = folder.run("check").out.rpartition("\n\n")[2]
    assert "to do" in summary
    assert [line.split()[-1] for line in summary.splitlines()[1:]] == [remedy] * bool(remedy)
    if remedy:
        folder.run(remedy)
        assert "to do" not in folder.run("check").out


def test_progress_is_drawn_on_stderr_and_wiped(folder, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress_line, "_QUIET_SECONDS", 0)
    progress_line.show_progress()
    try:
        outcome = folder.write(CODE).run("graph", "--level", "file")
    finally:
        progress.listeners.clear()
    assert "\rParsing 1 of 9 files" in outcome.err and outcome.err.endswith("  \r")
    assert "Parsing" not in outcome.out


def imported_by(repo, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "doubled_graph", *arguments]
    lines = subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stderr
    return {line.rpartition("|")[2].strip() for line in lines.splitlines()}


def test_start_up_imports_only_what_it_needs(repo):
    shop = Shop.open(repo)
    shop.cross().git("add", "--all")
    assert not {"argparse", "msgspec"} & imported_by(shop, "--version")
    staged = imported_by(shop, "check", "--scope", "staged")
    assert "doubled_graph.output.findings" in staged
    assert not {"networkx", "doubled_graph.output.report", "doubled_graph.queries"} & staged
