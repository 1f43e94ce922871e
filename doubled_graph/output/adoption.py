# START_MODULE_CONTRACT
#   PURPOSE: Says what `setup`, `annotate` and `sync` found and wrote, and what to run next.
#   SCOPE: Text only.
#   DEPENDS: M-ANCHORS, M-CORE
#   LINKS: M-OUTPUT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   render_setup - the text of `setup`
#   render_annotation - the text of `annotate`
#   render_sync - the text of `sync`
# END_MODULE_MAP

from itertools import groupby
from typing import Any

from doubled_graph.errors import first_few, with_repo
from doubled_graph.grace.anchors.missing import MISSING
from doubled_graph.output.adopting_rules import render_import
from doubled_graph.output.terminal import plural, styled

_MOST_ROWS = 50


def render_setup(result: dict[str, Any], repo: str | None) -> str:
    table = [] if result["kept"] else _module_table(result["modules"], result["parts"])
    steps = _next_steps(result, repo)
    rules = render_import(result["imported"]).splitlines()
    sections = (_found(result), table, rules, _wrote(result) + result["notes"], steps)
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _found(result: dict[str, Any]) -> list[str]:
    modules, languages = result["modules"], result["languages"]
    files = plural(sum(languages.values()), "source file")
    spoken = f" ({', '.join(languages)})" if languages else ""
    links = plural(sum(len(module["depends"]) for module in modules), "dependency", "dependencies")
    verb = "Kept the existing .grace/:" if result["kept"] else "Proposed"
    lines = [
        f"Found {files}{spoken} and {plural(result['test_files'], 'test file')}.",
        f"{verb} {plural(len(modules), 'module')} with {links}. Phase: {result['phase']}.",
    ]
    if excluded := result["excluded"]:
        named = first_few(excluded, 6)
        lines.append(f"Left out: {named} (`exclude` in .grace/doubled-graph.toml).")
    for key, lack in (
        ("has_purpose", "have no description"),
        ("has_tests", "have no test command"),
    ):
        if count := sum(not module[key] for module in modules):
            lines.append(f"Modules that {lack}: {count}.")
    return lines


def _module_table(modules: list[dict[str, Any]], parts: list[dict[str, Any]]) -> list[str]:
    position = {name: n for n, part in enumerate(parts) for name in part["modules"]}
    shown = sorted(modules, key=lambda module: position.get(module["id"], 0))[:_MOST_ROWS]
    width = max((len(module["id"]) for module in shown), default=0)
    rows = []
    for number, group in groupby(shown, key=lambda module: position.get(module["id"], 0)):
        rows += [styled(parts[number]["name"], "bold")] if parts else []
        rows += [
            f"  {m['id']:{width}}  {plural(m['files'], 'file'):>11}  {first_few(m['paths'], 2)}"
            for m in group
        ]
    hidden = len(modules) - len(shown)
    return rows + ([f"  and {hidden} more, in .grace/graph/main.xml"] if hidden else [])


def _wrote(result: dict[str, Any]) -> list[str]:
    places = list(map(_place, result["changed"]))
    if not places:
        return ["Nothing to change."]
    verb = "Would write" if result["dry_run"] else "Wrote"
    return [f"{verb} {', '.join(dict.fromkeys(places))}. No source file was changed."]


def _place(path: str) -> str:
    if path.startswith(".grace/"):
        return ".grace/"
    return "git hooks" if ".git" in path.split("/") else path


def _next_steps(result: dict[str, Any], repo: str | None) -> list[str]:
    if result["dry_run"]:
        return ["Next: run it again without --dry-run."]
    if not result["modules"]:
        return [
            f"Next, once there is code: {styled(with_repo('doubled-graph sync', repo), 'bold')}"
        ]
    step = "doubled-graph check"
    if result["needs_contracts"] and not result["annotated"]:
        step = "doubled-graph annotate"
    elif result["phase"] == "migration" and not result["kept"]:
        step = "doubled-graph phase set post_migration --reason adopted"
    if result["unowned_files"] and result["phase"] == "migration":
        step = "doubled-graph sync"  # a file gets its contract only once it has a module
    advice = ["To adjust the modules: doubled-graph module rename, split or merge"]
    if "phase set" in step:
        advice.append("The modules are not enforced until you approve them with the next command.")
    return [*([] if result["kept"] else advice), f"Next: {styled(with_repo(step, repo), 'bold')}"]


def render_annotation(result: dict[str, Any]) -> str:
    left = f" {plural(len(result['skipped']), 'file')} left alone." if result["skipped"] else ""
    if not result["changed"]:
        return f"Nothing to write.{left}"
    counts = {kind: result[f"{kind}_contracts"] for kind in ("module", "function")}
    written = [plural(count, f"{kind} contract") for kind, count in counts.items() if count]
    written = written or [plural(len(result["changed"]), "module map")]
    verb = "Would write" if result["dry_run"] else "Wrote"
    lines = [f"{verb} {' and '.join(written)} in {plural(len(result['changed']), 'file')}.{left}"]
    if missing := result["missing_purpose"]:
        lines.append(f"No documentation gave a purpose for {plural(len(missing), 'file')}.")
    if not result["dry_run"]:
        lines.append(f'Next: review the diff, and search for "{MISSING}" to fill in the rest.')
    return "\n".join(lines)


def render_sync(result: dict[str, Any]) -> str:
    verb = "Would change" if result["dry_run"] else "Changed"
    files = plural(len(result["files"]), "file")
    lines = [*result["changes"], f"{verb} {files}." if result["files"] else "Nothing to change."]
    if left := result["left_alone"]:
        lines.append(f"Left alone, being approved or locked: {plural(len(left), 'module')}.")
    return "\n".join(lines)
