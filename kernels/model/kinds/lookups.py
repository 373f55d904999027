"""The kinds of number that are tables of two columns: look-up tables and range bands."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from blastodds.kernels.dice.bands import Band, spans, with_zero_on_top
from blastodds.kernels.dice.rolls import RangeBands, Roll, Table
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import record, values
from blastodds.kernels.inputs.values import Unreadable
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.kinds.rolled import RollKind, drawn_layout
from blastodds.kernels.model.kinds.simple import TextKind
from blastodds.kernels.model.layout import Many, Record

if TYPE_CHECKING:
    from blastodds.kernels.inputs.tables.lookups import Pairs

_OTHER_NAMES = {("d{0..9}", "d10"), ("d{0..9}", "1d10"), ("d{0..9}", "w10"), ("d{0..9}", "1w10")}
_USUAL_DICE = {(1, sides): f"D{sides}" for sides in (3, 4, 6, 8, 10, 12, 20, 30, 100)}
_USUAL_DICE |= {(count, count * sides): f"{count}D{sides}" for count in (2, 3, 4) for sides in (4, 6, 8, 10)}
_USUAL_DICE |= {(11, 66): "D66", (0, 9): "D10", (0, 99): "D100"}


def _pairs(source: object, results: Kind, context: Context, *, by_distance: bool = False) -> "Pairs":
    """The rows of a two-column table, each with its place and its result read."""
    from blastodds.kernels.inputs.tables.lookups import read_pairs

    def fits(cell: object, unit: str) -> bool:
        with suppress(Unreadable, RuleError):
            results.read_result(cell, unit, Context(context.name, context.unit))
            return True
        return False

    pairs = read_pairs(source, name=context.name, fits=fits, by_distance=by_distance)
    for at, (where, key, result) in enumerate(pairs):
        with values.reading(f"{where}: the result", result):
            pairs[at] = where, key, results.read_result(result, pairs.unit, context)
    context.note(source, pairs.remarks)
    return pairs


class TableKind(Kind):
    """`usual` is the rule's own table, whose dice and words a replacement keeps unless it says otherwise."""

    name = "table"

    def __init__(self, of: Kind, usual: Table[Any] | None) -> None:
        self.of, self.usual = of, usual
        self.roll = usual.roll if usual else None
        if of.layout:
            look_up = ("_filled", Many("bool")), ("_cells", Many(of.layout))
            self.layout = Record("Table", (*drawn_layout(of.layout), ("_first", "int"), *look_up), Table)

    def read(self, value: Any, context: Context) -> Table[Any]:
        """A Table; its rows, to be rolled as before; or `{"roll": "2d6", "rows": …}`."""
        if isinstance(value, Table):
            bands = [band._replace(result=self.of.read(band.result, context)) for band in value.bands]
            return Table(value.roll or self.roll, bands, context.name)
        roll = None
        if isinstance(value, Mapping) and "roll" in value and not isinstance(value["roll"], list):
            value = dict(value)
            if (named := value.pop("roll")) is not None:
                roll = _dice(named, context)
        if isinstance(value, Mapping) and value.keys() == {"rows"}:
            value = value["rows"]
        pairs = _pairs(value, self.of, context)
        name = f"{context.name}, {', '.join(map(record.own_name, context.files))}," if context.files else context.name
        bands = self._in_usual_words(_bands(pairs), name, context)
        if self.usual and not self.roll:  # it is only ever looked up, so a heading's dice are not rolled
            return Table(roll, bands, name)
        roll = roll or self._headed(pairs.heading, name, context) or self._usual_roll(bands, pairs.title, name, context)
        if roll:
            bands = with_zero_on_top(bands, roll.totals)
        elif len(pairs) > 1 and values.tidy(pairs[-1][1]) in ("0", "00"):  # the dice are not known yet
            bands = with_zero_on_top(bands, range(1, min(int(max(_ends(bands))) + 2, 1002)))
        return Table(roll, bands, name)

    def _headed(self, heading: str, name: str, context: Context) -> Roll | None:
        """A heading names the dice, unless it is the game's own name for them, as D10 is for a die marked 0 to 9."""
        from blastodds.kernels.inputs.tables.keys import dice_in

        with values.reading(f"In {name.removesuffix(',')}, the heading of the rolls", heading):
            dice, modified = dice_in(heading)
        if not dice:
            return None
        if modified:
            context.remarks.append(f"{name} is headed {shown(heading)}, and adds no modifier of its own to {dice}.")
        return self.roll if (str(self.roll), dice) in _OTHER_NAMES else _dice(dice, context)

    def _usual_roll(self, bands: Sequence[Band], title: str, name: str, context: Context) -> Roll | None:
        """The rule's own dice, unless the rows are plainly for others: those in the title, or some not named."""
        ends = _ends(bands)
        if not (self.usual and self.roll and ends):
            return self.roll
        span, rolled = (min(ends), max(ends)), (self.roll.totals[0], self.roll.totals[-1])
        if span == rolled:
            return self.roll
        with suppress(RuleError):  # A title may speak of dice that are not the table's.
            titled = self._headed(title, name, replace(context, remarks=[]))
            if titled and titled.totals[0] <= span[0] and span[1] <= titled.totals[-1]:
                if titled.odds != self.roll.odds:
                    context.remarks.append(f"{name} is rolled on {titled}, as its title says.")
                return titled
        usual_ends = _ends(self.usual.bands)
        is_in_reach = rolled[0] <= span[0] and span[1] <= rolled[1]
        if is_in_reach or span in ((min(usual_ends), max(usual_ends)), (0, rolled[1] - 1)):
            return self.roll
        # An open end is the mark of a table for a roll with modifiers, unless it runs as far as a D20 or a D100.
        starts_open, ends_open = min(band.low for band in bands) < span[0], max(band.high for band in bands) > span[1]
        if span[1] in (20, 100) and (span[0] == 1 or (starts_open and not ends_open)):
            meant = _USUAL_DICE[1, span[1]]
        else:
            meant = "" if starts_open or ends_open else _USUAL_DICE.get(span, "")
        if meant:
            raise RuleError(
                f"{name} has rows from {span[0]} to {span[1]}, but its dice are {self.roll}, which run from "
                f'{rolled[0]} to {rolled[1]}. Head the rolls with the dice that you mean, such as "{meant}", '
                'or give them as its "roll".'
            )
        context.remarks.append(
            f"{name} names no dice, so it keeps {self.roll}, though its rows run from {span[0]} to {span[1]}."
        )
        return self.roll

    def _in_usual_words(self, bands: list[Band], name: str, context: Context) -> list[Band]:
        """Steps compare text results with the rule's own words, so "Hit" must become its "hit"."""
        if not (self.usual and isinstance(self.of, TextKind)):
            return bands
        own = {band.result for band in self.usual.bands}
        spelt = {values.tidy(word): word for word in sorted(own)}
        bands = [
            band if band.result in own else band._replace(result=spelt.get(values.tidy(band.result), band.result))
            for band in bands
        ]
        if new := list(dict.fromkeys(shown(band.result) for band in bands if band.result not in own)):
            context.remarks.append(f"{name} has {listed(new)}, which the rule's own table does not.")
        return bands

    def plain(self, value: Any) -> dict[str, Any]:
        rows = {band.label: self.of.plain(band.result) for band in value.bands}
        return {"roll": value.roll and str(value.roll), "rows": rows}

    def show(self, value: Any, unit: str) -> str:
        rolls: dict[str, list[str]] = {}
        for band in value.bands:
            rolls.setdefault(self.of.show(band.result, unit), []).append(band.label)
        rows = "; ".join(f"{', '.join(labels)}: {result}" for result, labels in rolls.items())
        return f"on {value.roll}, {rows}" if value.roll else rows


