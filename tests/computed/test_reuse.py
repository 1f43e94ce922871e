"""An answer is reused while all that it read is unchanged, and never longer."""

import os
import random
import re
from itertools import product
from pathlib import Path

import pytest

from doubled_graph.frameworks.javascript import clients
from doubled_graph.languages.facts import Symbol
from doubled_graph.languages.folders import reachable
from doubled_graph.languages.table import has_graph, language_name
from doubled_graph.project.computed import ahead
from doubled_graph.project.computed import questions as graph
from doubled_graph.project.computed.cache import FactCache
from doubled_graph.project.computed.reading import Reading
from doubled_graph.project.computed.trails import TrailWriter
from doubled_graph.queries.analyze import resolve_calls
from tests.cases import read_cases

TESTS = Path(__file__).parents[1]
# Set it to go through every case, with other edits for each value.
SEED = os.environ.get("TEST_REUSE_SEED")


def some_cases():
    """Of each language's and each family of frameworks' cases, those with the most files."""
    for folder in sorted(TESTS.glob("*/cases/*/")):
        cases = [case for case in read_cases(folder) if case.files]
        cases.sort(key=lambda case: -len(case.files))
        yield from cases if SEED else cases[: 4 if folder.name in ("python", "javascript") else 1]


def all_answers(project):
    sources, calls = project.sources, project.calls
    files = [path for path in project.paths if has_graph(language_name(path))]
    kinds = {Symbol(path, d.name): d.kind for path in files for d in sources.definitions(path)}
    return (
        calls.users([*kinds, *(Symbol(path, "") for path in files)], unresolved=True),
        {cls: calls.is_known_outside(cls) for cls in kinds if kinds[cls] == "class"},
        calls.entry_points.all,
        calls.triggers,
        [list(calls.uses_in(path)) for path in files],
        project.dependencies_of(files),
    )


def cold(folder):
    project = folder.project()
    project.cache = FactCache(None)
    return project


def random_edit(chance, folder, files):
    path = chance.choice(sorted(files))
    if not (folder.root / path).exists() or chance.random() < 0.2:
        return {path: files[path]}
    if chance.random() < 0.1:
        return {path: None}
    if chance.random() < 0.1:
        name = chance.choice(re.findall(r"\w+", b" ".join(files.values()).decode(errors="ignore")))
        return {Path(chance.choice(sorted(files))).with_stem(name).as_posix(): files[path]}
    lines = (folder.root / path).read_bytes().split(b"\n")
    at, everything = chance.randrange(len(lines)), b"\n".join(files.values())
    words = re.findall(rb"\w+", lines[at])
    renamed = lines[at].replace(
        chance.choice(words or [b" "]), chance.choice(re.findall(rb"\w+", everything))
    )
    borrowed = chance.choice(everything.split(b"\n"))
    lines[at : at + 1] = chance.choice([[], [renamed], [b"", lines[at]], [lines[at], borrowed]])
    return {path: b"\n".join(lines)}


@pytest.mark.parametrize("case", list(some_cases()), ids=str)
def test_a_warm_answer_equals_a_cold_one_after_random_edits(case, folder, monkeypatch):
    monkeypatch.setattr(ahead, "_READS_TO_SHARE", 3)
    chance = random.Random(f"{case}{SEED}")
    project = folder.write(case.files).project()
    for path in project.code_files:
        assert sorted(project.calls.uses_in(path)) == sorted(project.sources.uses_in(path))
    assert project.calls.triggers == project.sources.wiring.triggers
    for round_number in range(10):
        if round_number % 4 == 0:
            resolve_calls(folder.project())
        folder.write(random_edit(chance, folder, case.files))
        assert all_answers(folder.project()) == all_answers(cold(folder))


SHOPS = {
    "py": (
        "class Cart:\n    def total(self):\n        return 1\n",
        "from Cart import Cart\ndef pay():\n    return Cart().total()\n",
        "def other():\n    return 1\n",
    ),
    "ts": (
        "export class Cart { total() { return 1 } }\n",
        'import { Cart } from "./Cart"\nexport function pay() { return new Cart().total() }\n',
        "export function other() { return 1 }\n",
    ),
    "java": (
        "class Cart { int total() { return 1; } }\n",
        "class Till { int pay() { return new Cart().total(); } }\n",
        "class Other { int other() { return 1; } }\n",
    ),
}


def open_shop(folder, ending):
    names = (f"{name}.{ending}" for name in ("Cart", "Till", "Other"))
    folder.write(dict(zip(names, SHOPS[ending], strict=True)))
    return Symbol(f"Cart.{ending}", "Cart.total")


def forbid_resolving(monkeypatch):
    monkeypatch.delattr(Reading, "call_resolver")
    monkeypatch.delattr(Reading, "wiring")


