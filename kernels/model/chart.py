"""A two-way chart: the roll that a hit needs, by its strength and its target's toughness."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from blastodds.kernels.dice.bands import Band, spans
from blastodds.kernels.dice.rolls import Roll, shared_roll
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.values import Unreadable
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.kinds.rolled import chance_of

_NEVER = ("-", "--", "x", "n", "no", "n/a", "na", "never", "none", "cannot", "impossible", "no effect")
_ALWAYS = ("a", "auto", "automatic", "always", "yes")
_ADVICE = 'Write the roll needed, such as "4+" or "2d6 >= 7", or a chance, or "auto", or "-" if nothing will do.'


@dataclass(frozen=True)
class Chart:
    """The type of a number that is a chart of strength against toughness. `prepare` looks it up with `check`.

    The user gives it as a CSV or xlsx file, as text, or as `{strength: {toughness: cell}}`.

    Example:
        >>> class Attack(bo.Numbers):
        ...     chart: bo.Chart = {"1-3": {"1-3": "4+", "4+": "6+"}, "4+": {"1-3": "2+", "4+": "4+"}}
        ...     to_wound: bo.Roll = bo.derived()
        ...     def prepare(self):
        ...         self.to_wound = self.chart.check(5, 3)
        >>> class Hurt(bo.State):
        ...     wounds: int = 0
        >>> def wound(dice, n, s):
        ...     s.wounds = dice.draw(n.to_wound)
        >>> bo.odds(bo.Rule(Attack, Hurt, wound)).mean().fraction
        Fraction(5, 6)
    """

    name: str
    cells: Mapping[str, Mapping[str, str]]  # by the label of each row and each column
    strengths: tuple[Band, ...]  # each gives its label
    toughnesses: tuple[Band, ...]

    def check(self, strength: int, toughness: int, roll: Roll | None = None) -> Roll:
        """The roll that one cell asks for.

        Args:
            strength, toughness: The row and the column. One that the chart lacks is a `RuleError`.
            roll: What a cell such as "4+" is rolled on. With none it is a D6, and every cell must be within its reach.

        Returns:
            A `Roll` that gives 1 for a pass and 0 for a fail.
        """
        cell = self.cells[self._label(self.strengths, "strength", strength)][
            self._label(self.toughnesses, "toughness", toughness)
        ]
        if roll is None and self.hardest > 6:
            raise RuleError(f"{self.name} asks for a roll of {self.hardest}, so it is no D6 chart. Name its dice.")
        text = _as_check(cell, str(roll or "d6"))
        return Roll(text, **roll.named) if roll and roll.named else shared_roll(text)

    @cached_property
    def hardest(self) -> int:
        """The highest total that any cell names."""
        needs = (span for row in self.cells.values() for cell in set(row.values()) for span in _needs(cell))
        return max((int(end) for span in needs for end in span if math.isfinite(end)), default=0)

    def _label(self, bands: Sequence[Band], axis: str, number: int) -> str:
        for band in bands:
            if band.low <= number <= band.high:
                return str(band.result)
        raise RuleError(f"{self.name} has no {axis} of {number}. It has {listed(band.label for band in bands)}.")


def _needs(cell: str) -> list[tuple[float, float]]:
    """The totals that pass, for each roll of a cell such as "4+", "4 or less" or "6/4+". Empty for any other cell."""
    twice = re.fullmatch(r"(\d+)\+? ?/ ?(\d+\+)", cell)
    try:
        found = [span for part in (twice.groups() if twice else [cell]) for span in spans(part)]
    except Unreadable:
        return []
    if len(found) > 1 and not twice:
        raise Unreadable(_ADVICE)
    return [(low, math.inf if low == high else high) for low, high in found]


def _as_check(cell: str, roll: str) -> str:
    """A cell in dice notation."""
    if cell in _NEVER or cell in _ALWAYS:
        return str(int(cell in _ALWAYS))
    roll = roll if re.fullmatch(r"1?d\d+", roll) else f"({roll})"  # in brackets, 2d6 >= 2 is surely about the total
    checks = []
    for low, high in _needs(cell):
        if math.isfinite(low) and math.isfinite(high):  # one roll, within half the span of its middle
            checks.append(f"abs(2 * {roll} - ({low + high})) <= {high - low}")
        else:
            checks.append(f"{roll} >= {low}" if math.isfinite(low) else f"{roll} <= {high}")
    if checks:
        return checks[0] if len(checks) == 1 else f"min({', '.join(checks)})"
    if not re.search(r"[<>=≤≥]", cell):
        chance = values.chance(cell)
        return f"d{{1..{chance.denominator}}} <= {chance.numerator}"
    return cell


class ChartKind(Kind):
    name = "table"

    def read(self, value: Any, context: Context) -> Chart:
        from blastodds.kernels.inputs.tables import two_way

        if isinstance(value, Chart):
            return value
        source = value["rows"] if isinstance(value, Mapping) and value.keys() == {"rows"} else value
        found = two_way.read(source, context.name)
        strengths, toughnesses = _bands(found.strengths, "strength"), _bands(found.toughnesses, "toughness")
        cells: dict[str, dict[str, str]] = {}
        for (_, row), entries in zip(found.strengths, found.cells, strict=True):
            for (_, column), (where, cell) in zip(found.toughnesses, entries, strict=True):
                with values.reading(where, cell):
                    cells.setdefault(row, {})[column] = _tidy(cell)
        chart = Chart(found.name, cells, strengths, toughnesses)
        if not found.says_which_way and _is_backward(chart):
            raise RuleError(
                f"In {found.name} the rolls get harder down the side, where strength should be. If that is toughness, "
                'write "Toughness / Strength" in the corner. If it is as you meant, write "Strength / Toughness".'
            )
        context.note(source, found.remarks)
        if any(cell.isdecimal() for row in cells.values() for cell in row.values()):
            context.remarks.append(f"In {found.name}, a bare number is read as the least roll that passes.")
        return chart

    def plain(self, value: Any) -> dict[str, Any]:
        return {"rows": {f"S{row}": {f"T{k}": cell for k, cell in cells.items()} for row, cells in value.cells.items()}}

    def show(self, value: Any, unit: str) -> str:
        rows = "; ".join(f"strength {row}: {', '.join(cells.values())}" for row, cells in value.cells.items())
        return f"against toughness {', '.join(next(iter(value.cells.values())))}; {rows}"


def _tidy(cell: object) -> str:
    text = values.tidy(cell).removesuffix(".0")
    try:
        roll = shared_roll(_as_check(text, "d6"))
        is_check = not roll.notation.names and set(roll.totals) <= {0, 1}
    except (Unreadable, RuleError):
        is_check = False
    if not is_check:
        raise Unreadable(_ADVICE)
    return text


def _bands(headings: Sequence[tuple[str, str]], axis: str) -> tuple[Band, ...]:
    bands: list[Band] = []
    for where, label in headings:
        with values.reading(f"{where}: the {axis}", label):
            for low, high in spans(label):
                if other := next((band for band in bands if band.low <= high and low <= band.high), None):
                    raise Unreadable(f"The chart has {other.label} already. Give each {axis} once.")
                bands.append(Band(low, high, label))
    return tuple(bands)


def _is_backward(chart: Chart) -> bool:
    """Whether the highest strength against the lowest toughness is harder than the other way about."""
    if len(chart.strengths) < 2 or len(chart.toughnesses) < 2:
        return False
    roll = f"d{max(6, chart.hardest)}"

    def chance(strength: Band, toughness: Band) -> Fraction:
        return chance_of(shared_roll(_as_check(chart.cells[strength.result][toughness.result], roll)))

    return chance(max(chart.strengths), min(chart.toughnesses)) < chance(min(chart.strengths), max(chart.toughnesses))
