"""Several deals from one named deck, as in a = deal(1, deck); b = deal(1, deck). No card is put back between them.

Each deal but the last is worked out in two stages. A hidden part counts how many of each kind of card are in its hand,
and the deal is then made from just those cards. Later deals are from the deck, less those counts. A hand that an `if`
passes over lies unseen, which changes no other hand's odds.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from blastodds.kernels.dice.notation import terms
from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.symbol_pools import Shown, faces_of
from blastodds.kernels.dice.notation.terms import Dice, Face, Operation, Script, Term, edited, is_deal, is_operation
from blastodds.kernels.errors import RuleError


def _deals(term: Term) -> Iterator[Dice]:
    """Those outside any repeat, each of whose goes has whole decks of its own."""
    for part in terms.parts_of(term)[: 1 if is_operation(term, "repeat") else None]:
        yield from _deals(part)
    if is_deal(term):
        yield term


def _shared(term: Term) -> Counter[str]:
    """How often each named deck is dealt from, where that is more than once."""
    deals = Counter(deal.name for deal in _deals(term) if deal.name)
    return Counter({name: times for name, times in deals.items() if times > 1})


def remarks(term: Term) -> Iterator[str]:
    """Which deals share a deck, and which may have been meant to."""
    goes = [part.terms[1] for part in terms.walk(term) if is_operation(part, "repeat")]
    for name in dict.fromkeys(name for scope in (term, *goes) for name in _shared(scope)):
        yield f"No card goes back into {name} between its deals. For separate decks, give each a name of its own."
    unnamed = Counter((deal.runs, deal.faces) for deal in _deals(term) if not deal.name)
    if any(next(_deals(go), None) for go in goes):
        yield "Each go of a repeat deals from a whole deck, shuffled afresh."
    if max(unnamed.values(), default=0) > 1:
        yield 'Each deal is from a whole deck of its own. To share one, name it first, as in "deck = {1..8}; …".'


def sharing(term: Term, roller: Roller) -> Term:
    """The same roll, with each deal made from the cards that those before it leave."""
    numbers = count()

    def in_goes(part: Term) -> Term:
        if not is_operation(part, "repeat"):
            return part
        times, go = part.terms
        return Operation("repeat", (times, edited(_sharing(go, roller, numbers), _unnamed)))

    is_named = any(is_deal(part) and part.name for part in terms.walk(term))
    return _sharing(edited(term, in_goes), roller, numbers) if is_named else term


def _unnamed(term: Term) -> Term:
    return replace(term, name="") if isinstance(term, Dice) else term


def _sharing(term: Term, roller: Roller, numbers: Iterator[int]) -> Term:
    if not (to_come := _shared(term)):
        return term
    parts: list[tuple[str, Term]] = []
    left: dict[str, dict[Shown, Term]] = {}

    def dealt(deal: Term) -> Term:
        if not is_deal(deal) or not to_come[deal.name]:
            return deal
        if rolled := [one for one in terms.names_in(replace(deal, count=1, suffixes=())) if one not in roller.values]:
            raise RuleError(f"the cards of {deal.name} depend on the roll {rolled[0]}, so it can be dealt only once.")
        cards = left.get(deal.name) or {**faces_of(deal, roller)}
        to_come[deal.name] -= 1
        if not to_come[deal.name]:
            return _from(deal, cards)
        if terms.is_rolled(deal.count):
            raise RuleError(f'the size of a hand from {deal.name} is rolled. Roll it first, as in "size = d3; …".')
        if deal.has(*terms.REROLLS, *terms.EXPLOSIONS):
            raise RuleError(
                f"only the last deal from {deal.name} can pass cards over or deal more. Write it as a rule."
            )
        held = {card: f"_card{next(numbers)}" for card in cards}
        hand = {Shown(None, ((held[card], 1),)): copies for card, copies in cards.items()}
        parts.append(("", _from(replace(deal, suffixes=(), scoring=""), hand)))
        left[deal.name] = {card: Operation("-", (copies, held[card])) for card, copies in cards.items()}
        return _from(deal, {**held})

    for name, part in terms.in_parts(term):
        parts.append((name, edited(part, dealt)))
    return Script(tuple(parts))


def _from(deal: Dice, cards: dict[Shown, Term]) -> Dice:
    """The same deal, from so many of each card."""
    runs = tuple((card.number or 0, card.number or 0) for card in cards)
    faces = tuple(Face(card.symbols, card.number is not None, copies) for card, copies in cards.items())
    return replace(deal, runs=runs, faces=faces, name="")
