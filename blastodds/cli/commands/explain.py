"""`blastodds explain RULE`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.explain import explain
from blastodds.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rule(parser)
    parser.add_argument("--trial", default=0, metavar="N", help="which trial to replay (0, the first)")
    parser.add_argument("--seed", default=0, metavar="N", help="the seed of the simulation (0)")
    parser.add_argument("--rolls", action="store_true", help="tell a battle roll by roll, and not as a short report")


def run(args: Namespace) -> None:
    print(explain(options.rule_of(args), trial=args.trial, seed=args.seed, rolls=args.rolls))
