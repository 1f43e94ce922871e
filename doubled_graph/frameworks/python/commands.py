# START_MODULE_CONTRACT
#   PURPOSE: Command lines: click and Typer commands, argparse subcommands, and scripts.
#   SCOPE: A command is named as it is typed, after the program.
#   DEPENDS: M-FRAMEWORKS, M-LANGUAGES
#   LINKS: M-FRAMEWORKS-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   FRAMEWORK - commands of click, Typer, Flask and argparse
# END_MODULE_MAP

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from doubled_graph.frameworks.entry_points import UNKNOWN, EntryPoint
from doubled_graph.frameworks.python.code import PythonFramework
from doubled_graph.frameworks.python.files import At
from doubled_graph.languages.facts import Symbol

_MAKERS = ("click", "rich_click", "asyncclick", "typer", "flask")
_DEEPEST = 6


class _Commands(PythonFramework):
    def entry_points(self) -> Iterator[EntryPoint]:
        for symbol, decorator in self._decorated.items():
            if self._is_command(decorator):
                groups = self._groups(symbol)
                words = [self._word(each) for each in (*groups, symbol)]
                has_program = len(words) > 1 and not self._is_in_flask((*groups, symbol)[0])
                name = " ".join([*self._typer_groups(decorator.receiver), *words[has_program:]])
                yield replace(self.code.entry("command", name, symbol), also_runs=tuple(groups))
        yield from self._argparse()

    @cached_property
    def _decorated(self) -> dict[Symbol, At]:
        # Both words are common, so a project with only argparse is spared parsing their files.
        words = (*_MAKERS, "cli")
        is_possible = any(self.sources.count_mentioning(word, "python", 1) for word in words)
        return dict(self.code.decorated("command", "group")) if is_possible else {}

    def _is_command(self, decorator: At, depth: int = 0) -> bool:
        code, owner = self.code, decorator.receiver
        if any(code.is_from(decorator.callee, m) or code.made_by(owner, m) for m in _MAKERS):
            return True
        groups = (self._decorated.get(symbol) for symbol in code.symbols(owner))
        is_below = depth < _DEEPEST and any(g and self._is_command(g, depth + 1) for g in groups)
        return is_below or (owner is not None and owner.last_name == "cli")

    def _is_in_flask(self, symbol: Symbol) -> bool:
        """There the program is `flask`, so the outermost group is typed too."""
        owner = self._decorated[symbol].receiver
        return owner is not None and owner.last_name == "cli" and owner.receiver is not None

    def _word(self, symbol: Symbol) -> str:
        given = self.code.text(self._decorated[symbol].argument(0, "name"))
        return given or symbol.name.rpartition(".")[2].lower().replace("_", "-")

    def _groups(self, symbol: Symbol) -> list[Symbol]:
        found: list[Symbol] = []
        while len(found) < _DEEPEST:
            owners = [*self.code.symbols(self._decorated[symbol].receiver), self._added.get(symbol)]
            if not (parent := next((o for o in owners if o in self._decorated), None)):
                break
            found.insert(0, symbol := parent)
        return found

    @cached_property
    def _added(self) -> dict[Symbol, Symbol]:
        return {
            command: group
            for call in self.code.calls("add_command")
            for command in self.code.symbols(call.argument(0, "cmd"))
            for group in self.code.symbols(call.receiver)
        }

    def _typer_groups(self, app: At | None, depth: int = 0) -> list[str]:
        apps = self.code.made_by(app, "typer") if depth < _DEEPEST else []
        for call in self.code.calls("add_typer") if apps else ():
            if apps[0] in self.code.values(call.argument(0)):
                name = self.code.text(call.argument(None, "name") or apps[0].argument(None, "name"))
                return [*self._typer_groups(call.receiver, depth + 1), *filter(None, [name])]
        return []

    def _argparse(self) -> Iterator[EntryPoint]:
        code = self.code
        for call in code.calls("ArgumentParser"):
            if "__main__" in call.file or call.file in self.sources.mentioning(
                "__main__", "python"
            ):
                name = code.text(call.argument(0, "prog")).replace(UNKNOWN, "") or call.file
                yield EntryPoint("command", name, call.file, call.line, call.user)
        for call in code.calls("set_defaults"):
            parsers = [at for at in code.values(call.receiver) if at.last_name == "add_parser"]
            # One variable often serves for each subcommand in turn.
            earlier = [at for at in parsers if at.file != call.file or at.line <= call.line]
            for handler in code.symbols(call.argument(None, "func", "handler", "command", "run")):
                for parser in earlier[-1:]:
                    name = code.text(parser.argument(0, "name"))
                    yield EntryPoint("command", name, parser.file, parser.line, handler)


FRAMEWORK = _Commands
