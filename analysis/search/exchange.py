"""How far one number must move to give some other variant's figure.

A search with few trials finds the place. The values round it are then run on the user's dice, each paired with the
other variant. The amount is where a straight line through their differences is 0, and its interval is where lines
through the ends of their intervals are: that is Fieller's method, and errs a little wide between two values.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from itertools import pairwise

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.paired import difference
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.target import Search
from blastodds.analysis.stats import rounding
from blastodds.analysis.stats.estimate import Estimate, scaled
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key, round_step
from blastodds.analysis.vary.default_ranges import usual_span, usual_values
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.rule import Rule

_FEWEST, _SEARCH_TRIALS = 2_500, 10_000
_DOUBLINGS = 10
_FINEST = 1_000  # parts into which the first step of a fractional number may be cut


class Reach(Enum):
    MET = auto()
    LEVEL = auto()  # it is met, but going further gives the same figure, or one within the noise
    BEYOND = auto()  # the figure heads for the target, and has not reached it at the furthest value tried
    NEVER = auto()


@dataclass(frozen=True)
class Match:
    """`moves` are the values to show, as distances from the present one: those either side, or else the nearest miss.

    `least` is the move that is surely needed, where `amount` is unknown. `others` are further moves that match too.
    """

    amount: Estimate
    reach: Reach
    moves: Sequence[Fraction]
    least: float = 0
    turns: bool = False
    others: Sequence[float] = ()


def yardstick(rule: Rule, name: str) -> Axis:
    """The number as an axis with its present value, or a refusal if nothing can be measured in it."""
    if not isinstance(name, str):
        raise RuleError(f'in_terms_of is {shown(name)}. Name one number, such as "Reds.models".')
    axis = Axis(rule, name)
    if axis.now is None and axis.is_quantity:
        raise RuleError(f"{name} has no value to start from. Set it first, as in {name}=3.")
    if not axis.is_quantity or isinstance(axis.now, str):
        raise RuleError(
            f"{name} is {shown(rule.numbers[name].text)}, which is no amount. "
            "Give in_terms_of a count, a length or a chance, such as a number of models."
        )
    if name in rule.choices.numbers:
        raise RuleError(f"{name} is picked by a side, so nothing can be measured in it. Set it, or name another.")
    return axis.take([rule.numbers[name].value])


class Exchange:
    """The figures of a rule as one number moves. Its `runner` is exact, or simulates, throughout."""

    def __init__(self, rule: Rule, name: str, measure: Measure, runner: Runner) -> None:
        self.axis, self.measure = yardstick(rule, name), measure
        self.now, self.is_whole = self.axis.amount(self.axis.now), self.axis.kind == "whole"
        self.axis.is_ours = True
        low, high = usual_span(rule, self.axis)
        self._step = Fraction(1) if self.is_whole else round_step(abs(self.now) or high - low or Fraction(1), 8)
        self.axis.grain = self._step if self.is_whole else self._step / _FINEST
        self.cells = self._searched = Cells(rule, [self.axis], [measure], runner, lenient=True)
        if not runner.is_exact:
            few = next(runner.searching.rounds(min(max(runner.run.trials // 4, _FEWEST), _SEARCH_TRIALS)))
            self._searched = Cells(rule, [self.axis], [measure], few, lenient=True)
        near = (self._key(self._step * count) for count in (-2, -1, 1, 2, 4))
        self.axis.take([self.axis.value(key) for key in near if key is not None]).sort()

    def _key(self, move: Fraction) -> Key:
        """None past the number's limits."""
        with suppress(RuleError):
            return self.axis.know(self.now + move) if move else self.axis.now
        return None

    def _move(self, cell: Cell) -> Fraction:
        return self.axis.amount(self.axis.value(cell[0])) - self.now

    def label(self, move: Fraction) -> str:
        return self.axis.label(self._key(move))

    def result(self, move: Fraction) -> Result | None:
        """On the user's dice. None if the rule forbids it, or it has no average."""
        if (key := self._key(move)) is None:
            return None
        self.cells.fill([(key,)])
        return None if self.cells.estimate((key,)).is_missing else self.cells.result((key,))

    def curve(self) -> dict[Fraction, Estimate]:
        """Every figure so far by its move, from the search where there is none better."""
        found = {self._move(cell): of.estimate(cell) for of in (self._searched, self.cells) for cell in of.found}
        return {move: found[move] for move in sorted(found) if not found[move].is_missing}

    def match(self, other: Result) -> Match:
        """The least move that gives the other result's figure."""
        search = self._search(other.mean(self.measure))
        if not search.brackets():
            return self._missed(search)
        misses = {self._move(cell): search.miss(mean) for cell, mean in search.means().items()}
        stretches = [(self._move(a), self._move(b)) for a, b in search.crossings()]
        places = [_nearest_zero({k: miss for k, miss in misses.items() if a <= k <= b}) for a, b in stretches]
        place, (first, last) = min(zip(places, stretches, strict=True), key=lambda one: abs(one[0]))
        if self.cells.method == "exact":
            found = self._counted(other, place, first, last)
        else:
            first = max((move for move in misses if move < place and move <= first), default=first)
            last = min((move for move in misses if move > place and move >= last), default=last)
            slope = float(misses[last] - misses[first]) / float(last - first or 1)
            noise = max(mean.margin for mean in search.means().values())
            width = min(Fraction(2 * noise / abs(slope)), self._step) if slope and noise else self._step
            found = self._simulated(other, place, self._step if self.is_whole else round_step(width, 1), slope >= 0)
        return replace(found, turns=search.turns(), others=[float(one) for one in places if one != place])

    def _search(self, target: Estimate) -> Search:
        """Outward from the present value; and if that fails, across its usual range."""
        self.axis.doublings = _DOUBLINGS
        search = Search(self._searched, target, to_the_edge=self.cells.method == "exact")
        search.run()
        if not search.brackets():
            usual_values(self.cells.rule, self.axis).sort()
            search.run()
        return search

    def _missed(self, search: Search) -> Match:
        curve = self.curve()
        start = curve[Fraction(0)]
        for end in max(curve), min(curve):
            gain = search.gap(start) - search.gap(curve[end])
            if gain > start.margin + curve[end].margin and not search.turns():
                return Match(Estimate.missing(_bound(float(end), end > 0)), Reach.BEYOND, [end], float(end))
        nearest = self._move(search.ranked()[0])
        return Match(Estimate.missing("out of reach"), Reach.NEVER, [nearest], turns=search.turns())

    def _counted(self, other: Result, place: Fraction, first: Fraction, last: Fraction) -> Match:
        """The search has narrowed the crossing to neighbouring values."""
        target, curve = other.mean(self.measure), self.curve()
        moves = [place] if place in curve else [first, last]
        figures = [target, *(curve[move] for move in moves)]
        beyond = (self.result(place + way * self._step) for way in (-1, 1) if way * place >= 0 and place in curve)
        is_level = any(one and not difference(other, one, self.measure).value for one in beyond)
        is_exact = all(one.fraction is not None for one in figures)
        is_exact &= self.is_whole or not place or (place in curve and not is_level)
        if not self.is_whole and len({one.short for one in figures}) == 1:
            moves = []  # they differ only where the figure jumps
        return Match(Estimate.exact(place, whole=is_exact), Reach.LEVEL if is_level else Reach.MET, moves)

    def _simulated(self, other: Result, guess: Fraction, step: Fraction, rises: bool) -> Match:
        """Values are added outward from the guess, until those at the ends are surely on either side of the target."""
        gaps: dict[Fraction, Estimate] = {}

        def add(move: Fraction) -> bool:
            if found := self.result(move):
                gaps[move] = scaled(difference(other, found, self.measure), Fraction(1 if rises else -1))
            return bool(found)

        start, curve = guess // step * step, self.curve()
        if not (add(start) | add(start + step)):
            add(min(curve, key=lambda move: abs(move - guess)))
        for way, end in (-1, min), (1, max):
            stride = step
            for _ in range(_DOUBLINGS):
                if gaps[end(gaps)].high < 0 if way < 0 else gaps[end(gaps)].low > 0:
                    break
                if add(end(gaps) + way * stride):
                    stride *= 2
                elif (stride := stride // step // 2 * step) < step:
                    break
        while True:  # until the crossing is between neighbours
            place = _nearest_zero({move: gaps[move].value for move in sorted(gaps)})
            moves = [max(move for move in gaps if move <= place), min(move for move in gaps if move >= place)]
            if moves[1] - moves[0] <= step or not add((moves[0] + moves[1]) / 2 // step * step):
                break
        low = _first_zero([(move, gaps[move].high) for move in sorted(gaps)], lambda gap: gap >= 0)
        high = _first_zero([(move, gaps[move].low) for move in sorted(gaps)[::-1]], lambda gap: gap <= 0)
        moves = sorted(set(moves))
        if low is None or high is None:
            return Match(Estimate.missing("out of reach"), Reach.NEVER, moves)
        if math.isfinite(low) and math.isfinite(high):
            return Match(Estimate(float(place), min(low, float(place)), max(high, float(place))), Reach.MET, moves)
        least = low if 0 < low < math.inf else high if high < 0 else 0
        note = _bound(least, least > 0) if least else "cannot be told"
        return Match(Estimate.missing(note), Reach.LEVEL, moves, least)


def bound_words(least: float) -> str:
    """Its size in a few digits, rounded towards 0 so that "over" stays true."""
    return rounding.lower(abs(least), 0 if least % 1 == 0 else max(rounding.places_for(least, 2), 0))


def _bound(least: float, is_above: bool) -> str:
    return f"over {bound_words(least)}" if is_above else f"under -{bound_words(least)}"


def _nearest_zero(line: Mapping[Fraction, Fraction | float]) -> Fraction:
    """Where straight lines through these points are 0, nearest to no move; or else the point nearest to 0."""
    zeros = [move for move, miss in line.items() if not miss]
    for (a, before), (b, after) in pairwise(line.items()):
        if before * after < 0:
            zeros.append(a + (b - a) * Fraction(before) / Fraction(before - after))
    return min(zeros, key=abs) if zeros else min(line, key=lambda move: abs(float(line[move])))


def _first_zero(line: Sequence[tuple[Fraction, float]], has_passed: Callable[[float], bool]) -> float | None:
    """Where the line first passes 0. It is infinite if it starts past it, and None if it never does."""
    if has_passed(line[0][1]):
        return math.inf
    for (a, before), (b, after) in pairwise(line):
        if has_passed(after):
            return float(a) + float(b - a) * before / (before - after)
    return None
