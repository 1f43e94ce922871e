import pytest

from tests.shop import CODE, GRAPH, Shop

CHAIN = {
    "kiln/__init__.py": "from kiln.oven import fire\n",
    "kiln/oven.py": "def fire(pot):\n    return pot\n\n\n"
    "class Oven:\n    def __init__(self, size):\n        pass\n\n"
    "    def glow(self):\n        return fire(1)\n",
    "batch.py": "import kiln\n\n\ndef go(pots):\n    return list(map(kiln.fire, pots))\n\n\n"
    "def day():\n    go([])\n",
    "shed.py": "from kiln.oven import Oven\n\n\ndef build():\n    return Oven(2)\n\n\n"
    "def poke(thing):\n    thing.glow()\n",
    "tests/test_batch.py": "from batch import day\n\n\ndef test_day():\n    day()\n",
}


@pytest.fixture
def kiln(folder):
    return folder.write(CHAIN)


def ask(repo, *arguments):
    outcome = repo.run("impact", *arguments, "--json")
    assert outcome.code == 0, outcome.text
    return outcome.json


def names(rows):
    return [row["name"] for row in rows]


def test_callers_come_with_line_kind_and_confidence_before_setup(kiln):
    result = ask(kiln, "fire")
    assert [
        (r["name"], r["file"], r["line"], r["kind"], r["confidence"]) for r in result["direct"]
    ] == [
        ("go", "batch.py", 5, "references", "exact"),
        ("Oven.glow", "kiln/oven.py", 10, "calls", "exact"),
    ]
    assert [(row["name"], row["depth"]) for row in result["transitive"]] == [
        ("day", 2),
        ("test_day", 3),
    ]
    assert result["tests"] == ["tests/test_batch.py"]
    assert names(ask(kiln, "fire", "--no-tests")["transitive"]) == ["day"]


@pytest.mark.parametrize(
    "target",
    [
        "fire",
        "kiln.fire",
        "kiln.oven.fire",
        "kiln/oven.py::fire",
        "kiln/oven.py:2",
        "oven.py::fire",
    ],
)
def test_spellings_of_a_target(kiln, target):
    assert ask(kiln, target)["target_resolved"]["id"] == "kiln/oven.py::fire"


def test_callees(kiln):
    result = ask(kiln, "day", "--direction", "downstream")
    assert (names(result["direct"]), names(result["transitive"])) == (["go"], ["fire"])


def test_a_class_stands_for_its_members_and_a_file_for_its_importers_too(kiln):
    assert names(ask(kiln, "Oven")["direct"]) == ["build"]
    files = {row["file"] for row in ask(kiln, "kiln/oven.py")["direct"]}
    assert files == {"batch.py", "shed.py", "kiln/__init__.py"}


def test_no_callers_is_never_said_without_the_doubts(kiln):
    result = ask(kiln, "Oven.glow")
    assert (result["direct"], names(result["guesses"] + result["unresolved"])) == ([], ["poke"])
    assert result["risk"]["level"] == "MEDIUM"
    text = kiln.run("impact", "Oven.glow").out
    assert "Used in 0 places outside tests" in text and "poke:" in text and "complete" not in text


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"bad.py": "def f(:\n"}, "bad.py could not be fully read"),
        ({"page.vue": '<template lang="pug">p {{ build() }}</template>'}, "page.vue"),
        ({"page.jinja": "{{ build() }}"}, "page.jinja"),
    ],
)
def test_risk_is_not_low_while_something_could_not_be_seen(kiln, files, note):
    assert ask(kiln, "build")["risk"]["level"] == "LOW"
    result = ask(kiln.write(files), "build")
    assert result["risk"]["level"] == "MEDIUM"
    assert note in result["warnings"][0]


def test_an_ambiguous_or_unknown_target_is_no_answer(kiln):
    ambiguous = kiln.write({"other.py": "def fire():\n    pass\n"}).run("impact", "fire")
    assert ambiguous.code == 1
    assert "kiln/oven.py::fire" in ambiguous.err
    assert "other.py::fire" in ambiguous.err
    unknown = kiln.run("impact", "biuld")
    assert (unknown.code, unknown.out) == (1, "")
    assert "Did you mean build" in unknown.err


def test_every_answer_is_fresh(kiln):
    assert names(ask(kiln, "go")["direct"]) == ["day"]
    assert ask(kiln.replace("batch.py", "    go([])", "    pass"), "go")["direct"] == []


def test_a_nested_worktree_answers_for_itself(repo):
    repo.write(CHAIN).commit()
    repo.git("worktree", "add", "--quiet", ".wt/try")
    repo.write({".wt/try/kite.py": "def fly(): ...\n"})
    assert repo.run("impact", "fly", cwd=".wt/try").code == 0
    assert repo.run("impact", "fly").code == 1


