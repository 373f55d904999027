"""A replay that also says, at each decision, what was chosen and what each option was worth."""

from typing import Any

from blastodds.kernels.backends.replay import Moment, Replay
from blastodds.kernels.choices.played import Played
from blastodds.kernels.errors import listed
from blastodds.kernels.model.plan_nodes import Call


class ReplayOfChoices(Replay):
    plan: Played

    def _step(self, call: Call, path: int, items: tuple[Any, ...], where: tuple[str, ...]) -> None:
        if call not in self.plan.added:
            return super()._step(call, path, items, where)
        before, told = dict(self._state.__dict__), len(self.moments)
        super()._step(call, path, items, where)
        del self.moments[told:]
        if point := self.plan.points.get(call):
            worths = self.plan.strategy.worths(point, before) if self.plan.strategy else {}
            side = before[point.by_field].word if point.by_field else point.sides[0]
            why = " by habit" if point.habit is not None else " as the only option" if len(worths) == 1 else ""
            if len(worths) > 1:
                why = f" (from here on, {listed(f'{word} is worth {worth:.4g}' for word, worth in worths.items())})"
            chosen = point.options[self._state.__dict__[point.field]]
            self.moments.append(Moment(where, point.field, (f"{side} chooses {chosen}{why}",), {}))
        return None
