"""`blastodds times RULE COUNT --chance "outcome <= 9"`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.odds import odds
from blastodds.analysis.results.totals import Totals, how_many
from blastodds.cli import options, outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'Try: blastodds times warstrike.grenade 40 --chance "enemy_casualties <= 25"'
    options.add_rule(parser)
    parser.add_argument("count", help="how many separate trials to add up")
    about = 'an event among the totals, such as "enemy_casualties <= 9"'
    parser.add_argument("--chance", action="append", default=[], metavar="EVENT", help=about)
    options.add_measure(parser)
    options.add_run(parser)
    outputs.add_arguments(parser)


def run(args: Namespace) -> None:
    count = how_many(args.count)
    outputs.give(Totals(odds(options.rule_of(args), args.measure, **options.run_of(args)), count, args.chance), args)