def _dice(named: object, context: Context) -> Roll:
    """A table's dice come from a rulebook, so how a dice roller would read D66 or D% needs no remark."""
    return RollKind().read(named, replace(context, remarks=[]))


def _bands(pairs: "Pairs") -> list[Band]:
    bands = []
    for where, rolls, result in pairs:
        with values.reading(f"{where}: the roll", rolls):
            bands += [Band(low, high, result) for low, high in spans(rolls)]
    return bands


def _ends(bands: Sequence[Band]) -> list[int]:
    return [int(end) for band in bands for end in band[:2] if math.isfinite(end)]


class RangeBandsKind(Kind):
    name = "bands"

    def __init__(self, of: Kind) -> None:
        self.of = of

    def read(self, value: Any, context: Context) -> RangeBands[Any]:
        if isinstance(value, RangeBands):
            return RangeBands(
                {at: self.of.read(to, context) for at, to in value.edges.items()}, context.name, context.unit
            )
        pairs, edges, starts = _pairs(value, self.of, context, by_distance=True), {}, []
        for where, typed, result in pairs:
            with values.reading(f"{where}: the band", typed):
                start, edge, step = _distances(typed, pairs.key_unit, context.unit)
                if edge in edges or edge < 0:
                    raise Unreadable("Each band needs an upper edge of its own, from 0 up.")
            edges[edge] = result
            if start is not None:
                starts.append((where, typed, start, edge, step))
        if not edges:
            raise Unreadable("Give at least one band.")
        for where, typed, start, edge, step in starts:
            below = max((other for other in edges if other < edge), default=0)
            if not below - 1e-9 <= start <= below + step + 1e-9:
                fault = "overlaps the band before" if start < below else "leaves a gap"
                raise RuleError(f"{where}: the band {shown(typed)} {fault}. Start it at {below:g} {context.unit}.")
        return RangeBands(edges, context.name, context.unit)

    def plain(self, value: Any) -> dict[str, Any]:
        last = max([0.0, *filter(math.isfinite, value.edges)])
        texts = {edge: repr(edge).removesuffix(".0") for edge in [*value.edges, last]}
        texts[math.inf] = f"over {texts[last]}"
        return {texts[edge]: self.of.plain(result) for edge, result in value.edges.items()}

    def show(self, value: Any, unit: str) -> str:
        return "; ".join(
            f"{f'up to {edge:g} {unit}' if edge < math.inf else 'further'}: {self.of.show(to, unit)}"
            for edge, to in value.edges.items()
        )


