"""The kind of number that is a deck of cards."""

from typing import Any

from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.inputs.values import Unreadable
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.layout import Many, Record


class DeckKind(Kind):
    name = "deck"
    layout = Record("Deck", (("full", "int"), ("cards", Many("int")), ("alike", Many("int"))), Deck)

    def read(self, value: Any, context: Context) -> Deck:
        if isinstance(value, Deck):
            return value
        if isinstance(value, str):
            from blastodds.kernels.dice.notation.notation import cards_of

            return Deck(cards_of(value))
        if not isinstance(value, list | tuple | range):
            raise Unreadable('List its cards, as in [0, 0, 1] or "{0: 4, 1..3}".')
        return Deck(value)

    def plain(self, value: Any) -> str:
        return str(value)
