"""The `blastodds` command."""

import argparse
import atexit
import gc
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from blastodds.analysis.questions.registry import QUESTIONS
from blastodds.cli.console import run_in_console
from blastodds.kernels import job, stopping
from blastodds.kernels.errors import RuleError
from blastodds.kernels.version import VERSION

_NEW_OBJECTS = 200_000  # between collections

COMMANDS = {
    "rules": "list the built-in rules, or show one rule's numbers and outcomes",
    "odds": "the odds of a rule or of dice notation",
    "compare": "compare variants of a rule",
    **{one.command: one.purpose for one in QUESTIONS.values() if one.example},
    "explain": "replay one trial, roll by roll",
    "check": "look for signs of a broken rule",
    "answer": "a forum post from a study",
    "report": "a PDF from a study",
    "card": "a look-up table to print, in percentages or as rolls of one die",
    "share": "a web page from a study, with sliders that work offline",
    "new": "write a starter study (.toml) or rule (.py)",
    "lab": "copy the notebooks to a folder and open them",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="blastodds",
        description="The odds of grenades, scatter, blasts and fire in tabletop games.",
        epilog='Try: blastodds odds "4d6 <= 14"',
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"blastodds {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", allow_abbrev=False
        )
        if name != chosen:  # only the chosen command is imported, to start quickly
            continue
        if any(one.command == name for one in QUESTIONS.values()):
            import_module("blastodds.cli.questions").add_arguments(command, name)
        else:
            module = import_module(f"blastodds.cli.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _options(words: list[str]) -> argparse.Namespace:
    parser = _parser(words[0] if words else None)
    options, left = parser.parse_known_args(words or ["--help"])
    if "passed_on" in options:  # the command hands what it does not know to another program
        options.passed_on, left = left, []
    if left and "set" in options and all(re.match(r"[\w.]+=", word) for word in left):
        raise RuleError(f"Each number needs a --set of its own. Write --set {' --set '.join(left)}")
    if left:
        parser.error(f"unrecognized arguments: {' '.join(left)}")
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits 2 for a user's mistake, and 130 for Ctrl-C."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:  # the process is ours, and is short: looking for garbage would take a tenth of its time
        gc.set_threshold(_NEW_OBJECTS)
        atexit.register(gc.freeze)
        stopping.on_command_line()
    return run_in_console(lambda: _run(words))


def _run(words: list[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            options = _options(words)
            with job.unedited():  # so a study, its guesses and its checks share their runs
                return int(options.run(options) or 0)
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or stopping.pressed.is_set():
            print("blastodds: stopped", file=sys.stderr)
            return 130
        if not isinstance(error, RuleError):
            raise
        print(f"blastodds: {error}", file=sys.stderr)
        return 2
