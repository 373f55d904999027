"""The values to try for a number when none are given: from its limits, its kind, and the size that it has now."""

import math
from fractions import Fraction
from statistics import median_low

from blastodds.analysis.vary.axis import Axis, round_step, round_values
from blastodds.analysis.vary.perturb import runnable
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs.values import simplest
from blastodds.kernels.model.cells import SPACING
from blastodds.kernels.rule import Rule

_WIDE = 10  # limits this many times wider than the usual size only guard against nonsense, and are no range
_FEW = 40  # values that are worth trying one by one, to find the highest that a rule allows


def usual_span(rule: Rule, axis: Axis) -> tuple[Fraction, Fraction]:
    """Between its limits. An open end is at twice its present size, or at 0."""
    number = rule.numbers[axis.name]
    known = [axis.now, *number.plausible]
    sizes = [axis.amount(value) for value in known if value is not None] or [Fraction(0)]
    reach = 2 * max(map(abs, sizes))
    if axis.kind == "whole":
        reach = max(reach, Fraction(20 if axis.now is None else 6))
    elif not axis.now:
        reach = max(reach, _usual_length(rule) if axis.kind == "length" else Fraction(1))
    step = round_step(reach, 10, axis.kind == "whole")
    reach = math.ceil(reach / step) * step
    signed = min(sizes) < 0 or axis.now == 0 or (axis.low or 0) < 0
    low, high = -reach if signed else Fraction(0), reach
    if axis.low is not None and axis.low >= -_WIDE * reach:
        low = simplest(float(axis.low))
    if axis.high is not None and axis.high <= _WIDE * reach:
        high = simplest(float(axis.high))
    if number.table and number.declaration.kind is SPACING.kind:
        low = min(_widest_base(rule, number.table), sizes[0])
    if axis.kind == "whole":
        low, high = Fraction(math.ceil(low)), Fraction(math.floor(high))
        if axis.high is None and high <= _FEW:  # its limit may hang on another number, such as the dice that it is for
            allowed = (k for k in range(int(high), int(low), -1) if isinstance(runnable(rule, **{axis.name: k}), Rule))
            high = Fraction(next(allowed, high))
    return (low, high) if low <= high else (low, low + reach) if axis.high is None else (high - reach, high)


def _usual_length(rule: Rule) -> Fraction:
    lengths = [abs(number.value) for number in rule.numbers.values() if number.kind == "length" and number.value]
    return simplest(float(median_low(lengths or [6])))


def _widest_base(rule: Rule, table: str) -> Fraction:
    """Figures stand no closer than this, rounded up."""
    try:
        base = max(getattr(figure, "base", 0) for figure in vars(rule.variant.prepared)[table])
    except (RuleError, ValueError):
        return Fraction(0)
    step = round_step(simplest(float(base)), 5) if base else Fraction(1)
    return math.ceil(simplest(float(base)) / step) * step


def usual_values(rule: Rule, axis: Axis, steps: int | None = None) -> Axis:
    """Give the axis every choice, or round values in about ten or so many steps, its present value among them."""
    axis.is_ours = True
    if axis.is_quantity:
        whole = axis.kind == "whole"
        found = round_values(*usual_span(rule, axis), steps or (12 if whole else 8), whole)
        return axis.take(sorted({*found, *([] if axis.now is None else [axis.amount(axis.now)])}))
    fixed = {"flag": (False, True), "directions": (4, 6, 8, 10, 12, "any")}.get(axis.kind) or axis.choices
    if fixed:
        return axis.take(fixed)
    number = rule.numbers[axis.name]
    if not number.plausible:
        raise RuleError(f'{axis.name} has no range of its own. List the values to try, as in {{"{axis.name}": […]}}.')
    return axis.take([number.value, *number.plausible])
