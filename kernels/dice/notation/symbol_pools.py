"""The odds of a pool of symbol dice, or of a hand of cards. Their results are packed as in `joint.py`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import pools
from blastodds.kernels.dice.notation.pools import Odds, Score, Test, Work
from blastodds.kernels.dice.notation.suffixes import Pool
from blastodds.kernels.dice.notation.terms import Dice, Suffix
from blastodds.kernels.errors import RuleError, counted

if TYPE_CHECKING:
    from blastodds.kernels.dice.notation.joint import Joint
    from blastodds.kernels.dice.notation.odds import Roller

Symbols = tuple[tuple[str, int], ...]
Hands = dict[int, dict[int, int]]  # by the number of cards, the ways to get each packed result


class Shown(NamedTuple):
    """What a face or a card shows."""

    number: int | None
    symbols: Symbols


def faces_of(dice: Dice, roller: "Roller") -> Counter[Shown]:
    """How many there are of each face, in the order written."""
    faces = Counter[Shown]()
    for (first, last, copies), face in zip(roller.runs(dice), dice.faces, strict=True):
        for number in range(first, last + 1):
            faces[Shown(number if face.numbered else None, tuple(sorted(face.symbols)))] += copies
    return +faces


class SymbolPool(Pool):
    """Here a face goes by its place in `_shown`, which runs from the lowest number up."""

    def __init__(self, dice: Dice, joint: "Joint") -> None:
        self._joint, self._copies = joint, faces_of(dice, joint.roller)
        self._shown = sorted(self._copies, key=lambda face: face.number or 0)
        super().__init__(dice, joint.roller)

    def _as_thrown(self) -> Odds:
        return Odds({place: self._copies[face] for place, face in enumerate(self._shown)}, self._copies.total())

    def _test(self, suffix: Suffix) -> Test:
        def applies(number: int | None, symbols: Symbols) -> bool:
            if suffix.symbols:
                return any(symbol in suffix.symbols for symbol, _ in symbols) == (suffix.sign == "==")
            return number is not None and self.roller.test(suffix)(number)

        return lambda place: applies(*self._shown[place])

    @cached_property
    def score(self) -> Score:
        score, scoring = self.roller.score(self.dice), self.dice.scoring
        return [
            self._joint.packed(dict(symbols).get(scoring, 0) if number is None else score(number), symbols)
            for number, symbols in self._shown
        ].__getitem__

    def rolled(self, count: int) -> Odds:
        pools.check_count(count)
        work, (going, stopping) = self.work, pools.split(self.die, self.explodes)
        if self.dice.kind == "cards":
            go, stop = ([(self.score(card), many) for card, many in part.weights.items()] for part in (going, stopping))
            return _dealt(stop, go, count, self._ranks(count), work)
        if not self.dice.has("!"):
            return super().rolled(count)
        # Each die ends on a face that does not explode, whatever came before. Apart, each part has far fewer results.
        before = self._chain(lambda place: self.score(place) * self.explodes(place), count)
        last = pools.changed(stopping, self.score, work)
        return pools.added(pools.repeated(before, count, work), pools.repeated(last, count, work), work)


def _dealt(
    stopping: Sequence[tuple[int, int]], going: Sequence[tuple[int, int]], count: int, ranks: range, work: Work
) -> Odds:
    """A hand of `count` of the `stopping` cards, with each of the `going` cards that comes up before the last of them.

    Whatever their number, those are any of the `going` cards with equal chance, and so is the hand of the others.
    """
    size, extras = sum(copies for _, copies in stopping), sum(copies for _, copies in going)
    limits.at_most("the number of cards in a deck", size + extras, limits.POOL_DICE)
    if count > size:
        cards = counted(size, "card") + " that do not deal another" * bool(extras)
        raise RuleError(f"it deals {count:,} from a deck of {cards}. Deal at most {size:,}, or add cards to the deck.")
    if len(ranks) == count:  # the order then does not matter, so cards that add the same are one kind
        stopping = list(pools.tally(stopping, size).weights.items()) if size else []
    hand = Odds(_hands(stopping, count, count, ranks, work)[count], comb(size, count))
    if not (extras and count):
        return hand
    before = _hands(going, 0, extras, range(extras), work)
    orders = {some: comb(some + count - 1, some) * comb(extras - some + size - count, size - count) for some in before}
    chooser = Odds(orders, comb(size + extras, size))
    return pools.added(hand, pools.mixed(chooser, lambda some: Odds(before[some], comb(extras, some)), work), work)


def _hands(kinds: Sequence[tuple[int, int]], fewest: int, most: int, ranks: range, work: Work) -> Hands:
    """Hands of `fewest` to `most` cards, of which those at `ranks` count. The kinds are given from the lowest."""
    left = sum(copies for _, copies in kinds)
    bits = comb(left, min(most, left // 2)).bit_length()
    hands: Hands = {0: {0: 1}}
    for points, copies in kinds:
        left -= copies
        following: Hands = defaultdict(lambda: defaultdict(int))
        for held, results in hands.items():
            takes = range(max(0, fewest - held - left), min(copies, most - held) + 1)
            work.add(2 * (len(results) + 4) * len(takes), bits, bits)
            for taken in takes:
                gain = points * max(0, min(held + taken, ranks.stop) - max(held, ranks.start))
                ways, into = comb(copies, taken), following[held + taken]
                for result, so_far in results.items():
                    into[result + gain] += so_far * ways
        hands = following
    return hands
