"""Code that a framework finds by its name or place is never called unused, nor safe to rename."""

import pytest

TAG = "<template><p/></template>\n"
NUXT = {
    "package.json": '{"dependencies": {"nuxt": "4"}}',
    "nuxt.config.ts": "export default defineNuxtConfig({})\n",
    "pages/home.vue": """\
<script setup>
definePageMeta({ layout: "wide", middleware: ["auth"] })
// definePageMeta({ layout: "thin" })
</script>
<template><MediaCard/></template>
""",
    "components/media/Card.vue": TAG,
    "layouts/wide.vue": "<template><slot/></template>\n",
    "layouts/thin.vue": "<template><b><slot/></b></template>\n",
    "middleware/auth.ts": "export default defineNuxtRouteMiddleware(() => {})\n",
}
ANGULAR = {
    "package.json": '{"dependencies": {"@angular/core": "19"}}',
    "kit.ts": """\
import { Component, Pipe } from "@angular/core"
@Pipe({ name: "money" })
export class Price { transform() {} }
@Component({ selector: "x-knob", template: "" })
export class Knob {}
""",
    "till.ts": """\
import { Component } from "@angular/core"
@Component({ selector: "x-till", templateUrl: "./till.html" })
export class Till {}
""",
    "till.html": "<x-knob/>\n{{ 1 | money }}\n",
}
DJANGO = {
    "manage.py": "import django\n",
    "conf/settings.py": 'INSTALLED_APPS = ["shop"]\nROOT_URLCONF = "conf.urls"\nAWS_ACL = None\n',
    "conf/urls.py": """\
from django.urls import include, path
urlpatterns = [path("shop/", include("shop.urls"))]
""",
    "shop/__init__.py": "",
    "shop/urls.py": "urlpatterns = []\n",
    "shop/models.py": "class Order:\n    class Meta: ...\n",
    "shop/templatetags/prices.py": """\
from django import template
register = template.Library()
@register.filter(name="money")
def as_money(value): ...
""",
    "shop/templates/till.html": "{% load prices %}{{ 1|money }}\n",
    "shop/tasks.py": 'from celery import shared_task\n@shared_task(name="ring")\ndef bell(): ...\n',
    "shop/views.py": 'from celery import current_app\ndef ask(): current_app.send_task("ring")\n',
}


def broken(repo):
    answer = repo.run("impact", "--diff", "uncommitted", "--json").json
    return [f"{row['file']}:{row['line']}" for row in answer["broken"]]


@pytest.mark.parametrize(
    ("files", "target"),
    [
        (DJANGO, "AWS_ACL"),
        (DJANGO, "shop/urls.py::urlpatterns"),
        (DJANGO, "Order.Meta"),
        (NUXT, "middleware/auth.ts::default"),
        ({"db/versions/a1.py": "def upgrade(): ...\n"}, "upgrade"),
        ({"src/routes/+page.server.ts": "export function load() {}\n"}, "load"),
        ({"app/shop/page.tsx": "export const metadata = {}\n"}, "metadata"),
        ({"mail/welcome.tsx": "export default function Welcome() {}\n"}, "Welcome"),
        ({"a.py": "def serve(): ...\n", "run.sh": "uvicorn a:serve\n"}, "serve"),
        ({"a.py": "def tax(): ...\n", "a.j2": "{{ add(1,\n  tax) }}\n"}, "tax"),
        ({"B.java": "class B { void go() {} }\n", "b.xml": '<b init-method="go"/>\n'}, "B.go"),
        ({"B.java": "class B { public int getSize() { return 1; } }\n"}, "B.getSize"),
        ({"a.go": "package a\ntype T struct{}\nfunc (T) MarshalJSON() {}\n"}, "T.MarshalJSON"),
        ({"A.kt": "class A {\n  operator fun get(i: Int) = i\n}\nfun f(a: A) = a[1]\n"}, "A.get"),
        ({"A.cs": "class A { public void InvokeAsync() {} }\n"}, "A.InvokeAsync"),
    ],
)
def test_what_is_found_by_convention_is_not_rated_low(repo, files, target):
    answer = repo.write(files).run("impact", target, "--json").json
    assert (answer["risk"]["level"], answer["complete"]) == ("MEDIUM", False)


