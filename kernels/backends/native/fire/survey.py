"""A survey of a simulated fire, made by playing its seed again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from blastodds.kernels.backends.fire_survey import POWERS, Survey, columns, watched
from blastodds.kernels.backends.native.fire import survey_kernel
from blastodds.kernels.backends.native.kernel import Kernel
from blastodds.kernels.backends.native.memory import BLOCK, Packed, aligned, view
from blastodds.kernels.backends.native.per_pass import Watcher, joined
from blastodds.kernels.backends.native.sizes import again_if_outgrown
from blastodds.kernels.backends.native.threads import share_out
from blastodds.kernels.model.plan_nodes import Passes
from blastodds.kernels.plan import Plan

_CELLS = 1 << 20  # of a chunk's record of its turns


class _Surveyor(Watcher):
    def __init__(self, kernel: Kernel, loop: Passes, asked: dict[str, Any], chunk: int, seed: int, stop: Any) -> None:
        pieces, slots = len(kernel.plan.n.ground), watched(kernel.plan)  # type: ignore[attr-defined]
        self.powers = np.zeros((POWERS, pieces), np.int64)
        self.alight = np.zeros((asked["row"].max() + 1, pieces), np.int64)
        self.places = np.zeros(len(asked["first"]) - 1, np.int64)
        counts = {"powers": self.powers.ravel(), "alight": self.alight.ravel(), "places": self.places}
        scratch = {"seen": aligned(pieces), "reached": aligned(BLOCK, np.int8)}
        self._survey = Packed(survey_kernel.LAYOUT, asked | counts | scratch)
        super().__init__(kernel, [loop], slots, loop.count, chunk, seed, stop)

    def after_trials(self) -> None:
        self.call_engine(survey_kernel, self._survey)
        assert self.fire_memory
        self._survey.update(fire=view(self.fire_memory.address, 1))

    def before_loop(self, loop: Passes) -> None:
        super().before_loop(loop)
        if loop in self._loops:
            self.call_engine(survey_kernel, self._survey)

    def round_pass(self, loop: Passes, sign: int) -> None:
        super().round_pass(loop, sign)
        if loop in self._loops and sign > 0:
            self.call_engine(survey_kernel, self._survey)

    def play(self, first: int, last: int) -> None:
        self._survey.update(left=last - first)
        super().play(first, last)

    def to_count(self, fields: dict[str, Any]) -> dict[str, Any]:
        now, before = super().to_count(fields), {name: cells[:-1] for name, cells in fields.items()}
        return columns(now, before, (now["alight"] == 0).astype(np.int64))


@again_if_outgrown
def simulated(
    plan: Plan,
    loop: Passes,
    turns: Sequence[int],
    places: Sequence[Sequence[int]],
    trials: int,
    seed: int,
    threads: int | None,
) -> Survey:
    row = np.full(loop.count + 1, -1, np.int64)
    row[list(turns)] = range(len(turns))
    first = np.cumsum([0, *map(len, places)], dtype=np.int64)
    asked = {"row": row, "first": first, "members": np.array([piece for at in places for piece in at], np.int64)}
    kernel, chunk = Kernel(plan), BLOCK * max(1, _CELLS // (BLOCK * len(watched(plan)) * len(row)))
    found = share_out(lambda stop: _Surveyor(kernel, loop, asked, chunk, seed, stop), range(trials), chunk, threads)
    powers, alight, reached = (np.sum([vars(one)[name] for one in found], 0) for name in ("powers", "alight", "places"))
    return Survey(trials, joined(found, loop.count), powers, dict(zip(turns, alight, strict=True)), reached.tolist())
