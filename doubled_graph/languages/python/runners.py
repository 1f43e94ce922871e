# START_MODULE_CONTRACT
#   PURPOSE: Tells tests from source, and says how the project runs them.
#   SCOPE: pytest, unittest, Django's manage.py and a runtests.py of the project's own.
#   DEPENDS: M-CORE, M-LANGUAGES, M-REPO
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   is_test - test code or its fixtures, by path
#   is_sample - a test, or an example kept beside the real code
#   test_commands - the commands that run some test files
# END_MODULE_MAP

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from doubled_graph.errors import UserError
from doubled_graph.languages.folders import upwards
from doubled_graph.languages.instructions import developer_instructions
from doubled_graph.languages.protocol import Sources, TestCommand
from doubled_graph.languages.python.roots import join
from doubled_graph.repo.snapshot import Snapshot

_TEST_FOLDERS = frozenset({"tests", "__tests__", "unittests", "unit_tests", "integration_tests"})
_TEST_FOLDERS_UNLESS_LIBRARY = ("test", "testing", "testsuite")
_SAMPLES = frozenset({"example", "examples", "sample", "samples", "demo", "demos", "doc", "docs"})
_TEST_FILES = ("conftest", "tests", "runtests")
_PYTEST_SIGNS = {
    "pytest.ini": b"",
    "pytest.toml": b"",
    "conftest.py": b"",
    "pyproject.toml": b"pytest",
    "setup.cfg": b"pytest",
    "tox.ini": b"pytest",
    "setup.py": b"pytest",
    "requirements.txt": b"pytest",
    "requirements-dev.txt": b"pytest",
    "requirements-test.txt": b"pytest",
}
_DJANGO_UNDER_PYTEST = {
    **dict.fromkeys(_PYTEST_SIGNS, rb"(?s)pytest[-_]django|pytest.*DJANGO_SETTINGS_MODULE"),
    "conftest.py": b"(?i)django",
}
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "manage.py")


def is_test(path: str, snapshot: Snapshot) -> bool:
    if "test" not in path:
        return False
    *folders, name = path.split("/")
    if _is_test_name(name) or not _TEST_FOLDERS.isdisjoint(folders):
        return True
    return any(
        _holds_tests("/".join(folders[: depth + 1]), snapshot)
        for depth, folder in enumerate(folders)
        if folder in _TEST_FOLDERS_UNLESS_LIBRARY
    )


def is_sample(snapshot: Snapshot, path: str) -> bool:
    """A package that happens to be called `docs` or `samples` is real code."""
    folders = path.split("/")[:-1]
    return is_test(path, snapshot) or any(
        "/".join([*folders[: depth + 1], "__init__.py"]) not in snapshot
        for depth, folder in enumerate(folders)
        if folder in _SAMPLES
    )


def _is_test_name(name: str) -> bool:
    stem = name.rpartition(".")[0]
    return stem in _TEST_FILES or stem.startswith("test_") or stem.endswith(("_test", "_tests"))


def _holds_tests(folder: str, snapshot: Snapshot) -> bool:
    """Inside a package, a `test` folder without test files is a library for testing."""
    parent, _, name = folder.rpartition("/")
    if name == "test" and not (parent and f"{parent}/__init__.py" in snapshot):
        return True
    names = (path[len(folder) + 1 :] for path in snapshot.under(folder))
    return any(_is_test_name(name) for name in names if "/" not in name)


def test_commands(sources: Sources, test_files: Sequence[str]) -> list[TestCommand]:
    import shlex

    labels: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in filter(_is_runnable, test_files):
        if runner := _runner(sources, path):
            command, cwd, label = runner
            labels[command, cwd].append(label)
    return [
        TestCommand(f"{command} {shlex.join(found)}", cwd)
        for (command, cwd), found in labels.items()
    ]


def _is_runnable(path: str) -> bool:
    name = posixpath.basename(re.sub(r"(/test_[^/]*)/__init__\.py$", r"\1.py", path))
    return name.endswith(("_test.py", "_tests.py")) or (name[:4], name[-3:]) == ("test", ".py")


def _runner(sources: Sources, path: str) -> tuple[str, str, str] | None:
    """The command, the folder to run it in, and what it calls this file."""
    snapshot, above = sources.snapshot, list(upwards(posixpath.dirname(path)))
    projects = (f for f in above if any(join(f, name) in snapshot for name in _PROJECT_FILES))
    project = next(projects, "")
    own = above[: above.index(project) + 1]
    imported = {site.specifier.partition(".")[0] for site in sources.facts(path).imports}
    for folder in own:
        script = join(folder, "runtests.py")
        if script in snapshot and b"django" in _content(snapshot, script):
            return f"python {_within(project, script)}", project, _dotted(folder, path)
    is_django = "django" in imported
    signs = _DJANGO_UNDER_PYTEST if is_django else _PYTEST_SIGNS
    if "pytest" in imported or any(_shows(snapshot, folder, signs) for folder in above):
        return "python -m pytest", project, _within(project, path)
    if join(project, "manage.py") in snapshot and "flask" not in imported:
        told = developer_instructions(snapshot)
        if b"pytest" in told and b"manage.py test" not in told:
            return "python -m pytest", project, _within(project, path)
        return "python manage.py test", project, _dotted(project, path)
    if is_django:  # no runner can load it without settings
        return None
    if "unittest" in imported:
        start = _above_top_package(snapshot, own)
        return "python -m unittest", start, _within(start, path)
    # Bare test functions are pytest's convention; no runner in the standard library finds them.
    if any(found.name.startswith("test_") for found in sources.definitions(path)):
        return "python -m pytest", project, _within(project, path)
    return None


def _shows(snapshot: Snapshot, folder: str, signs: dict[str, bytes]) -> bool:
    places = ((join(folder, name), sign) for name, sign in signs.items())
    return any(at in snapshot and re.search(sign, _content(snapshot, at)) for at, sign in places)


def _above_top_package(snapshot: Snapshot, folders: list[str]) -> str:
    """`folders` go from a file's own up to its project's, which serves if none is a package."""
    packages = [folder for folder in folders[:-1] if f"{folder}/__init__.py" in snapshot]
    return posixpath.dirname(packages[-1]) if packages else folders[-1]


def _content(snapshot: Snapshot, path: str) -> bytes:
    try:
        return snapshot.read(path)
    except UserError:
        return b""


def _within(folder: str, path: str) -> str:
    return path[len(folder) :].lstrip("/")


def _dotted(folder: str, path: str) -> str:
    return _within(folder, path).removesuffix(".py").removesuffix("/__init__").replace("/", ".")
