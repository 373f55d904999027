"""The best picks: backward induction over the picks in turn, with a matrix game where one is blind."""

import math
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

from blastodds.analysis.results.play import matrix_game
from blastodds.analysis.results.play.mixture import Mixture, Share
from blastodds.analysis.results.play.words import option_words
from blastodds.analysis.results.run import Run, exact_work
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels import job, limits
from blastodds.kernels.backends import engines
from blastodds.kernels.choices.declared import Picked
from blastodds.kernels.errors import NotExact, RuleError, listed
from blastodds.kernels.inputs.values import Choice, simplest
from blastodds.kernels.model.state import Slot
from blastodds.kernels.rule import Rule

Option = tuple[str | int, ...]  # for each of a pick's numbers, the key of its value
Path = tuple[Option, ...]  # an option of each pick so far
Open = Callable[[int, Option], bool]  # whether a pick, by its place, may take an option
_FIRST_LOOK = 20_000  # trials for every combination; those still in doubt then get ten times as many, and so on
_TIE = 1e-9


@dataclass(frozen=True)
class Line:
    """What follows from some picks: how often each full path is taken, and what each side gets.

    `close` has, by the place of a pick, the options that noise left in doubt. `idle` are picks that change nothing.
    """

    mix: Mapping[Path, Fraction]
    values: Mapping[str, float]
    margins: Mapping[str, float]
    close: Mapping[int, Sequence[Option]]
    idle: frozenset[int] = frozenset()
    moot: frozenset[tuple[int, int]] = frozenset()  # the place of a pick, and of a number in it that changes nothing


class Picks:
    """A search picks whatever was luckiest, so it rolls other dice than the figures that are then reported."""

    def __init__(self, rule: Rule, run: Run, work: int | None = None) -> None:
        self.rule, self.picks = rule.unpicked, rule.choices.picks
        self.sides = rule.choices.sides(self.rule.state)
        rule.choices.aims(rule.variant, self.rule.state, list(dict.fromkeys(pick.side for pick in self.picks)))
        self.sides = [side for side in self.sides if side in rule.choices.wants]
        self.options: list[list[Option]] = [list(product(*pick.values.values())) for pick in self.picks]
        self.run = replace(run, seed=(run.seed + 1) % limits.WHOLE, precision=None, trials=min(run.trials, 10**6))
        self._work = work or exact_work(run.method, math.prod(map(len, self.options)))
        self._variants: dict[Path, Rule | str] = {}
        self._figures: dict[tuple[Path, int], dict[str, Estimate]] = {}

    def paths(self) -> list[Path]:
        return list(product(*self.options))

    def numbers(self, path: Path) -> dict[str, Any]:
        return {
            name: tried[key]
            for pick, option in zip(self.picks, path, strict=False)
            for (name, tried), key in zip(pick.values.items(), option, strict=True)
        }

    def words(self, place: int, option: Option, moot: Container[tuple[int, int]] = ()) -> str:
        every = list(zip(self.picks[place].values.items(), option, strict=True))
        each = [one for column, one in enumerate(every) if (place, column) not in moot] or every
        return ", ".join(option_words(self.rule, name, key, tried[key]) for (name, tried), key in each)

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
            raise RuleError(f"The rule allows none of the picks. {self.variant(self.paths()[0])}")
        return line

    @job.unedited()
    def best(self, start: Path = (), is_open: Open = lambda *_: True) -> Line | None:
        """None if the rule forbids every way on from the `start`."""
        if self.run.method != "simulate":
            try:
                return self._line(start, 0, is_open)
            except NotExact:
                if self.run.method == "exact":
                    raise
                self.run = replace(self.run, method="simulate")
        return self._line(start, min(_FIRST_LOOK, self.run.trials), is_open)

    def _line(self, path: Path, trials: int, is_open: Open) -> Line | None:
        """With no `trials`, it is exact."""
        place = len(path)
        if place == len(self.picks):
            return self._end(path, trials)
        options = [option for option in self.options[place] if is_open(place, option)]
        after = self.picks[place + 1 : place + 2]
        if after and after[0].blind and after[0].side != self.picks[place].side:
            return self._at_once(path, options, trials and self.run.trials, is_open)
        side, tried = self.picks[place].side, 0
        while True:
            lines = {one: line for one in options if (line := self._line((*path, one), trials, is_open))}
            if not lines:
                return None
            tried = tried or len(lines)
            top = max(line.values[side] for line in lines.values())
            tied = [option for option, line in lines.items() if line.values[side] >= top - _TIE * abs(top)]
            best = lines[tied[0]]
            floor = top - best.margins[side]
            close = [
                one
                for one, line in lines.items()
                if one not in tied and line.values[side] + line.margins[side] >= floor
            ]
            if not close or trials >= self.run.trials:
                idle = best.idle | {place} if len(tied) == tried > 1 else best.idle
                moot = {
                    (place, column)
                    for column, keys in enumerate(self.picks[place].values.values())
                    if len(keys) > 1 and all((*tied[0][:column], key, *tied[0][column + 1 :]) in tied for key in keys)
                }
                return replace(best, close={**best.close, place: close}, idle=idle, moot=best.moot | moot)
            options, trials = [one for one in options if one in tied or one in close], min(10 * trials, self.run.trials)

    def _end(self, path: Path, trials: int) -> Line | None:
        if isinstance(rule := self.variant(path), str):
            return None
        if (path, trials) not in self._figures:
            plan = rule.plan()
            if trials:
                tally = engines.tally(plan, range(trials), self.run.seed, self.run.threads)
            else:
                tally = engines.exact_tally(plan, self._work)
            found = {side: Reader(Measure(rule.choices.wants[side]), rule).estimate(tally) for side in self.sides}
            for side, figure in found.items():
                if math.isnan(figure.value):
                    told = "; ".join(self.words(place, option) for place, option in enumerate(path))
                    raise RuleError(f"What {side} wants has no average ({figure.note}) with {told}. Limit the turns.")
            self._figures[path, trials] = found
        found = self._figures[path, trials]
        return Line(
            {path: Fraction(1)}, {s: f.value for s, f in found.items()}, {s: f.margin for s, f in found.items()}, {}
        )

    def _at_once(self, path: Path, rows: Sequence[Option], trials: int, is_open: Open) -> Line | None:
        place = len(path)
        first, second = self.picks[place].side, self.picks[place + 1].side
        columns = [option for option in self.options[place + 1] if is_open(place + 1, option)]
        lines = {pair: line for pair in product(rows, columns) if (line := self._line((*path, *pair), trials, is_open))}
        if not lines:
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
        down, across = matrix_game.strategies(
            [[lines[row, column].values[first] for column in columns] for row in rows]
        )
        used = [
            (p * q, lines[row, column])
            for (row, p), (column, q) in product(zip(rows, down, strict=True), zip(columns, across, strict=True))
            if p * q
        ]
        return Line(
            {path: weight * share for weight, line in used for path, share in line.mix.items()},
            {side: sum(weight * line.values[side] for weight, line in used) for side in self.sides},
            {side: sum(weight * line.margins[side] for weight, line in used) for side in self.sides},
            {later: close for _, line in used for later, close in line.close.items()},
        )

    def played(self, line: Line) -> tuple[Rule, Mixture]:
        """The rule as a result holds it, with the numbers of the likeliest picks; and what to run."""
        paths = sorted(line.mix, key=lambda path: -line.mix[path])
        rules = [rule for path in paths if isinstance(rule := self.variant(path), Rule)]
        picked = []
        for place, pick in enumerate(self.picks):
            shares: dict[str, Any] = Counter()
            for path in paths:
                shares[self.words(place, path[place], line.moot)] += line.mix[path]
            close = tuple(self.words(place, option) for option in line.close.get(place, ()))
            picked.append(Picked(pick.side, dict(shares), close, place in line.idle, self.run.method == "simulate"))
        choices = replace(
            self.rule.choices,
            picked=tuple(picked),
            mix=tuple((line.mix[p], r.variant) for p, r in zip(paths, rules, strict=True)),
        )
        if len(rules) == 1:
            return rules[0].with_parts(choices=replace(choices, mix=())), Mixture.of(rules[0].plan())
        mixed = rules[0].with_parts(state=_with_outcomes(rules), choices=choices)
        return mixed, mixture_of(mixed)


