"""The command of each declared question."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from blastodds.analysis.questions.arguments import Command, Flags
from blastodds.analysis.questions.registry import QUESTIONS, declared
from blastodds.cli import options
from blastodds.kernels.errors import RuleError


def _sharing(command: str) -> dict[str, str]:
    """The keys of the questions that have this command, by the option that picks each. The first has none."""
    words = {key: one.command.partition(" ") for key, one in QUESTIONS.items()}
    return {option: key for key, (verb, _, option) in words.items() if verb == command}


def _flags(key: str) -> Flags:
    return {flag: how for name, one in declared(key).arguments.items() for flag, how in one.flags(name).items()}


def add_arguments(parser: ArgumentParser, command: str) -> None:
    sharing = _sharing(command)
    parser.epilog = f"Try: blastodds {command} {QUESTIONS[sharing['']].example}"
    options.add_rule(parser)
    every: dict[str, dict[str, Any]] = {}
    for option, key in sharing.items():
        picking = {option: {"action": "store_true", "default": None, "help": QUESTIONS[key].purpose}} if option else {}
        every |= picking | {flag: how for flag, how in _flags(key).items() if flag not in every}
    for flag, how in every.items():
        parser.add_argument(flag, **(how | {"dest": flag} if flag.startswith("-") else how))
    options.add_run(parser)
    options.add_output(parser)
    parser.set_defaults(run=partial(_run, sharing, list(every)))


def _run(sharing: dict[str, str], flags: list[str], args: Namespace) -> int:
    """After Ctrl-C a sweep prints its finished cells, and exits as if stopped."""
    given = {flag: typed for flag in flags if (typed := vars(args)[flag]) is not None}
    picked = next((option for option in sharing if option in given), "")
    for flag in given.keys() - {picked} - _flags(sharing[picked]).keys():
        owner = next((option for option, key in sharing.items() if flag in _flags(key)), "")
        raise RuleError(f"{flag} goes with {owner}." if owner else f"{flag} does not go with {picked}.")
    command = Command(given, options.run_of(args), partial(options.rule_of, args))
    answer = declared(sharing[picked]).on_command_line(command)
    options.output(answer, args)
    return 130 if answer.partial else 0
