"""Where a shot lands: on its aim, or after one or more scatters."""

from collections.abc import Iterator
from fractions import Fraction

import blastodds as bo
from blastodds.games.generic.boards import GRIDS, Board, Cell, Grid, cell_at, moves

FINE = Fraction(1, 127 * 63 * 10**6)  # of an inch: millimetres, thirds and sixteenths are all whole numbers of it


class Drift(bo.Numbers):
    shots: int = bo.set_up(
        1,
        "Shots a turn at the same aim, each landing by its own rolls",
        low=1,
        high=100,
        says="each turn has {} shot{s}",
    )
    hit: bo.Chance = bo.assumed(
        "1/3",
        "Chance that a shot stays on its aim",
        plausible=["1/6", "1/2"],
        label="chance to land on the aim",
        says="a shot lands on its aim with chance {}",
    )
    drift: bo.Roll = bo.assumed(
        "2d6", "How far a miss scatters", plausible=["d6"], label="scatter roll", says="a miss scatters {}"
    )
    drift_step: bo.Length = bo.set_up(1, "The length of one point of that roll", low=0)
    reduce: bo.Length = bo.set_up(
        0,
        "Taken off each scatter, down to 0, as for the firer's skill",
        label="scatter taken off",
        says="{} comes off each scatter",
    )
    directions: bo.Directions = bo.set_up("any", "Evenly spaced ways to scatter; a grid has its own")
    scatters: int = bo.set_up(1, "Times that a miss scatters, with fresh rolls each time", low=1, high=100)
    max_drift: bo.Length | None = bo.set_up(
        None, "The furthest that a shot moves in all", low=0, label="longest scatter"
    )
    max_drift_share: bo.Chance | None = bo.set_up(None, 'The same cap as a share of distance, such as "1/2"')
    distance: bo.Length = bo.set_up(12, "From the firer to the aim; only max_drift_share uses it", low=0)
    aim_x: bo.Length = bo.set_up(0, "The point aimed at, east")
    aim_y: bo.Length = bo.set_up(0, "The point aimed at, north")
    aim_column: int | None = bo.set_up(None, "On a grid, the cell aimed at, in place of aim_x")
    aim_row: int | None = bo.set_up(None, "On a grid, the cell aimed at, in place of aim_y")
    board: Board = bo.set_up("open", "Open ground, or a grid on which lengths count cells")

    cap: float = bo.derived()
    on_grid: bool = bo.derived()
    in_open: bool = bo.derived()
    # On a grid a shot's offset is kept in whole ticks, so that two routes to one cell agree to the last bit.
    tick_x: float = bo.derived(1.0)
    tick_y: float = bo.derived(1.0)
    first_way: float = bo.derived(0.0)

    def prepare(self) -> None:
        share = None if self.max_drift_share is None else self.max_drift_share * self.distance
        self.cap = min((cap for cap in (self.max_drift, share) if cap is not None), default=1e300)
        self.on_grid, self.in_open = self.board != Board.OPEN, self.board == Board.OPEN
        self.grid = GRIDS.get(self.board)
        if self.aim_column is None and self.aim_row is None:
            return
        if not self.grid:
            raise bo.RuleError("aim_column and aim_row name a cell, but board is open. Choose a grid, or use aim_x.")
        if self.aim_column is None or self.aim_row is None or self.aim_x or self.aim_y:
            raise bo.RuleError("The aim needs either an aim_column and an aim_row, or an aim_x and an aim_y.")
        self.aim_x, self.aim_y = self.grid.centre((self.aim_column, self.aim_row))

    def cannot_matter(self) -> Iterator[str]:
        if self.max_drift_share is None:
            yield "distance"
        yield from ("aim_column", "aim_row") if self.aim_column is None else ("aim_x", "aim_y")
        if self.on_grid:
            yield "directions"

    def aim_on(self, grid: Grid) -> Cell:
        """Count the drift in cells, and move the aim to the centre of its cell."""
        ways = moves(grid)
        if self.directions not in (0, len(ways)):
            raise bo.RuleError(
                f'directions is {self.directions}, but a {self.board.word} board has {len(ways)}. Leave it as "any".'
            )
        for name, length in ("drift_step", self.drift_step), ("reduce", self.reduce):
            if length % 1:
                raise bo.RuleError(f"{name} is {length:g}. On a grid it must be a whole number of cells.")
        self.cap = (self.cap + 1e-9) // 1
        self.tick_x, self.tick_y = (min(abs(part) for part in axis if part) for axis in zip(*ways, strict=True))
        self.directions, self.first_way = len(ways), 0.5 if self.board == Board.HEX else 0.0
        aim = cell_at(grid, self.aim_x, self.aim_y)
        self.aim_x, self.aim_y = grid.centre(aim)
        return aim


class Landing(bo.State):
    moved: bo.Length = bo.outcome(0, "How far the last shot travelled from its aim, along its path", resolution=FINE)
    on_target: int = bo.outcome(0, "Shots that ended on the aim")
    x: bo.Length = 0
    y: bo.Length = 0
    missed: bool = bo.scratch(False)
    leg: bo.Length = 0
    off_x: float = 0
    off_y: float = 0


def fire(dice: bo.Dice, n: Drift, s: Landing, shot: int) -> None:
    s.x, s.y, s.moved = n.aim_x, n.aim_y, 0.0
    s.missed = not dice.chance(n.hit)


def drift_by(dice: bo.Dice, n: Drift, s: Landing, roll: bo.Roll, reduce: float) -> None:
    rolled = dice.draw(roll) if s.missed else 0
    s.leg = max(min(rolled * n.drift_step - reduce, n.cap - s.moved), 0.0) if s.missed else 0.0
    s.moved += s.leg


def roll_drift(dice: bo.Dice, n: Drift, s: Landing, shot: int, scatter: int) -> None:
    drift_by(dice, n, s, n.drift, n.reduce)


def move(dice: bo.Dice, n: Drift, s: Landing, shot: int, scatter: int) -> None:
    east, north = dice.scatter(s.leg, n.directions)
    s.off_x, s.off_y, s.leg = s.off_x + east, s.off_y + north, 0.0


def move_on_grid(dice: bo.Dice, n: Drift, s: Landing, shot: int, scatter: int) -> None:
    east, north = bo.heading((dice.d(n.directions) - 1 + n.first_way) / n.directions)
    s.off_x += s.leg * round(east / n.tick_x)
    s.off_y += s.leg * round(north / n.tick_y)
    s.leg = 0.0


def is_on_aim(s: Landing) -> bool:
    return abs(s.off_x) + abs(s.off_y) <= 1e-9


def land(dice: bo.Dice, n: Drift, s: Landing, shot: int) -> None:
    s.on_target += is_on_aim(s)
    s.x, s.y, s.off_x, s.off_y = n.aim_x + s.off_x * n.tick_x, n.aim_y + s.off_y * n.tick_y, 0.0, 0.0
