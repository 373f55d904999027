"""A result by figure, by turn and by single trial. Each runs the result's rule again, with the same seed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from blastodds.analysis.results import frames
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.analysis.stats.evaluate import simulated
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.backends.replay import words
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.values import Choice, whole_between
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.plan_nodes import Passes, writes
from blastodds.kernels.model.state import Slot
from blastodds.kernels.plan import Plan

_LABELS = "name", "side", "hex", "x", "y"  # the columns that tell one row from another
_TURNS = 12  # shown of a rule that has no limit


@dataclass(frozen=True)
class Breakdown:
    """Rows of labels and Estimates, by what `index` names."""

    index: str
    rows: dict[Any, dict[str, Any]]

    def listing(self) -> Listing:
        names = list(dict.fromkeys(name for row in self.rows.values() for name in row))
        header = [name.replace("_", " ").capitalize() if len(name) > 1 else name for name in (self.index, *names)]
        return Listing(f"By {self.index}", header, [(key, *map(row.get, names)) for key, row in self.rows.items()])

    def frame(self) -> frames.Frame:
        return frames.of_estimates(self.rows, self.index)


def counted_in(plan: Plan, loops: Sequence[Passes]) -> dict[str, Slot]:
    """The outcomes that these loops can change, but for those in words."""
    touched = writes(loops)
    return {slot.name: slot for slot in plan.outcomes if slot.name in touched and not slot.words}


def mean_of(found: Fraction | Counter[Any], *, is_chance: bool, whole: bool = True, unit: str = "") -> Estimate:
    """From an exact mean, or from how often each value came up."""
    if isinstance(found, Counter):
        return simulated(found, is_chance=is_chance, unit=unit)
    return Estimate.exact(found, whole=whole, is_chance=is_chance, unit=unit)


def _by_pass(result: Result, plan: Plan, loops: Sequence[Passes], count: int) -> list[dict[str, Estimate]]:
    slots, running, whole = counted_in(plan, loops), loops[0].items is None, result.tally.is_whole

    def mean(slot: Slot, row: dict[str, Any]) -> Estimate:
        unit = result.rule.unit if slot.is_length else ""
        return mean_of(row[slot.name], is_chance=running and slot.type == "bool", whole=whole, unit=unit)

    heavy = {}
    if result.method == "exact" and not whole and not loops[0].endless:  # each pass has lost the whole trial's tail
        heavy = {name: one for name in slots if (one := result.mean(name)).reason is Reason.HEAVY_TAIL}
    rows = engines.by_pass(plan, loops, count, result.trials, result.run.seed, result.run.threads)
    return [{name: mean(slot, row) for name, slot in slots.items()} | heavy for row in rows]


def by_figure(result: Result, table: str = "figures") -> Breakdown:
    plan = result.replay_plan()
    table = result.rule.roles["figures"] if table == "figures" else table
    if not (loops := plan.over(table)):
        raise RuleError(f"{result.rule.name} has no steps for each row of {shown(table)}, so it has no table of them.")
    if result.never_ends or result.cut_off > 1e-9:
        raise RuleError("Some trials do not end, so there is no table by figure. Give the loop a limit with times=….")
    rows = {}
    for number, (item, means) in enumerate(
        zip(loops[0].items or (), _by_pass(result, plan, loops, loops[0].count), strict=True), 1
    ):
        columns = vars(item) if isinstance(item, Row) else {}
        cells = {name: columns[name] for name in _LABELS if columns.get(name, "") != ""}
        rows[number] = {name: words(cell) if isinstance(cell, Choice) else cell for name, cell in cells.items()} | means
    return Breakdown(table.removesuffix("s"), rows)


def by_turn(result: Result, turns: int | None = None) -> Breakdown:
    plan = result.replay_plan()
    if (loop := plan.turns) is None:
        raise RuleError(f"{result.rule.name} has no outermost repeat, so it has no turns.")
    count = (_TURNS if loop.endless else loop.count) if turns is None else whole_between("turns", turns, 1, limits.ROWS)
    count = min(count, loop.count)
    found = _by_pass(result, plan, [loop], count) if count else []
    return Breakdown(
        "turn",
        {
            turn: {k: v for k, v in row.items() if k != loop.counts} | _going(result, loop, turn)
            for turn, row in enumerate(found, 1)
        },
    )


def _going(result: Result, loop: Passes, turn: int) -> dict[str, Estimate]:
    """For a loop that counts its passes, the chance that it runs to this one."""
    counted = loop.counts is not None and loop.counts in result.rule.outcomes
    return {"reached": result.chance(f"{loop.counts} >= {turn}")} if counted else {}


def sample(result: Result, trials: int, fields: Sequence[str] | None) -> frames.Frame:
    import pandas as pd

    plan, count = result.replay_plan(), whole_between("trials", trials, 1, limits.SAMPLE)
    names = [fields] if isinstance(fields, str) else list(fields or result.rule.outcomes)
    kept, finished = engines.sample(plan, names, range(count), result.run.seed)
    frame = pd.DataFrame({name: list(cells) if cells.ndim > 1 else cells for name, cells in kept.items()})
    for name in names:
        if plan.slots[name].words and not plan.slots[name].per:
            frame[name] = frame[name].map(dict(plan.slots[name].words))
    return (frame if finished.all() else frame.assign(finished=finished)).rename_axis("trial")
