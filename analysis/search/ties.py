"""Whether noise can tell two results apart.

Shared dice make a difference between variants tighter, but a sum looser. Two values on opposite sides of a target are
told apart by their sum, so both are worked out from one joint replay.
"""

from collections.abc import Sequence

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.paired import Joint, difference, unpaired
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.perturb import direction

Figure = tuple[Result, Measure]


def _may_equal(joint: Joint, weights: Sequence[int], value: float) -> bool:
    total = joint.combined(weights)
    return not (value < total.low or value > total.high)


def surely_further(rival: Figure, best: Figure, target: float | Figure) -> bool:
    """Whether the rival is further from the target than the best is, by more than noise. All are of one simulation."""
    theirs, ours = (result.mean(measure) for result, measure in (rival, best))
    matched = target[0].mean(target[1]) if isinstance(target, tuple) else None
    aim, doubt = (float(target), 0.0) if matched is None else (matched.value, matched.margin)  # type: ignore[arg-type]
    lead = abs(theirs.value - aim) - abs(ours.value - aim)
    if not lead > 0 or lead > theirs.margin + ours.margin + 2 * doubt:  # plain without a replay, however they pair
        return lead > 0
    if isinstance(target, tuple):
        joint = Joint.of([rival, best, target])
        return not _may_equal(joint, (1, -1, 0), 0) and not _may_equal(joint, (1, 1, -2), 0)
    joint = Joint.of([rival, best])
    return not _may_equal(joint, (1, -1), 0) and not _may_equal(joint, (1, 1), 2 * target)


def sure_direction(old: Result, new: Result, measure: str | Measure, tries: int = 1) -> int:
    """The `direction` of their difference. Both are played again only if their own intervals leave it open."""
    was, now = old.mean(measure), new.mean(measure)
    if (sign := direction(unpaired(was, now), tries)) or was.value == now.value:
        return sign
    return direction(difference(old, new, measure), tries)
