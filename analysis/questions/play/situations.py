"""The situations in which a side decides under best play: what it sees, how often, and what each option is worth."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from blastodds.kernels.choices.batches import distinct
from blastodds.kernels.choices.declared import word_of
from blastodds.kernels.choices.flow import Point
from blastodds.kernels.choices.graph import Stage
from blastodds.kernels.model.state import Slot

if TYPE_CHECKING:
    import pandas as pd

    from blastodds.kernels.choices.strategy import Strategy  # which imports SciPy


@dataclass(frozen=True)
class Seen:
    """One thing that a side sees: a field, one row of a per-row field, or which pass of a loop it is."""

    cells: NDArray[Any]
    slot: Slot

    @property
    def is_ordered(self) -> bool:
        return self.slot.type != "bool" and not self.slot.words

    def word(self, value: Any) -> str:
        return word_of(self.slot, value)


@dataclass(frozen=True)
class Situations:
    """Those of one side at one decision. `worths` is NaN where an option is not open, and `best` marks any ties too."""

    name: str
    side: str
    point: Point
    seen: Mapping[str, Seen]
    often: NDArray[np.float64]
    chosen: NDArray[np.int64]
    worths: NDArray[np.float64]
    best: NDArray[np.bool_]
    everywhere: Mapping[str, Seen]  # what is seen in every situation at this decision, whether or not it arises
    is_in_words: bool = False  # whether its options speak for themselves, as a Choice's do

    @property
    def options(self) -> list[str]:
        return [word.replace("_", " ") for word in self.point.options.values()]

    @property
    def is_open(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.worths)

    def only(self, rows: NDArray[Any]) -> "Situations":
        """Some of them, without anything seen that is the same in all, or that repeats something before it."""
        seen: dict[str, Seen] = {}
        for name, one in self.seen.items():
            if len(cells := one.cells[rows]) and np.ptp(cells):
                earlier = (other.cells for other in seen.values() if other.is_ordered and one.is_ordered)
                if all(np.ptp(cells - other) for other in earlier):
                    seen[name] = Seen(cells, one.slot)
        often, chosen, worths, best = self.often[rows], self.chosen[rows], self.worths[rows], self.best[rows]
        return replace(self, seen=seen, often=often, chosen=chosen, worths=worths, best=best)

    def commonest(self, count: int) -> list[int]:
        """The places of so many, in their own order."""
        return sorted((-self.often).argsort(kind="stable")[:count])

    @property
    def real(self) -> "Situations":
        """Those with more than one option open."""
        return self.only(self.is_open.sum(axis=1) > 1)

    @property
    def telling(self) -> "Situations":
        """Those in which it matters which option is taken; or if there are none, the real ones."""
        matters = np.flatnonzero((self.is_open & ~self.best).any(axis=1))
        return self.only(matters) if len(matters) else self.real

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        def shown(one: Seen) -> Any:
            if one.slot.words:
                return pd.Series(one.cells).map(dict(one.slot.words))
            return one.cells.astype(bool) if one.slot.type == "bool" else one.cells

        own = {"decision": self.name, "side": self.side}
        words = list(self.point.options.values())
        rest = {"how_often": self.often, "best": np.array(words)[self.chosen]}
        rest |= {f"worth_{word}": column for word, column in zip(words, self.worths.T, strict=True)}
        seen = {f"{name}_field" if name in own | rest else name: shown(one) for name, one in self.seen.items()}
        return pd.DataFrame(own | seen | rest)


def arising(strategy: "Strategy", *, with_ties: bool = False) -> list[Situations]:
    """For each decision and side, the situations that may arise under the plan; or, `with_ties`, under any as good."""
    solved, found = strategy.solved, []
    visits = solved.visits_with_ties if with_ties else solved.visits
    points = [point for point in strategy.flow.points if strategy.stages(point) and not point.is_forced]
    for point in points:
        stages: list[Stage] = strategy.stages(point)
        alike = [other for other in points if other.field == point.field]
        name = point.field if len(alike) == 1 else f"{point.field} {alike.index(point) + 1}"
        often = np.concatenate([visits[stage.ids] for stage in stages])
        sides = np.concatenate([stage.side for stage in stages])
        chosen = np.concatenate([solved.choice[stage] for stage in stages])
        worths = np.concatenate([solved.worths(stage) for stage in stages])
        best = np.concatenate([solved.best(stage) for stage in stages])
        seen = _seen(strategy, point, worths)
        for number, side in enumerate(strategy.aims):
            if (rows := (sides == number) & (often > 1e-15)).any():
                in_words = bool(strategy.flow.plan.slots[point.field].words)
                every = Situations(name, side, point, seen, often, chosen, worths, best, seen, in_words)
                found.append(_merged(every.only(rows)))
    return found


def opening(strategy: "Strategy") -> dict[tuple[str, int], str]:
    """The best options at the first real decision, by field and code, if it is always met in the one situation."""
    solved = strategy.solved
    for stage in solved.graph.stages:
        if stage.point and len(
            met := np.flatnonzero((solved.visits[stage.ids] > 0) & ((stage.menu >= 0).sum(axis=1) > 1))
        ):
            is_first = solved.visits[stage.ids[met[0]]] > 1 - 1e-9 and (len(met) == 1 or solved.graph.is_cyclic)
            best = compress(stage.point.options.items(), solved.best(stage)[met[0]]) if is_first else ()
            return {(stage.point.field, code): word.replace("_", " ") for code, word in best}
    return {}


def _seen(strategy: "Strategy", point: Point, worths: NDArray[np.float64]) -> dict[str, Seen]:
    """The passes come first. A field that changes no option's worth is left out."""
    slots, columns = strategy.flow.plan.slots, strategy.situations(point)
    figures = [np.unique(column.round(10), return_inverse=True)[1] for column in np.nan_to_num(worths, nan=np.inf).T]
    kinds = distinct(figures, len(worths))[1]
    for name in [name for name in columns if name in slots][::-1]:
        first, which = distinct([cells for other, cells in columns.items() if other != name], len(worths))
        # A field that the others settle is kept, as it may be the one that a player thinks of.
        is_implied = len(first) == len(worths)
        if not is_implied and (kinds[first][which] == kinds).all():
            del columns[name]
    seen = {}
    for field, loop in point.counted_loops.items():
        name = re.sub(r"^(max|most|num|n)_|s$", "", loop.over or loop.counts or "round")
        seen[f"{name} number" if name in slots or name in seen else name] = Seen(columns[field], Slot())
    for name, codes in columns.items():
        if name in slots and (slots[name].per or slots[name].type == "float"):
            cells = strategy.decoded(name, codes)
            rows = {f"{name} {k + 1}": row for k, row in enumerate(cells.T)} if slots[name].per else {name: cells}
            seen |= {
                label: Seen(row if slots[name].type == "float" else row.astype(int), slots[name])
                for label, row in rows.items()
            }
        elif name in slots:
            seen[name] = Seen(codes, slots[name])
    return seen


def _merged(some: Situations) -> Situations:
    """Situations that look the same, as one; in the order of what is seen."""
    codes = [np.unique(one.cells, return_inverse=True)[1] for one in some.seen.values()]
    first, which = distinct(codes, len(some.often))
    merged = some.only(first)
    merged.often[:] = np.bincount(which, some.often)
    return merged
