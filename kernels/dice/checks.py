"""A chance that remembers the die that it is rolled on, for rules that reroll it, modify it or look for a critical."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from blastodds.kernels.dice.notation.terms import Operation, Term, is_rolled
from blastodds.kernels.dice.rolls import Roll


def _natural(term: Term) -> Term | None:
    """The dice of a check, without what is added to them or what they must reach. None unless there is just one lot."""
    if not isinstance(term, Operation):
        return term if is_rolled(term) else None
    rolled = list(filter(is_rolled, term.terms))
    return _natural(rolled[0]) if len(rolled) == 1 else None


def _showing(term: Term, face: int) -> Term:
    if isinstance(term, Operation):
        return replace(term, terms=tuple(_showing(part, face) for part in term.terms))
    return face if is_rolled(term) else term


class NaturalRoll:
    """What the dice of a check show, before any modifier."""

    def __init__(self, check: Roll) -> None:
        self._check = check

    def _odds(self, term: Term) -> dict[int, Fraction]:
        weights, total = replace(self._check.notation, term=term).odds(self._check.named)
        return {face: Fraction(weight, total) for face, weight in weights.items()}

    @cached_property
    def faces(self) -> dict[int, Fraction]:
        term = _natural(self._check.notation.term)
        return {} if term is None else self._odds(term)

    def passes(self, face: int) -> bool:
        return 1 in self._odds(_showing(self._check.notation.term, face))
