"""From the project's parts down to its files."""

from itertools import combinations
from xml.sax.saxutils import escape

import pytest

from tests.report.projects import CONTRACT, large, of_imports, web_application
from tests.shop import CODE, GRAPH, MODULES, WITHOUT_ANCHORS, Shop


def overlap(a, b):
    across = a["left"] < b["right"] and b["left"] < a["right"]
    return across and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def test_it_opens_on_the_parts_and_goes_down_to_a_file(folder, show):
    reader = show(web_application(folder))
    assert reader.boxes == ["back end", "front end"]
    assert reader.labels('.card:has([data-key="back end"]) .chip') == ["M-API", "M-STORE"]
    assert reader.arrows == ["front end → back end: HTTP requests"]
    reader.arrow("front end")
    assert "web/client/orders.ts:2 GET /api/orders" in reader.panel

    reader.open("back end")
    assert reader.arrows == ["M-API → M-STORE: declared and used"]
    reader.open("M-API")
    assert reader.boxes == ["M-API", "M-CLIENT", "M-STORE"]
    assert "Entry points 1 GET /api/orders list_orders route" in reader.panel
    reader.open("server/api/routes.py")
    assert reader.arrows == ["routes.py → orders.py"]
    reader.open("server/store/orders.py")
    assert "Keeps the orders." in reader.panel
    assert reader.texts("#trail li")[1:] == ["back end", "M-STORE", "orders.py"]


def test_180_modules_open_readably_and_hide_no_drift(folder, show):
    large(folder).append("area11/part3.py", "import area0.part0\n")
    reader = show(folder)
    assert len(reader.boxes) == 12
    assert reader.out_of_sight(".box, .arrows .sign") == []
    assert reader.smallest_type >= 12
    assert reader.labels(".arrows .link.bad") == ["area11/ → area0/: undeclared, closes a cycle"]
    assert len(reader.open("area3/").boxes) == 15
    reader.tab("matrix").follow("Show every module", "#trail")
    assert len(reader.labels(".rows a")) == 180


def test_a_crowded_folder_is_divided_by_the_first_word_of_the_ids(folder, show):
    names = [f"{word}{n}" for word in ("auth", "cart") for n in range(11)]
    folder.write({f"app/{name}.py": "X = 1\n" for name in names})
    modules = {f"M-{name[:4].upper()}-N{name[4:]}": f"app/{name}.py" for name in names}
    assert show(folder.declare(modules, settings=WITHOUT_ANCHORS)).boxes == ["M-AUTH-*", "M-CART-*"]


def test_a_dense_picture_shows_the_other_arrows_of_the_box_that_is_pointed_at(folder, show):
    names = "abcdefghi"
    reader = show(of_imports(folder, {a: [b for b in names if b > a] for a in names}))
    assert f"{len(reader.arrows)} of 36 arrows are drawn" in reader.text("#caption")
    assert len(reader.arrows) < 18
    reader.page.hover('[data-key="M-A"]')
    assert len(reader.labels(".arrows .link:not(.faded)")) == 8


@pytest.mark.parametrize("width", [1280, 390])
def test_signs_do_not_overlap_and_arrows_stay_in_the_picture(folder, show, width):
    names = "abcdef"
    of_imports(folder, {a: [b for b in names if b > a] for a in names})
    for user, used in ("fa", "fb", "ea", "eb", "da", "ca", "ba"):
        folder.append(f"{user}.py", f"import {used}\n")
    reader = show(folder).resize(width)
    signs, (picture,) = reader.frames(".arrows .sign"), reader.frames(".picture")
    assert len(signs) == 7
    assert not any(overlap(*pair) for pair in combinations(signs + reader.frames(".box"), 2))
    for line in reader.frames(".arrows .line"):
        assert picture["left"] <= line["left"] and line["right"] <= picture["right"]
        assert picture["top"] <= line["top"] and line["bottom"] <= picture["bottom"]


