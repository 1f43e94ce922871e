"""Rules, their debt and their plans; and cycles, with what to cut."""

import re

import pytest

from tests.report.projects import large, of_imports
from tests.shop import CODE, Shop

LAYERS = ("--kind", "layers", "--layers", "ui", "tax", "db")


def test_layers_are_bands_and_debt_is_the_arrow_that_climbs(repo, show):
    shop = Shop.open(repo)
    shop.write({"db/report.py": "from ui.menu import show\n\nshow('a')\nshow('b')\n"})
    shop.cross("db/pool.py", "import ui.cart").cross("db/rows.py", "import ui.cart")
    shop.do("rules", "add", "down", *LAYERS, "--why", "The database has no screen.")
    shop.replace("db/rows.py", "import ui.cart\n", "").cross("tax/rates.py", "import ui.menu")
    reader = show(shop).tab("rules")
    assert reader.texts(".band") == ["Layer 1", "Layer 2", "Layer 3"]
    assert reader.texts(".box .name") == ["ui", "tax", "db"]
    for band, box in zip(reader.frames(".band"), reader.frames(".box"), strict=True):
        assert band["top"] < box["top"] and box["bottom"] < band["bottom"]
    assert reader.arrows == ["db → ui: 2 in debt", "tax → ui: 1 forbidden", "ui → tax: 1 allowed"]
    start, end = reader.page.locator(".is-debt .line").first.evaluate(
        "e => [0, e.getTotalLength()].map(at => e.getPointAtLength(at).y)"
    )
    assert end < start
    assert "The database has no screen. Debt paid 1 of 3" in reader.panel

    steps = shop.do("rules", "plan", "down", "--json").json["plans"][0]["steps"]
    shown = reader.texts("#panel section:has(h3:has-text('The plan')) .step")
    assert [text.split()[0] for text in shown] == [f"{s['file']}:{s['line']}" for s in steps]
    assert "show · used on 2 lines · could be moved" in " ".join(shown)
    assert reader.arrow("db → ui").texts("#panel .step") == [
        "db/pool.py:1 → ui/cart.py",
        "db/report.py:1 → ui/menu.py",
    ]
    reader.search("report.py down").follow("report.py", "section:has-text('against a rule')")
    assert reader.text(".marked") == "db/report.py:1 → ui/menu.py"


@pytest.mark.parametrize(
    ("rule", "bands", "arrow"),
    [
        ("forbidden --from db --to ui", ["Out of bounds", "For these"], "db → ui"),
        ("forbidden --from db --to tax --indirect", ["Out of bounds", "For these"], "db → tax"),
        (
            "only --from ui --to package:yaml",
            ["Allowed", "Reserved", "Not allowed"],
            "db/pool.py → yaml",
        ),
        (
            "interface --to ui --public ui/menu.py",
            ["Private", "Outside", "Public"],
            "db/pool.py → ui",
        ),
        ("independent --members ui db", ["Kept apart"], "db → ui"),
    ],
)
def test_the_other_kinds_of_rule_are_drawn(repo, show, rule, bands, arrow):
    shop = Shop.open(repo).cross("db/pool.py", "import ui.cart\nimport yaml")
    shop.do("rules", "add", "apart", "--kind", *rule.split(), "--why", "So.")
    reader = show(shop).tab("rules")
    assert reader.texts(".band") == bands
    assert [label.partition(":")[0] for label in reader.labels(".arrows .is-debt")] == [arrow]


def test_a_rule_against_cycles_has_a_band_for_each_tangled_folder(folder, show):
    of_imports(folder, {"a/x": ["a/y"], "a/y": ["a/x"], "b/x": ["b/y"], "b/y": ["b/x"], "c/x": []})
    folder.run("rules", "add", "no-cycles", "--kind", "acyclic", "--within", "**", "--why", "So.")
    folder.run("rules", "add", "in-c", "--kind", "acyclic", "--within", "c", "--why", "So.")
    reader = show(folder).tab("rules")
    assert reader.texts(".band") == ["In a/", "In b/"]
    assert reader.labels(".arrows .is-debt") == ["y.py → x.py: 1 in debt"] * 2
    assert reader.follow("in-c").boxes == ["c"]
    assert reader.text("#caption") == "Nothing breaks this rule."


