"""Exact arithmetic on dice, in whole-number weights, with the work counted before it is done.

A die is a polynomial P whose coefficient p[k] is the weight of face k, and the total of n dice is Q = P**n.
From Q'P = nP'Q, each coefficient of Q follows from those before it:

    m * p[0] * q[m] = sum over k >= 1 of ((n + 1) * k - m) * p[k] * q[m - k]
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import comb, gcd, lcm, prod
from typing import NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError

# Each cut drops less than one roll in this many. An expression has room for fewer than 1,000 cuts.
RARE = 10**15
_FEWER = "Use fewer dice or sides, start with _ any symbol or named roll that you will not ask about, or write a rule."


class Odds(NamedTuple):
    """The chance of a value is its weight over the total. Exploding dice leave the weights a little short."""

    weights: dict[int, int]
    total: int


NOTHING = Odds({0: 1}, 1)
Score = Callable[[int], int]  # what a face adds to the total
Test = Callable[[int], bool]


class Work:
    """A count of multiplications, in which those of long numbers count for more."""

    def __init__(self) -> None:
        self.done = 0

    def add(self, steps: int, bits: int = 0, by_bits: int = 0) -> None:
        self.done += steps + steps * bits * (by_bits + 100) // 100_000
        if self.done > limits.NOTATION_WORK:
            raise RuleError(f"it is too much to work out exactly. {_FEWER}")


def tally(pairs: Iterable[tuple[int, int]], total: int) -> Odds:
    """The odds of (value, weight) pairs, in which a value may come more than once."""
    weights: dict[int, int] = defaultdict(int)
    for value, weight in pairs:
        if weight:
            weights[value] += weight
    check_results(len(weights))
    return Odds(dict(sorted(weights.items())), total)


def merged(parts: Iterable[tuple[int, Odds]], total: int) -> Odds:
    """The weights of all the parts, each times its factor."""
    return tally(((value, factor * weight) for factor, odds in parts for value, weight in odds.weights.items()), total)


def split(die: Odds, test: Test) -> tuple[Odds, Odds]:
    """The die if it passes, and the die if it does not."""
    passing = {face: weight for face, weight in die.weights.items() if test(face)}
    failing = {face: weight for face, weight in die.weights.items() if face not in passing}
    return Odds(passing, sum(passing.values())), Odds(failing, sum(failing.values()))


def check_results(count: int) -> None:
    if count > limits.JOINT_RESULTS:
        raise RuleError(f"it has more than {limits.JOINT_RESULTS:,} different results. {_FEWER}")


def check_size(total: int) -> None:
    if total > limits.WHOLE:
        raise RuleError(f"its total can pass the limit of {limits.WHOLE:,}.")


def check_count(dice: int) -> None:
    if not 0 <= dice <= limits.POOL_DICE:
        raise RuleError(f"it rolls {dice:,} dice. Roll from 0 to {limits.POOL_DICE:,} at a time.")


def goes(count: int) -> int:
    if not 0 <= count <= limits.POOL_DICE:
        raise RuleError(f"it repeats a roll {count:,} times. Repeat it from 0 to {limits.POOL_DICE:,} times.")
    return count


def added(left: Odds, right: Odds, work: Work) -> Odds:
    """The sum of two separate rolls, in no order. Of exploding dice, results too rare to matter are cut."""
    work.add(2 * len(left.weights) * len(right.weights), left.total.bit_length(), right.total.bit_length())
    weights: dict[int, int] = defaultdict(int)
    fewer, more = sorted((left.weights.items(), right.weights.items()), key=len)
    for a, u in fewer:
        for b, v in more:
            weights[a + b] += u * v
        check_results(len(weights))
    total = left.total * right.total
    if sum(left.weights.values()) * sum(right.weights.values()) < total:
        rare = total // (RARE * limits.POOL_DICE * len(weights))
        return Odds({result: weight for result, weight in weights.items() if weight > rare}, total)
    return Odds(weights, total)


def repeated(die: Odds, count: int, work: Work) -> Odds:
    """The sum of `count` rolls whose results lie too far apart for `summed`."""
    odds = NOTHING
    for _ in range(count):
        odds = added(odds, die, work)
    return odds


def changed(odds: Odds, change: Callable[[int], int], work: Work) -> Odds:
    work.add(2 * len(odds.weights), odds.total.bit_length())
    return tally(((change(value), weight) for value, weight in odds.weights.items()), odds.total)


def combined(left: Odds, right: Odds, combine: Callable[[int, int], int], work: Work) -> Odds:
    """The odds of a function of two separate rolls."""
    work.add(3 * len(left.weights) * len(right.weights), left.total.bit_length(), right.total.bit_length())
    pairs = ((combine(a, b), u * v) for a, u in left.weights.items() for b, v in right.weights.items())
    return tally(pairs, left.total * right.total)


def mixed(chooser: Odds, roll: Callable[[int], Odds], work: Work) -> Odds:
    """The odds of a roll that depends on the result of another."""
    rolls = [(weight, roll(value)) for value, weight in chooser.weights.items()]
    bits = max(odds.total.bit_length() for _, odds in rolls)
    work.add(sum(len(odds.weights) + 2 for _, odds in rolls), bits, bits + chooser.total.bit_length())
    common = lcm(*(odds.total for _, odds in rolls))
    return merged([(weight * (common // odds.total), odds) for weight, odds in rolls], common * chooser.total)


def summed(die: Odds, count: int, work: Work) -> Odds:
    """The total of `count` dice."""
    lowest, faces = min(die.weights), len(die.weights)
    step = gcd(*(face - lowest for face in die.weights)) or 1
    weights = {(face - lowest) // step: weight for face, weight in die.weights.items()}
    if count < 2 or max(weights) > 50 * faces:
        return repeated(die, count, work)
    work.add(1, count * die.total.bit_length(), count * die.total.bit_length())
    if count < faces == die.total == max(weights) + 1:
        work.add(count * count * faces // 2, count * faces.bit_length())
        totals = sum_of_fair_dice(count, faces)
    else:
        totals = _power(Odds(weights, die.total), count, work)
    work.add(3 * len(totals))
    return tally(((count * lowest + step * k, weight) for k, weight in enumerate(totals)), die.total**count)


def sum_of_fair_dice(count: int, sides: int) -> list[int]:
    """The ways to each total. Adding a die is a moving sum, which beats the recurrence with more sides than dice."""
    totals = [1]
    for _ in range(count):
        running = list(accumulate(totals + [0] * (sides - 1)))
        totals = [high - low for high, low in zip(running, [0] * sides + running, strict=False)]
    return totals


def _power(die: Odds, count: int, work: Work) -> list[int]:
    """The recurrence at the top of this file. Exploding dice stop where the higher totals are too rare to matter."""
    (_, first), *others = sorted(die.weights.items())
    bits, highest = die.total.bit_length(), count * max(die.weights)
    mass = sum(die.weights.values())
    exploding = mass < die.total
    if not exploding:
        work.add(highest * (len(others) + 6), count * bits, bits)
    totals = [first**count]
    left = mass**count - totals[0]
    negligible = die.total**count // RARE if exploding else 0
    while left > negligible:
        if exploding:
            work.add(len(others) + 2, count * bits, bits)
        m = len(totals)
        totals.append(sum(((count + 1) * k - m) * p * totals[m - k] for k, p in others if k <= m) // (m * first))
        left -= totals[-1]
    return totals


def kept(kinds: Sequence[tuple[Odds, int]], ranks: range, score: Score, work: Work) -> Odds:
    """The total score of the dice at `ranks`, once so many of each kind are sorted from lowest to highest.

    The faces are dealt out in order, starting from the end nearer the kept dice. `dealt` holds the totals so far, by
    how many dice of each kind still have no face. Once the last kept die has one, the rest show any face that is left.
    """
    if not ranks:
        return NOTHING
    count, start, stop = sum(copies for _, copies in kinds), ranks.start, ranks.stop
    faces = sorted((face, kind, weight) for kind, (die, _) in enumerate(kinds) for face, weight in die.weights.items())
    if count - start < stop:
        faces, start, stop = faces[::-1], count - stop, count - start
    bits = sum(die.total.bit_length() * copies for die, copies in kinds)
    later = [sum(die.weights.values()) for die, _ in kinds]
    finished: dict[int, int] = defaultdict(int)
    dealt: dict[tuple[int, ...], dict[int, int]] = {tuple(copies for _, copies in kinds): {0: 1}}
    for face, kind, weight in faces:
        later[kind] -= weight
        points, rest = score(face), later[kind]
        following: dict[tuple[int, ...], dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for free, totals in dealt.items():
            before, own, after, placed = free[:kind], free[kind], free[kind + 1 :], count - sum(free)
            most, free_bits = min(own, stop - placed), bits * (count - placed) // count
            work.add((len(totals) + 8 * len(kinds)) * (most + 1), bits, bits * stop // count // 4)
            work.add(most + 1, free_bits, free_bits // 2)
            finishing = (weight + rest) ** own
            for showing in range(0 if rest else most, most + 1):
                if placed + showing < stop:
                    ways, into = comb(own, showing) * weight**showing, following[*before, own - showing, *after]
                    finishing -= ways * rest ** (own - showing)
                else:
                    ways, into = finishing * prod(map(pow, later, (*before, 0, *after))), finished
                gain = points * max(0, placed + showing - max(placed, start))
                for total, so_far in totals.items():
                    into[total + gain] += so_far * ways
        dealt = following
    return tally(finished.items(), prod(die.total**copies for die, copies in kinds))
