"""Exact arithmetic on dice, in whole-number weights, with the work counted before it is done.

A die is a polynomial P whose coefficient p[k] is the weight of face k, and the total of n dice is Q = P**n.
From Q'P = nP'Q, each coefficient of Q follows from those before it:

    m * p[0] * q[m] = sum over k >= 1 of ((n + 1) * k - m) * p[k] * q[m - k]
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate
from math import comb, gcd, lcm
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
    odds = Odds({0: 1}, 1)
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
    scaled = [(weight * (common // odds.total), odds) for weight, odds in rolls]
    pairs = ((value, scale * weight) for scale, odds in scaled for value, weight in odds.weights.items())
    return tally(pairs, common * chooser.total)


def rerolled(die: Odds, again: Callable[[int], bool], *, once: bool) -> Odds:
    staying = {face: weight for face, weight in die.weights.items() if not again(face)}
    going = die.total - sum(staying.values())
    if once:
        pairs = ((face, staying.get(face, 0) * die.total + going * weight) for face, weight in die.weights.items())
        return tally(pairs, die.total**2)
    if not staying:
        raise RuleError("every face is rerolled, so the roll never ends. Write ro to reroll only once.")
    return Odds(staying, die.total - going)


def exploded(die: Odds, again: Callable[[int], bool], score: Callable[[int], int], count: int, work: Work) -> Odds:
    """The score of a die and the extra dice that it earns, followed far enough for a roll of `count` such dice."""
    going = [(score(face), weight) for face, weight in die.weights.items() if again(face)]
    stopping = [(score(face), weight) for face, weight in die.weights.items() if not again(face)]
    if not stopping:
        raise RuleError("every face explodes, so the roll never ends.")
    if not going:
        raise RuleError("no face explodes. To compare the total, put a space between the ! and the sign.")
    go, stop = tally(going, die.total), tally(stopping, die.total)
    chains: list[Odds] = []
    unfinished = Odds({0: 1}, 1)
    while sum(unfinished.weights.values()) * RARE * count >= unfinished.total:
        if len(chains) == limits.EXPLOSIONS:
            raise RuleError(f"a die may explode more than {limits.EXPLOSIONS:,} times. Explode on fewer faces.")
        chains.append(combined(unfinished, stop, int.__add__, work))
        unfinished = combined(unfinished, go, int.__add__, work)
    total = unfinished.total
    work.add(sum(len(chain.weights) for chain in chains), total.bit_length(), total.bit_length())
    scaled = [(total // chain.total, chain) for chain in chains]
    return tally(((value, scale * weight) for scale, chain in scaled for value, weight in chain.weights.items()), total)


def exploded_once(die: Odds, again: Callable[[int], bool], score: Callable[[int], int], work: Work) -> Odds:
    """The score of a die and the one extra die that it may earn."""
    extra, faces = changed(die, score, work), die.weights.items()
    if not any(map(again, die.weights)):
        raise RuleError("no face explodes. To compare the total, put a space before the sign.")
    going = combined(tally(((score(face), w) for face, w in faces if again(face)), die.total), extra, int.__add__, work)
    stopping = ((score(face), weight * die.total) for face, weight in faces if not again(face))
    return tally([*going.weights.items(), *stopping], going.total)


def summed(die: Odds, count: int, work: Work) -> Odds:
    """The total of `count` dice."""
    lowest, faces = min(die.weights), len(die.weights)
    step = gcd(*(face - lowest for face in die.weights)) or 1
    weights = {(face - lowest) // step: weight for face, weight in die.weights.items()}
    if count < 2 or max(weights) > 50 * faces:
        odds = repeated(die, count, work)
        return tally(odds.weights.items(), odds.total)
    work.add(1, count * die.total.bit_length(), count * die.total.bit_length())
    if count < faces == die.total == max(weights) + 1:
        totals = _sum_of_fair_dice(faces, count, work)
    else:
        totals = _power(Odds(weights, die.total), count, work)
    work.add(3 * len(totals))
    return tally(((count * lowest + step * k, weight) for k, weight in enumerate(totals)), die.total**count)


def _sum_of_fair_dice(sides: int, count: int, work: Work) -> list[int]:
    """Adding a fair die is a moving sum, which beats the recurrence when there are more sides than dice."""
    work.add(count * count * sides // 2, count * sides.bit_length())
    totals = [1]
    for _ in range(count):
        running = list(accumulate(totals + [0] * (sides - 1)))
        totals = [high - low for high, low in zip(running, [0] * sides + running, strict=False)]
    return totals


def _power(die: Odds, count: int, work: Work) -> list[int]:
    """The recurrence at the top of this file. Exploding dice stop where the higher totals are too rare to matter."""
    (_, first), *others = die.weights.items()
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


def kept(die: Odds, count: int, ranks: range, score: Callable[[int], int], work: Work) -> Odds:
    """The total score of the dice at `ranks`, once `count` dice are sorted from lowest to highest.

    The faces are dealt out in order, starting from the end nearer the kept dice. `dealt[n]` holds the totals so far
    when n dice have a face. Once the last kept die has one, the other dice can show anything that is left.
    """
    faces, start, stop = list(die.weights.items()), ranks.start, ranks.stop
    if count - start < stop:
        faces, start, stop = faces[::-1], count - stop, count - start
    bits, later = die.total.bit_length(), sum(die.weights.values())
    finished: dict[int, int] = defaultdict(int)
    dealt: dict[int, dict[int, int]] = {0: {0: 1}}
    for face, weight in faces:
        later -= weight
        points = score(face)
        following: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        work.add(sum((len(totals) + 8) * (stop - n + 1) for n, totals in dealt.items()), count * bits, stop * bits // 4)
        for n, totals in dealt.items():
            free = count - n
            work.add(stop - n + 1, free * bits, free * bits // 2)
            finishing = (weight + later) ** free
            for showing in range(stop - n + 1):
                if n + showing < stop:
                    ways, into = comb(free, showing) * weight**showing, following[n + showing]
                    finishing -= ways * later ** (free - showing)
                else:
                    ways, into = finishing, finished
                gain = points * max(0, n + showing - max(n, start))
                for total, so_far in totals.items():
                    into[total + gain] += so_far * ways
        dealt = following
    return tally(finished.items(), die.total**count)
