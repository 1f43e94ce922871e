import json

import pytest

from doubled_graph.queries.common.unread_files import unread_files

ANGULAR = {
    "angular.json": "{}",
    "till/till.ts": 'import { Component } from "@angular/core"\n'
    '@Component({ templateUrl: "./till.html" })\nexport class Till {\n  ring() {}\n}\n',
    "till/till.html": '<p>Pay</p>\n<p (click)="ring()"></p>\n',
    "till/till.spec.ts": 'import { Till } from "./till"\nit("opens", () => new Till())\n',
    "coin/coin.ts": 'import { Component } from "@angular/core"\n'
    '@Component({ selector: "x-coin" })\nexport class Coin {}\n',
}
NUXT = {
    "package.json": "{}",
    "nuxt.config.ts": "export default defineNuxtConfig({})\n",
    "utils/money.ts": "export function money() {}\n",
    "components/Price.vue": "<template><p>{{ money() }}</p></template>\n",
    "pages/cart.vue": "<template><Price /></template>\n",
    "pages/about.vue": "<template><p>{{ year() }}</p></template>\n",
}


def impact(repo, *arguments):
    return json.loads(repo.run("impact", *arguments, "--json").out)


def test_a_use_in_a_template_says_where_it_is_written(folder):
    graph = json.loads(folder.write(ANGULAR).run("graph", "--level", "symbol", "--json").out)
    (edge,) = (edge for edge in graph["edges"] if edge["to"].endswith("ring"))
    assert edge["written_at"] == "till/till.html:2"


def test_a_template_that_is_read_raises_no_doubt(folder):
    folder.write(ANGULAR | {"till/till.html": "{{ ring() }}", "mail.html": "{{ name }}"})
    assert impact(folder, "Till.ring")["warnings"] == []


def test_a_template_counts_as_read_when_its_imports_come_from_the_cache(folder):
    folder.write(ANGULAR | {"till/till.html": "{{ ring() }}", "mail.html": "{{ name }}"})
    folder.run("analyze")
    project = folder.project()
    project.dependencies_of(project.code_files)
    assert unread_files(project) == ["mail.html"]


def test_an_edited_template_changes_its_component(repo):
    repo.write(ANGULAR).commit()
    result = impact(repo.write({"till/till.html": "<p>Paid</p>\n"}), "--diff", "uncommitted")
    assert [row["name"] for row in result["changed"]] == ["Till"]
    assert result["tests"] == ["till/till.spec.ts"]


def test_an_edit_is_followed_through_components_to_their_pages(folder):
    result = impact(folder.write(NUXT), "money")
    assert [row["file"] for row in result["direct"]] == ["components/Price.vue"]
    assert [row["file"] for row in result["transitive"]] == ["pages/cart.vue"]
    assert [row["file"] for row in impact(folder, "Price")["direct"]] == ["pages/cart.vue"]


@pytest.mark.parametrize(
    ("files", "modules", "edit"),
    [
        (ANGULAR, {"M-TILL": "till", "M-COIN": "coin"}, {"till/till.html": "<x-coin />\n"}),
        (
            NUXT | {"utils/dates.ts": "export function day() {}\n", "pages/cart.vue": "<p />\n"},
            {"M-PAGES": "pages", "M-UTILS": ("utils", []), "M-PARTS": ("components", ["M-UTILS"])},
            {"utils/dates.ts": "export function day() {}\nexport function year() {}\n"},
        ),
    ],
)
def test_a_commit_cannot_slip_in_a_dependency_that_no_import_shows(repo, files, modules, edit):
    repo.write(files).declare(modules).commit()
    repo.write(edit).git("add", "-A")
    assert "undeclared_dependency" in repo.run("check", "--scope", "staged").out
