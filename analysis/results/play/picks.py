"""The best picks: backward induction over the picks in turn, with a matrix game where one is blind."""

import math
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, TypeVar

from blastodds.analysis.results.play import matrix_game
from blastodds.analysis.results.play.decisions import with_any_better_habit
from blastodds.analysis.results.play.picked import Picked, PickedRule, mixture_of
from blastodds.analysis.results.play.words import option_words
from blastodds.analysis.results.rounds import race
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels import job, limits
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule

if TYPE_CHECKING:
    from blastodds.analysis.results.runner import Runner

T = TypeVar("T")
Option = tuple[str | int, ...]  # for each of a pick's numbers, the key of its value
Path = tuple[Option, ...]  # an option of each pick so far
Open = Callable[[int, Option], bool]  # whether a pick, by its place, may take an option
_FIRST_LOOK = 20_000  # trials for every combination; those still in doubt then get ten times as many, and so on
_HABITS_LOOK = 200_000  # the most trials that go to parting two habits
_TIE = 1e-9
_WIDER = 1.4  # than a 95% interval, so that luck parts two equal options about once in 10,000 looks


@dataclass(frozen=True)
class Line:
    """What follows from some picks: how often each full path is taken, and what each side gets.

    `lows` and `highs` bound that, allowing for noise and for ties that a later side may settle either way. `close`
    has, by the place of a pick, the options that tie or that noise left in doubt. `idle` are picks that change nothing.
    """

    mix: Mapping[Path, Fraction]
    values: Mapping[str, float] = field(default_factory=dict)
    lows: Mapping[str, float] = field(default_factory=dict)
    highs: Mapping[str, float] = field(default_factory=dict)
    close: Mapping[int, Sequence[Option]] = field(default_factory=dict)
    idle: frozenset[int] = frozenset()
    moot: frozenset[tuple[int, int]] = frozenset()  # the place of a pick, and of a number in it that changes nothing
    is_cut: bool = False  # only one reply was followed, so its values are the most that it could give


def reaches(figure: float, bar: float) -> bool:
    """Whether it is as high, but for rounding."""
    return figure >= bar or math.isclose(figure, bar, rel_tol=_TIE, abs_tol=1e-14)