def test_a_widely_used_symbol_is_paged(folder):
    callers = {
        f"users/u{n:03}.py": "from clock import now\ndef use():\n    now()\n" for n in range(700)
    }
    folder.write({"clock.py": "def now(): ...\n", **callers})
    first = folder.run("impact", "now", "--json")
    assert len(first.out) < 8000
    assert (first.json["totals"]["direct"], first.json["page"]["omitted"]) == (700, 670)
    second = ask(folder, "now", "--offset", first.json["page"]["next_offset"])
    assert second["direct"][0]["file"] == "users/u030.py"


def test_modules_verification_and_what_is_in_the_way(repo):
    shop = Shop.open(repo)
    finding = shop.lock()
    shop.replace(GRAPH, "    </M-DB>", "<RuntimeDepends><M-TAX /></RuntimeDepends></M-DB>")
    shop.do("belief", "add", "one rate for all goods", "--anchor", "gross")
    shop.do("change", "new", "C-STOCK", "--from-drift", finding)
    result = ask(shop, "gross")
    assert [(row["id"], row["direct"]) for row in result["affected_modules"]] == [
        ("M-TAX", 0),
        ("M-DB", 0),
        ("M-UI", 1),
    ]
    assert result["affected_verification"][0] == {"id": "V-M-TAX", "commands": ["true"]}
    assert [row["id"] for row in result["locks"] + result["changes"]] == [f"D-{finding}", "C-STOCK"]
    assert "one rate for all goods" in shop.do("impact", "gross").out
    assert [row["file"] for row in ask(shop, "M-TAX")["direct"]] == ["ui/cart.py"]


def test_context_of_a_symbol_and_of_a_module(repo):
    shop = Shop.open(repo)
    shop.do("annotate", "--functions")
    result = shop.do("context", "gross", "--json").json
    assert result["source"] == CODE["tax/rates.py"].strip()
    assert "net" in result["contract"]["INPUTS"]
    assert (result["module"]["id"], names(result["callers"])) == ("M-TAX", ["total"])
    text = shop.do("context", "M-TAX").out
    assert all(
        part in text
        for part in (
            "The tax part.",
            "used by: M-UI",
            "tax/rates.py::gross",
            "Verify with:\n  true",
        )
    )


def test_a_module_s_files_come_by_use_from_outside_then_from_inside_then_by_name(repo):
    shop = (
        Shop.open(repo).cross("ui/menu.py", "import db.rows").cross("db/pool.py", "import db.sql")
    )
    shop.write({"db/sql.py": "QUOTE = 1\n", "db/admin.py": "import db.sql\n"})
    files = shop.do("context", "M-DB", "--json").json["module"]["files"]
    assert [row["file"] for row in files] == [
        "db/rows.py",
        "db/sql.py",
        "db/admin.py",
        "db/pool.py",
    ]


def test_an_excluded_example_still_counts_as_an_importer(repo):
    shop = Shop.open(repo, settings='exclude = ["/examples"]')
    shop.write({"examples/demo.py": "import db.pool\n"})
    assert "examples/demo.py" in [row["file"] for row in ask(shop, "M-DB")["direct"]]


@pytest.mark.parametrize(
    "target", ["Cart.prototype.add", "Cart#add", "cart.js::Cart.prototype.add"]
)
def test_a_method_as_the_manuals_of_javascript_write_it(folder, target):
    folder.write({"cart.js": "class Cart { add() {} #add() {} }\nclass Till { add() {} }\n"})
    found = folder.run("impact", target, "--json").json["target_resolved"]
    assert found["id"] == "cart.js::Cart.add"


def test_a_chain_is_as_sure_as_its_weakest_edge(folder):
    code = (
        "class Oven:\n    def glow(self): pass\n    def heat(self): self.glow()\n"
        "    def bake(self): self.heat()\n"
        "def use(oven: Oven): oven.glow()\ndef day(): use(None)\n"
    )
    transitive = ask(folder.write({"m.py": code}), "glow")["transitive"]
    found = {row["name"]: row["confidence"] for row in transitive}
    assert found == {"Oven.bake": "exact", "day": "inferred"}


def test_calling_what_a_function_returns_is_no_unresolved_call_of_it(folder):
    code = "def load(path): return globals()[path]\ndef run(path): load(path)()\n"
    totals = ask(folder.write({"m.py": code}), "load")["totals"]
    assert (totals["direct"], totals["guesses"], totals["unresolved"]) == (1, 0, 0)


def test_context_counts_direct_users_apart(kiln):
    assert "Used in 2 places outside tests and 0 in tests:" in kiln.run("context", "fire").out
    assert "module" not in kiln.run("impact", "fire").out


def test_settings_alone_are_honoured_before_setup(folder):
    folder.write({"a.py": "def f(): ...\n", "b.py": "import a\na.f()\n"})
    folder.write({".grace/doubled-graph.toml": 'version = 1\ntests = ["b.py"]\n'})
    assert folder.run("impact", "f", "--json").json["totals"]["direct_in_tests"] == 1
