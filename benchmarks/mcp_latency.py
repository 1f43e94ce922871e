"""How long an agent waits on Django: for the MCP server, and for the hooks.

Median wall time, through the installed programs and the SDK's client: use an idle machine.
`--with-tests` takes the whole source distribution in place of the package.
"""

import asyncio
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from mcp import Client, StdioServerParameters

from benchmarks.corpora import git_copy, pypi_source
from benchmarks.speed import django
from doubled_graph.mcp_server.table import TOOLS
from doubled_graph.mcp_server.workspace import Workspace
from doubled_graph.repo.repository import Repository

TARGETS = ("django.urls.base.reverse", "django.utils.text.capfirst")
EDITED = "django/utils/text.py"
RUNS = 30


def program(name: str) -> str:
    return shutil.which(name, path=Path(sys.executable).parent) or name


def report(label: str, seconds: list[float], note: str = "") -> None:
    print(f"{label:58}{median(seconds) * 1000:8.0f} ms  (least {min(seconds) * 1000:.0f}{note})")


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(label: str, action: Callable[[], object], runs: int = RUNS) -> None:
    action()
    seconds, cpu_before = [], cpu_seconds()
    for _ in range(runs):
        start = perf_counter()
        action()
        seconds.append(perf_counter() - start)
    report(label, seconds, f", CPU {(cpu_seconds() - cpu_before) / runs * 1000:.0f}")


async def impact(client: Client, target: str) -> float:
    start = perf_counter()
    result = await client.call_tool("impact", {"target": target})
    assert not result.is_error, result.content
    return perf_counter() - start


async def measure_server(root: Path) -> None:
    server = StdioServerParameters(command=program("doubled-graph"), args=["serve"], cwd=root)
    start = perf_counter()
    async with Client(server) as client:
        await client.list_tools()
        report("start, until the tools are listed", [perf_counter() - start])
        for target in TARGETS:
            report(f"impact {target}, first", [await impact(client, target)])
            report(f"impact {target}, warm", [await impact(client, target) for _ in range(RUNS)])
        with open(root / EDITED, "a") as file:
            file.write("\n\ndef added(text):\n    return capfirst(text)\n")
        report(f"impact {TARGETS[-1]}, after an edit", [await impact(client, TARGETS[-1])])


def measure_parts(root: Path) -> None:
    git = Repository.find(root).require_git("the benchmark")
    listing = ("ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard")
    workspace = Workspace(str(root))
    workspace.project()
    measure("seeing that nothing changed", workspace.project)
    measure("  for comparison: git's own listing", lambda: git.output(*listing))
    for target in TARGETS:
        call = partial(TOOLS["impact"].call, workspace, {"target": target})
        measure(f"impact {target}, warm, no protocol", call)


def measure_hooks(root: Path) -> None:
    def run(*command: str, **payload: object) -> Callable[[], object]:
        data = json.dumps({"cwd": str(root), **payload}).encode()
        return lambda: subprocess.run(command, input=data, capture_output=True, check=True)

    hook = program("doubled-graph-hook")
    measure("brief, at session start", run(hook, "brief"), runs=3)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if "--with-tests" in sys.argv:
            root = git_copy(pypi_source("django", "5.2.20"), Path(scratch, "django"))
        else:
            root = django(Path(scratch), "django")
        for command in (
            [program("doubled-graph"), "setup", "--ide", "none", "--skip-hooks"],
            [program("doubled-graph"), "analyze"],
            ["git", "add", "--all"],
            ["git", "commit", "--message", "adopt"],
        ):
            subprocess.run(command, cwd=root, check=True, capture_output=True)
        asyncio.run(measure_server(root))
        measure_parts(root)
        measure_hooks(root)


if __name__ == "__main__":
    main()
