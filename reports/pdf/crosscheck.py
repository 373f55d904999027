"""The same question answered both ways, by counting every roll and by simulation, to show that they agree."""

from dataclasses import replace

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results import fire_map
from blastodds.analysis.results.first_trials import simulated_again
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.picked import is_mixed
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.rounding import fixed, places_for
from blastodds.analysis.vary import perturb
from blastodds.kernels import limits
from blastodds.kernels.errors import NotExact
from blastodds.kernels.rule import Rule

_DIRECTIONS = 8  # in place of "any", which cannot be counted
_VARIANTS = 2  # they share their steps, so more would show nothing new
_TRIALS, _STEPS = 200_000, 20_000_000  # at most, for each simulation


def listing(comparison: Comparison) -> Listing:
    """A row for each of the first variants that has an exact answer, if need be in a form small enough to count."""
    rows: list[tuple[Cell, ...]] = []
    notes = []
    for label, result in list(comparison.results.items())[:_VARIANTS]:
        measure = comparison.measure_for(label, None)
        if not (pair := _both_ways(result)):
            continue
        if _turns(pair[1].rule) != _turns(result.rule):
            label += ", after 1 turn"
            notes.append("The whole game has too many results to count, so this check stops early.")
        if _continuous(pair[1].rule) != _continuous(result.rule):
            label += f", in {_DIRECTIONS} directions"
            notes.append(f"A scatter in any direction cannot be counted, so this check gives it {_DIRECTIONS}.")
        if pair[0].mean(measure).is_missing and pair[0].never_ends:
            label, measure = f"{label}: never ends", Measure("never_ends")
        if words := pair[0].reader(measure).words:
            word = words[min(words)]
            label, measure = f"{label}: {word}", Measure(f"{measure.of} == {min(words)}", measure.given)
        exact, simulated = (one.mean(measure) for one in pair)
        rows.append((label, _beside(exact, simulated), simulated, _agreement(exact, simulated)))
        notes.append(f"Simulated from {pair[1].trials:,} trials, seed {pair[1].seed}.")
    title = f"Exact against simulated: {comparison.heading_of(comparison.measures[0])}"
    return Listing(title, ("Variant", "Exact", "Simulated", "Agreement"), rows, " ".join(dict.fromkeys(notes)))


def _both_ways(result: Result) -> tuple[Result, Result] | None:
    if is_mixed(result.rule):
        return None
    result.replay_mixture()  # refuses a rule whose code has changed since
    rule = result.rule
    if result.method == "exact":
        pair = result, _simulated(result)
    elif not (fire_map.applies(rule) and _turns(rule) > 1) and (exact := _exact(rule)):  # a whole fire is too big
        pair = exact, result
    elif (smaller := _stand_in(rule)) and (exact := _exact(smaller)):
        exact.run = replace(result.run, method="exact")  # for the study's seed
        pair = exact, _simulated(exact)
    else:
        return None
    for one in pair:
        one.condition = result.condition
    return pair


def _exact(rule: Rule) -> Result | None:
    try:
        return Runner(Run("exact"), work=limits.QUICK_WORK).played([rule])[0]
    except NotExact:
        return None


def _continuous(rule: Rule) -> list[str]:
    return [name for name, number in rule.numbers.items() if number.kind == "directions" and number.value == "any"]


def _stand_in(rule: Rule) -> Rule | None:
    """The rule with a scatter that can be counted, and one turn. None if it has those already."""
    changes = dict.fromkeys(_continuous(rule), _DIRECTIONS) | ({rule.roles["turns"]: 1} if _turns(rule) > 1 else {})
    return perturb.changed(rule, **changes) if changes else None


def _turns(rule: Rule) -> int:
    number = rule.numbers.get(rule.roles["turns"])
    return int(number.value or 0) if number and number.kind == "whole" else 0


def _simulated(exact: Result) -> Result:
    return simulated_again(exact, Runner(exact.run).affording(_STEPS, exact.rule, most=_TRIALS).run.trials)


def _beside(exact: Estimate, simulated: Estimate) -> Cell:
    """With a digit more than the margin has, so that the reader can see whether it falls within it."""
    if not simulated.margin > 0 or not simulated.margin < abs(exact.value) or (exact.is_chance and exact.value > 0.999):
        return exact
    scale, sign = (100, "%") if exact.is_chance else (1, exact.suffix)
    return fixed(scale * exact.value, max(places_for(scale * simulated.margin) + 1, 0)) + sign


def _agreement(exact: Estimate, simulated: Estimate) -> str:
    if exact.is_missing or simulated.is_missing:
        return "no figure to compare"
    if simulated.low <= exact.value <= simulated.high:
        return "within the margin"
    if (gap := abs(exact.value - simulated.value)) <= 1.25 * simulated.margin:
        return "at the margin's edge"  # a margin is printed rounded up, so this may look to be on either side
    if gap <= 2 * simulated.margin:
        return "just outside, as 1 in 20 are"
    return "THEY DISAGREE: trust neither"
