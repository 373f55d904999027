"""Which charts the odds of one rule have, or of several side by side."""

from functools import partial

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results import battlefield, fire_map
from blastodds.analysis.results.odds import Result
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.reports.charts import battle, comparison, distribution, stacked, table, turns
from blastodds.reports.charts.catalogue import Charts, charts
from blastodds.reports.scene.board import has_board


def of_one(result: Result, label: str = "") -> Charts:
    """The charts that show one variant at a time."""
    if battlefield.applies(result.rule):
        for chart in () if result.condition else (battle.board, battle.battle_turns, battle.sample_game):
            yield chart.__name__, partial(chart, result, label)
    elif not fire_map.applies(result.rule):
        if has_board(result):
            yield "board", partial(table.board, result, label)
    elif not result.condition:
        yield "burn_map", partial(table.burn_map, result, label)
        yield "fire_turns", partial(table.fire_turns, result, label)
        yield "sample_fire", partial(table.sample_fire, result, label)


@charts.register
def _(thing: Result | Comparison, variant: str | None = None) -> Charts:
    if isinstance(thing, Comparison) and variant is not None:
        if variant not in thing.results:
            raise RuleError(f"There is no variant {shown(variant)}. {suggestion(variant, thing.results)}")
        own = thing.measure_for(variant, None)
        thing, label = Comparison({variant: thing.results[variant]}, (own, *thing.measures[1:]), {}), variant
    else:
        label = thing.baseline if isinstance(thing, Comparison) and len(thing.results) > 1 else ""
    results = list(thing.results.values()) if isinstance(thing, Comparison) else [thing]
    bars = thing if isinstance(thing, Comparison) else Comparison.of(thing)
    if winner := battlefield.applies(results[0].rule) and battle.of_winner(bars, bars.measures[0]):
        yield "stacked", partial(stacked.stacked, bars, measure=winner)
    if isinstance(thing, Comparison) and len(results) > 1:
        if not winner and stacked.suits(thing):
            yield "stacked", partial(stacked.stacked, thing)
        yield "variants", partial(comparison.variants, thing)
    if spreads := fire_map.applies(results[0].rule):
        yield from of_one(results[0], label)
    yield "distribution", partial(distribution.distribution, thing)
    if distribution.is_ordered(thing):
        yield "at_least", partial(distribution.at_least, thing)
    if not spreads:
        yield from of_one(results[0], label)
    if all(map(turns.has_turns, results)):
        yield "turns", partial(turns.by_turns, thing)
