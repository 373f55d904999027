"""`blastodds sweep RULE --over name=2..8`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.sweep.casualties import casualty_table
from blastodds.analysis.questions.sweep.sweep import sweep
from blastodds.cli import options
from blastodds.kernels.errors import RuleError
from blastodds.reports.text import formats


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds sweep warstrike.grenade --over skill=2..8 flip=1.5,3"
    options.add_rule(parser)
    options.add_ranges(parser, "--over", "a number to sweep, and its values: 2..8, 1,2,3 or 1..3:0.5")
    parser.add_argument("--casualties", action="store_true", help="the casualty table, with friends beside enemies")
    options.add_measure(parser)
    options.add_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> int:
    """After Ctrl-C it prints the finished cells, and exits as if stopped."""
    over = options.ranges(args.over)
    rule, how = options.rule_of(args, over), options.run_of(args)
    if args.casualties:
        found = casualty_table(rule, over or None, None, args.measure, **how)
    elif over:
        found = sweep(rule, over, args.measure, **how)
    else:
        raise RuleError("There is nothing to sweep. Name a number and its values, as in --over skill=2..8.")
    print(formats.render(found, args.format))
    return 130 if found.partial else 0
