"""The odds of a pool of symbol dice, or of a hand of cards. Their results are packed as in `joint.py`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import pools
from blastodds.kernels.dice.notation.pools import Odds, Work
from blastodds.kernels.dice.notation.terms import EXPLOSIONS, KEEPS, Dice, Suffix
from blastodds.kernels.errors import RuleError, counted

if TYPE_CHECKING:
    from blastodds.kernels.dice.notation.joint import Joint
    from blastodds.kernels.dice.notation.odds import Roller

Then = Callable[[int], Odds]
Hands = dict[int, dict[int, int]]  # by the number of cards, the ways to get each packed result


class Shown(NamedTuple):
    """What a face or a card shows."""

    number: int | None
    symbols: tuple[tuple[str, int], ...]


def faces_of(dice: Dice, roller: "Roller") -> Counter[Shown]:
    """How many there are of each face, in the order written."""
    faces = Counter[Shown]()
    for (first, last, copies), face in zip(roller.runs(dice), dice.faces, strict=True):
        for number in range(first, last + 1):
            faces[Shown(number if face.numbered else None, tuple(sorted(face.symbols)))] += copies
    return +faces


def odds(dice: Dice, count: int, joint: "Joint") -> Odds:
    roller, work = joint.roller, joint.work
    pools.check_count(count)
    copies = faces_of(dice, roller)
    faces = sorted(copies, key=lambda face: face.number or 0)  # from here on, a face is its place in this list
    die = Odds({place: copies[face] for place, face in enumerate(faces)}, copies.total())
    score = roller.score(dice)
    points = [
        joint.packed(dict(symbols).get(dice.scoring, 0) if number is None else score(number), symbols)
        for number, symbols in faces
    ]

    def test(*verbs: str) -> Callable[[int], bool]:
        suffixes = [suffix for suffix in dice.suffixes if suffix.verb in verbs]
        return lambda place: any(_applies(suffix, faces[place], roller) for suffix in suffixes)

    if dice.has("ro", "rr"):
        die = pools.rerolled(die, test("ro", "rr"), once=dice.has("ro"))
    ranks = roller.ranks(dice, count, must_fit=isinstance(dice.count, int))
    if dice.kind == "cards":
        again = test(*EXPLOSIONS)
        going = [(points[place], weight) for place, weight in die.weights.items() if again(place)]
        stopping = [(points[place], weight) for place, weight in die.weights.items() if not again(place)]
        return _dealt(stopping, going, count, ranks, work)
    if dice.has(*KEEPS):
        return pools.kept(die, count, ranks, points.__getitem__, work) if ranks else Odds({0: 1}, 1)
    if dice.has("xo"):
        die = pools.exploded_once(die, test("xo"), points.__getitem__, work)
    elif dice.has("!"):
        # Each die ends on a face that does not explode, whatever came before. Apart, each part has far fewer results.
        again = test("!")
        before = pools.exploded(die, again, lambda place: points[place] * again(place), max(count, 1), work)
        ends = [(points[place], weight) for place, weight in die.weights.items() if not again(place)]
        last = pools.tally(ends, sum(weight for _, weight in ends))
        return pools.added(pools.repeated(before, count, work), pools.repeated(last, count, work), work)
    else:
        die = pools.changed(die, points.__getitem__, work)
    return pools.repeated(die, count, work)


def _applies(suffix: Suffix, face: Shown, roller: "Roller") -> bool:
    if suffix.symbols:
        return any(symbol in suffix.symbols for symbol, _ in face.symbols) == (suffix.sign == "==")
    return face.number is not None and roller.test(suffix)(face.number)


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
