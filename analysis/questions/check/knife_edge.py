"""A knife edge, where under a millimetre changes the answer. Halving the move tells a jump from a steep slope."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

from blastodds.analysis.questions.check.probe import KNIFE_EDGE, Changes, Finding, Probe
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording.meaning import heading
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.stats.phrases import side_by_side
from blastodds.analysis.vary import perturb
from blastodds.kernels.board import Board
from blastodds.kernels.geometry.drawings import Drawing
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs.values import MILLIMETRES

_REACH = 0.999  # mm
_HALVINGS = 9
_SHARE, _LEAST = 0.03, 0.005  # a jump is at least this share of the figure, and this size
_TOUCHING = 0.005  # mm


class _Jump(NamedTuple):
    millimetres: float
    effect: str


def edges(probe: Probe, measure: Measure) -> Iterator[Finding]:
    """One warning says it: the lengths that make the same edge would each give another."""
    if probe.rule.unit not in MILLIMETRES:
        return
    found = at_the_rim(probe, {}, measure) or _in_a_length(probe, measure)
    cell = probe.rule.numbers.get(probe.rule.roles["spacing"])
    if not found and probe.nearby and cell and cell.table and (spacing := cell.value):
        rounder = [whole for whole in (math.floor(spacing) + 1, math.ceil(spacing) - 1) if whole]
        found = next(filter(None, (at_the_rim(probe, {cell.name: whole}, measure) for whole in rounder)), None)
    if found:
        yield found


def _mm(length: float) -> str:
    return f"{length:.1f} mm" if 0.095 <= length < 0.95 else f"{length:.2f} mm"


def at_the_rim(probe: Probe, setting: Changes, measure: Measure) -> Finding | None:
    """Figures within a millimetre of the rim of a blast on the aim point, if moving them across it matters."""
    rule = probe.variant(setting)
    if rule is None or (table := rule.roles["figures"]) not in rule.numbers:
        return None
    board, scale, entries = Board(rule), float(MILLIMETRES[rule.unit]), rule.numbers[table].parsed
    if not (board.figures and board.aim and board.template and board.template.is_round):
        return None
    if any(isinstance(one, Drawing) and one.walls for one in entries):
        return None  # figures that are listed to be moved would leave their walls behind
    (x, y), size = board.aim, 1 - board.caught
    listed: list[Changes] = []
    for one in entries:
        if isinstance(one, Formation) and one.gap is not None:  # its places hang on the size of its bases
            listed += one.cells({"base": board.figures[min(len(listed), len(board.figures) - 1)].base})
        else:
            listed += [one] if isinstance(one, dict) else one.cells()
    gaps = {
        place: (math.hypot(cells["x"] - x, cells["y"] - y) - board.radius - size * figure.base / 2) * scale
        for place, (cells, figure) in enumerate(zip(listed, board.figures, strict=False))
        if {"x", "y"} <= cells.keys() and (cells["x"], cells["y"]) != (x, y) and not figure.corners
    }
    for gap in sorted({round(gap, 4) for gap in gaps.values() if abs(gap) < _REACH}, key=abs):
        if setting and abs(gap) < _TOUCHING:
            continue
        alike = [place for place in gaps if round(gaps[place], 4) == gap]
        outward = -1 if gap > 1e-6 else 1

        def shifted(millimetres: float, alike: list[int] = alike, outward: int = outward) -> Changes:
            moves = dict.fromkeys(alike, outward * millimetres / scale)
            return {table: [_pushed(cells, x, y, moves.get(place, 0)) for place, cells in enumerate(listed)]}

        if jump := _jump(probe, shifted, measure):
            first, many = listed[alike[0]], len(alike) > 1
            who = f"{len(alike)} figures, such as the one at" if many else "the figure at"
            base = board.figures[alike[0]].base
            who += f" ({round(first['x'], 4):g}, {round(first['y'], 4):g})"
            who += f" on a {base * scale:.4g} mm base" if base and size else ""
            who += "," if many else ""
            blast = f"a blast {2 * board.radius:g} {rule.unit} across on the aim point"
            verbs = ("misses", "miss") if outward < 0 else ("is caught by", "are caught by")
            verb = verbs[many]
            margin = "with nothing to spare" if abs(gap) < _TOUCHING else f"by {_mm(abs(gap))}"
            rest = f"{who} {verb} {blast} {margin}. Just {'inside' if outward < 0 else 'outside'} it, {jump.effect}."
            return probe.finding(KNIFE_EDGE, table, setting, rest)
    return None


def _pushed(cells: Mapping[str, Any], x: float, y: float, by: float) -> Mapping[str, Any]:
    """A figure moved straight away from (x, y)."""
    if not by:
        return cells
    stretch = 1 + by / math.hypot(cells["x"] - x, cells["y"] - y)
    return dict(cells) | {"x": x + (cells["x"] - x) * stretch, "y": y + (cells["y"] - y) * stretch}


def _in_a_length(probe: Probe, measure: Measure) -> Finding | None:
    rule, scale = probe.rule, float(MILLIMETRES[probe.rule.unit])
    lengths = {
        name: n.value for name, n in perturb.adjustable(rule).items() if n.kind == "length" and n.value is not None
    }
    aim, seen = (rule.roles["aim_x"], rule.roles["aim_y"]), []

    def shifted(name: str, sign: int) -> Callable[[float], Changes]:
        return lambda millimetres: {name: lengths[name] + sign * millimetres / scale}

    for name, sign in product(lengths, (1, -1)):
        if lengths[name] or name in aim:  # zero switches it off
            first = islice(_steps(probe, shifted(name, sign), measure), 1)
            seen += [(round(low, 2), name, sign) for low, _, _ in first]
    for _, name, sign in sorted(seen, key=lambda one: one[0]):
        if jump := _jump(probe, shifted(name, sign), measure):
            break
    else:
        return None
    amount = "the least bit" if jump.millimetres < _TOUCHING else _mm(jump.millimetres)
    now = rule.numbers[name].text
    sentence = f"{name} is {now}, on a knife edge: with {amount} {'more' if sign > 0 else 'less'}, {jump.effect}."
    if name in aim:
        way = (("west", "east"), ("south", "north"))[aim.index(name)][sign > 0]
        sentence = f"The aim is on a knife edge: {amount} further {way}, {jump.effect}."
    return Finding(KNIFE_EDGE, name, sentence, {})


def _jump(probe: Probe, shifted: Callable[[float], Changes], measure: Measure) -> _Jump | None:
    """The first step that a close look bears out."""
    for low, high, outcome in _steps(probe, shifted, measure):
        sign, before, after = probe.gap(shifted(low), shifted(high), outcome)
        if sign:
            was, now = side_by_side(before, after)
            return _Jump(low, f"“{heading(outcome, probe.rule)}” goes from {was} to {now}")
    return None


def _steps(
    probe: Probe, shifted: Callable[[float], Changes], measure: Measure
) -> Iterator[tuple[float, float, Measure]]:
    """Where, within a millimetre, the measure and then each outcome seems to change all at once."""
    start, end = probe.result(shifted(0)), probe.result(shifted(_REACH))
    if start is None or end is None or start.tally.rows == end.tally.rows:
        return

    def leap(outcome: Measure, ends: tuple[float, float]) -> float:
        return _leap(probe.result(shifted(ends[0])), probe.result(shifted(ends[1])), outcome)

    for outcome in _figures(start, measure):
        low, high, least = 0.0, _REACH, _REACH / 2**_HALVINGS
        if leap(outcome, (low, high)) and leap(outcome, (low, least)):  # the commonest edge: something just touches
            high = least
        while high - low > 1.5 * least and leap(outcome, (low, high)):
            middle = (low + high) / 2
            low, high = max((low, middle), (middle, high), key=partial(leap, outcome))
        if leap(outcome, (low, high)):
            yield low, high, outcome


def _figures(result: Result, measure: Measure) -> Iterator[Measure]:
    """The measure, and then each outcome. One that is in words gives the chance of each word."""
    for outcome in dict.fromkeys([measure, *map(Measure, result.rule.outcomes)]):
        words = result.reader(outcome).words.values()
        yield from [Measure(f"{outcome.of} == {word}", outcome.given) for word in words] or [outcome]


def _leap(old: Result | None, new: Result | None, outcome: Measure) -> float:
    """The size of a change, or 0 if it is too small to matter."""
    if old is None or new is None:
        return 0
    before, after = old.mean(outcome).value, new.mean(outcome).value
    size = abs(after - before)
    return size if size >= max(_SHARE * max(abs(before), abs(after)), _LEAST) else 0
