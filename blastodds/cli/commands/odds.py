"""`blastodds odds RULE`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.questions.odds import odds
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.stats.measure import Measure
from blastodds.cli import options
from blastodds.reports.text import formats


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rule(parser)
    options.add_measure(parser)
    options.add_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> None:
    rule, measures = options.rule_of(args), args.measure or []
    result = odds(rule, args.measure, **options.run_of(args))
    if args.format == "json" and measures:
        figures = {measure: plain(result.mean(measure), "mean") for measure in measures}
        print(formats.json_text(result.to_dict() | {"measures": figures}))
    elif len(measures) > 1:
        from blastodds.analysis.questions.compare import Comparison

        print(formats.render(Comparison.of(result, *map(Measure.read, measures)), args.format))
    else:
        print(formats.render(result, args.format))