class Picks:
    """`runner` is the search's own, with other dice than those of the figures that are then reported.

    With `best_only`, it does not find out which other options come close.
    """

    def __init__(self, rule: Rule, runner: "Runner", *, best_only: bool = False) -> None:
        self.rule, self.picks, self._best_only = rule, rule.choices.picks, best_only
        self.sides = rule.choices.sides(self.rule.state)
        rule.choices.aims(rule.variant, self.rule.state, list(dict.fromkeys(pick.side for pick in self.picks)))
        self.sides = [side for side in self.sides if side in rule.choices.wants]
        self.options: list[list[Option]] = [list(product(*pick.values.values())) for pick in self.picks]
        most = _HABITS_LOOK if best_only else 10**6
        self.runner = runner.searching.but(precision=None, trials=min(runner.run.trials, most))
        self._variants: dict[Path, Rule | str] = {}
        self._asked = runner
        self._figures: dict[tuple[Path, int], dict[str, Estimate]] = {}
        self._habits = frozenset(name for pick in self.picks if pick.is_habit for name in pick.values)
        self._played: dict[frozenset[str], dict[tuple[object, ...], Path]] = {}  # by the habits that are idle in them
        self._replies: dict[Option, None] = {}  # those of the last pick that have told, the latest last

    def paths(self) -> list[Path]:
        limits.at_most("The number of combinations of picks", self.rule.choices.combinations, limits.PICKS)
        return list(product(*self.options))

    def numbers(self, path: Path) -> dict[str, Any]:
        return {
            name: tried[key]
            for pick, option in zip(self.picks, path, strict=False)
            for (name, tried), key in zip(pick.values.items(), option, strict=True)
        }

    def _keys(self, place: int, option: Option, moot: Container[tuple[int, int]] = ()) -> list[tuple[str, str | int]]:
        """Each of an option's numbers that matters, with the key of its value."""
        every = list(zip(self.picks[place].values, option, strict=True))
        return [one for column, one in enumerate(every) if (place, column) not in moot] or every

    def words(self, place: int, option: Option, moot: Container[tuple[int, int]] = ()) -> str:
        pick = self.picks[place]
        told = [
            option_words(self.rule, name, key, pick.values[name][key]) for name, key in self._keys(place, option, moot)
        ]
        return listed(told) if pick.is_habit else ", ".join(told)

    def variant(self, path: Path) -> Rule | str:
        """The rule with these picks made, or why it forbids them."""
        if path not in self._variants:
            try:
                variant = self.rule.variant.using(self.numbers(path), self.rule.name)
                variant.prepared  # noqa: B018 (a number that is still unset is an error too)
                self._variants[path] = self.rule.with_parts(variant=variant)
            except RuleError as error:
                self._variants[path] = str(error)
        return self._variants[path]

    def chosen(self) -> Line:
        """The best line of all, or a refusal if the rule forbids every one."""
        if (line := self.best()) is None:
            raise RuleError(f"The rule allows none of the picks. {self.variant(next(product(*self.options)))}")
        return line

    @job.unedited()
    def best(self, start: Path = (), is_open: Open = lambda *_: True) -> Line | None:
        """None if the rule forbids every way on from the `start`."""
        return self._by_method(lambda runner: self._line(start, runner, is_open))

    @job.unedited()
    def table(self, before: Path, place: int) -> dict[Option, list[Line]]:
        """What each allowed option of a pick leads to, against each option of any pick made at the same time."""
        if not self.is_at_once(len(before)):
            raced = self._by_method(lambda runner: self._race(before, runner, lambda *_: True))
            return {option: [line] for option, line in raced.items()}
        found: dict[Option, list[Line]] = {}
        for pair, line in self._by_method(lambda runner: self._pairs(before, runner, lambda *_: True)).items():
            found.setdefault(pair[place - len(before)], []).append(line)
        return found

    def is_at_once(self, place: int) -> bool:
        """Whether another side makes the next pick without seeing this one."""
        after = self.picks[place + 1 : place + 2]
        return place >= 0 and bool(after) and after[0].blind and after[0].side != self.picks[place].side

    def _by_method(self, work: Callable[["Runner"], T]) -> T:
        count = self.rule.choices.combinations
        return self.runner.by_one_method(lambda runner: work(next(runner.rounds(_FIRST_LOOK))), count)

    def _line(self, path: Path, runner: "Runner", is_open: Open) -> Line | None:
        place = len(path)
        if place == len(self.picks):
            return self._end(path, runner)
        if self.is_at_once(place):
            return self._at_once(path, runner, is_open)
        if not (lines := self._race(path, runner, is_open, cuts=True)):
            return None
        side = self.picks[place].side
        rivals = _contenders(lines, side)
        top = max(lines[one].values[side] for one in rivals if not lines[one].is_cut)
        tied = [one for one in rivals if reaches(lines[one].values[side], top)]
        whole = (one for one in tied if not lines[one].is_cut)
        taken = min(whole, key=lambda one: [round(value, 11) for value in lines[one].values.values()][::-1])
        best = lines[taken]  # a tie goes against the other sides, so that the order of the options decides no figure

        def is_same(one: Option) -> bool:
            after = [({rest[place + 1 :] for rest in line.mix}, line.idle, line.moot) for line in (best, lines[one])]
            is_level = all(reaches(best.values[s], lines[one].values[s]) for s in self.sides)
            return is_level and (lines[one].is_cut or after[0] == after[1])

        same, alike, moot = set(filter(is_same, tied)), {taken}, set(best.moot)
        for column, keys in enumerate(self.picks[place].values.values()):
            wider = {(*one[:column], key, *one[column + 1 :]) for one in alike for key in keys}
            if len(keys) > 1 and wider <= same:
                alike, moot = wider, moot | {(place, column)}
        lows = {s: (max if s == side else min)(lines[one].lows[s] for one in rivals) for s in self.sides}
        highs = {s: max(lines[one].highs[s] for one in rivals) for s in self.sides}
        is_idle = len(same) == len(lines) > 1
        close = [one for one in (tied if runner.is_exact else rivals) if one not in alike or (is_idle and one != taken)]
        close = [one for one in close if not lines[one].is_cut]
        idle = best.idle | {place} if is_idle else best.idle
        return Line(best.mix, best.values, lows, highs, {**best.close, place: close}, idle, frozenset(moot))

    def _race(self, path: Path, runner: "Runner", is_open: Open, *, cuts: bool = False) -> dict[Option, Line]:
        """Each allowed option of the next pick. Those that may be best get more trials, until one is left.

        With `cuts`, an option is dropped as soon as one reply refutes it, and its line is then only an upper bound.
        """
        place, side = len(path), self.picks[len(path)].side
        cuts &= place == len(self.picks) - 2 and self.rule.choices.are_opposed(side, self.picks[-1].side)

        def look(options: Sequence[Option], runner: "Runner") -> dict[Option, Line]:
            lines: dict[Option, Line] = {}
            for one in options:
                whole = [line for line in lines.values() if not line.is_cut]
                refuted = self._refuted((*path, one), runner, is_open, whole) if cuts and whole else None
                if line := refuted or self._line((*path, one), runner, is_open):
                    lines[one] = line
                    for taken in line.mix if cuts else ():
                        self._replies[taken[-1]] = self._replies.pop(taken[-1], None)
            return lines

        def in_doubt(lines: Mapping[Option, Line]) -> list[Option]:
            options = _contenders(lines, side) if lines else []
            known = {lines[one].values[side] for one in options if not lines[one].is_cut}
            open_ = [lines[one] for one in options if not (lines[one].is_cut and lines[one].values[side] in known)]
            options.sort(key=lambda one: self._best_only and lines[one].is_cut)
            return [] if _is_decided(open_, side, self._asked.run.precision) else options

        rounds = runner.but(trials=self.runner.run.trials).rounds(runner.run.trials)
        return race([one for one in self.options[place] if is_open(place, one)], rounds, look, in_doubt)

    def _refuted(self, path: Path, runner: "Runner", is_open: Open, rivals: Sequence[Line]) -> Line | None:
        """Alpha-beta pruning: a reply may show an option to be worse than a rival, or with `best_only` no better."""
        side = self.picks[-2].side
        floor, best = max(one.lows[side] for one in rivals), max(one.values[side] for one in rivals)
        for reply in dict.fromkeys([*reversed(self._replies), *self.options[-1]]):
            line = is_open(len(path), reply) and self._end((*path, reply), runner)
            if line and (reaches(best, line.values[side]) if self._best_only else not reaches(line.highs[side], floor)):
                return replace(line, lows={**line.lows, side: -math.inf}, is_cut=True)
        return None

    def _played_like(self, path: Path) -> Path:
        """A path that has been played, and differs only in habits that cannot matter there; or else this one."""
        each = zip(self.picks, path, strict=True)
        keys = {name: key for pick, option in each for name, key in zip(pick.values, option, strict=True)}

        def without(idle: frozenset[str]) -> tuple[object, ...]:
            return tuple(key for name, key in keys.items() if name not in idle)

        for idle, played in self._played.items():
            if (found := played.get(without(idle))) is not None:
                return found
        if self._habits and isinstance(rule := self.variant(path), Rule):
            idle = rule.variant.unused & self._habits
            self._played.setdefault(idle, {})[without(idle)] = path
        return path

    def _end(self, taken: Path, runner: "Runner") -> Line | None:
        if isinstance(rule := self.variant(path := self._played_like(taken)), str):
            return None
        trials = 0 if runner.is_exact else runner.run.trials
        if (path, trials) not in self._figures:
            tally = runner.tally(mixture_of(rule))
            found = {side: Reader(Measure(rule.choices.wants[side]), rule).estimate(tally) for side in self.sides}
            for side, figure in found.items():
                if figure.is_missing:
                    told = "; ".join(self.words(place, option) for place, option in enumerate(path))
                    raise RuleError(f"What {side} wants has no average ({figure.note}) with {told}. Limit the turns.")
            self._figures[path, trials] = found
        found = self._figures[path, trials]
        lows = {side: one.value - _WIDER * (one.value - one.low) for side, one in found.items()}
        highs = {side: one.value + _WIDER * (one.high - one.value) for side, one in found.items()}
        return Line({taken: Fraction(1)}, {side: one.value for side, one in found.items()}, lows, highs)

    def _pairs(self, path: Path, runner: "Runner", is_open: Open) -> dict[tuple[Option, Option], Line]:
        """Every payoff bears on a mix, so each gets all the trials."""
        rows, columns = ([one for one in self.options[at] if is_open(at, one)] for at in (len(path), len(path) + 1))
        limits.at_most("The number of combinations of blind picks", len(rows) * len(columns), limits.PICKS)
        runner = runner.but(trials=self.runner.run.trials)
        return {pair: line for pair in product(rows, columns) if (line := self._line((*path, *pair), runner, is_open))}

    def _at_once(self, path: Path, runner: "Runner", is_open: Open) -> Line | None:
        place = len(path)
        first, second = self.picks[place].side, self.picks[place + 1].side
        if not (lines := self._pairs(path, runner, is_open)):
            return None
        rows, columns = (list(dict.fromkeys(pair[end] for pair in lines)) for end in (0, 1))
        for row, column in product(rows, columns):
            if (row, column) not in lines:
                raise RuleError(
                    f"The rule forbids “{self.words(place, row)}” together with “{self.words(place + 1, column)}”, but "
                    f"{second} picks blind and cannot avoid that. Drop one of the two options, or pick in turn."
                )
        totals = [line.values[first] + line.values[second] for line in lines.values()]
        if max(totals) - min(totals) > _TIE * max(abs(line.values[first]) for line in lines.values()):
            wanted = listed(f'{side} wants "{self.rule.choices.wants[side]}"' for side in (first, second))
            raise RuleError(
                f"A blind pick needs two sides with opposite measures, but {wanted}. Make the second measure minus "
                "the first, or pick in turn."
            )
        ours = {row: [lines[row, column] for column in columns] for row in rows}
        theirs = {column: [lines[row, column] for row in rows] for column in columns}
        (down, low), (across, their_low) = safest_mix(ours, first), safest_mix(theirs, second)
        used = [(down[row] * across[column], lines[row, column]) for row, column in product(down, across)]
        lows = {side: min(line.lows[side] for line in lines.values()) for side in self.sides}
        highs = {side: max(line.highs[side] for line in lines.values()) for side in self.sides}
        lows |= {first: low, second: their_low}
        highs |= {first: totals[0] - their_low, second: totals[0] - low}
        close = {later: some for _, line in used for later, some in line.close.items()}
        for at, table, side, taken in (place, ours, first, down), (place + 1, theirs, second, across):
            safe = (one for one, row in table.items() if reaches(min(line.highs[side] for line in row), lows[side]))
            close[at] = [one for one in safe if one not in taken]
        return Line(
            {path: weight * share for weight, line in used for path, share in line.mix.items()},
            {side: sum(weight * line.values[side] for weight, line in used) for side in self.sides},
            lows,
            highs,
            close,
        )

    def played(self, line: Line) -> Rule:
        """The rule as a result holds it."""
        paths = sorted(line.mix, key=lambda path: -line.mix[path])
        mix = [(line.mix[path], rule) for path in paths if isinstance(rule := self.variant(path), Rule)]
        if not mix[1:]:
            mix = [(Fraction(1), with_any_better_habit(mix[0][1], self._asked))]
        picked = []
        for place, pick in enumerate(self.picks):
            shares: dict[str, Any] = Counter()
            keys = {}
            for path in paths:
                shares[words := self.words(place, path[place], line.moot)] += line.mix[path]
                keys[words] = frozenset(self._keys(place, path[place], line.moot))
            for option in line.close.get(place, ()):
                keys.setdefault(self.words(place, option), frozenset(self._keys(place, option)))
            close, is_idle = tuple(words for words in keys if words not in shares), place in line.idle
            picked.append(
                Picked(pick.side, dict(shares), close, keys, is_idle, not self.runner.is_exact, pick.is_habit)
            )
        return PickedRule(mix, picked)


