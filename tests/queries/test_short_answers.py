import pytest

COMPLETE = "This list is complete"
CLOCK = {
    "clock.py": "def now():\n    return 1\n",
    "page.py": "from clock import now\n\n# now is cheap\ndef draw():\n    return now()\n",
    "other.py": "def now(): ...\n\ndef use():\n    now()\n",
}


def test_a_list_that_a_text_search_confirms_is_called_complete(folder):
    text = folder.write(CLOCK).run("impact", "clock.py::now").out
    assert "page.py  draw:5" in text and COMPLETE in text


@pytest.mark.parametrize(
    "files",
    [
        {"jobs.py": "import clock\n\ndef run():\n    return getattr(clock, 'now')()\n"},
        {"jobs.py": "JOBS = ['clock.now']\n"},
        {"jobs.py": "def run(thing):\n    return thing.now()\n"},
        {"jobs.py": "from clock import now as tick\n"},
        {"jobs.yaml": "run: clock.now\n"},
        {"jobs": "#!/bin/sh\nexec launch clock:now\n"},
        {"jobs.py": 'def a():\n    """Ends here."""  # noqa\n    eval("now()")\n    """More."""\n'},
        {"jobs.html": "{{ now() }}\n"},
        {"jobs.sh": "python -c 'import clock; clock.now()'\n"},
    ],
)
def test_any_other_mention_is_listed(folder, files):
    text = folder.write(CLOCK | files).run("impact", "clock.py::now").out
    assert f"\n  {next(iter(files))}" in text
    assert COMPLETE not in text or "run:4" in text


def test_prose_is_no_mention(folder):
    prose = {"a.py": 'def a():\n    """First.\n\n    See now.\n    """\n', "NEWS.md": "now()\n"}
    assert COMPLETE in folder.write(CLOCK | prose).run("impact", "clock.py::now").out


def test_a_route_is_not_searched_for_by_the_name_of_its_handler(folder):
    app = "from flask import Flask\napp = Flask('a')\n@app.post('/api/refund')\ndef post(): ...\n"
    files = {"app.py": app, "page.js": "send('post')\n"}
    text = folder.write(files).run("impact", "POST /api/refund").out
    assert "page.js" not in text and text.count("/api/refund") == 1


def test_the_brief_names_each_runner_once(folder):
    files = {
        f"m{n}/{name}": "def test_a(): ...\n" for n in range(5) for name in ("a.py", "test_a.py")
    }
    files["pyproject.toml"] = '[project]\nname = "shop"\n[project.scripts]\nshop = "m0.a:main"\n'
    folder.write(files).run("setup", "--depth", "1", "--skip-hooks", "--ide", "none")
    text = folder.run("brief").out
    assert "- Start: `shop`\n- Test: `python -m pytest`\n" in text and text.count("pytest") == 1


def test_a_list_that_is_cut_is_not_called_complete(folder):
    callers = {f"u{n:03}.py": "from clock import now\ndef use():\n    now()\n" for n in range(60)}
    text = folder.write(CLOCK | callers).run("impact", "clock.py::now").out
    assert "Used in 61 places outside tests" in text and "names it" not in text and len(text) < 2000
    assert COMPLETE in folder.run("impact", "clock.py::now", "--limit", "0").out


def test_several_targets_share_one_call_and_one_may_be_missing(folder):
    folder.write(CLOCK).declare({"M-ALL": "*.py"})
    outcome = folder.run("context", "draw", "gone", "use")
    assert outcome.code == 1 and "nothing is called gone" in outcome.out
    assert (outcome.out.count("  def "), outcome.out.count("Module M-ALL")) == (2, 1)
    result = folder.run("impact", "draw", "use", "--json").json
    assert [each["target_resolved"]["name"] for each in result["results"]] == ["draw", "use"]


def test_a_template_that_uses_another_name_is_listed(folder):
    pipe = "import { Pipe } from '@angular/core'\n@Pipe({\n  name: 'byteCount',\n})\n"
    tags = "from django import template\nregister = template.Library()\n"
    files = {
        "ui/bytes.pipe.ts": pipe + "export class BytesPipe {}\n",
        "ui/row.html": "<p>\n{{ size | byteCount }}</p>\n",
        "tags.py": tags + "@register.filter(name='money')\ndef as_money(value): ...\n",
        "templates/cart.html": "<p>Save money</p>\n{{ total|money }}\n",
    }
    text = folder.write(files).run("impact", "BytesPipe", "as_money").out
    assert "ui/row.html:2" in text and "templates/cart.html:2" in text
    assert "cart.html:1" not in text and COMPLETE not in text