def settled(rule: Rule, run: Run, work: int | None = None) -> tuple[Rule, Mixture]:
    """A rule with its picks made, and what to run for it. `work` is what each exact answer may take."""
    if not rule.choices.picks:
        return rule, Mixture.of(rule.plan())
    picks = Picks(rule, run, work)
    return picks.played(picks.chosen())


def mixture_of(rule: Rule) -> Mixture:
    """What was run for the rule that a result holds."""
    if not rule.choices.mix:
        return Mixture.of(rule.plan())
    plain = rule.unpicked
    slots = tuple(slot for name, slot in rule.state._slots.items() if name not in plain.state._slots)
    shares = []
    for weight, variant in rule.choices.mix:
        parsed = [variant.numbers[slot.name].parsed for slot in slots]
        codes = tuple(
            slot.code(float(one) if slot.resolution else one) for slot, one in zip(slots, parsed, strict=True)
        )
        shares.append(Share(weight, plain.with_parts(variant=variant).plan(), codes))
    return Mixture(shares, slots)


def _with_outcomes(rules: Sequence[Rule]) -> type:
    """The state, with an outcome for each plain number that the picks vary, so that a measure can name it."""
    state, hints, slots = rules[0].state, {}, {}
    for name in rules[0].numbers.keys() - state._slots.keys():
        taken = [rule.numbers[name].parsed for rule in rules]
        if name in rules[0].choices.numbers and all(isinstance(one, int | float | Fraction) for one in taken):
            is_whole = all(isinstance(one, int) for one in taken)
            step = None if is_whole else Fraction(1, math.lcm(*(simplest(float(one)).denominator for one in taken)))
            hints[name] = type(taken[0]) if isinstance(taken[0], Choice | bool) else int if is_whole else float
            slots[name] = Slot(taken[0], "As it is picked.", step)
    names = [name for name in rules[0].numbers if name in slots]
    return type(state.__name__, (state,), {"__annotations__": {name: hints[name] for name in names}, **slots})
