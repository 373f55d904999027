"""The odds of one rule."""

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.results.odds import Measures, Result, measures_of
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.evaluate import Reader
from blastodds.kernels.rule import Rule


def odds(
    rule: Rule | str,
    measure: Measures = None,
    *,
    method: str = "auto",
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    precision: float | str | None = None,
) -> Result:
    """The odds of one rule.

    Args:
        rule: A rule, a rule's name, or dice notation.
        measure: What to report in place of the rule's usual outcome, such as "enemy_casualties >= 2"; or a list.
        method: "exact", "simulate", or "auto", which is exact when that is quick.
        trials: How many to simulate (a million). With a `precision`, the most to simulate (a hundred million).
        seed: The same seed gives the same figures.
        threads: How many to use. By default, one for each core.
        precision: Simulate until each measure, or else each outcome's mean, is known to within this much either way.

    Returns:
        A Result.

    Example:
        >>> bo.odds("2d6 >= 8").chance()
        41.7% (exactly 5/12)
    """
    runner, rule = Runner(Run.asked(method, trials, seed, threads, precision)), as_rule(rule)
    if measure is None:
        return runner.result(rule)
    measures = measures_of(measure, rule)
    for one in measures:
        Reader(one, rule)  # a misspelt outcome is refused before any work
    return runner.result(rule.with_parts(measure=measures[0].text), *measures)
