"""Every state that can arise in a rule with decisions, and the moves between them.

A node is a state at one place in the trial: before a step or a decision, in certain passes of the counted loops. An
open-ended loop comes back to the same places, so only it makes cycles. The nodes of one place are a `Stage`.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blastodds.kernels.choices.batches import Columns
from blastodds.kernels.choices.flow import Point
from blastodds.kernels.choices.lanes import Ints

Floats = NDArray[np.float64]


@dataclass(eq=False)
class Stage:
    """A step has `moves`, a row of chances for each node.

    A decision has a `menu` (for each node and option the node that follows, or -1), and the `side` that chooses. It
    sees the fields in `columns`, and the `passes` of its counted loops.
    """

    ids: Ints
    moves: Any = None
    point: Point | None = None
    passes: dict[str, int] = field(default_factory=dict)
    columns: Columns = field(default_factory=dict)
    menu: Ints = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    side: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(eq=False)
class Graph:
    """Node 0 is the start. `payoffs` has a row for each aim, with its value at each of the `ends`.

    `gains` too has a row for each aim: what its running score adds, on average, in the step from each node.
    `frontier` has any nodes that have not been followed yet.
    """

    size: int
    stages: list[Stage]
    ends: Ints
    payoffs: Floats
    gains: Floats
    frontier: Ints
    is_cyclic: bool

    @cached_property
    def scale(self) -> float:
        """The size of an ordinary payoff or gain."""
        some = (self.gains[:, stage.ids].ravel()[:1000] for stage in self.stages)
        sizes = np.abs(np.concatenate([self.payoffs.ravel(), *some]))
        return float(np.median(sizes[sizes > 0])) if sizes.any() else 0
