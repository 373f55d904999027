"""Dice notation as people type it, such as 4D6 <= 14, 2d20kh1 + bonus or 3+."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from types import MappingProxyType

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import decks, scripts
from blastodds.kernels.dice.notation.describe import words
from blastodds.kernels.dice.notation.joint import Joint
from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.pools import Odds
from blastodds.kernels.dice.notation.symbol_pools import faces_of
from blastodds.kernels.dice.notation.terms import Dice, Term, dice_in, is_check, names_in, symbols_read
from blastodds.kernels.errors import RuleError, shown

_NO_VALUES: Mapping[str, int] = MappingProxyType({})


@dataclass(frozen=True)
class Notation:
    """A roll that has been read. `names` are its named numbers, in the order written.

    `remarks` are sentences that say where a popular dice roller would read it otherwise.
    """

    text: str
    names: tuple[str, ...] = field(compare=False, repr=False)
    term: Term = field(compare=False, repr=False)
    remarks: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_check(self) -> bool:
        """Whether the total is a yes (1) or a no (0)."""
        return is_check(self.term)

    @property
    def outcomes(self) -> dict[str, bool]:
        """Its total, its named rolls and its symbols, and whether each is a yes or no."""
        return scripts.outcomes(self.term)

    def joint_odds(self, values: Mapping[str, int] = _NO_VALUES) -> tuple[dict[tuple[int, ...], int], int]:
        """The exact weight of each combination of its outcomes, and what the weights are out of."""
        with _blaming(self.text):
            roller, outcomes = Roller({name: _whole(name, values) for name in self.names}), list(self.outcomes)
            term = decks.sharing(self.term, roller)
            return Joint(roller, symbols_read(term, outcomes)).rows(term, outcomes, scripts.TOTAL)

    def words(self, values: Mapping[str, int] = _NO_VALUES) -> str:
        """The roll as a phrase. A named number with no value appears by its name alone."""
        return words(self.term, values)

    def odds(self, values: Mapping[str, int] = _NO_VALUES) -> Odds:
        """The exact odds of each total, lowest first."""
        with _blaming(self.text):
            scripts.check_total(self.term)
            roller = Roller({name: _whole(name, values) for name in self.names})
            odds = roller.odds(decks.sharing(self.term, roller))
        return Odds(dict(odds.weights), odds.total)

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse, (self.text,)


def parse(text: str) -> Notation:
    """Reads dice notation, or raises a RuleError that says how to mend it."""
    if not isinstance(text, str):
        raise RuleError(f'{shown(text)} is not dice notation. Write text such as "2d6 + 1".')
    return _parse(text.strip())


@lru_cache(maxsize=1024)
def _parse(text: str) -> Notation:
    from blastodds.kernels.dice.notation.parser import read

    with _blaming(text):
        (term, remarks), roller = read(text), Roller({})
        for dice in dice_in(term):
            if not any(map(names_in, dice.settings())):
                roller.runs(dice)  # A d0 is refused where it is written, and not when it is first rolled.
    return Notation(text, names_in(term), term, remarks)


def cards_of(text: str) -> list[int]:
    """The numbers on the cards of a deck such as {0: 4, 1..3}."""
    deck = parse(f"deal(1, {text if text.strip().startswith('{') else f'{{{text}}}'})").term
    with _blaming(text):
        if not isinstance(deck, Dice) or names_in(deck) or deck.symbols:
            raise RuleError("a deck that lasts the trial has a whole number on each card. Number its kinds of card.")
        return [card.number or 0 for card in faces_of(deck, Roller({})).elements()]


def _whole(name: str, values: Mapping[str, object]) -> int:
    if name not in values:
        raise RuleError(f"{shown(name)} has no value. Set it to a whole number, such as {name}=4.")
    value = values[name]
    if not isinstance(value, Real) or value % 1 != 0:
        raise RuleError(f"{name} is {shown(value)}. Set it to a whole number.")
    if not abs(value) <= limits.WHOLE:  # type: ignore[operator]
        raise RuleError(f"{name} is too large. The limit is {limits.WHOLE:,}.")
    return int(float(value))


@contextmanager
def _blaming(text: str) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise RuleError(f"In the roll {shown(text)}, {error}") from None
