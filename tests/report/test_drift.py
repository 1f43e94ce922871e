"""Each state of a dependency, and the report of a branch."""

import pytest

from tests.report.projects import large, web_application
from tests.shop import GRAPH, WITHOUT_ANCHORS, Shop


def test_drift_cycles_and_locks_show_without_colour(repo, show):
    shop = Shop.open(repo)
    shop.lock()
    reader = show(shop.cross("tax/rates.py", "import ui.menu").link("M-DB", "M-TAX"))
    assert reader.arrows == [
        "M-DB → M-TAX: stale",
        "M-TAX → M-UI: undeclared, closes a cycle",
        "M-UI → M-DB: undeclared",
        "M-UI → M-TAX: declared and used",
    ]
    assert reader.boxes == ["M-DB", "M-TAX, in a cycle", "M-UI, locked, in a cycle"]
    assert sorted(reader.page.locator(".arrows .sign").all_text_contents()) == ["!", "!", "?"]
    assert len(reader.frames(".box .icon.lock")) == 1
    assert reader.style(".arrows .is-stale .line", "stroke-dasharray") == "6px, 4px"
    assert reader.arrow("M-UI → M-DB").texts("#panel pre")[0] == "import db.rows"
    assert "nothing in the code supports it" in reader.arrow("M-DB → M-TAX").panel
    assert "main.xml:" in reader.panel.partition("Declared at")[2]


def test_a_lock_says_how_to_lift_it_and_that_works(repo, show):
    shop = Shop.open(repo)
    finding = shop.lock()
    accept, revert, unlock = show(shop).open("M-UI").texts("#panel .command pre")
    assert f"drift accept {finding}" in accept and f"drift revert {finding}" in revert
    shop.do(*unlock.replace('"', "").split()[1:], "--yes")
    assert "M-UI" in show(shop).boxes


def test_a_run_time_dependency_is_dotted_and_is_no_drift(repo, show):
    link = "<RuntimeDepends><M-DB /></RuntimeDepends></M-UI>"
    reader = show(Shop.open(repo).replace(GRAPH, "</M-UI>", link))
    assert reader.labels(".arrows .is-runtime") == ["M-UI → M-DB: at run time"]
    assert reader.style(".arrows .is-runtime .line", "stroke-dasharray") == "0.5px, 6px"
    assert "Drift" not in reader.panel and "at run time" in reader.text("#legend")
    assert "such as HTTP or a queue" in reader.arrow("M-UI → M-DB").panel


def test_a_belief_whose_code_changed_is_stale(repo, show):
    shop = Shop.open(repo)
    shop.do("belief", "add", "Keys are unique.", "--anchor", "fetch")
    shop.do("belief", "add", "Rows are short.", "--anchor", "store")
    reader = show(shop.replace("db/rows.py", "[key]", "[key, key]")).open("M-DB")
    assert sorted(reader.texts("#panel section:has(h3:has-text('Beliefs')) li p")) == [
        "Rows are short.",
        "stale Keys are unique.",
    ]


def test_a_dependency_with_over_100_import_lines_says_what_is_left_out(repo, show):
    shop = Shop.open(repo).write({f"ui/page{n}.py": "import tax.rates\n" for n in range(120)})
    reader = show(shop).arrow("M-UI → M-TAX")
    assert "Import lines 121" in reader.panel and "For the other 21:" in reader.panel
    assert len(reader.follow("Show all 100").texts("#panel li pre")) == 100
    listed = shop.do(*reader.text("#panel .command pre").split()[1:]).out
    assert all(f"ui/page{n}.py" in listed for n in range(120))


def test_an_import_of_several_lines_is_shown_whole(folder, show):
    names = "".join(f"  orders as o{n},\n" for n in range(20))
    web_application(folder).write(
        {"web/pages/long.ts": f"import {{\n{names}}} from '../client/orders'"}
    )
    short, long = show(folder).open("M-PAGES").arrow("M-PAGES").texts("#panel pre")
    assert short == "import { orders, } from '../client/orders'"
    assert long.endswith("orders as o4, … } from '../client/orders'")


