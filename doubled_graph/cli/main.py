# START_MODULE_CONTRACT
#   PURPOSE: Runs one command and turns its outcome into an exit code.
#   SCOPE: Imports only the command that was asked for: start-up is part of every commit.
#   DEPENDS: M-CORE, M-OUTPUT
#   LINKS: M-CLI
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   main - the entry point
# END_MODULE_MAP

import os
import sys

from doubled_graph.cli.table import COMMANDS, SUMMARIES
from doubled_graph.errors import LostContentError, UserError, did_you_mean
from doubled_graph.version import __version__

_INTERRUPTED, _PIPE_CLOSED = 130, 141
# What other tools call it; by spelling, "init" is nearest to "lint".
_ELSEWHERE = {
    "init": "setup",
    "install": "setup",
    "version": "--version",
    "doctor": "health",
    "fix": "check --fix",
    "mcp": "serve",
    "recall": "memory recall",
}
_EXAMPLES = {
    'find "tax on refunds"': "where is this done? (needs no setup)",
    "impact Cart.total": "what breaks if I edit this? (needs no setup)",
    "rules propose": "which rules does the code nearly follow?",
    "setup": "adopt this repository",
    "check --scope staged": "would this commit be refused?",
}


# START_CONTRACT: main
#   PURPOSE: Run the command line.
#   INPUTS: { arguments: list[str] | None - defaults to the process's own }
#   OUTPUTS: { int - 0 nothing blocks, 1 something blocks or was not found, 2 could not do the job }
#   SIDE_EFFECTS: Prints; whatever the command does.
#   CHECKED: 2026-12-31
# END_CONTRACT: main
def main(arguments: list[str] | None = None) -> int:
    if arguments is not None:
        return _run(list(arguments))
    _prepare_process()
    try:
        return _run(sys.argv[1:])
    except OSError:
        return 2  # not even the complaint could be written
    finally:
        _drop_unwritable_output()


def _run(arguments: list[str]) -> int:
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
    except UserError as error:
        _complain(error.message, error.hint)
        return error.exit_code
    except LostContentError as error:
        _complain(error.for_user.message, error.for_user.hint)
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        _complain(f"{error.filename or 'the system'}: {error.strerror or error}")
        return 2
    except MemoryError:
        _complain("there is not enough memory, so the command did not finish")
        return 2
    except Exception:
        # Python's own exit code, 1, would read as "something blocks".
        sys.excepthook(*sys.exc_info())
        _complain("this is a bug in doubled-graph, and the command did not finish")
        return 2
    return code


def _prepare_process() -> None:
    import atexit
    import gc

    # A run builds many small objects and few cycles; collecting often costs a tenth of its time.
    gc.set_threshold(200_000, 20, 50)
    atexit.register(gc.freeze)  # and so does freeing them one by one at the end
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, or never opened by a program with no console
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if reconfigure := getattr(getattr(sys, name), "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.stderr.isatty() and "--version" not in sys.argv:
        from doubled_graph.output.progress import show_progress

        show_progress()


def _drop_unwritable_output() -> None:
    """Or Python would try again as it exits, complain, and change the exit code."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _dispatch(arguments: list[str]) -> int:
    position = _command_position(arguments)
    if position is None:
        if "--version" in arguments:
            print(f"doubled-graph {__version__}")
            return 0
        asked = "--help" in arguments or "-h" in arguments
        if (
            not asked
            and arguments
            and (hint := did_you_mean(arguments[0], ("--help", "--version")))
        ):
            raise UserError(f"no option is called {arguments[0]}", hint)
        print(_overview(), file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    name = arguments.pop(position)
    if name == "help":
        return _dispatch([*arguments, "--help"])
    if name not in SUMMARIES:
        hint = f"Did you mean {_ELSEWHERE[name]}?" if name in _ELSEWHERE else ""
        hint = hint or did_you_mean(name, SUMMARIES) or "`doubled-graph --help` lists them."
        raise UserError(f"no command is called {name!r}", hint)
    from doubled_graph.cli.arguments import run_command

    return run_command(name, SUMMARIES[name], arguments)


def _command_position(arguments: list[str]) -> int | None:
    for position, argument in enumerate(arguments):
        is_value = position > 0 and arguments[position - 1] in ("--repo", "--format")
        if not argument.startswith("-") and not is_value:
            return position
    return None


def _overview() -> str:
    lines = [
        "Shows what an edit affects, and refuses commits that break your architecture.",
        "",
        "usage: doubled-graph COMMAND [--repo DIR] [--json] ...",
    ]
    for group, commands in COMMANDS.items():
        lines += ["", f"{group}:", *(f"  {name:16}{text}" for name, text in commands.items())]
    lines += ["", "Examples:"]
    lines += [f"  doubled-graph {line:23}# {purpose}" for line, purpose in _EXAMPLES.items()]
    lines += ["", "Exit codes: 0 nothing blocks, 1 something blocks or was not found, 2 failure."]
    return "\n".join([*lines, "`doubled-graph COMMAND --help` shows options and examples."])


def _complain(message: str, hint: str = "") -> None:
    from doubled_graph.output.terminal import warn

    warn(f"error: {message}\n{hint}".rstrip())