@pytest.mark.parametrize("ending", SHOPS)
def test_an_answer_outlives_an_edit_to_another_function(folder, monkeypatch, ending):
    total = open_shop(folder, ending)
    (use,) = folder.project().calls.uses_of(total)
    folder.replace(f"Other.{ending}", "return 1", "return 1 + other()")
    forbid_resolving(monkeypatch)
    assert folder.project().calls.uses_of(total) == [use]


@pytest.mark.parametrize("ending", SHOPS)
def test_after_analyze_with_calls_a_first_question_resolves_nothing(folder, monkeypatch, ending):
    total = open_shop(folder, ending)
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)
    assert folder.run("analyze", "--calls").code == 0
    forbid_resolving(monkeypatch)
    assert folder.run("impact", total.id, "--json").json["totals"]["direct"] == 1


def test_a_python_answer_outlives_an_edit_to_another_body_in_a_file_that_it_read(
    folder, monkeypatch
):
    total = open_shop(folder, "py")
    folder.append("Till.py", "def refund():\n    return 1\n")
    (use,) = folder.project().calls.uses_of(total)
    folder.replace("Till.py", "return 1", "print(2)\n    return 1")
    forbid_resolving(monkeypatch)
    assert folder.project().calls.uses_of(total) == [use]


BAKERY = {
    "oven.py": "class Oven:\n    def heat(self):\n        self.hot = 1\n    def cool(self): 0\n",
    "bake.py": "from oven import Oven\ndef mix():\n    return 1\ndef bake():\n    Oven().cool()\n",
    "sell.py": "from bake import mix\ndef sell():\n    mix()\n",
}
COOL = Symbol("oven.py", "Oven.cool")


@pytest.mark.parametrize(
    ("edit", "line"),
    [
        ({"bake.py": BAKERY["bake.py"].replace("return 1", "print(2)\n    return 1")}, 6),
        ({"oven.py": BAKERY["oven.py"].replace("self.hot", "print(2)\n        self.hot")}, 5),
        ({"bake.py": f"import os\ndef first(): os.getcwd()\n{BAKERY['bake.py']}"}, 7),
        ({"oven.py": BAKERY["oven.py"].replace(":\n", ":\n    def new(self): self.a = 1\n", 1)}, 5),
        ({"sell.py": None}, 5),
        ({"shelf.py": "from oven import Oven\ndef stack():\n    Oven().heat()\n"}, 5),
    ],
    ids=[
        "lines move",
        "a method stores",
        "a new function",
        "a new method",
        "a file goes",
        "a file comes",
    ],
)
def test_a_python_answer_rests_only_on_what_led_to_it(folder, monkeypatch, edit, line):
    resolve_calls(folder.write(BAKERY).project())
    folder.write(edit)
    monkeypatch.delattr(Reading, "call_resolver")
    assert [use.line for use in folder.project().calls.uses_of(COOL)] == [line]


def test_requests_from_a_front_end_outlive_an_edit_that_moves_their_route(folder, monkeypatch):
    api = 'import flask\napp = flask.Flask("a")\n@app.get("/api/buns")\ndef buns(): ...\n'
    folder.write({"api.py": api, "web.ts": 'export function load() { fetch("/api/buns") }\n'})
    resolve_calls(folder.project())
    folder.write({"api.py": f"\n\n{api}"})
    monkeypatch.setattr(clients, "FRAMEWORK", None)
    (trigger,) = folder.project().calls.triggers
    assert (trigger.source.file, trigger.entry.line) == ("web.ts", 4)


def test_an_answer_outlives_a_new_import_in_a_file_that_is_star_imported(folder, monkeypatch):
    starred = {"bake.py": BAKERY["bake.py"].replace("import Oven", "import *")}
    resolve_calls(folder.write(BAKERY | starred).project())
    folder.write({"oven.py": f"import os\n{BAKERY['oven.py']}"})
    monkeypatch.delattr(Reading, "call_resolver")
    assert [use.line for use in folder.project().calls.uses_of(COOL)] == [5]


def test_a_new_file_that_takes_over_an_import_discards_the_answer(folder):
    resolve_calls(folder.write(BAKERY).project())
    folder.write({"oven/__init__.py": "from stove import Oven\n"})
    assert folder.project().calls.uses_of(COOL) == cold(folder).calls.uses_of(COOL) == []


