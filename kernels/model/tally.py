"""What a run gives, by either method: rows of outcomes with whole weights."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from blastodds.kernels.model.state import Slot

FINISHED, NEVER_ENDS, CUT_OFF = range(3)


@dataclass(frozen=True)
class Tally:
    """A row is each outcome's code, and last how the trial ended. Its chance is its weight over `total`.

    In a trial that did not finish, the `unsettled` outcomes are 0, though if it never ends, one may be known to be
    `infinite`. An exact tally's weights may fall short of the total, by the tail that was cut off an exploding die or
    an open-ended loop. Of a simulation's outcomes, the `constant` ones are proved to be the same in every trial.
    """

    outcomes: tuple[Slot, ...]
    rows: dict[tuple[int, ...], int]
    total: int
    exact: bool
    unsettled: frozenset[str]
    infinite: str | None
    constant: frozenset[str] = frozenset()

    @cached_property
    def is_whole(self) -> bool:
        """Whether nothing has been lost to a cut-off."""
        return sum(weight for row, weight in self.rows.items() if row[-1] != CUT_OFF) == self.total

    @cached_property
    def readings(self) -> dict[object, Any]:
        """What has been read off it, for its readers to keep here."""
        return {}

    def __reduce__(self) -> tuple[object, ...]:
        """Without the members of a designer's Choice, which another process may not be able to import."""
        plain = tuple(
            replace(slot, members=None, default=int(slot.default)) if slot.members else slot for slot in self.outcomes
        )
        return Tally, (plain, self.rows, self.total, self.exact, self.unsettled, self.infinite, self.constant)

    def __add__(self, more: "Tally") -> "Tally":
        """Two runs of different trials as one."""
        rows = Counter(self.rows) + Counter(more.rows)
        return replace(
            self, rows=dict(sorted(rows.items())), total=self.total + more.total, constant=self.constant & more.constant
        )
