"""Dice notation as a rule of one step."""

from functools import lru_cache
from typing import Annotated, Any

from blastodds.kernels.dice.joint_roll import JointRoll, drawing
from blastodds.kernels.dice.rolls import Roll, shared_roll
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.declarations import derived
from blastodds.kernels.model.kinds.rolled import RollKind, drawn_layout
from blastodds.kernels.model.layout import Many, Record
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.state import State
from blastodds.kernels.model.steps import Step
from blastodds.kernels.rule import NotationNumbers, Rule


class _JointKind(RollKind):
    layout = Record("JointRoll", (*drawn_layout("int"), ("is_even", "bool"), ("cells", Many("int"))), Roll)


class _Total(NotationNumbers):
    _roll: Roll = derived()  # the underscore keeps it apart from the numbers named in the roll


class _Several(NotationNumbers):
    _roll: Annotated[Roll, _JointKind()] = derived()


def _roll(dice: Dice, n: _Total, s: Any) -> None:
    s.total = dice.draw(n._roll)  # noqa: SLF001


class _Any(Numbers):
    roll: Roll


class _Sum(State):
    total: int


class _Passes(State):
    total: bool


def _any_roll(dice: Dice, n: _Any, s: Any) -> None:
    s.total = dice.draw(n.roll)


def with_roll_as_number(roll: Roll, *, is_check: bool) -> Rule:
    """A rule that gives the `total` of its one number, `roll`, so that other rolls are variants of it."""
    return Rule(_Any, _Passes if is_check else _Sum, _any_roll).using(roll=roll)


@lru_cache(maxsize=256)
def of_notation(text: str) -> Rule:
    """Its outcomes are `total`, the named rolls and the symbols, and its named numbers are the rule's."""
    notation = shared_roll(text).notation
    outcomes = notation.outcomes
    has_several = list(outcomes) != ["total"]

    def prepare(self: _Total) -> None:
        named = {name: vars(self)[name] for name in notation.names}
        self._roll = JointRoll(text, named) if has_several else Roll(text, **named)
        if not has_several:
            self._roll.totals  # noqa: B018 (a roll past the limits is refused here and now)

    if taken := {"total", "prepare"} & set(notation.names):
        raise RuleError(f'A number in a roll cannot be called "{taken.pop()}". Give it another name.')
    fields = {"__annotations__": dict.fromkeys(notation.names, int), "prepare": prepare}
    numbers = type("Numbers", (_Several if has_several else _Total,), fields)
    state = type(
        "Roll", (State,), {"__annotations__": {name: bool if flag else int for name, flag in outcomes.items()}}
    )
    step: Any = drawing(tuple(outcomes.items())) if has_several else _roll
    rule = Rule(numbers, state, Step(step, "roll"), name=text.strip(), about=notation.words())
    return rule.with_parts(measure=next(iter(outcomes)))