def _contenders(lines: Mapping[Option, Line], side: str) -> list[Option]:
    """The options that may be best."""
    floor = max(line.lows[side] for line in lines.values())
    return [option for option, line in lines.items() if reaches(line.highs[side], floor)]


def _is_decided(contenders: Sequence[Line], side: str, precision: float | None) -> bool:
    """Whether one is left, or all that are left are known to the precision asked for.

    It is enough, too, that all did just the same, in trials enough to show their figure well.
    """
    if precision and all(line.highs[side] - line.lows[side] <= 2 * _WIDER * precision for line in contenders):
        return True
    return len(contenders) < 2 or all(
        line.values[side] == contenders[0].values[side]
        and line.highs[side] - line.lows[side] <= abs(line.values[side]) / 4
        for line in contenders
    )


def safest_mix(table: Mapping[Option, Sequence[Line]], side: str) -> tuple[dict[Option, Fraction], float]:
    """A side's mix in a blind pick, and the least that the pick is worth to it. It never mixes only for noise."""
    values = [[line.values[side] for line in row] for row in table.values()]
    lows = [[line.lows[side] for line in row] for row in table.values()]
    shares = matrix_game.mix(values)
    low = matrix_game.sure_of(shares, lows)
    if max(map(min, values)) >= low and max(shares) < 1:
        shares = matrix_game.mix(values, low)
    return {option: share for option, share in zip(table, shares, strict=True) if share}, low


def settled(rule: Rule, runner: "Runner") -> Rule:
    """A rule with its picks made."""
    if not rule.choices.picks:
        return with_any_better_habit(rule, runner)
    picks = Picks(rule, runner, best_only=not rule.choices.own_picks)
    if rule.choices.own_picks:
        return picks.played(picks.chosen())
    # Habits are many, and a study's sections often ask after the same variant.
    numbers = repr([number.value for number in rule.numbers.values()]), repr(rule.choices)
    key = "habits", rule.body, rule.variant.cls, numbers, replace(runner.run, threads=None)
    line, picks.runner.run = job.once(key, lambda: (picks.chosen(), picks.runner.run))
    return picks.played(line)
