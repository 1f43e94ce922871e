import os
import pty
import select
import shlex
import subprocess
from argparse import Namespace

import pytest

from doubled_graph.cli.arguments import build_parser
from doubled_graph.cli.parser import subcommands_of
from doubled_graph.cli.table import SUMMARIES
from tests.shop import CODE, MODULES, SETTINGS
from tests.tools import program


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("chek", "check"),
        ("init", "setup"),
        ("explain undeclard", "undeclared_dependency"),
        ("--verison", "--version"),
        ("gate aprove", "approve"),
        ("check --scoep all", "--scope"),
        ("check --base=main", "--base-ref"),
        ("drift record x --reasn y", "--reason"),
        ("check --scope stagd", "staged"),
        ("graph --format mermiad", "mermaid"),
        ("graph --focus M-TAXX", "M-TAX"),
    ],
)
def test_a_typo_gets_a_suggestion(folder, typed, meant):
    outcome = folder.write(CODE).declare(MODULES).run(*typed.split())
    assert outcome.code and f"Did you mean {meant}" in outcome.err


def test_a_missing_subcommand_lists_them(folder):
    assert "name a command: list, approve, revoke" in folder.run("gate").err


def test_a_mistyped_setting_gets_one_too(folder):
    folder.declare(MODULES).append(SETTINGS, "exclud = []\n")
    assert "Did you mean exclude?" in folder.run("check").err


def test_no_suggestion_is_to_skip_the_approval(folder):
    assert "--yes" not in folder.run("gate", "approve", "--all", "--ye").err


def test_help_is_grouped_by_task(folder):
    text = folder.run("help").out
    assert "Examples:" in text and all(name in text for name in SUMMARIES)
    assert text.index("Everyday commands:\n  find") < text.index("Setting up:")
    assert "doubled-graph check --fix" in folder.run("help", "check").out


@pytest.mark.parametrize("name", SUMMARIES)
def test_every_example_parses(name):
    parser = build_parser(name, "")
    parsers = [parser, *subcommands_of(parser).values()]
    examples = [line for each in parsers for line in (each.epilog or "").splitlines()[1:]]
    assert examples
    for example in examples:
        words = shlex.split(example, comments=True)
        end = next((n for n, word in enumerate(words) if word in ("|", ">", "<")), len(words))
        build_parser(words[1], "").parse_args(words[2:end], Namespace())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (["de"], ["describe", "detect-changes"]),
        (["gate", "a"], ["approve"]),
        (["check", "--scope", "s"], ["staged"]),
        (["check", "--scope=b"], ["--scope=branch"]),
        (["--repo", ".", "check", "--fi"], ["--fix"]),
        (["impact", "m-t"], ["M-TAX"]),
        (["agent", "add", "co"], ["codex"]),
        (["explain", "undecl"], ["undeclared_dependency"]),
        (["report", "--output", ""], []),
    ],
)
def test_what_completion_offers(folder, typed, offered):
    lines = folder.declare(MODULES).run("completion", "fish", "--after", *typed).out.splitlines()
    assert [line.split("\t")[0] for line in lines] == offered


@pytest.mark.parametrize(
    ("shell", "options", "loading"),
    [
        ("bash", ["--norc"], 'eval "$(doubled-graph completion bash)"'),
        ("zsh", ["-f"], 'autoload compinit; compinit -uD; eval "$(doubled-graph completion zsh)"'),
    ],
)
def test_tab_completes_in_a_real_shell(folder, shell, options, loading):
    path = program(shell)
    folder.write(CODE).declare(MODULES)
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "xterm"}
    process = subprocess.Popen(
        [path, *options, "-i"], cwd=folder.root, env=environment, start_new_session=True, **streams
    )
    keys = f"{loading}\ndoubled-graph grap\t--level=sy\t--focus M-T\t--repo ta\t\x01echo \x05 >out"
    try:
        os.write(ours, f"set -o emacs\n{keys}\nexit\n".encode())
        for _ in range(600):
            if process.poll() is not None:
                break
            if select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 65536)
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert (
        folder.read("out").rstrip("/\n")
        == "doubled-graph graph --level=symbol --focus M-TAX --repo tax"
    )


def test_fish_completes(folder):
    script = folder.write(CODE).declare(MODULES).run("completion", "fish").out
    asks = "complete -C 'doubled-graph graph --focus M-T'; complete -C 'doubled-graph impact db/r'"
    command = [program("fish"), "--no-config", "-c", f"{script}\n{asks}"]
    done = subprocess.run(command, cwd=folder.root, capture_output=True, text=True)
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == ["M-TAX", "db/rows.py"]