def test_a_module_shows_what_is_known_of_it_and_nothing_private(repo, show, tmp_path):
    shop = Shop.open(repo, "migration")
    shop.write({"db/rows.py": CONTRACT.format("Reads rows.") + CODE["db/rows.py"]})
    shop.replace(GRAPH, "The ui part.", "Derived from the code: defines total.")
    shop.do("belief", "add", "Keys are unique.", "--anchor", "fetch", "--session", "s-private")
    shop.do("gate", "approve", "M-TAX", "--yes")
    shop.do("rules", "add", "down", "--kind", "layers", "--layers", "ui", "db", "--why", "Reuse.")
    shop.do("conversation", "init")
    shop.do("conversation", "decide", "A private decision about M-DB")
    shop.do("conversation", "decide", "M-DB has no cache", "--rationale", "it is small", "--share")
    reader = show(shop)
    assert "Gates passed 1 of 3" in reader.panel
    panel = reader.open("M-DB").panel
    for text in (
        "The db part.",
        "down In the layer db, which may not use ui. Reuse.",
        "Beliefs 1 Keys are unique.",
        "Decisions 1 M-DB has no cache",
        "it is small",
        "Reads rows.",
        "Verification true",
        "doubled-graph gate approve M-DB",
    ):
        assert text in panel
    assert "Approved by Test User" in reader.visit("module=M-TAX").panel
    assert "Most used names 1 gross" in reader.panel
    assert "No purpose is stated. It defines total." in reader.visit("module=M-UI").panel
    source = (tmp_path / "report.html").read_text()
    assert "s-private" not in source and "private decision" not in source
    assert "Chris Pettitt" in source and str(shop.root) not in source


def test_coverage_leaves_out_empty_contracts_and_agrees_with_the_heading(folder, show):
    contracts = {"db/rows.py": "Reads rows.", "db/pool.py": "TODO: missing"}
    folder.write(
        CODE | {path: CONTRACT.format(text) + CODE[path] for path, text in contracts.items()}
    )
    reader = show(folder.write({"__init__.py": ""}).declare(MODULES, "migration"))
    assert "9 source files" in reader.text("#heading")
    assert "Files in a module 8 of 9 Empty files need none: 1." in reader.panel
    assert "state a purpose 1 of 5 Contracts that are still a placeholder: 1." in reader.panel
    assert "TODO" not in reader.visit("file=db/pool.py").panel


def test_a_migration_shows_its_name_its_to_do_list_and_one_message_once(folder, show):
    folder.write(CODE).declare(MODULES, "migration")
    requirements = ".grace/context/requirements.xml"
    reader = show(folder.replace(requirements, "<Summary>", "<Project>Shop</Project><Summary>"))
    assert reader.text("h1") == "Shop"
    reader.follow("5 to do", "header")
    assert reader.text("#view").count("the file has no module contract") == 1
    assert len(reader.texts("#view summary")) == 5


def test_before_setup_it_says_how_the_modules_were_chosen_and_what_to_run(folder, show):
    assert "There are no modules" in show(folder).text("#view")
    reader = show(folder.write(CODE))
    assert "Proposed modules 3 modules" in reader.text("header")
    assert reader.arrows == ["M-UI → M-TAX: in the code"]
    assert sorted(reader.texts(".box .size")) == ["2 files", "3 files", "3 files"]
    assert "proposed from its manifests and folders" in reader.panel
    assert reader.texts("#panel pre")[0] == "doubled-graph setup"
    assert "`" not in reader.text("body")


def test_users_text_stays_text(folder, show):
    text = '</script><img src=x onerror=alert(1)> <!-- "quoted" $data &amp;'
    name = "db/<b id=x>&q=#\x1b[31m\u202e.py"
    folder.write(CODE | {name: CONTRACT.format(text) + f"import ui.menu  # {text}\n"})
    folder.declare(MODULES).replace(GRAPH, "The db part.", escape(text))
    folder.run("rules", "add", "up", "--kind", "layers", "--layers", "ui", "db", "--why", text)
    reader = show(folder)
    steps = {
        lambda: reader.open("M-DB"): text,
        lambda: reader.arrow("M-DB → M-UI"): f"import ui.menu # {text}",
        lambda: reader.follow("<b id=x>"): "<b id=x>&q=#\\x1b[31m\\u202e.py",
        lambda: reader.tab("rules"): f"Why: {text}",
        lambda: reader.search("<img src=x"): text,
        lambda: reader.visit("module=<img src=x onerror=alert(1)>"): "has no “<img src=x",
    }
    for step, shown in steps.items():
        assert shown in step().text("main")
        assert reader.page.locator("img, #x").count() == 0