def test_a_setting_is_used_where_it_is_read_by_its_key(folder):
    files = {
        "default_settings.py": "WARN_SIZE = 3\n",
        "fetch.py": "def get(settings):\n    return settings.getint(\n        'WARN_SIZE')\n",
        "web.py": "def show(app):\n    return app.config['WARN_SIZE']\n",
        "other.py": "def row(sizes):\n    return sizes['WARN_SIZE']\n",
    }
    result = folder.write(files).run("impact", "WARN_SIZE", "--json").json
    assert [(row["name"], row["line"]) for row in result["direct"]] == [("get", 3), ("show", 2)]
    assert [each["file"] for each in result["other_mentions"]] == ["other.py"]


def test_a_name_that_stands_only_in_strings_is_not_called_unused(folder):
    files = {"sizes.py": "WARN_SIZE = 3\n", "fetch.py": "def get(o):\n    o.read('WARN_SIZE')\n"}
    text = folder.write(files).run("impact", "WARN_SIZE").out
    assert "Used in 0" not in text and "fetch.py:2" in text


def test_subclasses_are_named_among_many_users(folder):
    calls = "".join(f"def use{n}():\n    Base()\n" for n in range(40))
    code = f"class Base: ...\nclass Json(Base): ...\nclass Csv(Base): ...\n{calls}"
    text = folder.write({"out.py": code}).run("impact", "Base").out
    assert "inherited in out.py  Json:2, Csv:3\n" in text and "use7" not in text


def test_the_receivers_of_a_signal_are_named(folder):
    files = {
        "signals.py": "from django.dispatch import Signal\npaid = Signal()\n",
        "apps.py": "from signals import paid\ndef ready():\n"
        "    paid.connect(mail)\n    paid.connect(\n        ship)\n",
        "pay.py": "from signals import paid\ndef pay():\n    paid.send(sender=None)\n",
    }
    text = folder.write(files).run("impact", "paid").out
    assert "ready:3,4 [connect mail, ship]" in text and "pay:3 [send]" in text


def test_indirect_callers_are_listed_only_when_asked_for(folder):
    folder.write(CLOCK | {"site.py": "from page import draw\ndef serve():\n    draw()\n"})
    text = folder.run("impact", "clock.py::now").out
    assert "serve" not in text and "--limit 0" in text
    assert "site.py  serve:3" in folder.run("impact", "clock.py::now", "--depth", "2").out
    assert folder.run("impact", "clock.py::now", "--json").json["transitive"][0]["name"] == "serve"


def test_the_test_file_of_the_code_itself_comes_first(folder):
    direct = "from clock import now\ndef test_a():\n    now()\ndef test_b():\n    now()\n"
    files = {
        "tests/test_alarm_clock.py": direct,
        "tests/test_clock.py": "from clock import now\ndef test_a():\n    now()\n",
    }
    result = folder.write(CLOCK | files).run("impact", "clock.py::now", "--json").json
    assert result["tests"] == ["tests/test_clock.py", "tests/test_alarm_clock.py"]


def test_a_comment_after_code_is_no_mention_but_a_string_with_a_hash_is(folder):
    folder.write(CLOCK | {"a.py": "x = 1  # not now\n"})
    assert COMPLETE in folder.run("impact", "clock.py::now").out
    folder.write({"a.py": "x = 'a # now'\n"})
    assert "a.py:1" in folder.run("impact", "clock.py::now").out


@pytest.mark.parametrize("target", ["Order.number", "orders.py::Order.number", "Row.number"])
def test_a_field_is_not_said_to_be_missing(folder, target):
    files = {"orders.py": "class Order:\n    number = 1\n", "row.ts": "class Row { number = 1 }\n"}
    outcome = folder.write(files).run("impact", target)
    assert outcome.code == 1 and "number is a field of" in outcome.err


def test_a_name_without_a_definition_gets_the_lines_that_spell_it(folder):
    code = 'import os\ndef limit():\n    return os.environ["RETRIES"] or os.environ["NO_RETRIES"]\n'
    files = {"conf.py": code, "other.py": "x = 'RETRIES_LEFT'\n", "test_conf.py": "'RETRIES'\n"}
    outcome = folder.write(files).run("impact", "RETRIES")
    assert outcome.code == 1 and 'conf.py:3  return os.environ["RETRIES"]' in outcome.err
    assert not any(text in outcome.err for text in ("nothing is", "other.py", "test_conf.py"))


def test_the_outline_of_a_long_class_has_its_private_methods_last(folder):
    code = "class Engine:\n    def _idle(self):\n" + "        self.step()\n" * 300
    text = folder.write({"engine.py": code + "    def run(self): ...\n"}).run("context", "Engine")
    assert "Members:\n  run:303\n  _idle:2\n" in text.out
