"""Addresses, search, the keyboard, and a narrow screen."""

from tests.report.projects import large, web_application
from tests.shop import Shop


def test_every_view_has_an_address_that_survives_reload_and_back(repo, show):
    shop = Shop.open(repo).cross("tax/rates.py", "import ui.menu")
    shop.do("rules", "add", "down", "--kind", "layers", "--layers", "ui", "tax", "--why", "So.")
    reader = show(shop)
    steps = (
        lambda: reader.open("M-UI"),
        lambda: reader.arrow("M-TAX → M-UI"),
        lambda: reader.open("ui/cart.py"),
        lambda: reader.tab("matrix"),
        lambda: reader.click(".cell"),
        lambda: reader.tab("rules"),
        lambda: reader.arrow("tax → ui"),
        lambda: reader.tab("cycles"),
        lambda: reader.tab("findings"),
        lambda: reader.search("r").search("ra").search("rates"),
    )
    seen = {reader.address: reader.text("main")}
    for step in steps:
        step()
        seen[reader.address] = reader.text("main")
        reader.page.reload()
        assert reader.text("main") == seen[reader.address]
    assert len(set(seen.values())) == len(steps) + 1
    assert list(seen)[1:3] == ["module=M-UI", "module=M-UI&from=M-TAX&to=M-UI"]
    assert reader.page.input_value("#search") == "rates"
    for address in list(seen)[-2::-1]:
        assert (reader.back().address, reader.text("main")) == (address, seen[address])


def test_an_address_of_something_that_is_gone_says_so(repo, show):
    reader = show(Shop.open(repo))
    for address in ("module=M-OLD", "file=old.py", "in=old/", "view=change", "view=constructor"):
        assert f"has no “{address.partition('=')[2]}”" in reader.visit(address).text("#view")
    assert reader.follow("Open the map", "#view").title == "Overview"


def test_search_finds_shows_and_marks_whatever_the_page_holds(repo, show):
    shop = Shop.open(repo)
    shop.write({f"db/table{n:02}.py": f"def read{n}():\n    return {n}\n" for n in range(30)})
    shop.land()
    shop.lock()
    for n in range(6):
        shop.do("belief", "add", f"Table {n} is never empty.", "--anchor", f"read{n}")
    shop.do("conversation", "init")
    shop.do("conversation", "decide", "M-DB keeps no cache", "--rationale", "tiny data", "--share")
    lock = shop.do("drift", "list", "--json").json["entries"][0]["id"]
    reader = show(shop)
    for words, title, marked in (
        *((f"{n} is never empty.", "M-DB", f"Table {n} is never empty.") for n in (0, 5)),
        ("tiny data", "M-DB", "M-DB keeps no cache"),
        ("undecided", "M-UI", lock),
        (lock, "M-UI", "undecided"),
        ("./db/table29.py", "table29.py", "table29.py"),
        ("db/table29.py:2", "table29.py", "table29.py:2"),
        ("/home/me/shop/db/table29.py:2:5", "table29.py", "table29.py:2"),
        ("db\\table29.py", "table29.py", "table29.py"),
        ("ui/cart.py:1", "cart.py", "rates.py line 1"),
        ("import tax.rates", "M-UI → M-TAX", "import tax.rates"),
    ):
        reader.search(words).press("Enter")
        assert reader.title == title, words
        assert marked in reader.text(".marked") and reader.out_of_sight(".marked") == []
    assert reader.search("never EMPTY").texts("mark")[:2] == ["never", "empty"]
    assert reader.search("(unheard").text("#view") == "Nothing matches."


def test_search_finds_routes_rules_and_parts(folder, show):
    web_application(folder)
    folder.run(
        "rules",
        "add",
        "down",
        "--kind",
        "layers",
        "--layers",
        "server/api",
        "server/store",
        "--why",
        "Imports run offline.",
    )
    reader = show(folder)
    assert "list_orders" in reader.search("get /api/orders").press("Enter").text(".marked")
    assert reader.search("run offline").press("Enter").title == "down"
    assert reader.search("front end").press("Enter").title == "front end"


def test_the_verdict_leads_to_its_finding_whatever_is_in_the_search_box(repo, show):
    reader = show(Shop.open(repo).cross()).search("nothing like this")
    reader.follow("Blocked by 1 finding", "header")
    assert "M-UI imports db.rows" in reader.text(".marked")
    assert "doubled-graph drift accept" in reader.text(".marked")
    assert reader.follow("Show the dependency", "#view").title == "M-UI → M-DB"


def test_on_a_phone_what_is_chosen_or_found_is_in_view(folder, show):
    reader = show(large(folder, areas=4, size=14)).resize(390)
    reader.open("area3/").open("M-AREA3-PART13")
    assert reader.title == "M-AREA3-PART13" and reader.out_of_sight("#panel h2") == []
    reader.search("area2/part5")
    assert reader.out_of_sight(".results section:first-child li:first-child") == []
    assert reader.press("Enter").out_of_sight("#panel h2") == []
    for view in ("map", "matrix", "rules", "cycles", "findings"):
        assert reader.tab(view).page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_few_keys_reach_anything_and_escape_goes_up_one_level(folder, show):
    reader = show(large(folder, areas=7, size=5))
    reader.press("Tab", "Tab", "Tab")
    assert reader.focus == "area0/"
    assert reader.press("ArrowDown").focus == "area1/"
    assert reader.press("Enter").focus == "M-AREA1-PART0"
    assert reader.press("ArrowDown", "Enter").title == "M-AREA1-PART1"
    assert reader.focus == "panel"
    assert reader.press("Shift+Tab").focus == "M-AREA1-PART1"
    assert reader.press("ArrowDown", "Enter").title == "part1.py"
    assert [reader.press("Escape").address for _ in range(3)] == [
        "module=M-AREA1-PART1",
        "view=map&in=area1/",
        "view=map",
    ]
    assert reader.focus == "area1/"

    reader.press("/", *"part3", "ArrowDown", "ArrowDown", "Enter")
    assert reader.title == "M-AREA1-PART3"
    assert reader.press("/", "x", "Escape").title == "M-AREA1-PART3"


def test_the_keyboard_reaches_the_cells_of_the_matrix(folder, show):
    reader = show(large(folder, areas=6, size=7))
    reader.press("Tab", "Tab", "ArrowRight", "Enter", "Tab", "Tab")
    assert reader.focus == "area0/"
    reader.press("ArrowRight", "ArrowRight", "Enter")
    assert reader.title == "area0/ → area1/"
    assert reader.focus == "area0/ → area1/: declared and used"
    assert reader.press("Escape").title == "Overview"
    assert reader.press("Enter").focus == "M-AREA0-PART0"
