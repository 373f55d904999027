"""How each option of each pick stands. Every payoff is a range, so neither noise nor a tie can pass for a finding."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from blastodds.analysis.questions.play.options import Standing, share_of
from blastodds.analysis.results.play import matrix_game
from blastodds.analysis.results.play.picks import Line, Option, Path, Picks, reaches, safest_mix
from blastodds.analysis.results.play.words import option_words
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate, Reason

Marked = Callable[[Option], bool]
_UNCLEAR = Estimate.missing("too close to call")


@dataclass(frozen=True)
class _Table:
    """One pick after some earlier ones: a row for each option, and a column for each option of a blind opponent."""

    side: str
    rows: Mapping[Option, Sequence[Line]]

    def _is_as_good(self, one: Option, other: Option) -> bool:
        pairs = zip(self.rows[one], self.rows[other], strict=True)
        return all(reaches(ours.lows[self.side], theirs.highs[self.side]) for ours, theirs in pairs)

    @cached_property
    def unbeaten(self) -> list[Option]:
        """The options that no other is sure to beat in every column."""
        lows = [[line.lows[self.side] for line in row] for row in self.rows.values()]
        lows.sort(reverse=True)  # so that a winner is met early
        return [
            option
            for option, row in self.rows.items()
            if all(any(reaches(line.highs[self.side], low) for line, low in zip(row, its, strict=True)) for its in lows)
        ]

    @cached_property
    def is_moot(self) -> bool:
        first, *rest = self.rows
        return all(self._is_as_good(first, one) and self._is_as_good(one, first) for one in rest)

    def is_enough(self, marked: Marked) -> bool:
        """Whether the marked options are sure to do as well as any, whatever a blind opponent picks."""
        ours, others = ([one for one in self.unbeaten if marked(one) == side] for side in (True, False))
        return all(any(self._is_as_good(one, other) for one in ours) for other in others)

    def share(self, marked: Marked) -> tuple[float, float]:
        """The least and the most for how often a best strategy can take a marked option."""
        if (is_enough := self.is_enough(marked)) or not any(map(marked, self.unbeaten)):
            return is_enough, is_enough
        if len(self.rows[self.unbeaten[0]]) == 1:
            return 0, 1
        lines = [self.rows[option] for option in self.unbeaten]
        highs = [[line.highs[self.side] for line in row] for row in lines]
        least, most = matrix_game.share_range(highs, self._worth, list(map(marked, self.unbeaten)))
        return most if all(line.lows == line.highs for row in lines for line in row) else least, most

    @cached_property
    def _worth(self) -> float:
        return safest_mix(self.rows, self.side)[1]


def of_picks(picks: Picks, best: Line, lost: Callable[[str, Line], Estimate]) -> Iterator[Standing]:
    """A later pick is judged against every earlier one. `lost` is what a side loses by another line."""

    @cache
    def table(before: Path, place: int) -> _Table:
        return _Table(picks.picks[place].side, picks.table(before, place))

    def seen(path: Path, place: int) -> Path:
        return path[: place - picks.is_at_once(place - 1)]

    def cost(place: int, marked: Marked, is_free: bool) -> Estimate:
        side, line = picks.picks[place].side, picks.best((), lambda at, option: at != place or marked(option))
        if line is None:
            return Estimate.missing("not allowed", Reason.FORBIDDEN)
        if line.mix == best.mix and not picks.runner.is_exact and not is_free:  # the best may be another
            return Estimate(0, 0, best.highs[side] - best.lows[side])
        return lost(side, line)

    reached: dict[Path, float] = {(): 1}  # the earlier picks that best play may make, each with a weight
    for place, pick in enumerate(picks.picks):
        every = [table(before, place) for before in dict.fromkeys(seen(path, place) for path in picks.paths())]
        every = [one for one in every if one.rows]
        telling = [one for one in every if not one.is_moot]
        met = [(table(seen(before, place), place), weight) for before, weight in reached.items()]
        for column, (name, tried) in enumerate(pick.values.items()):
            marks = {key: partial(_has, column, key, True) for key in tried}
            marks = {key: marked for key, marked in marks.items() if any(any(map(marked, one.rows)) for one in every)}
            shares = {key: _share(picks, best, place, met, marked) for key, marked in marks.items()}
            are_alike = all(share.fraction == 1 for share in shares.values())
            matters = _matters(picks, place, column)
            for key, marked in marks.items() if len(tried) > 1 else ():
                others, offered = partial(_has, column, key, False), [t for t in telling if any(map(marked, t.rows))]
                yield Standing(
                    pick.side,
                    meaning.label(picks.rule, name),
                    option_words(picks.rule, name, key, tried[key]),
                    Estimate.missing("all alike") if are_alike and len(marks) > 1 else shares[key],
                    not offered or any(any(map(marked, one.unbeaten)) for one in offered),
                    all(one.is_enough(marked) for one in every),
                    matters,
                    any(one.is_moot and len(one.rows) > 1 for one in every),
                    partial(cost, place, marked, all(one.is_enough(marked) for one, _ in met)),
                    partial(cost, place, others, all(one.is_enough(others) for one, _ in met)),
                )
        if picks.picks[place + 1 :]:
            reached = {
                (*before, option): weight * share
                for before, weight in reached.items()
                for option, share in _weights(table(seen(before, place), place)).items()
            }


def _has(column: int, key: str | int, wanted: bool, option: Option) -> bool:
    return (option[column] == key) == wanted


def _weights(table: _Table) -> dict[Option, float]:
    most = {option: table.share(option.__eq__)[1] for option in table.unbeaten}
    return {option: share / sum(most.values()) for option, share in most.items() if share}


def _share(picks: Picks, best: Line, place: int, met: Sequence[tuple[_Table, float]], marked: Marked) -> Estimate:
    found = [(table.share(marked), weight) for table, weight in met]
    least, most = min(low for (low, _), _ in found), max(high for (_, high), _ in found)
    if least == most or (picks.runner.is_exact and all(low == high for (low, high), _ in found)):
        return share_of(sum(high * weight for (_, high), weight in found))
    if (least, most) == (0, 1):
        return _UNCLEAR
    taken = float(sum(weight for path, weight in best.mix.items() if marked(path[place])))
    return Estimate(taken, min(least, taken), max(most, taken), is_chance=True)


def _matters(picks: Picks, place: int, column: int) -> bool:
    """False only if this number is shown to change nothing for its side, whatever else is picked."""
    side, seen = picks.picks[place].side, dict[object, Line]()
    for path in picks.paths():
        if line := picks.best(path):
            first = seen.setdefault(
                (path[:place], path[place][:column], path[place][column + 1 :], path[place + 1 :]), line
            )
            if not (reaches(line.lows[side], first.highs[side]) and reaches(first.lows[side], line.highs[side])):
                return True
    return False
