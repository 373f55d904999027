"""The steps that a plan makes of `spread` and `at_piece`. Python runs them as it runs any other step."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, partial
from types import FunctionType
from typing import Any, cast

from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.pieces import Blaze
from blastodds.kernels.fire.reference import TRIES, Burning, strength_of
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.plan_nodes import Call, Names
from blastodds.kernels.model.step_errors import blamed_on

_COUNTERS = frozenset({"burnt", "alight", "_caught", "_went_out"})
_CHANGED = _COUNTERS | {"reached", "_fire"}
_FIRE = frozenset({"_fire"})


class FireAction(IntEnum):
    BEGIN = auto()
    TURN = auto()
    READ_STRENGTH = auto()  # of a row's piece, into the state
    WRITE_STRENGTH = auto()


@dataclass(frozen=True, eq=False)
class FireCall(Call):
    """A step that the fire's own kernel plays. A turn has the game's three `rolls`; a step at a piece, each row's."""

    action: FireAction = FireAction.TURN
    rolls: tuple[Call, ...] = ()
    pieces: tuple[int, ...] = ()

    @property
    def fingerprint(self) -> str:
        return " ".join(roll.fingerprint for roll in self.rolls)


class FireSteps:
    def __init__(self, n: Numbers, state: type) -> None:
        from blastodds.kernels.fire.ground import Ground

        if not issubclass(state, Blaze) or not isinstance(ground := vars(n).get("ground"), Ground):
            raise RuleError("A rule that spreads needs a subclass of Blaze for its state, and prepare must set ground.")
        self.n, self.ground, self.burning = n, ground, Burning(ground)

    def begin(self) -> FireCall:
        def lit(dice: Any, n: Any, s: Blaze) -> None:
            self.burning.begin(s)

        return _call(lit, _FIRE, _CHANGED, action=FireAction.BEGIN)

    def turn(self, rolls: tuple[Call, ...], items: tuple[str | None, ...], key: int) -> FireCall:
        every_way = cache(partial(self.burning.every_way, partial(self.roll, rolls)))

        def spread(dice: Any, n: Any, s: Blaze, *_: Any) -> None:
            """For dice that take every path. A replay makes the rolls one by one."""
            self.burning.change(s, dice.branch(*every_way(s._fire)))

        return _call(spread, _FIRE, _CHANGED, items=items, key=key, action=FireAction.TURN, rolls=rolls)

    def roll(self, rolls: tuple[Call, ...], dice: Any, roll: int, *pieces: Any) -> int:
        with blamed_on(rolls[roll].what):
            result = rolls[roll].function(dice, self.n, *pieces)
            return bool(result) if roll == TRIES else strength_of(result)

    def at_piece(self, items: tuple[str | None, ...]) -> tuple[FireCall, FireCall]:
        """The steps before and after a designer's own: they read the piece's strength, and write it back."""
        rows = vars(self.n)[items[-1]] if items and items[-1] else [None]
        pieces = tuple(getattr(row, "piece", None) for row in rows)
        if not all(type(piece) is int and -1 <= piece < len(self.ground) for piece in pieces):
            raise RuleError('at_piece must be in an each over rows whose "piece" is a piece\'s index, or -1 for none.')

        def look(dice: Any, n: Any, s: Blaze, *rows: Any) -> None:
            self.burning.look(s, rows[-1].piece)

        def light(dice: Any, n: Any, s: Blaze, *rows: Any) -> None:
            self.burning.light(s, rows[-1].piece)

        return (
            _call(look, _FIRE, frozenset({"strength"}), items=items, action=FireAction.READ_STRENGTH, pieces=pieces),
            _call(light, _FIRE | {"strength"}, _CHANGED, items=items, action=FireAction.WRITE_STRENGTH, pieces=pieces),
        )


def _call(step: Callable[..., None], reads: Names, writes: Names, **more: Any) -> FireCall:
    return FireCall(cast(FunctionType, step), reads, writes, writes & _COUNTERS, step.__name__, **more)