@pytest.mark.parametrize(
    ("path", "code"),
    [("shop/tax.py", "def idle(): ...\n"), ("lib/tax.ts", "export function idle() {}\n")],
)
def test_plain_unused_code_is_still_low(repo, path, code):
    assert repo.write({path: code}).run("impact", "idle", "--json").json["risk"]["level"] == "LOW"


@pytest.mark.parametrize(
    ("files", "old", "new", "places"),
    [
        (NUXT, "components/media/Card.vue", "components/media/Tile.vue", ["pages/home.vue:5"]),
        (NUXT, "components/media/Card.vue", "components/MediaCard.vue", []),
        (NUXT, "layouts/wide.vue", "layouts/broad.vue", ["pages/home.vue:2"]),
        (NUXT, "layouts/thin.vue", "layouts/slim.vue", []),
        (NUXT, "middleware/auth.ts", "middleware/login.ts", ["pages/home.vue:2"]),
        (ANGULAR, "till.html", "desk.html", ["till.ts:2"]),
        (DJANGO, "shop/urls.py", "shop/paths.py", ["conf/urls.py:2"]),
        (DJANGO, "shop/__init__.py", "shop/empty.py", []),
    ],
)
def test_moving_a_file_breaks_what_named_its_place(repo, files, old, new, places):
    repo.write(files).commit()
    repo.git("mv", old, new)
    assert broken(repo) == places


@pytest.mark.parametrize(
    ("files", "edit", "places"),
    [
        (ANGULAR, ("kit.ts", "money", "cash"), ["till.html:2"]),
        (ANGULAR, ("kit.ts", "x-knob", "x-dial"), ["till.html:1"]),
        (ANGULAR, ("kit.ts", "class Price", "class Cost"), []),
        (
            DJANGO,
            ("shop/templatetags/prices.py", '"money"', '"cash"'),
            ["shop/templates/till.html:1"],
        ),
        (DJANGO, ("shop/templatetags/prices.py", '(name="money")\ndef as_', "\ndef "), []),
        (DJANGO, ("shop/tasks.py", "ring", "chime"), ["shop/views.py:2"]),
    ],
)
def test_changing_a_decorators_name_breaks_what_spells_it(repo, files, edit, places):
    repo.write(files).commit()
    assert broken(repo.replace(*edit)) == places


def test_a_user_that_is_changed_along_is_not_broken(repo):
    repo.write(ANGULAR).commit()
    repo.replace("kit.ts", "money", "cash").replace("till.html", "money", "cash")
    assert broken(repo) == []


def test_moving_a_page_is_not_rated_low(repo):
    repo.write(NUXT).commit()
    repo.git("mv", "pages/home.vue", "pages/start.vue")
    assert repo.run("impact", "--diff", "uncommitted", "--json").json["risk"]["level"] == "MEDIUM"


def doubts(repo):
    answer = repo.run("impact", "--diff", "uncommitted", "--json").json
    assert answer["broken"] == [] and answer["risk"]["level"] != "LOW"
    return "\n".join(answer["warnings"])


@pytest.mark.parametrize("new", ["wide/index.vue", "Wide.vue", "wide.tsx"])
def test_a_layout_keeps_its_name_in_another_spelling(repo, new):
    repo.write(NUXT).commit()
    repo.git("rm", "layouts/wide.vue")
    assert broken(repo.write({f"layouts/{new}": "\n"})) == []


def test_a_name_that_moves_into_a_constant_breaks_nothing(repo):
    repo.write(ANGULAR).commit()
    repo.replace("kit.ts", '"x-knob"', "KNOB").replace(
        "kit.ts", "@Pipe", 'const KNOB = "x-knob"\n@Pipe'
    )
    assert broken(repo) == []


def test_a_break_is_shown_in_the_template(repo):
    repo.write(ANGULAR).replace("till.ts", "Till {}", "Till { pay() {} }")
    repo.append("till.html", '<a (click)="pay()"></a>\n').commit()
    assert broken(repo.replace("till.ts", "pay", "settle")) == ["till.html:3"]


