"""Ten architecture rules on Django, beside import-linter, and a commit with and without them.

    python -m benchmarks.rules_speed [--rounds N] [--keep FOLDER]

The tools take turns within each round. Both wall-clock and CPU time are printed; on a busy machine
only the second means anything.
"""

import argparse
import json
import os
import resource
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import peers
from benchmarks.corpora import HOME
from benchmarks.speed import Job, add_file, adopt, django, edit, run

PROGRAM = str(Path(sys.executable).with_name("doubled-graph"))
# Name: kind, whether chains count, and one or two lists of packages below `django`.
RULES = {
    "layers": ("layers", True, "contrib views forms db utils"),
    "db-layers": ("layers", True, "db.migrations db.models db.transaction"),
    "admin-on-top": ("layers", True, "contrib.admindocs contrib.admin contrib.auth"),
    "backends": ("independent", True, "db.backends.mysql db.backends.oracle db.backends.sqlite3"),
    "apps": ("independent", True, "contrib.flatpages contrib.redirects contrib.humanize"),
    "no-contrib": ("forbidden", True, "db http template urls utils", "contrib"),
    "no-gis": ("forbidden", True, "contrib.admin contrib.auth core", "contrib.gis"),
    "dispatch": ("forbidden", True, "dispatch", "db"),
    "no-test": ("forbidden", False, "db forms http views", "test"),
    "plain-utils": ("forbidden", False, "utils", "db forms views"),
}
# Imports that no rule forbids: of a file that imports little, and of one that reaches most others.
LEAF = ("django/contrib/admin/checks.py", "django.utils.datastructures")
HUB = ("django/contrib/auth/views.py", "django.forms.models")


def lists_of(name: str) -> list[list[str]]:
    return [[f"django.{part}" for part in names.split()] for names in RULES[name][2:]]


def add_our_rules(folder: Path) -> None:
    flags = {"layers": ["--layers"], "independent": ["--members"], "forbidden": ["--from", "--to"]}
    for name, (kind, indirect, *_) in RULES.items():
        lists = zip(flags[kind], lists_of(name), strict=True)
        words = [word for flag, names in lists for word in (flag, *names)]
        run(
            [PROGRAM, "rules", "add", name, "--kind", kind, *words, *["--indirect"] * indirect],
            folder,
        )
    commit(folder)


def add_their_rules(folder: Path) -> None:
    keys = {
        "layers": ["layers"],
        "independent": ["modules"],
        "forbidden": ["source_modules", "forbidden_modules"],
    }
    lines = ["[tool.importlinter]", 'root_package = "django"']
    for name, (kind, indirect, *_) in RULES.items():
        lines += ["[[tool.importlinter.contracts]]", f'name = "{name}"']
        lines.append(f'type = "{kind.replace("independent", "independence")}"')
        lines += [f"{k} = {json.dumps(v)}" for k, v in zip(keys[kind], lists_of(name), strict=True)]
        lines += [] if indirect else ["allow_indirect_imports = true"]
    (folder / "pyproject.toml").write_text("\n".join(lines) + "\n")


def lint_imports() -> str:
    program = HOME / "peer-import-linter" / "bin" / "lint-imports"
    if not program.exists():
        peers.pip_install(program.parent.parent, "import-linter==2.18")
    return str(program)


def commit(folder: Path) -> None:
    run(["git", "add", "--all"], folder)
    run(["git", "commit", "--quiet", "--allow-empty", "--message", "change"], folder)


def add_import(folder: Path, path: str, module: str) -> None:
    run(["git", "reset", "--quiet", "--hard"], folder)
    with (folder / path).open("a") as file:
        file.write(f"\nimport {module} as _module\n")
    edit(folder, path, stage=True)


def compare(title: str, jobs: list[Job], rounds: int) -> None:
    def times(job: Job) -> tuple[float, float]:
        job.prepare()
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        wall = replace(job, prepare=lambda: None).seconds()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return wall, sum(after[:2]) - sum(before[:2])

    _warming_up, *runs = ([times(job) for job in jobs] for _ in range(rounds + 1))
    medians = [list(map(median, zip(*each, strict=True))) for each in zip(*runs, strict=True)]
    print(f"\n{title}")
    for job, (wall, cpu) in zip(jobs, medians, strict=True):
        ratios = f"{wall / medians[-1][0]:.2f} and {cpu / medians[-1][1]:.2f} times the last"
        print(f"  {job.tool:24}{wall:7.3f} s, {cpu:.3f} s of CPU; {ratios}", flush=True)


def prepare(scratch: Path) -> None:
    adopt(Path(PROGRAM).parent, django(scratch, "without"))
    add_our_rules(shutil.copytree(scratch / "without", scratch / "with"))
    add_our_rules(django(scratch, "only"))
    add_their_rules(django(scratch, "theirs"))
    run([PROGRAM, "rules", "import"], shutil.copytree(scratch / "theirs", scratch / "imported"))
    commit(scratch / "imported")


def measure(scratch: Path, rounds: int) -> None:
    for name in ("with", "without", "only", "imported", "theirs"):
        run(["git", "reset", "--quiet", "--hard"], scratch / name)
    check = [[PROGRAM, "check"]]
    whole = [
        Job("check, rules imported", scratch / "imported", check),
        Job("check, rules alone", scratch / "only", check),
        Job("check, adopted", scratch / "with", check),
        Job("check, adopted, no rules", scratch / "without", check),
        Job("lint-imports", scratch / "theirs", [[lint_imports()]], exit_code=1),
    ]
    compare("Everything, warm", whole, rounds)
    edited = [replace(job, prepare=partial(edit, job.folder)) for job in whole]
    compare("Everything, after an edit", edited, rounds)
    staged = [[PROGRAM, "check", "--scope", "staged"]]
    for title, preparing in {
        "a function added": lambda folder: partial(edit, folder, stage=True),
        "an import of a leaf": lambda folder: partial(add_import, folder, *LEAF),
        "an import of a hub": lambda folder: partial(add_import, folder, *HUB),
        "a new file": lambda folder: partial(add_file, folder, "django/utils/hashable.py"),
    }.items():
        folders = {f"{name} rules": scratch / name for name in ("with", "without")}
        for folder in folders.values():
            run(["git", "reset", "--quiet", "--hard"], folder)
        jobs = [Job(name, folder, staged, preparing(folder)) for name, folder in folders.items()]
        compare(f"Staged, {title}", jobs, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="keep the repositories here, and use them again")
    args = parser.parse_args()
    lint_imports()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = args.keep or Path(temporary)
        if not (scratch / "imported").exists():
            prepare(scratch)
        os.environ["HOME"] = temporary
        measure(scratch, args.rounds)


if __name__ == "__main__":
    main()
