"""A spreading fire in Python, for exact answers and replays. `backends/native/fire` does the same across trials.

In a turn, all at once: each piece alight `tries` each neighbour that can catch, until one try succeeds; a piece so
reached `catches` at the strength that it rolls; and each piece that was alight `burns` on at a new strength, using up
fuel. A negative strength means that it does not catch, or goes out.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

from blastodds.kernels.dice.branching import Branching
from blastodds.kernels.errors import NotExact, RuleError, shown
from blastodds.kernels.fire.pieces import FRESH, MOST, OUT, SPENT, Blaze, Piece
from blastodds.kernels.inputs.values import is_flag
from blastodds.kernels.model.paths import in_lowest_terms

if TYPE_CHECKING:
    from blastodds.kernels.fire.ground import Ground

TRIES, CATCHES, BURNS = range(3)
Flame = tuple[int, int]  # a piece's strength and fuel
Fire = Mapping[int, Flame]  # the pieces that have ever burnt
Ask = Callable[..., Any]  # makes one of the three rolls, given which and its pieces

_BRANCHES = 5_000  # ways that one turn of one fire may go, in an exact answer


def position(roll: int, source_key: int, target_key: int) -> int:
    """Where a roll's dice lie in the turn's stream."""
    return (source_key << 26) | (target_key << 2) | roll


def strength_of(result: Any) -> int:
    if not (isinstance(result, int) or is_flag(result) or hasattr(result, "__index__")) or result > MOST:
        raise RuleError(f"a fire's strength cannot be {shown(result)}: give a whole number to {MOST}, or -1 for none")
    return max(int(result), OUT)


class Burning:
    """The fires that a plan's trials have come to. A state holds the number of its own, so equal states merge."""

    def __init__(self, ground: "Ground") -> None:
        self.ground, self._goal = ground, frozenset(ground.goal)
        self.fires: list[Fire] = [{}]
        self._numbers: dict[frozenset[tuple[int, Flame]], int] = {frozenset(): 0}

    def begin(self, s: Blaze) -> None:
        kinds = (self.ground.kinds[kind] for kind in self.ground.kind_of[self.ground.lit])
        self.change(s, {piece: (one.strength, one.fuel) for piece, one in zip(self.ground.lit, kinds, strict=True)})

    def look(self, s: Blaze, piece: int) -> None:
        s.strength = max(self.fires[s._fire].get(piece, (OUT,))[0], OUT)

    def light(self, s: Blaze, piece: int) -> None:
        """The piece takes the state's strength, unless it is bare ground or has no fuel left."""
        if piece >= 0:
            was, strength = self._piece(self.fires[s._fire], piece), strength_of(s.strength)
            if was.strength >= 0 or (strength >= 0 and was.strength != SPENT):
                self.change(s, {piece: (strength, was.fuel)})

    def turn(self, s: Blaze, ask: Ask) -> None:
        fire = self.fires[s._fire]
        after = {piece: self._next(fire, piece, ask) for piece in self._at_stake(fire)}
        self.change(s, {piece: flame for piece, flame in after.items() if flame})

    def every_way(self, ask: Ask, number: int) -> tuple[list[tuple[Fire, int]], int]:
        """Each change that a turn may make to this fire, with its weight; and their total. `ask` takes the dice first.

        Pieces roll apart from each other, so each is walked alone and the results are multiplied out.
        """
        fire, total = self.fires[number], 1
        each: list[list[tuple[int, Flame | None, int]]] = []
        for piece in self._at_stake(fire):
            dice, chances = Branching(), []
            for path, _ in enumerate(dice.paths()):
                _at_most(path)
                with suppress(Branching.Negligible):
                    chances.append((self._next(fire, piece, partial(ask, dice)), dice.weight, dice.total))
            weights, out_of = in_lowest_terms(chances)
            total *= out_of
            each.append([(piece, flame, weight) for flame, weight in weights.items()])
            _at_most(math.prod(map(len, each)))
        ways: list[tuple[Fire, int]] = [
            ({piece: flame for piece, flame, _ in way if flame}, math.prod(weight for *_, weight in way))
            for way in product(*each)
        ]
        return ways, total

    def _piece(self, fire: Fire, piece: int) -> Piece:
        return self.ground.piece(piece, *fire.get(piece, ()))

    def _at_stake(self, fire: Fire) -> list[int]:
        """The neighbours that can catch, and then the pieces alight."""
        alight, catchable = sorted(p for p in fire if fire[p][0] >= 0), (FRESH, OUT if self.ground.relight else FRESH)
        near = {other for piece in alight for other in self.ground.neighbours(piece)}
        return [piece for piece in sorted(near) if fire.get(piece, (FRESH,))[0] in catchable] + alight

    def _next(self, fire: Fire, index: int, ask: Ask) -> Flame | None:
        """What becomes of a piece in this turn; None if it does not catch."""
        piece = self._piece(fire, index)
        if piece.strength >= 0:
            strength = strength_of(ask(BURNS, piece))
            return SPENT if piece.fuel == 1 else strength, max(piece.fuel - 1, 0)
        sources = [other for other in self.ground.neighbours(index) if fire.get(other, (FRESH,))[0] >= 0]
        if not any(ask(TRIES, self._piece(fire, source), piece) for source in sources):
            return None
        strength = strength_of(ask(CATCHES, piece))
        return (strength, piece.fuel) if strength >= 0 else None

    def change(self, s: Blaze, changes: Fire) -> None:
        before = self.fires[s._fire]
        flips = Counter((before.get(piece, (FRESH,))[0] >= 0, flame[0] >= 0) for piece, flame in changes.items())
        s.burnt += len(changes.keys() - before.keys())
        s.alight += flips[False, True] - flips[True, False]
        s._caught += flips[False, True]
        s._went_out += flips[True, False]
        if not self._goal.isdisjoint(changes):
            s.reached = True
        fire = {**before, **changes}
        s._fire = self._numbers.setdefault(frozenset(fire.items()), len(self.fires))
        if s._fire == len(self.fires):
            self.fires.append(fire)


def _at_most(branches: int) -> None:
    if branches > _BRANCHES:
        raise NotExact('This fire can go too many ways for an exact answer. Use method="simulate".')
