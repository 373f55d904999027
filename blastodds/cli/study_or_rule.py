"""What `answer` and `report` are about: a study, or a rule that stands in for one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions.compare import compare
from blastodds.analysis.questions.odds import odds
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.study.study import study
from blastodds.cli import options
from blastodds.cli.commands.compare import add_variant, variants_of
from blastodds.kernels.errors import RuleError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a rule's number")
    add_variant(parser)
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
        if args.set or args.variant or args.measure or options.chooses(args):
            raise RuleError(
                "--set, --variant, --measure and choices are for a rule. A study has its own: edit them in its file."
            )
        return study(name, **run)
    if args.variant:
        return compare(variants_of(Namespace(**vars(args), rules=[name])), args.measure, **run)
    rule = options.with_choices(load(name), args).using(**options.settings(args.set))
    return (
        compare({rule.name: rule}, args.measure, **run)
        if len(args.measure or ()) > 1
        else odds(rule, args.measure, **run)
    )
