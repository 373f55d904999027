"""The natural roll of a check, for rules that reroll it, modify it or look for a critical."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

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


def _odds(check: Roll, term: Term) -> dict[int, Fraction]:
    weights, total = replace(check.notation, term=term).odds(check.named)
    return {face: Fraction(weight, total) for face, weight in weights.items()}


@lru_cache(maxsize=256)
def natural_faces(check: Roll) -> dict[int, Fraction]:
    """The chance of each total that its dice can show, before any modifier."""
    term = _natural(check.notation.term)
    return {} if term is None else _odds(check, term)


def passes_on(check: Roll, face: int) -> bool:
    return 1 in _odds(check, _showing(check.notation.term, face))
