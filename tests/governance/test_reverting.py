import pytest

from tests.shop import CODE, GRAPH, SETTINGS, WITHOUT_ANCHORS, Shop


@pytest.fixture
def shop(repo):
    return Shop.open(repo)


def revert(shop, kind, *options):
    return shop.do("drift", "revert", shop.finding(kind)["id"], "--json", *options).json


def test_it_only_prints_until_told_to_apply(shop):
    result = revert(shop.cross(), "undeclared_dependency")
    assert result["origin"] == "an edit that is not committed yet"
    assert "-import db.rows\n" in result["patch"]
    assert shop.read("ui/menu.py").startswith("import db.rows")


def test_other_work_survives_on_disk_and_in_the_index(shop):
    shop.cross(statement="import os\nfrom db.rows import (\n    fetch,\n)\nimport sys")
    finding = shop.finding("undeclared_dependency")["id"]
    shop.append("ui/menu.py", "unstaged = 1\n")
    shop.do("drift", "revert", finding, "--apply")
    kept = f"import os\nimport sys\n{CODE['ui/menu.py']}"
    assert shop.read("ui/menu.py") == f"{kept}unstaged = 1\n"
    assert shop.git("show", ":ui/menu.py") == kept.strip()


def test_it_names_the_commit_and_restores_the_lines_that_it_rewrote(shop):
    shop.cross().replace("ui/menu.py", "title.upper()", "db.rows.fetch(title)")
    culprit = shop.append("db/pool.py", "x = 1\n").commit("read titles from the database")
    shop.append("ui/menu.py", "\n\ndef later():\n    return db.rows.store([])\n").commit()
    result = revert(shop, "undeclared_dependency", "--apply")
    assert (result["commit"], result["files"]) == (culprit, ["ui/menu.py"])
    assert shop.read("ui/menu.py").startswith(CODE["ui/menu.py"] + "\n\ndef later")
    assert result["remaining_uses"] == [{"file": "ui/menu.py", "line": 7, "names": "db"}]


def test_colour_that_git_is_told_to_force_hides_nothing(shop):
    for setting in ("color.ui", "color.diff"):
        shop.git("config", setting, "always")
    assert shop.cross().staged() == ["undeclared_dependency"]
    culprit = shop.commit()
    assert revert(shop, "undeclared_dependency", "--apply")["commit"] == culprit
    assert shop.read("ui/menu.py") == CODE["ui/menu.py"]


def test_an_import_that_was_alone_in_its_block(shop):
    revert(
        shop.append("ui/menu.py", "def load():\n    import db.rows\n"),
        "undeclared_dependency",
        "--apply",
    )
    assert shop.read("ui/menu.py").endswith("def load():\n    pass\n")


def test_a_removed_file_can_be_brought_back_from_the_saved_patch(shop):
    result = revert(shop.write({"loose.py": "x = 1\n"}), "code_without_module", "--apply")
    assert shop.git("status", "--porcelain") == ""
    shop.git("apply", "--reverse", result["saved_patch"])
    assert shop.read("loose.py") == "x = 1\n"


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (
            lambda shop: shop.git("rm", "--quiet", "tax/rates.py", "tax/__init__.py"),
            "module_without_code",
        ),
        (lambda shop: shop.replace("ui/cart.py", "import tax.rates\n", ""), "stale_crosslinks"),
        (lambda shop: shop.replace(GRAPH, "      <M-TAX />\n", ""), "undeclared_dependency"),
        (lambda shop: shop.link(), "unapproved_change"),
        (lambda shop: shop.replace(SETTINGS, "post_migration", "migration"), "unapproved_change"),
    ],
)
def test_other_kinds_go_back_whole_and_leave_the_rest(shop, edit, kind):
    edit(shop)
    revert(shop.append("db/pool.py", "x = 1\n"), kind, "--apply")
    assert shop.git("status", "--porcelain") == "M  db/pool.py"


@pytest.mark.parametrize(
    ("old", "new", "reverted"),
    [
        ("", "import os, db.rows", "import os"),
        ("", "import db.rows as r, tax.rates", "import tax.rates"),
        ("import os", "import os, db.rows", "import os"),
        ("import os", "import sys\nimport db.rows", "import sys\nimport os"),
    ],
)
def test_other_imports_stay(shop, old, new, reverted):
    shop.write({"ui/menu.py": f"{old}\n\nA = 1\n"}).land()
    revert(shop.write({"ui/menu.py": f"{new}\n\nA = 1\n"}), "undeclared_dependency", "--apply")
    assert shop.read("ui/menu.py") == f"{reverted}\n\nA = 1\n"


