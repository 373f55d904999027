"""One battle replayed, as the things that happened in each turn.

They are read from what each step does to the fields that the rule declares, so a designer's own step is told too.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from blastodds.analysis.results.battlefield import SLACK, Battlefield, Fields
from blastodds.kernels import limits
from blastodds.kernels.backends.replay import Replay
from blastodds.kernels.geometry.grids import Point
from blastodds.kernels.model.plan_nodes import Call, Planned
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule

NOBODY = OUT = -1


class Cause(Enum):
    GUN, BLAST, FIRE, OTHER = auto(), auto(), auto(), auto()


class Act(Enum):
    DIVE, THROW_BACK, DROP = auto(), auto(), auto()


class Move(NamedTuple):
    """`ran` says that it gave up its shooting, and `threat` is a live marker that was thrown at it."""

    unit: int
    start: Point
    end: Point
    ran: bool
    threat: int | None
    fires: tuple[int, ...]  # the pieces alight


class Throw(NamedTuple):
    marker: int
    start: Point
    end: Point
    target: int


class Handling(NamedTuple):
    """A live marker that a unit dives on, throws back or drops. It lay at `start`, and now lies at `end`."""

    unit: int
    marker: int
    start: Point
    end: Point
    act: Act


class Blast(NamedTuple):
    """`way` is the direction in which it was sent. The losses and pins that follow it are its own."""

    marker: int
    aim: Point
    at: Point
    way: Point
    goes_off: bool


class Volley(NamedTuple):
    unit: int
    target: int
    start: Point
    end: Point
    obscured: bool


class Loss(NamedTuple):
    """A `killed` below 0 is a gain. `places` are where the fallen stood, and `step` is the name of what did it."""

    unit: int
    killed: int
    left: int
    places: list[Point]
    cause: Cause
    step: str


class Pin(NamedTuple):
    unit: int
    cause: Cause


class Morale(NamedTuple):
    """A test that it passed, or else how many models fled."""

    unit: int
    at: Point
    fled: int


class Burn(NamedTuple):
    piece: int
    was: int
    heat: int
    cause: Cause


Event = Move | Throw | Handling | Blast | Volley | Loss | Pin | Morale | Burn


@dataclass
class Turn:
    """`clouds` has the marker and the place of all smoke that lay at some time in it."""

    start: Fields
    end: Fields
    events: list[Event] = field(default_factory=list)
    clouds: set[tuple[int, Point]] = field(default_factory=set)


class Game(Replay):
    """`turns` are those that were played. Anything after the last is counted in it."""

    def __init__(self, rule: Rule, plan: Plan, trial: int, seed: int) -> None:
        self.table, self.turns = Battlefield(rule, plan), list[Turn]()
        super().__init__(plan, trial, seed, passes=limits.ROWS)
        if self.turns:
            self.turns[-1].end = self._fields()

    def _fields(self) -> Fields:
        state = vars(self._state)
        names = (name for name in self.table.roles.values() if name in state)
        return {name: list(state[name]) if name in self.plan.rows else state[name] for name in names}

    def _run(self, body: Sequence[Planned], path: int, items: tuple[Any, ...], where: tuple[str, ...]) -> None:
        if body is not (self.plan.turns or self.plan).body:
            return super()._run(body, path, items, where)
        self.turns.append(turn := Turn(start := self._fields(), start, clouds=set(self._clouds(start))))
        super()._run(body, path, items, where)
        turn.end = self._fields()
        return None

    def _step(self, call: Call, path: int, items: tuple[Any, ...], where: tuple[str, ...]) -> None:
        old, told = self._fields(), len(self.moments)
        super()._step(call, path, items, where)
        if self.turns:
            new, rolled = self._fields(), any(moment.rolls for moment in self.moments[told:])
            handed = dict(zip(call.items, items, strict=False))
            self.turns[-1].events += _Step(self.table, call, handed, old, new, rolled).events()
            self.turns[-1].clouds.update(self._clouds(new))

    def _clouds(self, fields: Fields) -> Iterator[tuple[int, Point]]:
        for marker, turns in enumerate(self.table.read(fields, "cloud", default=())):
            if turns:
                yield marker, self.table.point(fields, "cloud", marker)


@dataclass
class _Step:
    """One run of a step: the rows that it was `handed`, by table, and the fields before and after it."""

    table: Battlefield
    call: Call
    handed: dict[str | None, Any]
    old: Fields
    new: Fields
    rolled: bool

    def _row(self, role: str) -> Any:
        return self.handed.get(self.table.roles.get(role, ""))

    def _changed(self, *roles: str) -> list[int]:
        """The rows in which any of these fields has changed."""
        pairs = ([self.table.read(fields, role, default=()) for fields in (self.old, self.new)] for role in roles)
        return sorted({k for old, new in pairs if old != new for k in range(len(old)) if old[k] != new[k]})

    def _both(self, role: str, row: int) -> tuple[Any, Any]:
        return self.table.read(self.old, role, row), self.table.read(self.new, role, row)

    @property
    def _cause(self) -> Cause:
        if self._row("markers") is not None:
            return Cause.BLAST
        if self._row("guns") is not None:
            return Cause.GUN
        return Cause.FIRE if self.table.roles.get("heat") in self.call.reads else Cause.OTHER

    def events(self) -> Iterator[Event]:
        table, casualties = self.table, list(self._casualties())
        yield from self._moves()
        yield from self._markers()
        if (gun := self._row("guns")) is not None and (self.rolled or casualties):
            unit = gun.owner.index
            if (target := table.read(self.new, "target", unit, NOBODY)) != NOBODY:
                start, end = table.point(self.new, "unit", unit), table.point(self.new, "unit", target)
                yield Volley(unit, target, start, end, table.read(self.new, "obscured", unit))
        yield from casualties
        for unit in self._changed("pinned"):
            if table.read(self.new, "pinned", unit) > table.read(self.old, "pinned", unit):
                yield Pin(unit, self._cause)
        for unit in self._changed("shaken") if self.rolled else ():
            if table.read(self.old, "shaken", unit) and table.read(self.new, "left", unit):
                yield Morale(unit, table.point(self.new, "unit", unit), 0)
        for piece in self._changed("heat"):
            yield Burn(piece, *self._both("heat", piece), self._cause)

    def _moves(self) -> Iterator[Move]:
        table = self.table
        for unit in self._changed("unit_x", "unit_y"):
            start, end = table.point(self.old, "unit", unit), table.point(self.new, "unit", unit)
            if math.dist(start, end) > 1e-6 and table.read(self.new, "left", unit):
                threats = (k for k, at in enumerate(table.read(self.old, "thrown_at", default=())) if at == unit)
                fires = tuple(k for k, heat in enumerate(table.read(self.old, "heat", default=())) if heat > OUT)
                yield Move(unit, start, end, table.read(self.new, "ran", unit), next(threats, None), fires)

    def _markers(self) -> Iterator[Event]:
        table, unit, going_off = self.table, self._row("units"), self._row("markers")
        for marker in self._changed("live", "marker_x", "marker_y", "diver"):
            (was_live, is_live), owner = self._both("live", marker), table.markers[marker].owner
            start, end = table.point(self.old, "marker", marker), table.point(self.new, "marker", marker)
            if is_live and not was_live:
                target = table.read(self.new, "thrown_at", marker, NOBODY)
                yield Throw(marker, table.point(self.new, "unit", owner), end, target)
            elif is_live and unit is not None:
                if table.read(self.new, "diver", marker, NOBODY) != NOBODY:
                    yield Handling(unit.index, marker, start, end, Act.DIVE)
                elif math.dist(start, end) > SLACK:
                    is_dropped = unit.index == owner and end == table.point(self.new, "unit", owner)
                    yield Handling(unit.index, marker, start, end, Act.DROP if is_dropped else Act.THROW_BACK)
        if going_off is not None and table.roles.get("blast_x") in self.call.writes:
            aim, source = (table.point(self.new, name, going_off.index) for name in ("marker", "thrown_from"))
            at, way = table.point(self.new, "blast"), (aim[0] - source[0], aim[1] - source[1])
            yield Blast(going_off.index, aim, at, way, table.read(self.new, "goes_off", default=True))

    def _casualties(self) -> Iterator[Loss | Morale]:
        table = self.table
        is_wounding = bool(self._changed("wounds"))
        for index in range(len(table.units)) if is_wounding else self._changed("left", "shot_down", "fled"):
            unit, at = table.units[index], table.point(self.new, "unit", index)
            stood, stand = table.standing(self.old, index), table.standing(self.new, index)
            had_fled, have_fled = self._both("fled", index)
            fled = max(have_fled - had_fled, 0)
            if count := len(stood) - len(stand) - fled:
                gone = [k for k in stood if k not in stand][-count:] if count > 0 else []
                places = unit.models(at, len(unit.places) or 1)
                fallen = [places[min(k, len(places) - 1)] for k in gone]
                yield Loss(index, count, len(stand) + fled, fallen, self._cause, self.call.function.__name__)
            if fled:
                yield Morale(index, at, fled)
