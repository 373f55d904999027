"""Outcomes turn by turn."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results import fire_map
from blastodds.analysis.results.breakdown import by_turn
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.inputs.values import whole_between
from blastodds.reports.charts import style

_GOING = "still_going"
_OF_A_FIRE = "burnt", "alight", "burnt_out"


def has_turns(result: Result) -> bool:
    loop = result.rule.plan().turns
    return loop is not None and loop.count > 1 and result.can_replay


def _outcomes(result: Result, turns: int | None) -> dict[str, list[Estimate]]:
    if fire_map.applies(result.rule):
        last = None if turns is None else whole_between("turns", turns, 1, limits.ROWS)
        rows = list(fire_map.FireMap.of(result).by_turn().rows.values())[:last]
    else:
        rows = list(by_turn(result, turns).rows.values())
    if not rows or not rows[0]:
        raise RuleError(f"No outcome of {result.rule.name} changes from turn to turn, so there is nothing to draw.")
    renamed = {} if "reached" in result.rule.outcomes else {"reached": _GOING}
    return {renamed.get(name, name): [row[name] for row in rows] for name in rows[0]}


def _words(thing: Result | Comparison, name: str) -> str:
    """By its label, if a comparison gave it one."""
    return thing.heading_of(next((one for one in thing.measures if one.text == name), Measure(name)))


def _chosen(found: dict[str, list[Estimate]], measure: str | Sequence[str] | None, usual: str) -> list[str]:
    """The outcomes asked for. With none, the usual one if it changes, or else whether the turn is played at all."""
    if measure is None:
        return [usual if usual in found else _GOING if _GOING in found else next(iter(found))]
    names = [measure] if isinstance(measure, str) or not isinstance(measure, Sequence) else list(measure)
    names = [name.of if isinstance(name, Measure) else name for name in names]
    for name in names or [""]:
        if name not in found:
            raise RuleError(f"{shown(name)} is not an outcome that is counted by turn. {suggestion(name, found)}")
    return names


def by_turns(
    thing: Result | Comparison, ax: Axes, *, measure: str | Sequence[str] | None = None, turns: int | None = None
) -> None:
    """A line for each variant and each outcome asked for."""
    results = thing.results if isinstance(thing, Comparison) else {"": thing}
    usual = thing.measures[0].of if isinstance(thing, Comparison) else thing.rule.measure
    if measure is None and isinstance(thing, Result) and fire_map.applies(thing.rule):
        measure = _OF_A_FIRE
    lines: dict[str, list[Estimate]] = {}
    names: list[str] = []
    for label, result in results.items():
        found = _outcomes(result, turns)
        names = _chosen(found, names or measure, usual)
        for name in names:
            parts = [label] * (len(results) > 1) + [_words(thing, name)] * (len(names) > 1)
            lines[": ".join(parts)] = found[name]
    entries = [
        (style.line(ax, range(1, len(figures) + 1), figures, number), label)
        for number, (label, figures) in enumerate(lines.items())
    ]
    firsts = [figures[0] for figures in lines.values()]
    subject = _words(thing, names[0]) if len(names) == 1 else ", ".join(names).replace("_", " ").capitalize()
    ax.set_ylim(bottom=min(0, *(one.low for figures in lines.values() for one in figures)))
    style.number_axis(ax.xaxis, "Turn", whole=True, most=12)
    like = next((first for first in firsts if not first.is_chance), firsts[0])
    style.value_axis(ax.yaxis, subject if len(names) == 1 else "", like)
    if len(entries) > 1:
        style.key(ax, entries)
    style.heading(ax, f"{subject}, turn by turn", style.method(thing.run, "Bands"))
