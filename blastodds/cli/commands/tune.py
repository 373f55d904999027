"""`blastodds tune RULE --vary name=2..8 --goal "measure: 1.8..2.6"`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from blastodds.analysis.questions.tune.tune import tune
from blastodds.cli import options, outputs
from blastodds.kernels.errors import RuleError, shown


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'Try: blastodds tune "(count)d6 + bonus" --vary count=1..4 bonus=0..3 --goal "total: 11..12"'
    options.add_rule(parser)
    options.add_ranges(parser, "--vary", "the numbers that may change, and their values: 2..8, 1,2,3 or 1..3:0.5")
    about = 'a measure, a colon, and a range or max or min, as in "enemy_casualties == 0: ..45%%"'
    parser.add_argument("--goal", action="extend", nargs="+", required=True, metavar="MEASURE:RANGE", help=about)
    options.add_run(parser)
    outputs.add_arguments(parser)


def run(args: Namespace) -> None:
    if not (vary := options.ranges(args.vary)):
        raise RuleError("There is nothing to tune. Name numbers and their values, as in --vary skill=3..7.")
    goals: dict[Any, str] = {}
    for goal in args.goal:
        measure, colon, wanted = map(str.strip, goal.partition(":"))
        if not colon:
            raise RuleError(f'The goal {shown(goal)} has no colon. Write it like "enemy_casualties: 1.8..2.6".')
        if measure in goals:
            raise RuleError(f'{shown(measure)} has two goals. Give it one range, as in "{measure}: 1.8..2.6".')
        goals[measure] = wanted
    outputs.give(tune(options.rule_of(args, vary), vary, goals, **options.run_of(args)), args)
