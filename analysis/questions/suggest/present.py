"""The roll as it stands, and the candidates for its place, each with what it costs at the table."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from blastodds.analysis.stats.curve import Curve
from blastodds.kernels.dice.notation import decks, terms
from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.spelling import spelt
from blastodds.kernels.dice.notation.terms import Term
from blastodds.kernels.dice.notation.thrown import dice_thrown
from blastodds.kernels.dice.rolls import Roll, Table, shared_roll
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.model import named
from blastodds.kernels.model.kinds.rolled import RolledChance
from blastodds.kernels.model.number import Number
from blastodds.kernels.notation_rule import with_roll_as_number
from blastodds.kernels.rule import Rule, is_notation

USUAL_DICE = (6, 10, 20, 8, 12, 4)  # the commonest first, which settles a tie
_WIDE = 60
_MADE_FROM = {3: 6, 66: 6, 666: 6, 100: 10}
_MOST_SIDES, _MOST_KINDS = 100, 12


class Effort(NamedTuple):
    """The dice thrown on average; then the `steps` besides adding them up, such as a modifier or a keep."""

    dice: float
    steps: float

    def beats(self, other: "Effort") -> bool:
        """Saving a part of a die is not worth another step."""
        return self < other and (round(self.dice), self.steps) < (round(other.dice), other.steps)


@dataclass(frozen=True)
class Candidate:
    """Candidates with the same `way` are the same kind of change. `table` has a table's dice and rows.

    `gap` is how far its own odds are from the present roll's. One that `is_odd` goes below 0, where that means nothing.
    """

    term: Term
    words: str
    way: str
    effort: Effort
    gap: float
    table: Mapping[str, Any] | None = None
    is_odd: bool = False

    @cached_property
    def roll(self) -> str:
        return spelt(self.term)


class Present:
    """The number `name` of `rule`. Dice notation is given a rule whose one number is the roll.

    `term` is None for a bare chance, which names no dice. A table's `curve` runs over its `results` in their order.
    """

    def __init__(self, asked: Rule, name: str | None, dice: Any) -> None:
        self.is_notation, self.sides, self.has_own_dice = is_notation(asked), _sides(dice), dice is not None
        self.wholes = named.wholes_of({key: number.parsed for key, number in asked.numbers.items()})
        if self.is_notation:
            if name is not None:
                raise RuleError(f"roll is {shown(name)}, but {asked.name} is itself the roll. Leave that out.")
            asked.variant.prepared  # noqa: B018 (a named number that is unset is refused here)
            roll = Roll(asked.name, **self.wholes)
            self.rule, self.name = with_roll_as_number(roll, is_check=set(roll.totals) == {0, 1}), "roll"
            self.rule = self.rule.with_parts(name=asked.name)
        else:
            self.rule, self.name = asked, _chosen(asked, name)
        self.number = self.rule.numbers[self.name]
        parsed = self.number.parsed
        self.table: Table[Any] | None = parsed if isinstance(parsed, Table) else None
        typed = _roll_of(self.number)
        self.wholes |= typed.named if typed else {}
        self.text = str(typed) if typed else self.number.text
        self.term: Term | None = typed.notation.term if typed else None
        if self.table:
            self.results = list(dict.fromkeys(band.result for band in self.table.bands))
            self.results = [result for result in self.results if result in dict(self.table.odds[0])]
            weights = {self.results.index(result): weight for result, weight in self.table.odds[0]}
        elif typed:
            weights = typed.notation.odds(self.wholes).weights
        else:
            weights = {0: parsed.denominator - parsed.numerator, 1: parsed.numerator}
        self.totals = sorted(total for total, weight in weights.items() if weight)
        self.curve, self.is_check = Curve.of(weights), not self.table and set(self.totals) <= {0, 1}
        self.meanings: Mapping[int, str] = self.number.declaration.declared.results
        self.can_be_negative = min([self.totals[0], *self.meanings]) < 0

    @property
    def is_open_ended(self) -> bool:
        return explodes(self.term or 0)

    @property
    def is_wide(self) -> bool:
        """Whether its totals run so far that players would count in fives."""
        return self.totals[-1] - self.totals[0] >= _WIDE and not self.is_open_ended

    @property
    def is_roll_under(self) -> bool:
        return terms.is_operation(terms.in_parts(self.term or 0)[-1][1], "<", "<=")

    def weights_of(self, term: Term) -> Mapping[int, int]:
        """Of each total of another roll, lowest first."""
        roller = Roller(self.wholes)
        return roller.odds(decks.sharing(term, roller)).weights

    @cached_property
    def effort(self) -> Effort | None:
        return None if self.term is None else self.effort_of(self.term)

    def effort_of(self, term: Term) -> Effort:
        steps = 0
        for part in terms.walk(term):
            if isinstance(part, terms.Dice | terms.Group):
                steps += len(part.suffixes)
            elif isinstance(part, terms.Operation) and part.verb != "negative":
                steps += part is not term or part.verb not in terms.COMPARISONS
        return Effort(round(dice_thrown(term, Roller(self.wholes)), 9), steps)

    def owns(self, term: Term) -> bool:
        """Whether players have its dice. Special dice and cards are theirs, unless the designer listed the dice."""
        owned: list[Term] = [*self.sides, *(made for made, die in _MADE_FROM.items() if die in self.sides)]
        return all(
            self.wholes.get(str(one.top), one.top) in owned
            if one.kind in ("plain", "digits")
            else not self.has_own_dice
            for one in terms.dice_in(term)
        )

    @cached_property
    def to_beat(self) -> Effort:
        """What a simpler roll must cost less than. Where players lack the dice, any roll of a few that they have is."""
        if self.effort and self.term is not None and self.owns(self.term):
            return self.effort
        return Effort(max(self.effort.dice if self.effort else 0, 3), math.inf)

    def candidate(self, term: Term, words: str, way: str, gap: float | None = None) -> Candidate | None:
        """None if it cannot be rolled, or always gives the same. A `gap` that is known saves working it out."""
        try:
            weights = self.weights_of(term) if gap is None else {}
            effort = self.effort_of(term)
        except RuleError:
            return None
        if len(weights) == 1 and (self.is_check or self.totals[1:]):
            return None
        is_odd = min(weights, default=0) < 0 and not self.can_be_negative
        gap = self.curve.gap(Curve.of(weights)) if gap is None else gap
        return Candidate(term, words, way, effort, gap, is_odd=is_odd)

    def numbers_with(self, candidate: Candidate) -> dict[str, Any]:
        """What `using` takes. A roll that had its own values for its names keeps them."""
        has_values = getattr(self.number.parsed, "named", None)
        return {self.name: candidate.table or (Roll(candidate.roll, **self.wholes) if has_values else candidate.roll)}


def explodes(term: Term) -> bool:
    return any(dice.has(*terms.EXPLOSIONS) for dice in terms.dice_in(term))


def _roll_of(number: Number) -> Roll | None:
    parsed = number.parsed
    if isinstance(parsed, Table):
        return parsed.roll
    if isinstance(parsed, RolledChance):
        need, on = values.needed(parsed.typed), getattr(parsed, "roll", True)
        return shared_roll(parsed.typed if need is None else f"d6 >= {need}") if on else None
    return parsed if isinstance(parsed, Roll) else None


def _chosen(rule: Rule, name: str | None) -> str:
    def is_roll(number: Number) -> bool:
        return bool(_roll_of(number)) or (number.kind == "chance" and isinstance(number.parsed, Fraction))

    def is_in_use(number: Number) -> bool:
        typed = _roll_of(number)
        return is_roll(number) and (terms.is_rolled(typed.notation.term) if typed else 0 < number.parsed < 1)

    rolls = [key for key, number in rule.numbers.items() if is_in_use(number) and key not in rule.unused]
    cure = f"Choose from {listed(rolls, 'or')}."
    if not rolls:
        cure = 'It has no roll among its numbers. Make the dice one, as in damage: bo.Roll = "2d6", for dice.draw.'
    if name is None:
        if len(rolls) != 1:
            raise RuleError(f"Name the roll of {rule.name} to change. {cure}")
        return rolls[0]
    if not isinstance(name, str):
        raise RuleError(f"roll is {shown(name)}. Give the name of one of the rule's rolls. {cure}")
    number = rule.variant.numbers.found(name, rule.name)
    if not is_roll(number):
        what = "is a table with no dice of its own" if isinstance(number.parsed, Table) else "is not a roll"
        raise RuleError(f"{name} {what}. {cure} For other numbers, use tune.")
    if name in rule.unused:
        raise RuleError(f"{name} is never rolled as {rule.name} is set up. {cure}")
    if name in rule.choices.numbers:
        raise RuleError(f"{name} is picked by a side. Fix it with using() first.")
    return name


def _sides(dice: Any) -> Sequence[int]:
    if dice is None:
        return USUAL_DICE
    advice = f'List up to {_MOST_KINDS} kinds of dice, of 2 to {_MOST_SIDES} sides, as in "d6" or "d6, d10".'
    with values.reading("dice", dice):
        typed = " ".join(map(str, dice)) if isinstance(dice, list | tuple) else str(dice)
        found = [re.fullmatch(r"[dw](\d{1,3})s?", word) for word in re.split(r"(?:[\s,]|and)+", typed.strip().lower())]
        sides = list(dict.fromkeys(int(one[1]) if one else 0 for one in found))
        if len(sides) > _MOST_KINDS or not all(2 <= one <= _MOST_SIDES for one in sides):
            raise values.Unreadable(advice)
    return list(dict.fromkeys(_MADE_FROM.get(one, one) for one in sides))
