"""Trying a rule with other numbers: what sensitivity, second guesses and checks have in common."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import Any

from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.loop_guard import refuse_runaway
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact, RuleError
from blastodds.kernels.model.cells import BARE
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule

WEIGHTY = 0.1  # the share of a figure by which a guess must move it to be sure of a mention
_ROUNDING = 1e-9  # of an exact figure whose far tail was cut off
_ALL_EXACT_WORK = 2_000_000  # about what it is worth to start up the compiler
_ONE_SIMULATION = 8_000  # and, in exact work, to set up one short simulation


def varied(rule: Rule, /, **numbers: Any) -> Rule:
    """A variant with numbers that we chose, and that its writer may never have had in mind."""
    return refuse_runaway(rule.using(**numbers))


def changed(rule: Rule, /, **numbers: Any) -> Rule | None:
    """The variant, or None if the rule forbids it."""
    try:
        return varied(rule, **numbers)
    except RuleError:
        return None


def passes_by(rule: Rule, name: str, value: Any) -> bool:
    """A variant may refuse a number that cannot matter to it, as one that goes by damage does a chance to kill."""
    return name in rule.unused and changed(rule, **{name: value}) is None


def runnable(rule: Rule, /, **numbers: Any) -> Rule | str:
    """The variant, or why it cannot be run: the rule forbids it, or some number is still unset."""
    try:
        rule = rule.using(**numbers)
        rule.variant.prepared  # noqa: B018 (which refuses an unset number)
    except RuleError as error:
        return str(error)
    return rule


def adjustable(rule: Rule) -> dict[str, Number]:
    """The numbers to try where none is named: those that are listed, and the cells of the figures' formation."""
    cells = (rule.numbers.get(name) for name in BARE)
    return {**rule.numbers, **{cell.name: cell for cell in cells if cell and cell.parsed is not Missing}}


def either_side(number: Number, step: float) -> list[Any]:
    """A quantity or a roll, less the step and plus it."""
    if number.kind == "roll":
        return [f"({number.value}) {sign} {step:g}" for sign in "-+"]
    if number.kind == "chance":
        return [number.parsed + Fraction(str(by)) for by in (-step, step)]
    return [round(number.parsed + by, 12) for by in (-step, step)]


def refuse_words(measure: Measure, rule: Rule) -> None:
    """Words such as "pinned" and "killed" have no average to move."""
    if words := list(Reader(measure, rule).words.values()):
        raise RuleError(
            f'{measure.of} is one of some words. Ask about a chance, such as "{measure.of} == {words[-1]}".'
        )


def direction(gap: Estimate, tries: int = 1) -> int:
    """The sign of a difference, or 0 if it may be nothing.

    Among many `tries` one would pass a 95% interval by luck, so it is widened to keep that at 5% for them all.
    """
    if gap.is_missing or (gap.fraction is None and abs(gap.value) < _ROUNDING):
        return 0
    reach = gap.value - gap.low if gap.value > 0 else gap.high - gap.value
    wider = NormalDist().inv_cdf(0.025 / tries) / NormalDist().inv_cdf(0.025)
    return 0 if abs(gap.value) <= reach * wider else 1 if gap.value > 0 else -1


def share_moved(old: Estimate, new: Estimate, *, size: float = 0, noise: float | None = None) -> float:
    """How far a figure has moved, as a share of the larger of the two, or of `size` if that is larger still.

    It is infinite if a figure has come or gone. Within the `noise`, which by default is their margins, it is 0; or
    NaN, if the noise could hide a weighty change.
    """
    if old.is_missing or new.is_missing:
        return 0 if old.reason == new.reason else math.inf
    size, gap = max(size, abs(old.value), abs(new.value)), abs(new.value - old.value)
    noise = old.margin + new.margin if noise is None else noise
    if gap > noise + _ROUNDING * size:
        return gap / size
    return math.nan if (noise > 2 * WEIGHTY * size if gap else old.margin > size) else 0


def furthest(moves: Mapping[str, Sequence[float]]) -> dict[str, float]:
    """The largest `share_moved` by each name. One that never moved, and was not always judged, is left out."""
    found = {name: max((move for move in some if move > 0), default=sum(some)) for name, some in moves.items()}
    return {name: move for name, move in found.items() if not math.isnan(move)}


def is_quick_to_count(rules: Iterable[Rule], runs: int) -> bool:
    """Whether so many exact answers, of rules like these, should take less time than simulating them would."""
    try:
        for rule in rules:
            work = _ALL_EXACT_WORK // (runs * rule.choices.combinations)
            engines.exact_tally(rule.plan(), max(work, _ONE_SIMULATION))
    except NotExact:
        return False
    return True
