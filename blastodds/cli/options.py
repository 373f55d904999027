"""The arguments that several commands share."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions.typed import ranges, settings
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.run import METHODS
from blastodds.kernels.errors import RuleError
from blastodds.kernels.limits import SWEEP_CELLS
from blastodds.kernels.rule import Rule

FORMATS = ("table", "json", "csv", "markdown", "bbcode")
_VARIANT = "the first rule with other numbers, after a label if you like; give it once for each variant"


def add_rule(parser: ArgumentParser) -> None:
    parser.add_argument("rule", help='a built-in rule, FILE.py:NAME, or dice notation such as "4d6 <= 14"')
    add_set(parser)
    add_choices(parser)


def add_set(parser: ArgumentParser) -> None:
    about = "change a number, in each rule that has it"
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=about)


def add_variant(parser: ArgumentParser, about: str = _VARIANT) -> None:
    parser.add_argument("--variant", action="append", nargs="+", default=[], metavar="NAME=VALUE", help=about)


def add_choices(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("players who choose")
    many: dict[str, Any] = {"action": "append", "default": []}
    group.add_argument("--wants", **many, metavar="SIDE=MEASURE", help="what a side makes as large as it can")
    about = "a side picks these numbers before the dice: enemy reaction=stand,dodge"
    picks: dict[str, Any] = {
        "action": _Pick,
        "dest": "picks",
        "default": [],
        "nargs": "+",
        "metavar": ("SIDE", "NAME=VALUES"),
    }
    group.add_argument("--pick", **picks, const=False, help=about)
    group.add_argument("--blind-pick", **picks, const=True, help="the same, without seeing the pick before it")
    group.add_argument("--playing", **many, metavar="FIELD=OPTION", help="a habit, in place of best play")
    about = "each side picks the best of the rule's own habits"
    group.add_argument("--playing-well", nargs="?", const="in turn", choices=("in turn", "blind"), help=about)


class _Pick(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, words: Any, flag: str | None = None) -> None:
        if "=" in words[0] or not words[1:]:
            raise RuleError(f"{flag} takes a side and its numbers, as in {flag} enemy reaction=stand,dodge.")
        namespace.picks = [*namespace.picks, ranges(words[1:]) | {"by": words[0], "blind": self.const}]


def chooses(args: Namespace) -> bool:
    return bool(args.wants or args.picks or args.playing or args.playing_well)


def refuse_with_study(args: Namespace, *others: object) -> None:
    """`others` are any further options that only a rule can take."""
    if args.set or args.variant or chooses(args) or any(others):
        raise RuleError(
            "--set, --variant, --measure and choices are for rules. Give a study alone, and edit them in its file."
        )


def loaded(name: str, args: Namespace) -> Rule:
    """The rule, with any players who choose."""
    rule = load(name)
    if not chooses(args):
        return rule
    from blastodds.analysis.study import choices

    if both := [name for name in settings(args.set) if any(name in pick for pick in args.picks)]:
        raise RuleError(f"{both[0]} is both set and picked. Leave it out of --set, or out of the pick.")
    entry = {"wants": settings(args.wants), "pick": args.picks, "playing": settings(args.playing)}
    return choices.with_choices(rule, entry | {"playing_well": args.playing_well})


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("--method", type=str.lower, choices=METHODS, help="auto simulates only if exact is slow")
    parser.add_argument("--trials", metavar="N", help="trials to simulate (1,000,000), or the cap with --precision")
    parser.add_argument("--precision", metavar="X", help="simulate until each figure is known to within X either way")
    parser.add_argument("--seed", metavar="N", help="the same seed gives the same figures (0)")
    parser.add_argument("--threads", metavar="N", help="threads to use (all cores)")


def add_measure(parser: ArgumentParser) -> None:
    about = 'what to report, such as "enemy_casualties >= 2" or "enemy_hit given on_target == 0"'
    parser.add_argument("--measure", action="append", metavar="EXPRESSION", help=about)


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", type=str.lower, choices=FORMATS, default="table")


def add_output(parser: ArgumentParser) -> None:
    add_format(parser)
    about = "also write it to a file: .xlsx, .csv, .json or .pdf"
    parser.add_argument("--save", action="append", default=[], metavar="FILE", help=about)


def output(answer: Answer, args: Namespace, text: str = "") -> None:
    """Print the answer, or the `text` in its place, and only then save it: a file that fails does not lose it."""
    from blastodds.reports.text import formats

    print(text or formats.render(answer, args.format))
    for file in args.save:
        (answer.report if file.lower().endswith(".pdf") else answer.save)(file)


def rule_of(args: Namespace, varied: Mapping[str, Any] | None = None, changes: Mapping[str, Any] | None = None) -> Rule:
    """What --set asks for may be allowed only with some values of the `varied` numbers. Then it takes one of those."""
    rule, numbers = loaded(args.rule, args), settings(args.set) | dict(changes or {})
    try:
        return rule.using(**numbers)
    except RuleError:
        if varied:
            from blastodds.analysis.vary.axis import setting_of
            from blastodds.analysis.vary.bundles import axes_of

            axes = axes_of(rule, varied)
            for cell in islice(product(*(axis.keys for axis in axes)), SWEEP_CELLS):
                with suppress(RuleError):
                    return rule.using(**numbers | setting_of(axes, cell))
        raise


def run_of(args: Namespace) -> dict[str, Any]:
    """The options of a run that were given."""
    given = {name: getattr(args, name) for name in ("method", "trials", "seed", "threads", "precision")}
    return {name: value for name, value in given.items() if value is not None}