def test_a_branch_shows_what_it_adds_and_removes(repo, show):
    shop = Shop.open(repo)
    shop.git("checkout", "-qb", "work")
    shop.cross().write({"ui/cart.py": "x = 1\n", "tax/rates.py": None, "tax/__init__.py": None})
    shop.declare({"M-UI": "ui", "M-DB": "db"}, settings=WITHOUT_ANCHORS).commit()
    reader = show(shop, "--scope", "branch")
    assert reader.boxes == ["M-DB", "M-TAX, removed", "M-UI, changed"]
    assert reader.arrows == ["M-UI → M-DB: undeclared, added", "M-UI → M-TAX: removed"]
    assert reader.arrow("M-UI → M-TAX").texts("#panel pre") == ["import tax.rates"]
    assert "Files removed 2" in reader.open("M-TAX").panel


def test_old_drift_is_paler_than_new_and_is_listed_apart(repo, show):
    shop = Shop.open(repo)
    shop.cross().commit()
    shop.git("checkout", "-qb", "work")
    shop.cross("tax/rates.py").commit()
    reader = show(shop, "--scope", "branch")
    assert reader.style('.link[aria-label^="M-UI → M-DB"]', "opacity") == "0.5"
    assert reader.style('.link[aria-label^="M-TAX → M-DB"]', "opacity") == "1"
    assert "New drift 1 M-TAX → M-DB" in reader.panel
    assert "Drift from before 1 M-UI → M-DB" in reader.panel


@pytest.mark.parametrize("width", [1280, 390])
def test_a_branch_of_a_large_project_opens_on_its_drift(repo, show, width):
    large(repo, areas=6, size=8).commit()
    repo.git("checkout", "-qb", "work")
    repo.append("area5/part7.py", "import area0.part3\n").append("area2/part2.py", "Y = 2\n")
    repo.append("area1/part0.py", "import area4.part4\n").commit()
    reader = show(repo, "--scope", "branch").resize(width)
    assert len(reader.labels(".box.changed")) == 3 and len(reader.labels(".arrows .sign.bad")) == 2
    assert reader.out_of_sight(".box, .arrows .sign") == []
    assert reader.smallest_type >= 12
    reader.follow("M-AREA5-PART7 → M-AREA0-PART3")
    assert reader.out_of_sight("#panel h2" if width == 390 else ".sign.selected") == []


def test_a_branch_that_touches_everything_is_folded_around_its_drift(repo, show):
    large(repo, areas=6, size=8).commit()
    repo.git("checkout", "-qb", "work")
    for path in repo.root.glob("area*/*.py"):
        repo.append(str(path.relative_to(repo.root)), "Y = 2\n")
    repo.append("area5/part7.py", "import area0.part3\n").commit()
    reader = show(repo, "--scope", "branch")
    assert reader.labels(".arrows .sign") == [
        "M-AREA5-PART7 → M-AREA0-PART3: undeclared, closes a cycle, added"
    ]
    assert reader.out_of_sight(".box, .arrows .sign") == []


def test_choosing_a_drift_row_scrolls_to_its_arrow(repo, show):
    large(repo, areas=4, size=14).commit()
    repo.git("checkout", "-qb", "work")
    for part in range(13):
        repo.append(f"area3/part{part}.py", f"import area0.part{part}\n")
        repo.append(f"area2/part{part}.py", f"import area1.part{part}\n")
    repo.commit()
    reader = show(repo, "--scope", "branch")
    hidden = reader.out_of_sight(".arrows .sign")[0]
    reader.follow("Show all 26").follow(hidden.partition(":")[0])
    assert reader.labels(".sign.selected") == [hidden]
    assert reader.out_of_sight(".sign.selected") == []
