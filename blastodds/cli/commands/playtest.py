"""`blastodds playtest RULE LOG`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.playtest.playtest import playtest
from blastodds.cli import options, outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds playtest warstrike.grenade log.csv"
    options.add_rule(parser)
    parser.add_argument("log", help="a CSV or xlsx file with a row for each trial and a column for each outcome")
    options.add_ranges(parser, "--fit", "numbers whose best-fitting value is wanted (the assumed ones, for a misfit)")
    options.add_run(parser)
    outputs.add_arguments(parser)


def run(args: Namespace) -> None:
    fit = options.ranges(args.fit) or None
    outputs.give(playtest(options.rule_of(args), args.log, fit=fit, **options.run_of(args)), args)
