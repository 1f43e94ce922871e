"""What one check keeps for the next is what resolving afresh would give."""

import random

import pytest

from doubled_graph.project.project import Project

ALIAS = '{{"compilerOptions": {{"paths": {{"oven": ["./web/{}.ts"]}}}}}}'
AUTO_IMPORTS = 'import A from "unplugin-auto-import/vite"\nA({ dirs: ["auto"] })'
# The versions of each file differ in what they make of other files' imports. None is no file.
VERSIONS = {
    "shop/__init__.py": ["", "from shop.cart import total", "from shop.tax import total"],
    "shop/cart.py": ["total = 1", "\nimport shop.tax\ntotal = 1", "from shop.tax import total"],
    "shop/tax.py": ["total = 2", "import cart", "print 'old'\nimport urllib2"],
    "shop/till.py": ["import tax\nfrom shop import total", "from shop import total, extra"],
    "shop/extra.py": [None, None, None, ""],
    "tests/conftest.py": ["", "import sys\nsys.path.insert(0, 'shop')"],
    "tests/test_till.py": ["import till", "\n\nimport till"],
    "tsconfig.json": [ALIAS.format("gas"), ALIAS.format("wood"), "{"],
    "web/gas.ts": ["export interface Heat {}", "export class Heat {}"],
    "web/wood.ts": ['export { Heat } from "./gas"', "export class Heat {}"],
    "web/index.ts": ['export { Heat } from "oven"', 'export * from "./wood"'],
    "web/cook.ts": ['import { Heat } from "."\nnew Heat()'],
    "web/package.json": ["{}"],
    "web/vite.config.ts": [AUTO_IMPORTS],
    "web/Page.vue": ["<script setup>\nbake()\n</script>"],
    "web/auto/all.ts": ['export * from "../tools"', ""],
    "web/tools.ts": ["export function mix() {}", "export function bake() {}"],
    "jvm/a/Row.java": ["package a; public class Row {}", "package b; public class Row {}"],
    "jvm/Use.java": ["import a.Row; class Use { Row row; }"],
}


def resolved(project):
    sources = project.sources
    found = {p: (sources.dependencies(p), list(sources.origins(p))) for p in project.code_files}
    return found, sources.config_problems()


def with_keeping(folder):
    """What is resolved, and the files whose imports were recalled."""
    project = Project.open(folder.root)
    with project.keeping_imports():
        recalled = set(project.sources.resolved.imported)
        return resolved(project), recalled


@pytest.fixture
def shop(folder):
    folder.write({path: texts[0] for path, texts in VERSIONS.items() if texts[0] is not None})
    with_keeping(folder)
    return folder


def test_only_an_edited_file_is_resolved_again(shop):
    everything = with_keeping(shop)[1]
    shop.write({"shop/cart.py": "import shop.till"})
    assert everything - with_keeping(shop)[1] == {"shop/cart.py"}


def test_each_single_edit(shop):
    for path, texts in VERSIONS.items():
        for text in [*dict.fromkeys(texts)][1:] + texts[:1]:
            shop.write({path: text})
            assert with_keeping(shop)[0] == resolved(Project.open(shop.root)), (path, text)


def test_edits_on_top_of_each_other(shop):
    chance = random.Random(1)
    for _ in range(60):
        edits = {p: chance.choice(VERSIONS[p]) for p in chance.sample(sorted(VERSIONS), 2)}
        shop.write({p: t for p, t in edits.items() if t is not None or (shop.root / p).exists()})
        assert with_keeping(shop)[0] == resolved(Project.open(shop.root)), edits