def test_removing_a_command_is_noted_at_its_caller(repo):
    path, call = "shop/management/commands/purge.py", 'management.call_command("purge")\n'
    repo.write({**DJANGO, path: "class Command:\n    def handle(self): ...\n"})
    repo.write({"shop/jobs.py": f"from django.core import management\n{call}"}).commit()
    repo.git("rm", path)
    assert "shop/jobs.py:2 (the command purge is removed)" in doubts(repo)


def test_a_moved_template_is_noted_where_it_is_named(repo):
    repo.write(DJANGO).append("shop/views.py", 'def show(r): render(r, "till.html")\n').commit()
    repo.git("mv", "shop/templates/till.html", "shop/templates/desk.html")
    assert "till.html is removed, and is still named at shop/views.py:3" in doubts(repo)


def test_a_renamed_field_is_noted_where_a_query_names_it(repo):
    repo.write(DJANGO).append("shop/models.py", "    total = 0\n")
    repo.write({"shop/sums.py": "from .models import Order\nOrder.objects.filter(total__gt=1)\n"})
    repo.commit()
    repo.replace("shop/models.py", "total", "amount")
    assert "may still name it, at shop/sums.py:2" in doubts(repo)


def test_a_moved_page_is_noted_where_it_is_linked(repo):
    repo.write({**NUXT, "pages/a.vue": '<template><NuxtLink to="/home"/></template>\n'}).commit()
    repo.git("mv", "pages/home.vue", "pages/start.vue")
    assert "the page /home is gone, and its path still appears at pages/a.vue:1" in doubts(repo)


def test_a_plugin_may_provide_a_removed_fixture(repo):
    repo.write({"tests/conftest.py": "import pytest\n@pytest.fixture\ndef client(): ...\n"})
    repo.write({"tests/test_a.py": "def test_a(client): ...\n"}).commit()
    assert "may break: 1" in doubts(repo.write({"tests/conftest.py": "import pytest\n"}))


FASTAPI = {
    "main.py": """\
import fastapi, items
app = fastapi.FastAPI()
app.include_router(items.router, prefix="/api")
""",
    "items.py": 'import fastapi\nrouter = fastapi.APIRouter()\n@router.get("/a")\ndef one(): ...\n',
    "web.ts": 'fetch("/api/a")\n',
}


def test_a_router_that_is_found_at_run_time_may_still_serve(repo):
    repo.write(FASTAPI).commit()
    assert "may break: 1" in doubts(repo.replace("main.py", "items.router", "discover()"))


def test_the_top_level_of_an_application_is_not_unused(repo):
    repo.write(FASTAPI).commit()
    assert "main.py: it may be run" in doubts(repo.append("main.py", "app.add_middleware(Gzip)\n"))


def test_express_serves_a_path_in_any_case(repo):
    server = 'require("express")().get("/users", () => {})\n'
    repo.write({"app.js": server, "web.js": 'fetch("/users")\n'}).commit()
    assert broken(repo.replace("app.js", "users", "Users")) == []


def test_methods_that_cannot_be_read_may_be_any(repo):
    app = 'import flask\n@flask.Flask("a").route("/a", methods=["POST"])\ndef one(): ...\n'
    repo.write({"app.py": app, "web.js": 'fetch("/a", { method: "POST" })\n'}).commit()
    assert broken(repo.replace("app.py", '["POST"]', "conf.METHODS")) == []
    assert broken(repo.replace("app.py", "conf.METHODS", '["PUT"]')) == ["web.js:1"]


def test_a_handler_may_be_exported_through_a_star(repo):
    handler = "export function GET() {}\n"
    repo.write({"next.config.js": "", "app/a/route.ts": handler, "web.js": 'fetch("/a")\n'})
    repo.commit()
    repo.write({"app/a/route.ts": 'export * from "../../serve"\n', "serve.ts": handler})
    assert broken(repo) == []
    assert broken(repo.replace("serve.ts", "GET", "PUT")) == ["web.js:1"]


def test_a_prefix_that_the_deployment_sets_may_be_the_old_one(repo):
    controller = """\
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/api") class A { @GetMapping("/a") void one() {} }
"""
    repo.write({"A.java": controller, "web.js": 'fetch("/api/a")\n'}).commit()
    assert broken(repo.replace("A.java", "/api", "${base}")) == []
    assert broken(repo.replace("A.java", "${base}", "/v2")) == ["web.js:1"]
