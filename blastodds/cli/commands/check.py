"""`blastodds check RULE`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from blastodds.analysis.questions import typed
from blastodds.analysis.results.answer import Answer
from blastodds.cli import options, study_or_rule
from blastodds.cli.commands.compare import variants_of
from blastodds.kernels.errors import RuleError
from blastodds.reports.text import formats


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds check burning_terrain.lifetime"
    parser.add_argument("rule", help="a rule, dice notation, a study file or a built-in study")
    options.add_set(parser)
    parser.add_argument("--measure", metavar="EXPRESSION", help="the odds to judge by, in place of the rule's usual")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--sensitivity",
        nargs="*",
        metavar="NAME[=STEP]",
        help="instead, rank what +1 and -1 are worth, on every number or on those named",
    )
    instead.add_argument(
        "--guesses",
        nargs="*",
        metavar="NAME=VALUES",
        help="instead, see if the verdict survives other values of the assumed numbers, such as armour=4,6",
    )
    options.add_variant(parser, "with --guesses: a variant to compare, after a label if you like")
    parser.add_argument(
        "--strict", action="store_true", help="exit with status 1 on a warning or an overturned verdict"
    )
    options.add_choices(parser)
    options.add_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> int:
    if args.variant and args.guesses is None:
        raise RuleError("--variant goes with --guesses. To check a variant, give its numbers with --set.")
    found = _of_study(args) if study_or_rule.is_study(args.rule) else _of_rule(args)
    print(formats.render(found, args.format))
    return int(args.strict and found.faults > 0)


def _of_rule(args: Namespace) -> Answer:
    from blastodds import check, compare, second_guess, sensitivity

    how = options.run_of(args)
    if args.guesses is not None:
        rules = variants_of([args.rule], args) if args.variant else None
        comparison = compare(rules or {args.rule: options.rule_of(args)}, args.measure, **how)
        return second_guess(comparison, numbers=_rivals(args.guesses, comparison))
    if args.sensitivity is not None:
        return sensitivity(options.rule_of(args), args.measure, numbers=typed.ranges(args.sensitivity) or None, **how)
    if "precision" in how:
        raise RuleError("--precision goes with --sensitivity or --guesses. Warnings take --trials.")
    return check(options.rule_of(args), args.measure, **how)


def _of_study(args: Namespace) -> Answer:
    from blastodds import second_guess, study
    from blastodds.analysis.study import extras

    options.refuse_with_study(args, args.measure and args.guesses is None)
    found = study(args.rule, **options.run_of(args))
    if args.guesses is not None:
        return second_guess(found, args.measure, numbers=_rivals(args.guesses, found))
    if args.sensitivity is None:
        return found.warnings
    ranked = extras.sensitivity(found, typed.ranges(args.sensitivity) or found.wanted.get("sensitivity") or True)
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
