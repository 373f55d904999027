"""Where to aim: the point that does most to the enemy, within a limit on the risk to friends.

A rough pass covers the board and the points between figures, and looks closer round the best. The leaders are then run
in full to pick one, and once more, with fresh dice, for the figures that are reported.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments, typed
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.solve.aim_points import AimPoints
from blastodds.analysis.questions.solve.solution import Findings, Solution
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.search.ties import sure_direction
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.grid import Cell, Cells
from blastodds.kernels.board import Board
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import Rule

_CLOSER = 5  # leaders round which it looks closer
_FINALISTS = 6
_WAYS = ("west", "east"), ("south", "north")
_ROUGH = 20_000  # the fewest trials of the rough pass, which otherwise has a tenth
_NO_RISK = Estimate.exact(Fraction(0))


class _Aimer:
    def __init__(self, points: AimPoints, cells: Cells, runner: Runner, limit: float | None) -> None:
        self.points, self.cells, self.runner, self.limit = points, cells, runner, limit
        self.measure, self.risk = cells.measures[0], cells.measures[1] if cells.measures[1:] else None

    def _is_safe(self, result: Result, *, surely: bool = True) -> bool:
        """A risk that was never seen counts as within any limit, even 0."""
        if self.limit is None:
            return True
        _, risk = self._figures(result)
        return risk.value == 0 or (risk.high if surely else risk.low) <= self.limit

    def _ranked(self, found: dict[Cell, Result], *, surely: bool = True) -> Iterator[Cell]:
        """The safe points, best first, and then the rest, safest first. Points moved to one place are one."""

        def rank(cell: Cell) -> tuple[float, ...]:
            harm, risk = self._figures(found[cell])
            is_safe = self._is_safe(found[cell], surely=surely)
            return (0, -harm.value, risk.value) if is_safe else (1, risk.value, -harm.value)

        def among_equals(cell: Any) -> tuple[float, float]:
            return math.dist(cell, _aimed_at(found[cell])), self.cells.change(cell)

        usable = [cell for cell in found if not any(mean.is_missing for mean in self._figures(found[cell]))]
        if not usable:
            raise RuleError(f"No aim point gives an average of {listed(self.cells.measures)}.")
        places = set()
        for _, equals in groupby(sorted(usable, key=rank), rank):  # lazily, as finding a place sets up its board
            for cell in sorted(equals, key=among_equals):
                if (place := _aimed_at(found[cell])) not in places:
                    places.add(place)
                    yield cell

    def _figures(self, result: Result) -> tuple[Estimate, Estimate]:
        """The harm to the enemy, and the risk."""
        return self.cells.mean(result, self.measure), self.cells.mean(result, self.risk) if self.risk else _NO_RISK

    def _leaders(self, count: int) -> list[Cell]:
        """The best that are surely safe, and the best that may be."""
        each = (islice(self._ranked(self.cells.results, surely=surely), count) for surely in (True, False))
        return list(dict.fromkeys(chain(*each)))

    def _again(self, wanted: Sequence[Cell], runner: Runner) -> dict[Cell, Result]:
        if self.cells.method == "exact":
            return {cell: self.cells.result(cell) for cell in wanted}
        rules, runner = [self.cells.result(cell).rule for cell in wanted], runner.but(method="simulate")
        again = runner.results(rules, lambda found: (mean for result in found for mean in self._figures(result)))
        return dict(zip(wanted, again, strict=True))

    def solution(self) -> Solution:
        cells, now = self.cells, self.points.cell([axis.now for axis in self.points.axes])
        screen = partial(cells.screen, in_doubt=partial(self._leaders, 2 * _FINALISTS))
        screen([*cells.grid(), *self.points.between_figures(), *now])
        for share in 1 / 2, 1 / 4:
            screen([near for leader in self._leaders(_CLOSER) for near in self.points.around(leader, share)])
        finalists = self._leaders(len(cells.found) if cells.method == "exact" else _FINALISTS)
        best, *others = self._ranked(in_full := self._again(finalists, self.runner.searching))
        rivals = others[: _FINALISTS - 1]
        now = [cell for cell in now if isinstance(cells.found[cell], Result)]
        found = self._again(list(dict.fromkeys([best, *rivals, *now])), self.runner)
        reached = self._is_safe(found[best], surely=False)
        tested = {cell: found.get(cell, in_full[cell]) for cell in (others if cells.method == "exact" else rivals)}
        ties = [cell for cell, result in tested.items() if reached and self._is_as_good(result, found[best])]
        sentences = self._sentences(best, found[best], reached) + self._ties(ties)
        sentences += [f"The present aim gives {self._words(found[cell])}." for cell in now if cell != best]
        return Solution(cells, Findings(best, found, rivals, ties, reached, sentences), {})

    def _is_as_good(self, rival: Result, best: Result) -> bool:
        return self._is_safe(rival, surely=False) and sure_direction(best, rival, self.measure) >= 0

    def _words(self, result: Result) -> str:
        """Aim points differ by little, so their figures keep every digit that they support."""
        harm, risk = self._figures(result)
        return f"{harm.short}, at a risk to friends of {phrases.rough(risk)}" if self.risk else harm.short

    def _sentences(self, best: Cell, result: Result, reached: bool) -> list[str]:
        harm, risk = self._figures(result)
        where = self._point(best)
        sentences = [f"the best aim found is {where}, which gives {self._words(result)}."]
        if self.limit is not None:
            limit = f"{100 * self.limit:.6g}%" if risk.is_chance else f"{self.limit:.6g}"
            if not reached:
                sentences = [f"no aim that was tried keeps the risk to friends within {limit}."]
                sentences.append(f"The safest is {where}, which gives {self._words(result)}.")
            elif not self._is_safe(result):
                sentences.append(f"Noise leaves it open whether that is within the limit of {limit}.")
            else:
                sentences.append(f"The limit is {limit}.")
        if self.risk:
            what = "chance" if risk.is_chance else "average"
            sentences.append(f"The risk is the {what} of “{meaning.heading(self.risk, result.rule)}”.")
        return [*sentences, "That aim does nothing to the enemy."] if harm.value == 0 == harm.margin else sentences

    def _point(self, cell: Cell) -> str:
        """As in "2 in east and 1 in south of the centre"."""
        moves = [
            f"{axis.label(abs(key))} {ways[key > 0]}"
            for axis, key, ways in zip(self.cells.axes, cell, _WAYS, strict=True)
            if isinstance(key, int | float) and key
        ]
        return f"{listed(moves)} of the board's centre" if moves else "the board's centre"

    def _ties(self, ties: Sequence[Cell]) -> list[str]:
        if not ties:
            return []
        which = f"{len(ties):,} other points are" if ties[1:] else f"an aim at {self._point(ties[0])} is"
        return [f"{meaning.capital(which)} just as good{'' if self.cells.method == 'exact' else ', within the noise'}."]


def _aimed_at(result: Result) -> tuple[float, float]:
    """A rule on a grid moves the aim to the centre of its cell."""
    return Board(result.rule).aim or (0, 0)


def _limit(given: Any, cells: Cells) -> float | None:
    if given is None:
        return None
    if len(cells.measures) < 2:
        raise RuleError(
            f'{cells.rule.name} has no outcome for friends to limit. Name the risk, as in risk="hurt >= 1".'
        )
    is_chance = cells.readers[1].is_event
    advice = 'Give a chance from 0 to 1, such as 0.05 or "5%".' if is_chance else "Give a number, 0 or more."
    return values.number_that(lambda limit: 0 <= limit <= (1 if is_chance else math.inf), "limit", given, advice)


@dataclass(frozen=True)
class _Along(arguments.Argument):
    """The places to try along one axis, which a command line gives as `--vary aim_x=…`."""

    option: str = "--vary"
    types: Any = (list, str)

    def from_command(self, name: str, command: arguments.Command) -> Any:
        vary = typed.ranges(command.given.get(self.option, ()))
        if others := vary.keys() - {"aim_x", "aim_y"}:
            raise RuleError(f"--aim varies aim_x and aim_y, not {listed(sorted(others), 'or')}.")
        return vary.get(f"aim_{name}")

    def words(self, name: str, section: arguments.Keys, top: arguments.Keys) -> list[str]:
        return [self.option, *typed.range_words({f"aim_{name}": section[name]})] if name in section else []


@question(
    measure=arguments.Measures(has_own_default=True),
    limit=arguments.Argument("with --aim, the most risk to friends allowed, such as 5%%"),
    risk=arguments.Argument("with --aim, what to limit (any friendly casualty)", "EXPRESSION", types=str),
    x=_Along(""),
    y=_Along(""),
)
def best_aim(
    rule: Rule | str,
    measure: str | Measure | None = None,
    *,
    limit: float | str | None = None,
    risk: str | Measure | None = None,
    x: Any = None,
    y: Any = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Solution]:
    """The `aim_x` and `aim_y` that do most to the enemy, within a limit on the risk to friends.

    Args:
        rule: A rule, or a rule's name.
        measure: What to make the most of. By default, enemy casualties.
        limit: The most risk allowed, such as "5%".
        risk: What is limited. By default, the chance of any friendly casualty.
        x, y: Ranges or lists to search, in place of the ground round the enemy.
        method, trials, seed, threads, precision, executor: As for `sweep`.

    Returns:
        A Solution, as `solve` gives, with the `risk`.

    Example:
        >>> blast = bo.load("generic.blast").using(hit=1, figures=[{"x": 6, "y": 0}])
        >>> bo.best_aim(blast, x=[0, 6], y=[0]).estimate
        0.5 (exactly 1/2)
    """
    rule, runner = as_rule(rule), Runner.asked(**run)
    options, numbers = runner.run, rule.numbers
    if instead := [name for name in rule.roles.aim_instead if name in numbers and numbers[name].value is not None]:
        point = {name: vars(rule.variant.prepared)[name] for name in (rule.roles["aim_x"], rule.roles["aim_y"])}
        rule = rule.using(**dict.fromkeys(instead), **point)  # the same aim, as a point
    points, (enemy, friendly) = AimPoints(rule, (x, y)), rule.roles.casualties(rule.outcomes, rule.measure)
    usual = f"{friendly} >= 1" if friendly and (points.has_friends or limit is not None) else None
    measures = [Measure.read(one) for one in (measure or enemy, risk or usual) if one]
    trials = max(options.trials // 10, min(options.trials, _ROUGH))
    rough = runner.searching.but(trials=trials, precision=options.precision and 3 * options.precision)
    cells = Cells(rule, points.axes, measures, rough)
    return _Aimer(points, cells, runner, _limit(limit, cells)).solution
