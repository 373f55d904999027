"""A better stat with worse odds. No rule says which way is better, so the sign is a number whose effect turns round."""

import math
from collections.abc import Iterator
from itertools import pairwise

from blastodds.analysis.questions.check.pointless_throw import moves_landing
from blastodds.analysis.questions.check.probe import WORSE_ODDS, Finding, Probe
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.model.number import Number

_EITHER_SIDE = 5
_SUSPECTS = 3  # steps against the trend that get a close look


def reversals(probe: Probe, measure: Measure) -> Iterator[Finding]:
    if probe.base.reader(measure).words:  # they have no order, so no odds are better or worse
        return
    for number in probe.rule.numbers.values():
        if number.kind == "whole" and number.value is not None and (found := _reversal(probe, number, measure)):
            yield found


def _values(probe: Probe, number: Number, measure: Measure) -> dict[int, float]:
    """The mean for each value near its own. A stat that is above 0, with no limit declared, is not taken below 1."""
    low = number.value - _EITHER_SIDE
    low = max(low, 1) if number.low is None and number.value > 0 else low
    ends = [probe.result({number.name: number.value + step}) for step in (-3, -1, 1, 3)]
    if all(end is None or end.tally.rows == probe.base.tally.rows for end in ends):
        return {}
    results = {value: probe.result({number.name: value}) for value in range(low, number.value + _EITHER_SIDE + 1)}
    means = {value: result.mean(measure).value for value, result in results.items() if result}
    if 1 in means and -1 in means and all(means.get(-value, mean) == mean for value, mean in means.items()):
        means = {value: mean for value, mean in means.items() if value >= 0}  # the rule ignores its sign, as for AP
    return {value: mean for value, mean in means.items() if not math.isnan(mean)}


def _reversal(probe: Probe, number: Number, measure: Measure) -> Finding | None:
    name, means = number.name, _values(probe, number, measure)
    changes = {(low, high): means[high] - means[low] for low, high in pairwise(means)}
    if not changes:
        return None
    trend = 1 if sum(changes.values()) >= 0 else -1
    ranked = sorted(changes, key=lambda step: changes[step] * trend)
    for step in (step for step in ranked[:_SUSPECTS] if changes[step] * trend < 0):
        if moves_landing(probe, {name: step[0]}, {name: step[1]}):
            return None  # where it lands is bound to suit some figures better than others; `throws` judges that
        odd, usual = (probe.gap({name: low}, {name: high}, measure) for low, high in (step, ranked[-1]))
        if (odd[0], usual[0]) == (-trend, trend):
            does, undoes = ("raises", "lowers") if trend > 0 else ("lowers", "raises")
            sentence = (
                f"Raising {name} from {ranked[-1][0]} to {ranked[-1][1]} {does} “{measure}”, but raising it from "
                f"{step[0]} to {step[1]} {undoes} it, from {odd[1].short} to {odd[2].short}."
            )
            return Finding(WORSE_ODDS, name, sentence, {})
    return None