def test_fixture_files_that_import_each_other_are_read_alike_from_either_end(folder):
    fixture = "import pytest\nfrom tests.{} import *\n@pytest.fixture\ndef {}(): ...\n"
    test = "from tests.{} import *\ndef test_it({}): ...\n"
    folder.write({"tests/fa.py": fixture.format("fb", "one"), "tests/__init__.py": ""})
    folder.write({"tests/fb.py": fixture.format("fa", "two")})
    folder.write({"tests/test_a.py": test.format("fb", "one")})
    folder.write({"tests/test_b.py": test.format("fa", "two")})
    resolve_calls(folder.project())
    for home, name, user in (("fa", "one", "test_a"), ("fb", "two", "test_b")):
        uses = folder.project().calls.uses_of(Symbol(f"tests/{home}.py", name))
        assert [use.source.id for use in uses] == [f"tests/{user}.py::test_it"]


def reads_behind(reading, question, symbol):
    grounds = reading.grounds
    _, ground = grounds.answer(lambda: question.ask(reading, symbol), apart=question.is_apart)
    joined = {number: parts for parts, number in grounds._joined.items()}
    behind = reachable(ground, lambda number: joined.get(number, ()))
    return {read for read, number in grounds.reads.items() if number in behind}


APART = [
    case
    for folder in sorted(TESTS.glob("*/cases/python/"))
    for case in read_cases(folder)[:: 1 if SEED else 4]
    if {"uses", "entries"} & set(case.expected)
]


@pytest.mark.parametrize("case", APART, ids=str)
def test_an_answer_asked_apart_rests_on_all_that_a_new_resolver_reads_for_it(case, folder):
    """This finds a result that a resolver keeps without its grounds."""
    sources = cold(folder.write(case.files)).sources
    questions = [graph.uses("python"), graph.unresolved_calls("python")]
    questions += [graph.known_outside("python"), *map(graph.wired_uses, sources.wiring.in_use())]
    files = sources.files("python")
    symbols = [Symbol(path, d.name) for path in files for d in sources.definitions(path)]
    shared = Reading(sources)
    for question, symbol in product(questions, symbols):
        alone = reads_behind(Reading(sources), question, symbol)
        assert alone - reads_behind(shared, question, symbol) == set()


def test_an_answer_is_dropped_when_the_facts_to_compare_with_are_gone(folder):
    total = open_shop(folder, "py")
    project = folder.project()
    project.calls.uses_of(total)
    project.cache.keep_only("words", ())
    folder.write({"Other.py": SHOPS["py"][1]})
    assert len(folder.project().calls.uses_of(total)) == 2


@pytest.mark.parametrize("module", ["calendar", "doubled_graph.frameworks.wiring"])
def test_a_kept_answer_cannot_name_a_function_from_outside_the_resolvers(
    folder, monkeypatch, module
):
    total, called, as_it_was = open_shop(folder, "py"), [], TrailWriter.step
    monkeypatch.setattr(f"{module}.other", lambda *given: called.append(given), raising=False)

    def altered(writer, answers):
        trail, step = as_it_was(writer, answers)
        trail.kinds = [(aspect, f"{module}:other") for aspect, _ in trail.kinds]
        return trail, step

    monkeypatch.setattr(TrailWriter, "step", altered)
    (use,) = folder.project().calls.uses_of(total)
    folder.replace("Till.py", "def pay", "\ndef pay")
    assert [each.line for each in folder.project().calls.uses_of(total)] == [use.line + 1]
    assert not called


def test_a_config_that_changes_while_it_is_read_leaves_no_answer_behind(repo):
    config = '{{"compilerOptions": {{"paths": {{"oven": ["./{}.ts"]}}}}}}'
    ovens = dict.fromkeys(("gas.ts", "wood.ts"), "export function heat() {}\n")
    cook = 'import { heat } from "oven"\nexport function bake() { heat() }\n'
    repo.write({**ovens, "cook.ts": cook, "tsconfig.json": config.format("gas")}).commit()
    listed = repo.project()
    repo.write({"tsconfig.json": config.format("wood")})
    resolve_calls(listed)
    repo.write({"tsconfig.json": config.format("gas")})
    assert len(repo.project().calls.uses_of(Symbol("gas.ts", "heat"))) == 1


def test_resolving_ahead_again_does_not_grow_the_cache(folder):
    open_shop(folder, "py")
    sizes = []
    for number in range(6):
        folder.write({"Other.py": f"def other_{number}():\n    return 1\n"})
        resolve_calls(project := folder.project())
        kept = project.cache.beside("ahead")
        sizes.append(kept._open().execute("SELECT count(*) FROM facts").fetchone()[0])
    assert sizes[-1] <= sizes[2]


def test_analyze_leaves_the_calls_of_a_large_project_to_the_background(folder, monkeypatch):
    started = []
    monkeypatch.setattr(ahead, "start_detached", lambda _, *command: started.append(command))
    open_shop(folder, "py")
    folder.run("analyze")
    assert not started
    monkeypatch.setattr(ahead, "_FEWEST_FILES", 3)
    folder.run("analyze")
    assert started == [("analyze", "--calls", "--silent")]
