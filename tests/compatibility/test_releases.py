"""This build answers as every release did. CONTRIBUTING.md says how to record one."""

import re
from functools import cache

import pytest

from tests.compatibility.promises import broken, kinds
from tests.compatibility.releases import FOLDER, Release
from tests.compatibility.scenarios.table import SCENARIOS
from tests.compatibility.user import play

RELEASES = Release.all()
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def all_answers(release):
    return [pair for name in release.scenarios() for pair in release.answers(name).items()]


@cache
def known_kinds(release):
    return kinds(line for _, lines in all_answers(release) for line in lines)


@pytest.mark.parametrize(
    ("release", "scenario"),
    [pytest.param(r, name, id=f"{r.name}-{name}") for r in RELEASES for name in r.scenarios()],
)
def test_this_build_keeps_what_the_release_answered(release, scenario, tmp_path):
    now = play(SCENARIOS[scenario], release, tmp_path)
    problems = [
        f"{question}\n    {problem}"
        for question, recorded in release.answers(scenario).items()
        for problem in broken(recorded, now.get(question, []), known_kinds(release))
    ]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
    asked_before = {question for each in RELEASES for question, _ in all_answers(each)}
    assert now.keys() - asked_before == set(), "these questions have not been recorded"


@each_release
def test_every_command_tool_and_function_has_a_recording(release):
    """A refusal shows none of the keys of a real answer, so it does not count."""
    answered = [f"{question} " for question, lines in all_answers(release) if "exit 2" not in lines]
    missing = [n for n in release.offered() if not any(q.startswith(f"{n} ") for q in answered)]
    assert missing == []


def test_every_scenario_has_a_recording():
    assert {name for release in RELEASES for name in release.scenarios()} == SCENARIOS.keys()


def test_no_recording_holds_a_path_of_one_machine():
    absolute = re.compile(r"""(?<![\w@.~])/(?:tmp|home|root|Users|private|var|opt)/[^\s'"]*""")
    found = {path: absolute.findall(path.read_text("utf-8")) for path in FOLDER.rglob("*.txt")}
    assert {path: paths for path, paths in found.items() if paths} == {}
