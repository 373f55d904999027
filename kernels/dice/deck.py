"""A deck of cards that lasts a trial. What has been dealt is a whole number in the state, with a bit for each card."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs import values

_ALTERNATE_BITS, _ALTERNATE_PAIRS, _ALTERNATE_FOURS = 0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F


def count_bits(bits: int) -> int:
    """As `int.bit_count`, in steps that a kernel can take for many trials at once."""
    bits -= (bits >> 1) & _ALTERNATE_BITS
    bits = (bits & _ALTERNATE_PAIRS) + ((bits >> 2) & _ALTERNATE_PAIRS)
    bits = (bits + (bits >> 4)) & _ALTERNATE_FOURS
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 127


def _narrowed(bits: int, rank: int, place: int, width: int) -> int:
    """One step of a binary search for the set bit that has `rank` others below it."""
    return place + width if count_bits(bits & ~(-1 << (place + width))) <= rank else place


def place_of_bit(bits: int, rank: int) -> int:
    """Where the set bit is that has `rank` others below it."""
    place = _narrowed(bits, rank, _narrowed(bits, rank, _narrowed(bits, rank, 0, 32), 16), 8)
    return _narrowed(bits, rank, _narrowed(bits, rank, _narrowed(bits, rank, place, 4), 2), 1)


class Deck:
    """Cards or chits that are not put back. A step deals one with `dice.deal`.

    As the type of a number, it is given as a list, or as notation such as "{1..8}" or "{0: 4, 1: 2}".

    Args:
        cards: A whole number for each card.

    Example:
        >>> bo.Deck([2, 0, 0]).cards
        (0, 0, 2)
    """

    def __init__(self, cards: Iterable[int]) -> None:
        with values.reading("A deck", cards):
            self.cards = tuple(sorted(map(values.whole, cards)))
        if not self.cards:
            raise RuleError("A deck has no cards. Give it at least one.")
        limits.at_most("The number of cards in a deck that lasts the trial", len(self.cards), limits.DECK)
        self.full = (1 << len(self.cards)) - 1
        # For each card, the bits of all that are like it.
        self.alike = tuple(((1 << self.cards.count(card)) - 1) << self.cards.index(card) for card in self.cards)

    def left(self, dealt: int) -> int:
        """How many cards have not been dealt.

        Args:
            dealt: As `dice.deal` last gave it, or 0.

        Returns:
            From 0 to all of them.

        Example:
            >>> bo.Deck([1, 2, 3]).left(0)
            3
        """
        return count_bits(self.full & ~dealt)

    def in_play(self, dealt: int) -> int:
        """The cards that can be dealt next. A deck that has run out is shuffled afresh."""
        free = self.full & ~dealt
        return free if free else self.full

    def taking(self, free: int, place: int) -> tuple[int, int]:
        """Like cards leave in one order, so that trials with the same cards left have the same state."""
        like = free & self.alike[place]
        return self.cards[place], (self.full & ~free) | (like & -like)

    def choices(self, dealt: int) -> tuple[list[tuple[tuple[int, int], int]], int]:
        """What a deal can give, with how many cards give it; and how many there are."""
        free = self.in_play(dealt)
        found = Counter(self.taking(free, place) for place in range(len(self.cards)) if free >> place & 1)
        return list(found.items()), found.total()

    def __str__(self) -> str:
        runs = [(card, len(list(copies))) for card, copies in groupby(self.cards)]
        return "{" + ", ".join(f"{card}: {copies}" if copies > 1 else str(card) for card, copies in runs) + "}"

    def __repr__(self) -> str:
        return f"Deck({list(self.cards)})"
