"""Plans, what agents are told, mistakes in the file, and the stored formats."""

import random
from pathlib import Path

import pytest

from doubled_graph.architecture.reading import parse_rules

RULES = ".grace/rules.toml"
SAMPLES = Path(__file__).parents[1] / "reliability/formats/1"


def add(repo, *words):
    outcome = repo.run("rules", "add", "r", "--kind", *words, "--json")
    assert outcome.code == 0, outcome.text
    return outcome.json


def steps(repo):
    return [
        step for plan in repo.run("rules", "plan", "--json").json["plans"] for step in plan["steps"]
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rule", ["acyclic --within p", "layers --layers p/a p/b p/c --indirect"])
def test_applying_the_plan_leaves_the_rule_kept(repo, rule, seed):
    names, choose = [f"p.{folder}.m{n}" for folder in "abcd" for n in range(3)], random.Random(seed)
    for name in names:
        imports = (f"import {other}\n" for other in choose.sample(names, 2) if other != name)
        repo.write({f"{name.replace('.', '/')}.py": "".join(imports)})
    assert add(repo, *rule.split())["debt"]
    for step in steps(repo):
        lines = enumerate(repo.read(step["file"]).splitlines(), 1)
        kept = ("pass\n" if n in step["lines"] else f"{text}\n" for n, text in lines)
        repo.write({step["file"]: "".join(kept)})
    assert repo.run("rules", "list", "--json").json["rules"][0]["state"] == "kept"


def test_the_plan_cuts_chains_where_they_meet_and_a_finding_shows_the_chain(repo):
    repo.write({"low/a.py": "import hub\n", "low/b.py": "import hub\n", "high.py": ""})
    add(repo.write({"hub.py": "import high\n"}), "layers", "--layers", "high", "low", "--indirect")
    assert [(step["file"], step["target"]) for step in steps(repo)] == [("hub.py", "high.py")]
    (finding,) = repo.write({"low/c.py": "import hub\n"}).run("check", "--json").json["findings"]
    assert finding["chain"] == ["low/c.py", "hub.py", "high.py"]


def test_a_commit_that_completes_a_chain_or_a_cycle_is_refused(repo):
    repo.write({"low.py": "import a\n", "a.py": "", "b.py": "import high\n", "high.py": ""})
    add(repo, "forbidden", "--from", "low", "--to", "high", "--indirect")
    repo.run("rules", "add", "no-cycles", "--kind", "acyclic", "--within", "**")
    repo.commit()
    repo.write({"a.py": "import b\n", "high.py": "import b\n"}).git("add", "--all")
    findings = repo.run("check", "--scope", "staged", "--json").json["findings"]
    assert {(f["rule"], f["file"]) for f in findings} == {("r", "low.py"), ("no-cycles", "high.py")}


def test_the_plan_says_what_could_be_moved(app):
    assert [step["movable"] for step in steps(app)] == [True] * 3
    app.write({"app/routes/forms.py": "from . import cart\ndef clean(text):\n    cart.show()\n"})
    assert [step["movable"] for step in steps(app)] == [False] * 3


@pytest.mark.parametrize("app", ["post_migration"], indirect=True)
def test_agents_are_told_before_they_edit(app):
    told = app.run("context", "app/store/orders.py").out
    assert "may not use app/routes. The importer has no request." in told
    assert "The importer has no request." in app.run("brief").out
    for file, target, code in (
        ("app/store/new.py", "app/routes/forms.py", 1),
        ("app/store/orders.py", "app.routes.cart", 1),
        ("app/routes/new.py", "app/store/orders.py::load", 0),
    ):
        outcome = app.run("rules", "may-use", file, target, "--json")
        assert (outcome.code, outcome.json["allowed"]) == (code, not code)


def test_every_mistake_is_reported_at_once_with_its_line():
    text = """version = 1
    [[rule]]
    name = "a"
    kind = "layer"
    [[rule]]
    name = "a"
    kind = "forbidden"
    from = ["regex:("]
    indirekt = true
    tests = "yes"
    """
    assert [line for line, _ in parse_rules(text).mistakes] == [4, 5, 6, 8, 9, 10]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_stored_samples_open_however_they_were_saved(app, encoding):
    for sample, place in (("rules.toml", RULES), ("debt.json", ".grace/debt/layers.json")):
        text = (SAMPLES / sample).read_text().replace("\n", "\r\n")
        app.write({place: text.encode(encoding)})
    (row,) = app.run("rules", "list", "--json").json["rules"]
    assert (row["state"], row["debt"], row["debt_at_start"]) == ("in debt", 3, 4)


@pytest.mark.parametrize(
    ("user", "source", "used", "content", "package"),
    [
        (
            "lo/a.ts",
            'import {B} from "../hi/b"; import "fs"; import "x/y"',
            "hi/b.ts",
            "export class B {}",
            "x/y",
        ),
        (
            "lo/a.go",
            'package lo\nimport ("fmt"; "m/hi"; "x.io/y")\nvar v = hi.B()',
            "hi/b.go",
            "package hi\nfunc B() int { return 1 }",
            "x.io/y",
        ),
        (
            "src/lo.rs",
            "use crate::hi::B; use std::fs; use x::Y;",
            "src/hi.rs",
            "pub struct B;",
            "x::Y",
        ),
        (
            "lo/A.java",
            "package lo; import hi.B; import java.util.List; import x.Y; class A { B b; }",
            "hi/B.java",
            "package hi; public class B {}",
            "x.Y",
        ),
        (
            "lo/A.kt",
            "package lo\nimport hi.B\nimport x.Y\nval b = B()",
            "hi/B.kt",
            "package hi\nclass B",
            "x.Y",
        ),
        (
            "Lo/A.cs",
            "using System; using Hi; using X.Y; class A { B b; }",
            "Hi/B.cs",
            "namespace Hi; public class B {}",
            "X.Y",
        ),
        (
            "Lo/A.swift",
            "import Foundation\nimport X\nlet b = B()",
            "Hi/B.swift",
            "struct B {}",
            "X",
        ),
    ],
)
def test_symbols_and_packages_in_every_language(repo, user, source, used, content, package):
    repo.write(
        {user: source, used: content, "go.mod": "module m\n", "src/lib.rs": "mod lo; mod hi;"}
    )
    repo.write({"Cargo.toml": '[package]\nname = "m"\n'})
    add(repo, "forbidden", "--from", user, "--to", f"{used}::B", "package:*")
    (row,) = repo.run("rules", "list", "--json").json["rules"]
    assert {each["target"] for each in row["imports"]} == {f"{used}::B", f"package:{package}"}


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown"])
def test_every_format_gives_the_rule_and_its_reason(app, form):
    outcome = app.append("app/store/orders.py", "import app.routes.cart\n").run(
        "check", "--format", form
    )
    assert outcome.code == 1
    assert all(text in outcome.out for text in ("broken_rule", "layers", "has no request"))


def test_a_large_interface_rule_is_told_as_it_bears_on_the_file(repo):
    parts = [f"shop/{name}" for name in ("cart", "mail", "tax", "till")]
    repo.write({"main.py": "", **{f"{p}/{f}.py": "" for p in parts for f in ("api", "inner")}})
    doors = [f"{part}/api.py" for part in parts]
    repo.run("rules", "add", "r", "--kind", "interface", "--to", *parts, "--public", *doors)
    inside, outside = (repo.run("context", path).text for path in ("shop/tax/inner.py", "main.py"))
    assert "outsiders may use shop/tax only through shop/tax/api.py; other parts" in inside
    assert "4 parts may be used only through" in outside
    assert "shop/mail" not in inside + outside


BARREL = {
    "high/__init__.py": "from high.page import Page\n",
    "high/page.py": "class Page: ...\n",
    "low/a.py": "",
}


def test_an_import_through_a_barrel_is_one_step(repo):
    repo.write({**BARREL, "low/a.py": "from high import Page\nPage()\n"})
    add(repo, "layers", "--layers", "high", "low")
    (step,) = steps(repo)
    assert (step["target"], step["names"], step["movable"]) == ("high/__init__.py", ["Page"], True)


def test_a_reexport_costs_the_lines_that_take_it(repo):
    repo.write({**BARREL, "low/__init__.py": "from high.page import Page\n"})
    repo.write({"low/a.py": "from high.page import Page\nPage()\n"})
    repo.write({f"user{n}.py": "from low import Page\n" for n in range(3)})
    add(repo, "layers", "--layers", "high", "low")
    costs = [(step["file"], step["mentions"]) for step in steps(repo)]
    assert costs == [("low/a.py", 1), ("low/__init__.py", 3)]


def test_a_target_can_be_asked_about_as_an_import_would_name_it(repo):
    add(repo.write(BARREL), "layers", "--layers", "high", "low")
    for target, meant in (
        ("high/", "high/__init__.py"),
        ("high.Page", "high/__init__.py::Page"),
        ("package:high.page", "high/page.py"),
    ):
        answer = repo.run("rules", "may-use", "low/a.py", target, "--json").json
        assert (answer["allowed"], answer["target"]) == (False, meant)
    assert "no file is called" in repo.run("rules", "may-use", "low/a.py", "high.Pgae").text


@pytest.mark.parametrize("name", ["high.page", "@acme/db"])
def test_a_ban_on_the_projects_own_code_as_a_package_is_not_left_idle(repo, name):
    workspace = {
        "package.json": '{"workspaces": ["libs/*"]}',
        "libs/db/package.json": '{"name": "@acme/db", "main": "index.js"}',
        "libs/db/index.js": "",
        "low/b.js": 'import "@acme/db";\n',
    }
    ban = ("rules", "add", "r", "--kind", "forbidden", "--from", "low", "--to")
    outcome = repo.write({**BARREL, **workspace}).run(*ban, f"package:{name}")
    assert (outcome.code, "is no outside package" in outcome.text) == (2, True)
    assert repo.run(*ban, "package:@other/db", "package:low").code == 0


def test_a_new_rule_says_when_no_hook_would_check_it(repo):
    words = ("--kind", "forbidden", "--from", "low.py", "--to", "high.py")
    repo.write({"low.py": "", "high.py": ""})
    assert "init-hooks" not in repo.run("rules", "add", "first", *words, "--dry-run").err
    assert "doubled-graph init-hooks" in repo.run("rules", "add", "first", *words).err
    repo.run("init-hooks")
    assert "init-hooks" not in repo.run("rules", "add", "second", *words).err
