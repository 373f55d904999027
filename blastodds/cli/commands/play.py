"""`blastodds play RULE`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.play.best_play import best_play
from blastodds.cli import options
from blastodds.reports.text import formats


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds play burning_terrain.advance --set hurry=1"
    options.add_rule(parser)
    options.add_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> None:
    print(formats.render(best_play(options.rule_of(args), **options.run_of(args)), args.format))
