"""`blastodds compare RULE --variant name=value`"""

from argparse import ArgumentParser, Namespace

import blastodds as bo
from blastodds.cli import options, study_or_rule


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'Try: blastodds compare warstrike.grenade --variant "Half flip" flip=1.5'
    parser.add_argument("rules", nargs="+", metavar="RULE", help="one or more rules, the baseline first; or a study")
    study_or_rule.add_arguments(parser)
    options.add_output(parser)


def run(args: Namespace) -> None:
    how = options.run_of(args)
    if any(name.lower().endswith(".toml") for name in args.rules):
        options.refuse_with_study(args, args.measure, args.rules[1:])
        options.output(bo.study(args.rules[0], **how), args)
    else:
        options.output(bo.compare(study_or_rule.variants_of(args.rules, args), args.measure, **how), args)
