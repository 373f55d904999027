"""`blastodds odds RULE`"""

from argparse import ArgumentParser, Namespace

import blastodds as bo
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.stats.measure import Measure
from blastodds.cli import options
from blastodds.reports.text import formats


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rule(parser)
    options.add_measure(parser)
    options.add_run(parser)
    options.add_output(parser)


def run(args: Namespace) -> None:
    measures = args.measure or []
    result, text = bo.odds(options.rule_of(args), args.measure, **options.run_of(args)), ""
    if args.format == "json" and measures:
        figures = {measure: plain(result.mean(measure), "mean") for measure in measures}
        text = formats.json_text(result.to_dict() | {"measures": figures})
    options.output(bo.Comparison.of(result, *map(Measure.read, measures)) if measures[1:] else result, args, text)