def test_a_branch_that_breaks_a_rule_over_a_declared_dependency_opens_on_it(repo, show):
    shop = Shop.open(repo)
    shop.do(
        "rules",
        "add",
        "menu",
        "--kind",
        "forbidden",
        "--from",
        "ui/menu.py",
        "--to",
        "tax",
        "--why",
        "So.",
    )
    shop.commit()
    shop.git("checkout", "-qb", "work")
    shop.cross("ui/menu.py", "import tax.rates").commit()
    reader = show(shop, "--scope", "branch")
    assert reader.arrows == ["M-UI → M-TAX: breaks a rule"]
    assert "ui/menu.py may not use tax/rates.py" in reader.arrow("M-UI").panel


def test_rules_are_drawn_and_checked_where_no_module_is_declared(repo, show):
    shop = Shop(repo.root).write(CODE)
    shop.do("rules", "add", "down", *LAYERS, "--why", "So.")
    reader = show(shop.cross("db/pool.py", "import ui.cart"))
    assert "Proposed modules Blocked by 1 finding" in reader.text("header")
    assert "db → ui: 1 forbidden" in reader.tab("rules").arrows


def test_a_change_is_shown_where_no_module_is_declared(repo, show):
    shop = Shop(repo.root).write(CODE)
    shop.do("rules", "add", "down", *LAYERS, "--why", "So.")
    shop.commit()
    shop.cross("db/pool.py", "import ui.cart").git("add", "-A")
    reader = show(shop, "--scope", "staged")
    assert "Proposed modules Blocked by 1 finding" in reader.text("header")
    assert "1 file changed, in 1 module" in reader.panel and "db/pool.py" in reader.panel


def test_a_module_lists_the_rule_that_forbids_using_it(repo, show):
    shop = Shop.open(repo)
    shop.do(
        "rules", "add", "no-ui", "--kind", "forbidden", "--from", "db", "--to", "ui", "--why", "So."
    )
    assert "no-ui" in show(shop).open("M-UI").panel
    assert "no-ui" not in show(shop).open("M-TAX").panel


def test_missing_and_unreadable_rules_are_said(repo, show):
    shop = Shop.open(repo)
    assert "doubled-graph rules propose" in show(shop).tab("rules").text("#view")
    reader = show(shop.write({".grace/rules.toml": "[[rule]\n"})).tab("rules")
    assert "The rules cannot be read" in reader.text("#view")


def test_a_cycle_shows_its_loop_and_the_import_to_cut(folder, show):
    of_imports(folder, {"a": ["b"], "b": ["c"], "c": ["a"], "d": ["a"]})
    folder.append("a.py", "from b import X\n").append("b.py", "from c import X\n")
    reader = show(folder).follow("3 modules that all reach each other")
    assert reader.arrows == [
        "M-A → M-B: declared and used",
        "M-B → M-C: declared and used",
        "M-C → M-A: declared and used, closes a cycle",
    ]
    assert "the loop M-C → M-A → M-B → M-C " in reader.panel
    assert reader.texts("#panel .step .place") == ["c.py:1"]
    assert reader.texts("#panel pre") == ["import a"]


def test_the_round_cells_of_a_folded_matrix_name_just_what_ends_the_cycles(folder, show):
    large(folder, areas=6, size=7)
    # Against the order of the folders but in no cycle; a cycle across folders; one inside a folder.
    folder.append("area3/part0.py", "import area1.part6\n")
    folder.append("area3/part2.py", "import area1.part1\n")
    folder.append("area5/part4.py", "import area5.part3\n")
    reader = show(folder).tab("matrix")
    assert len(reader.labels(".rows a")) == 6
    cuts = []
    for cell in reader.labels(".cell.round"):
        reader.click(f'.cell[aria-label="{cell}"]')
        cuts += reader.texts("#panel section:has(h3:has-text('To cut')) .row > :first-child")
    assert "M-AREA3-PART0 → M-AREA1-PART6" not in cuts and len(cuts) == 2

    for cut in cuts:
        user, used = (name[2:].lower().split("-") for name in re.findall(r"M-\S+", cut))
        folder.replace(f"{'/'.join(user)}.py", f"import {'.'.join(used)}\n", "")
    assert reader.text('#tabs [data-view="cycles"]') == "Cycles 2"
    assert show(folder).tab("cycles").text("#view") == "No module is in a cycle."


def test_the_columns_of_the_matrix_are_told_apart(folder, show):
    apps = ("admin", "auth", "contenttypes", "flatpages")
    reader = show(of_imports(folder, {f"contrib/{app}/migrations": [] for app in apps})).tab(
        "matrix"
    )
    assert reader.texts(".columns .name") == [f"M-CONTRIB-{app.upper()}-MIGRATIONS" for app in apps]
    is_cut = "all => all.some(e => e.scrollHeight > e.clientHeight)"
    assert not reader.page.locator(".columns .name").evaluate_all(is_cut)
