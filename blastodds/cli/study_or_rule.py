"""What `answer` and `report` are about: a study, or a rule that stands in for one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions import typed
from blastodds.analysis.questions.compare import compare
from blastodds.analysis.questions.odds import odds
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.study.study import study
from blastodds.cli import options
from blastodds.cli.commands.compare import variants_of
from blastodds.kernels.errors import RuleError


def add_arguments(parser: ArgumentParser) -> None:
    options.add_set(parser, "change a rule's number")
    options.add_variant(parser)
    options.add_choices(parser)
    options.add_measure(parser)
    options.add_run(parser)


def is_study(name: str) -> bool:
    """A bare word is a study's name, unless it is a die such as d6."""
    if name.lower().endswith(".toml"):
        return True
    bare = name.isidentifier() and not (name[0] in "dD" and (name[1:2].isdigit() or name[1:].upper() == "F"))
    return bare or (not name.lower().endswith(".py") and len(name) < 200 and Path(name).exists())


def asked(name: str, args: Namespace, run: dict[str, Any]) -> Answer:
    if is_study(name):
        options.refuse_with_study(args, args.measure)
        return study(name, **run)
    if args.variant:
        return compare(variants_of([name], args), args.measure, **run)
    rule = options.with_choices(load(name), args).using(**typed.settings(args.set))
    if len(args.measure or ()) > 1:
        return compare({rule.name: rule}, args.measure, **run)
    return odds(rule, args.measure, **run)


def usual_output(names: Sequence[str], what: str, ending: str, is_ours: Callable[[bytes], bool]) -> str:
    """The file to write if none is named: a lone study's name with this ending, or else `what` it is, as "page.html".

    A file that is there already is replaced only if it is as we wrote it.
    """
    is_named = len(names) == 1 and is_study(names[0])
    name = Path(names[0]).stem + ending if is_named else f"{what}.{ending.rpartition('.')[2]}"
    if Path(name).is_file() and not is_ours(Path(name).read_bytes()):
        raise RuleError(f"{name} is here already, and is not one of our {what}s. Name the file to write with -o.")
    return name
