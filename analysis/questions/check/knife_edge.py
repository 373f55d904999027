"""A knife edge, where under a millimetre changes the answer. Halving the move tells a jump from a steep slope."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from blastodds.analysis.questions.check.probe import KNIFE_EDGE, Changes, Finding, Probe, opening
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
    cell = probe.rule.numbers.get("spacing")
    if not found and probe.nearby and cell and cell.table and (spacing := cell.value):
        rounder = [whole for whole in (math.floor(spacing) + 1, math.ceil(spacing) - 1) if whole]
        found = next(filter(None, (at_the_rim(probe, {"spacing": whole}, measure) for whole in rounder)), None)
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
            return Finding(KNIFE_EDGE, table, opening(probe.words(setting), rest), setting)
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
    found, aim = [], (rule.roles["aim_x"], rule.roles["aim_y"])
    for (name, value), sign in product(lengths.items(), (1, -1)):
        if not value and name not in aim:
            continue  # zero switches it off
        if jump := _jump(probe, lambda mm: {name: value + sign * mm / scale}, measure):  # noqa: B023 (used at once)
            found.append((jump, name, sign))
            if jump.millimetres < _TOUCHING:
                break
    if not found:
        return None
    jump, name, sign = min(found, key=lambda one: round(one[0].millimetres, 2))
    amount = "the least bit" if jump.millimetres < _TOUCHING else _mm(jump.millimetres)
    now = rule.numbers[name].text
    sentence = f"{name} is {now}, on a knife edge: with {amount} {'more' if sign > 0 else 'less'}, {jump.effect}."
    if name in aim:
        way = (("west", "east"), ("south", "north"))[aim.index(name)][sign > 0]
        sentence = f"The aim is on a knife edge: {amount} further {way}, {jump.effect}."
    return Finding(KNIFE_EDGE, name, sentence, {})


def _jump(probe: Probe, shifted: Callable[[float], Changes], measure: Measure) -> _Jump | None:
    """Where, within a millimetre, the measure or else some outcome changes all at once."""
    start, end = probe.result(shifted(0)), probe.result(shifted(_REACH))
    if start is None or end is None or start.tally.rows == end.tally.rows:
        return None
    for outcome in _figures(start, measure):
        low, high = 0.0, _REACH
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            if not _leap(probe.result(shifted(low)), probe.result(shifted(high)), outcome):
                break
            halves = (low, middle), (middle, high)
            low, high = max(halves, key=lambda ends: _leap(*(probe.result(shifted(mm)) for mm in ends), outcome))  # type: ignore[call-arg,arg-type]
        else:
            sign, before, after = probe.gap(shifted(low), shifted(high), outcome)
            if sign and _leap(probe.result(shifted(low)), probe.result(shifted(high)), outcome):
                was, now = side_by_side(before, after)
                return _Jump(low, f"“{heading(outcome, start.rule)}” goes from {was} to {now}")
    return None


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
