"""Which symbols of a Python project to ask about, and a few edits to make first."""

import ast
import builtins
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SYMBOLS, EDITS = 20, 3
_BUILT_IN = {name for kind in (builtins, str, list, dict, set) for name in dir(kind)}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Chosen(NamedTuple):
    file: str
    name: str
    calls: int


def symbols_of_all_sizes(folder: Path, seed: int) -> list[Chosen]:
    """From a name that is called once to the most called, evenly on a logarithmic scale.

    Each name is defined once, so that a peer that takes only bare names means the same symbol.
    """
    calls, by_name = Counter[str](), defaultdict(list)
    for file in sorted(folder.rglob("*.py")):
        tree = ast.parse(file.read_bytes())
        callees = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
        calls.update(getattr(callee, "attr", "") or getattr(callee, "id", "") for callee in callees)
        for name in _definitions(tree):
            by_name[name.rpartition(".")[2]].append((file.relative_to(folder).as_posix(), name))
    unique = (name for name, found in by_name.items() if len(found) == 1 and name not in _BUILT_IN)
    left = [Chosen(*by_name[name][0], calls[name]) for name in unique]
    random.Random(seed).shuffle(left)
    most, chosen = max(each.calls for each in left), []
    for step in range(SYMBOLS):
        size = round(most ** (step / (SYMBOLS - 1)))
        chosen.append(min(left, key=lambda each: abs(each.calls - size)))
        left.remove(chosen[-1])
    return chosen


def edits_near(folder: Path, symbols: list[Chosen], seed: int) -> dict[str, str]:
    """In the files of some of the symbols, a function gets a new first statement."""
    edited = {}
    for path, lines, function in _functions_near(folder, symbols, seed):
        _insert_before(lines, function.body[0], "print(repr(locals()))")
        edited[path] = "\n".join(lines)
    return edited


def additions_near(folder: Path, symbols: list[Chosen], seed: int) -> dict[str, str]:
    """The same files get a new function that imports and calls one from a new file."""
    edited = {}
    for path, lines, function in _functions_near(folder, symbols, seed):
        new = Path(path).with_stem(f"{Path(path).stem}_helpers")
        module = ".".join(new.with_suffix("").parts)
        edited[new.as_posix()] = "def assist(value):\n    return value\n"
        added = f"def assisted(self): from {module} import assist; return assist(self)"
        _insert_before(lines, function, added)
        edited[path] = "\n".join(lines)
    return edited


def _functions_near(
    folder: Path, symbols: list[Chosen], seed: int
) -> Iterator[tuple[str, list[str], _Function]]:
    chance = random.Random(seed)
    for path in chance.sample(sorted({symbol.file for symbol in symbols}), EDITS):
        text = (folder / path).read_text(encoding="utf-8")
        functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, _Function)]
        if functions:
            yield path, text.split("\n"), chance.choice(functions)


def _insert_before(lines: list[str], statement: ast.stmt, text: str) -> None:
    line = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    lines.insert(line - 1, " " * statement.col_offset + text)


def _definitions(node: ast.AST, prefix: str = "") -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _Function | ast.ClassDef):
            yield prefix + child.name
            yield from _definitions(child, f"{prefix}{child.name}.")
        else:
            yield from _definitions(child, prefix)
