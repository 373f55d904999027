"""`blastodds rules [NAME]`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.load.rules import built_in, load
from blastodds.analysis.questions import typed
from blastodds.analysis.results.listing import Listing
from blastodds.cli import options
from blastodds.kernels.errors import RuleError
from blastodds.kernels.shell import command_line
from blastodds.reports.text import display, formats


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", help="a rule, or a game to list the rules of")
    options.add_set(parser)
    options.add_format(parser)


def run(args: Namespace) -> None:
    known = built_in() if args.rule is None or args.rule.isidentifier() else {}  # which imports every game
    rules = {name: rule for name, rule in known.items() if args.rule in (None, name.partition(".")[0])}
    if not rules:
        print(formats.render(load(args.rule).using(**typed.settings(args.set)), args.format))
        return
    if args.set:
        example = command_line("blastodds", "rules", next(iter(rules)), "--set", args.set[0])
        raise RuleError(f"--set needs one rule, as in: {example}")
    rows = [(name, " ".join(filter(None, [rule.about, rule.house_rule]))) for name, rule in sorted(rules.items())]
    listing = Listing("", ("Rule", "What it models"), rows)
    if args.format == "json":
        print(formats.json_text(dict(rows)))
    elif args.format == "csv":
        print(formats.csv_text(listing), end="")
    elif args.format == "table":
        print(display.joined([listing, f"For a rule's numbers and outcomes: blastodds rules {rows[0][0]}"]))
    else:
        print(formats.marked_up([listing], args.format))
