"""`blastodds armoury RULE --weapons FILE --targets FILE`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.armoury.armoury import armoury
from blastodds.cli import options, outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Try: blastodds armoury generic.blast --weapons weapons.csv --targets targets.csv --save prices.xlsx"
    )
    options.add_rule(parser)
    about = "a CSV or xlsx file with a name, points and the rule's numbers in each row; or BOOK.xlsx:SHEET"
    parser.add_argument("--weapons", required=True, metavar="FILE", help=about)
    parser.add_argument("--targets", metavar="FILE", help="likewise; not needed if the workbook has a Targets sheet")
    parser.add_argument("--cost", metavar="HEADING", help="the column of points (points, cost, pts or price)")
    for flag, sheet in ("--columns", "weapons"), ("--target-columns", "targets"):
        about = f"the number that a column of the {sheet} holds, or nothing after the = to leave it out"
        parser.add_argument(flag, action="extend", nargs="+", default=[], metavar="HEADING=NUMBER", help=about)
    options.add_measure(parser)
    options.add_run(parser)
    outputs.add_arguments(parser)


def run(args: Namespace) -> None:
    rule, how = options.rule_of(args), options.run_of(args)
    how |= {"columns": options.settings(args.columns), "target_columns": options.settings(args.target_columns)}
    outputs.give(armoury(rule, args.weapons, args.targets, cost=args.cost, measure=args.measure, **how), args)
