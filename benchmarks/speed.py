"""Whole processes on Django, beside the peers: medians, ratios and peak memory.

    python -m benchmarks.speed [--rounds N] [--only-ours] [--only-questions] [--scale] [--seed N]

Needs Node 22 and a C++ compiler for the peers. The tools take turns within each round, so a slow
moment hits all of them. Use an idle machine.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import psutil

from benchmarks import peers
from benchmarks.corpora import git_copy, pypi_source
from benchmarks.first_questions import Chosen, additions_near, edits_near, symbols_of_all_sizes
from benchmarks.peers import DEFINED_IN, SYMBOL, Command, Indexer

COPIES = 10
_edits = count()


@dataclass(frozen=True)
class Job:
    tool: str
    folder: Path
    commands: list[Command]
    prepare: Callable[[], None] = lambda: None
    stdin: bytes = b""
    exit_code: int = 0

    def seconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        for command in self.commands:
            run(command, self.folder, self.stdin, self.exit_code)
        return time.perf_counter() - start

    def megabytes(self) -> float:
        """The peak of all its processes together; sampled in a run of its own, as that is slow."""
        self.prepare()
        return max(self._peak(command) for command in self.commands) / 2**20

    def _peak(self, command: Command) -> int:
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = psutil.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, **silent)
        process.stdin.write(self.stdin)
        process.stdin.close()
        peak = 0
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            except psutil.Error:
                continue
            time.sleep(0.002)
        return peak


def run(command: Command, folder: Path, stdin: bytes = b"", exit_code: int = 0) -> None:
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True)
    if done.returncode != exit_code:
        raise SystemExit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")


def compare(title: str, jobs: list[Job], rounds: int) -> None:
    """The first job is ours."""
    memory = [job.megabytes() for job in jobs]
    times = zip(*([job.seconds() for job in jobs] for _ in range(rounds)), strict=True)
    medians = list(map(median, times))
    print(f"\n{title}")
    for job, seconds, megabytes in zip(jobs, medians, memory, strict=True):
        ratio = "" if job is jobs[0] else f"   ours / this = {medians[0] / seconds:.2f}"
        print(f"  {job.tool:16}{seconds:8.3f} s{megabytes:7.0f} MB{ratio}", flush=True)


def edit(folder: Path, path: str = DEFINED_IN, *, stage: bool = False) -> None:
    """Adds a private caller of the symbol, so that the answer has to change."""
    with (folder / path).open("a") as file:
        file.write(f"\n\ndef _edit_{next(_edits)}(text):\n    return {SYMBOL}(text)\n")
    if stage:
        run(["git", "add", path], folder)


def add_file(folder: Path, model: str = "django/utils/html.py") -> None:
    """A copy of a file, with its imports and its contract."""
    shutil.copy(folder / model, folder / f"django/utils/new_{next(_edits)}.py")
    run(["git", "add", "django/utils"], folder)


def cross(folder: Path) -> None:
    """Stages an import that the graph does not allow."""
    with (folder / DEFINED_IN).open("a") as file:
        file.write(f"\nimport django.contrib.flatpages as _edit_{next(_edits)}\n")
    run(["git", "add", DEFINED_IN], folder)


def forget(folder: Path, cache: str) -> None:
    shutil.rmtree(folder / cache, ignore_errors=True)


def django(scratch: Path, name: str, copies: int = 1) -> Path:
    """The `django` package alone. Each further copy is renamed and imports only itself."""
    package, tree = pypi_source("django", "5.2.20") / "django", scratch / f"{name}-files"
    shutil.copytree(package, tree / "django")
    for number in range(1, copies):
        for file in shutil.copytree(package, tree / f"django{number}").rglob("*.py"):
            file.write_bytes(file.read_bytes().replace(b"django", b"django%d" % number))
    folder = git_copy(tree, scratch / name)
    shutil.rmtree(tree)
    return folder


def adopt(programs: Path, folder: Path) -> list[float]:
    """Returns the seconds of each step."""
    steps = (
        "setup --skip-hooks --ide none --depth 2",
        "annotate",
        "gate approve --all --yes",
        "phase set post_migration --reason adopted --yes",
    )
    commands = ([str(programs / "doubled-graph"), *step.split()] for step in steps)
    times = [Job("adopt", folder, [command]).seconds() for command in commands]
    commit(folder)
    return times


def commit(folder: Path) -> None:
    run(["git", "add", "--all"], folder)
    run(["git", "commit", "--quiet", "--allow-empty", "--message", "adopt"], folder)


def queries(indexers: list[Indexer], scratch: Path, rounds: int) -> None:
    cold, edited, unchanged = [], [], []
    for tool in indexers:
        folder, ask = django(scratch, tool.name), tool.impact
        job = partial(Job, tool.name, folder)
        cold.append(job([*tool.index, ask], partial(forget, folder, tool.cache)))
        edited.append(job([*tool.update, ask], partial(edit, folder)))
        unchanged.append(job([ask]))
    compare("Cold: index, then one impact", cold, rounds)
    run([indexers[0].impact[0], "analyze", "--calls"], cold[0].folder)
    compare("One file edited, then impact", edited, rounds * 2)
    compare("Impact with nothing changed", unchanged, rounds * 3)


def first_questions(programs: Path, peer: Indexer, scratch: Path, rounds: int, seed: int) -> None:
    """The peer is brought up to date after the edits, and that is not timed."""
    tool, analyze = peers.ours(programs), [str(programs / "doubled-graph"), "analyze"]
    ours, theirs = django(scratch, "asked"), django(scratch, "asked-peer")
    indexing = [
        Job(tool.name, ours, [analyze], partial(forget, ours, tool.cache)),
        Job(peer.name, theirs, peer.index, partial(forget, theirs, peer.cache)),
    ]
    compare("analyze, and the peer's index", indexing, min(rounds, 3))
    caches = {"before its background work": shutil.copytree(ours / tool.cache, scratch / "parsed")}
    background = Job(tool.name, ours, [[*analyze, "--calls"]])
    print(f"\nThe background work of analyze: {background.seconds():.0f} s")
    caches["and its background work"] = shutil.copytree(ours / tool.cache, scratch / "resolved")
    symbols, resolved = symbols_of_all_sizes(ours, seed), caches["and its background work"]
    for kind, edits in (("statements", edits_near), ("functions and files", additions_near)):
        for folder in (ours, theirs):
            run(["git", "checkout", "--quiet", "."], folder)
        for path, text in edits(ours, symbols, seed).items():
            for folder in (ours, theirs):
                (folder / path).write_text(text, encoding="utf-8")
        for command in peer.update:
            run(command, theirs)
        for label, cache in reversed(caches.items()):
            times = []
            for _ in range(min(rounds, 3)):
                restore(ours / tool.cache, cache)
                times.append([(ask(tool, ours, one), ask(peer, theirs, one)) for one in symbols])
            title = f"First questions, after analyze {label}, and new {kind}"
            report_questions(title, symbols, times)
        again = partial(restore, ours / tool.cache, resolved)
        seconds = replace(background, prepare=again).seconds()
        print(f"\nThe background work after new {kind}: {seconds:.0f} s")
        diff = [str(programs / "doubled-graph"), "impact", "--json", "--diff", "uncommitted"]
        jobs = [Job("--diff", ours, [diff], again), Job("one impact", ours, [tool.impact], again)]
        compare(f"impact --diff of new {kind}", jobs, rounds)


def ask(tool: Indexer, folder: Path, symbol: Chosen) -> float:
    return Job(tool.name, folder, [tool.asking(symbol.file, symbol.name)]).seconds()


def restore(cache: Path, copy: Path) -> None:
    shutil.rmtree(cache)
    shutil.copytree(copy, cache)


def report_questions(
    title: str, symbols: list[Chosen], rounds: list[list[tuple[float, float]]]
) -> None:
    print(f"\n{title}")
    rows = []
    for symbol, *pairs in zip(symbols, *rounds, strict=True):
        ours, theirs = map(median, zip(*pairs, strict=True))
        rows.append((ours, theirs, ours / theirs))
        figures = f"{ours:7.2f} s{theirs:7.2f} s{ours / theirs:6.2f}"
        print(f"  {symbol.name:50}{symbol.calls:5} calls{figures}")
    ours, theirs, ratio = map(median, zip(*rows, strict=True))
    worst = max(row[2] for row in rows)
    print(
        f"  medians: {ours:.2f} s, {theirs:.2f} s, ratio {ratio:.2f}; worst {worst:.2f}", flush=True
    )


def tach_check(scratch: Path) -> Job:
    folder, program = django(scratch, "tach"), peers.tach()
    packages = (path.parent.relative_to(folder) for path in folder.glob("django/*/__init__.py"))
    modules = (f'[[modules]]\npath = "{".".join(p.parts)}"\ndepends_on = []\n' for p in packages)
    (folder / "tach.toml").write_text("\n".join(['source_roots = ["."]\n', *sorted(modules)]))
    run([program, "sync"], folder)
    return Job("tach check", folder, [[program, "check"]], partial(edit, folder, stage=True))


def staged_check(programs: Path, folder: Path, label: str = "doubled-graph") -> Job:
    check = [str(programs / "doubled-graph"), "check", "--scope", "staged"]
    return Job(label, folder, [check], partial(edit, folder, stage=True))


def with_a_new_file(programs: Path, folder: Path, label: str = "doubled-graph") -> Job:
    commit(folder)
    return replace(staged_check(programs, folder, label), prepare=partial(add_file, folder))


def refusal(programs: Path, folder: Path, label: str = "doubled-graph") -> Job:
    commit(folder)
    run([str(programs / "doubled-graph"), "analyze"], folder)  # as the post-commit hook does
    job = staged_check(programs, folder, label)
    return replace(job, prepare=partial(cross, folder), exit_code=1)


def start_up(programs: Path, folder: Path, rounds: int) -> None:
    bare = Job("python -c pass", folder, [[str(programs / "python"), "-c", "pass"]])
    call = {"cwd": str(folder), "tool_name": "Edit", "tool_input": {"file_path": DEFINED_IN}}
    guard = [str(programs / "doubled-graph-hook"), "guard", "--agent", "claude"]
    hook = Job("doubled-graph", folder, [guard], stdin=json.dumps(call).encode())
    version = Job("doubled-graph", folder, [[str(programs / "doubled-graph"), "--version"]])
    compare("Edit-guard hook", [hook, bare], rounds * 6)
    (folder / "DRIFT.md").write_text("## D-1 M-URLS undeclared_dependency\n")
    compare("Edit-guard hook, with a lock on another module", [hook, bare], rounds * 6)
    call["tool_input"] = {"file_path": "django/urls/base.py"}
    refusing = replace(hook, stdin=json.dumps(call).encode())
    compare("Edit-guard hook, refusing an edit to the locked module", [refusing, bare], rounds * 2)
    compare("--version", [version, bare], rounds * 6)


def scale(programs: Path, scratch: Path, rounds: int) -> None:
    tool = peers.ours(programs)
    folders = {f"{n} x Django": django(scratch, f"scale-{n}", n) for n in (COPIES, 1)}
    cold = [Job(n, f, [tool.impact], partial(forget, f, tool.cache)) for n, f in folders.items()]
    compare("Scale: cold impact", cold, min(rounds, 3))
    for name, folder in folders.items():
        forget(folder, tool.cache)
        setup, annotate, *_ = adopt(programs, folder)
        print(f"\n{name}: setup {setup:.0f} s, annotate {annotate:.0f} s", flush=True)
    check = [[str(programs / "doubled-graph"), "check"]]
    cold = [Job(n, f, check, partial(forget, f, tool.cache)) for n, f in folders.items()]
    compare("Scale: cold check of everything", cold, min(rounds, 3))
    staged = [staged_check(programs, folder, name) for name, folder in folders.items()]
    compare("Scale: check --scope staged, one file edited", staged, rounds * 2)
    additions = [with_a_new_file(programs, folder, name) for name, folder in folders.items()]
    compare("Scale: check --scope staged, a new file", additions, rounds)
    refusals = [refusal(programs, folder, name) for name, folder in folders.items()]
    compare("Scale: check --scope staged, refused", refusals, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only-ours", action="store_true", help="leave the peers out")
    parser.add_argument("--only-questions", action="store_true", help="with one peer, no checks")
    parser.add_argument("--seed", type=int, default=0, help="chooses the symbols and the edits")
    parser.add_argument("--scale", action="store_true", help="also at ten times Django")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        programs = peers.pip_install(scratch / "venv", str(Path(__file__).parent.parent))
        is_whole = not (args.only_ours or args.only_questions)
        others = [] if args.only_ours else [peers.colbymchenry()]
        others += [peers.optave()] if is_whole else []
        checkers = [tach_check(scratch)] if is_whole else []
        os.environ.update(peers.QUIET, HOME=temporary)
        if others:
            first_questions(programs, others[0], scratch, args.rounds, args.seed)
        queries([peers.ours(programs), *others], scratch, args.rounds)
        if args.only_questions:
            return
        adopt(programs, adopted := django(scratch, "adopted"))
        checks = [staged_check(programs, adopted), *checkers]
        compare("check --scope staged, one file edited", checks, args.rounds * 3)
        checks = [with_a_new_file(programs, adopted), *checkers]
        compare("check --scope staged, a new file", checks, args.rounds * 3)
        compare("check --scope staged, refused", [refusal(programs, adopted)], args.rounds * 3)
        run(["git", "reset", "--quiet", "--hard"], adopted)
        start_up(programs, adopted, args.rounds)
        if args.scale:
            scale(programs, scratch, args.rounds)


if __name__ == "__main__":
    main()