def _distances(typed: object, heading_unit: str, unit: str) -> tuple[float | None, float, float]:
    """Where a band starts, if it says; its upper edge; and the size of one of the units in which it starts."""
    text = values.tidy(typed)
    start: str | None = None
    end: str | None = re.sub(r"^(?:up to|at most|<=|≤)|or less$", "", text)
    if both := re.fullmatch(r"(?:over |> ?)?([\d.].*?) ?(?:-|~|to |\.\.) ?(\d.*)", text):
        if not re.fullmatch(r"[\d.]+e", both[1]):  # 1e-05 is one number
            start, end = both[1], both[2]
    elif further := re.fullmatch(r"(?:over|above|more than|>=?|≥)(.+)|(.+?) ?(?:\+|or more)(.*)", text):
        start, end = further[1] or further[2] + further[3], None

    def own_unit(distance: str | None) -> str:
        return re.sub(r"^.*\d\.?", "", distance or "").strip()

    usual = own_unit(end) or own_unit(start) or heading_unit

    def length(distance: str) -> float:
        return values.length(distance if own_unit(distance) else f"{distance} {usual}", unit)

    edge = math.inf if end is None else length(end)
    if start is None:
        return None, edge, 0
    if length(start) > edge:
        raise Unreadable("Write the nearer edge first, as in 0-10.")
    return length(start), edge, length(f"1 {own_unit(start)}")
