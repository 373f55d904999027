"""How a rule's decisions were solved."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    from blastodds.analysis.results.runner import Runner
    from blastodds.kernels.choices.strategy import Strategy

_TRIALS = 200_000  # for the plan and for each habit


def strategy_of(rule: Rule) -> "Strategy | None":
    """None if it has no decisions, or habits settle them all. The solver is imported only if it has some."""
    if not rule.choices.decisions:
        return None
    from blastodds.kernels.choices.played import Played

    plan = rule.plan()
    return plan.strategy if isinstance(plan, Played) else None


def with_any_better_habit(rule: Rule, runner: "Runner") -> Rule:
    """A plan made on fixed directions is simulated on the true rule, and gives way to a plain habit that beats it."""
    strategy = strategy_of(rule)
    if strategy is None or not strategy.is_rounded or runner.run.method == "exact":
        return rule
    from blastodds.kernels.choices.values import opposite

    if opposite(strategy.solved.graph) is None:  # a side may then gain by tying its own hands, which is no fault
        return rule

    def gets(side: str, played: Rule) -> Estimate:
        tally = runner.searching.but(method="simulate", trials=_TRIALS).tally(Mixture.of(played.plan()))
        return Reader(Measure(rule.choices.wants[side]), played).estimate(tally)

    shared = {point.field for point in strategy.flow.points if point.by_field}
    for side in strategy.aims:
        bar, better = gets(side, rule).high, None
        for habit in strategy.habits(side):
            if not shared & habit.keys():
                with suppress(RuleError):  # it never finishes
                    if (figure := gets(side, played := rule.playing(**habit))).low > bar:
                        bar, better = figure.low, played
        if better is not None:
            return better.with_parts(choices=replace(better.choices, beat_the_plan=True))
    return rule
