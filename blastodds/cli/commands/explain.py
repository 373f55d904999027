"""`blastodds explain RULE` or `blastodds explain STUDY`"""

from argparse import ArgumentParser, Namespace

import blastodds as bo
from blastodds.cli import options
from blastodds.cli.study_or_rule import is_study
from blastodds.kernels.errors import RuleError, refuse_unknown


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rule(parser)
    parser.add_argument("--variant", metavar="LABEL", help="with a study in place of a rule, which of its variants")
    parser.add_argument("--trial", default=0, metavar="N", help="which trial to replay (0, the first)")
    parser.add_argument("--seed", metavar="N", help="the seed of the simulation (0, or a study's own)")
    parser.add_argument("--rolls", action="store_true", help="tell a battle roll by roll, and not as a short report")


def run(args: Namespace) -> None:
    if is_study(args.rule):
        if args.set or options.chooses(args):
            raise RuleError("--set and choices are for rules. Give a study alone, and edit them in its file.")
        found = bo.study(args.rule, seed=args.seed)
        label = args.variant or next(iter(found.rules))
        refuse_unknown("There is no variant", label, among=found.rules)
        rule, seed = found.rules[label], found.run.seed
    elif args.variant:
        raise RuleError("--variant names a variant of a study. To change a rule's number, use --set.")
    else:
        rule, seed = options.rule_of(args), args.seed or 0
    print(bo.explain(rule, trial=args.trial, seed=seed, rolls=args.rolls))
