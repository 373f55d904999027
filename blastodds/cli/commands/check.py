"""`blastodds check RULE`"""

from argparse import ArgumentParser, Namespace
from typing import Any

import blastodds as bo
from blastodds.analysis.questions import typed
from blastodds.analysis.results.answer import Answer
from blastodds.cli import options, study_or_rule
from blastodds.kernels.errors import RuleError


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds check burning_terrain.lifetime"
    parser.add_argument("rule", help=study_or_rule.HELP)
    options.add_set(parser)
    parser.add_argument("--measure", metavar="EXPRESSION", help="the odds to judge by, in place of the rule's usual")
    instead = parser.add_mutually_exclusive_group()
    about = "instead, rank what +1 and -1 are worth, on every number or on those named"
    instead.add_argument("--sensitivity", nargs="*", metavar="NAME[=STEP]", help=about)
    about = "instead, see if the verdict survives other values of the assumed numbers, such as armour=4,6"
    instead.add_argument("--guesses", nargs="*", metavar="NAME=VALUES", help=about)
    options.add_variant(parser, "with --guesses: a variant to compare, after a label if you like")
    parser.add_argument(
        "--strict", action="store_true", help="exit with status 1 on a warning or an overturned verdict"
    )
    options.add_choices(parser)
    options.add_run(parser)
    options.add_output(parser)


def run(args: Namespace) -> int:
    if args.variant and args.guesses is None:
        raise RuleError("--variant goes with --guesses. To check a variant, give its numbers with --set.")
    found = _of_study(args) if study_or_rule.is_study(args.rule) else _of_rule(args)
    options.output(found, args)
    return int(args.strict and found.faults > 0)


def _of_rule(args: Namespace) -> Answer:
    how = options.run_of(args)
    if args.guesses is not None:
        rules = study_or_rule.variants_of([args.rule], args) if args.variant else {args.rule: options.rule_of(args)}
        comparison = bo.compare(rules, args.measure, **how)
        return bo.second_guess(comparison, numbers=_rivals(args.guesses, comparison))
    if args.sensitivity is not None:
        steps = typed.ranges(args.sensitivity) or None
        return bo.sensitivity(options.rule_of(args), args.measure, numbers=steps, **how)
    if "precision" in how:
        raise RuleError("--precision goes with --sensitivity or --guesses. Warnings take --trials.")
    return bo.check(options.rule_of(args), args.measure, **how)


def _of_study(args: Namespace) -> Answer:
    options.refuse_with_study(args, args.measure and args.guesses is None)
    found = bo.study(args.rule, **options.run_of(args))
    if args.guesses is not None:
        return bo.second_guess(found, args.measure, numbers=_rivals(args.guesses, found))
    if args.sensitivity is None:
        return found.warnings
    ranked = found.sensitivity_to(typed.ranges(args.sensitivity) or found.wanted.get("sensitivity") or True)
    if ranked is None:
        raise RuleError("This study's first measure has no average to move, or its rule no number to add one to.")
    return ranked


def _rivals(words: list[str], result: Answer) -> dict[str, Any] | None:
    """Values are written as they are for a sweep."""
    from blastodds.analysis.vary.bundles import axes_of

    rules, found = list(result.rules.values()), {}
    for name, given in typed.ranges(words).items():
        (axis,) = axes_of(next((rule for rule in rules if name in rule.numbers), rules[0]), {name: given})
        found[name] = [axis.value(key) for key in axis.keys]
    return found or None