@pytest.mark.parametrize(
    ("statement", "reverted"),
    [
        ("from app import db, tax", "from app import tax"),
        ("from . import (\n    db,\n    tax,\n)", "from . import (\n    tax,\n)"),
    ],
)
def test_one_name_goes_from_a_statement_that_imports_several_modules(repo, statement, reverted):
    modules = {"M-UI": ("app/ui.py", ["M-TAX"]), "M-DB": "app/db.py", "M-TAX": "app/tax.py"}
    code = {f"app/{name}.py": "A = 1\n" for name in ("ui", "db", "tax")}
    shop = Shop(repo.root).write({"app/__init__.py": "", **code})
    shop.declare(modules, settings=WITHOUT_ANCHORS).commit()
    revert(shop.cross("app/ui.py", statement), "undeclared_dependency", "--apply")
    assert shop.read("app/ui.py") == f"{reverted}\nA = 1\n"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("ui/new.py", "import db.rows; work = 1\n"),
        ("ui/new.py", "if True: import db.rows\n"),
        ("ui/new.js", "const work = 1\nrun(require('../db/due').a, work)\n"),
    ],
)
def test_an_import_inside_new_work_is_left_to_its_author(shop, path, code):
    shop.write({"db/due.js": "exports.a = 1\n"}).land()
    finding = shop.write({path: code}).finding("undeclared_dependency")["id"]
    outcome = shop.run("drift", "revert", finding, "--apply")
    assert (outcome.code, shop.read(path)) == (1, code)
    assert f"Fix {path}:" in outcome.err


def test_a_dropped_link_comes_back_although_the_importing_file_was_edited_too(shop):
    shop.replace(GRAPH, "      <M-TAX />\n", "").append("ui/cart.py", "x = 1\n")
    assert revert(shop, "undeclared_dependency")["files"] == [GRAPH]


@pytest.mark.parametrize("code", [b"A = 1\r\nB = 2\r\n", b"# coding: cp1252\nA = 'caf\xe9'"])
def test_the_saved_patch_restores_every_byte(shop, code):
    shop.write({"ui/menu.py": code}).land()
    drifted = code.replace(b"A =", b"import db.rows\r\nA =")
    result = revert(shop.write({"ui/menu.py": drifted}), "undeclared_dependency", "--apply")
    assert (shop.root / "ui/menu.py").read_bytes() == code
    shop.git("apply", "--reverse", result["saved_patch"])
    assert (shop.root / "ui/menu.py").read_bytes() == drifted


@pytest.mark.parametrize("committed", [False, True])
def test_of_old_drift_that_grew_only_the_growth_goes(shop, committed):
    shop.cross().commit("old drift")
    shop.git("switch", "--quiet", "--create", "work")
    shop.cross("ui/cart.py", "import db.pool")
    culprit = shop.commit("grow") if committed else None
    result = revert(shop, "undeclared_dependency", "--apply")
    assert (result["commit"], result["files"]) == (culprit, ["ui/cart.py"])


@pytest.mark.parametrize(
    ("files", "statement", "code", "uses"),
    [
        (
            {"db/due.ts": "export const a = 1\n", "ui/x.ts": ""},
            'export { a } from "../db/due"\n',
            "export const b = 2\n",
            [],
        ),
        (
            {"db/Due.java": "package db;\npublic class Due {}\n", "ui/X.java": "package ui;\n"},
            "import db.Due;\n",
            "class X {\n  Due due;\n  int db;\n}\n",
            ["Due"],
        ),
        (
            {
                "go.mod": "module m\n",
                "db/d.go": "package db\nvar A = 1\n",
                "ui/x.go": "package ui\n",
            },
            'import "m/db"\n',
            "var B = db.A\n",
            ["db"],
        ),
    ],
)
def test_the_uses_that_remain_are_those_of_the_imported_names(shop, files, statement, code, uses):
    path = list(files)[-1]
    shop.write(files).land()
    result = revert(shop.append(path, statement + code), "undeclared_dependency", "--apply")
    assert shop.read(path) == files[path] + code
    assert [use["names"] for use in result["remaining_uses"]] == uses
