"""Where a shot lands: on its aim, or after one or more scatters."""

import math
from collections.abc import Iterator
from fractions import Fraction

import blastodds as bo
from blastodds.games.generic.boards import GRIDS, Board, Cell, Grid, cell_at, moves
from blastodds.games.generic.drifting import MOST_SHOTS, Drift, dealt_move, leg_of, stays

FINE = Fraction(1, 127 * 63 * 10**6)  # of an inch: millimetres, thirds and sixteenths are all whole numbers of it


class Aim(Drift):
    turns: int = bo.set_up(
        1, "Turns of firing at figures that stay where they are", low=1, high=100, says="it fires for {} turn{s}"
    )
    distance: bo.Length = bo.set_up(12, "From the firer to the aim; only max_drift_share uses it", low=0)
    aim_x: bo.Length = bo.set_up(0, "The point aimed at, east")
    aim_y: bo.Length = bo.set_up(0, "The point aimed at, north")
    aim_column: int | None = bo.set_up(None, "On a grid, the cell aimed at, in place of aim_x")
    aim_row: int | None = bo.set_up(None, "On a grid, the cell aimed at, in place of aim_y")
    board: Board = bo.set_up("open", "Open ground, or a grid on which lengths count cells")

    cap: float = bo.derived()
    on_grid: bool = bo.derived()
    in_open: bool = bo.derived()
    several_turns: bool = bo.derived()
    linked: bool = bo.derived()  # a shot depends on where an earlier one landed
    # On a grid a shot's offset is kept in whole ticks, so that two routes to one cell agree to the last bit.
    tick_x: float = bo.derived(1.0)
    tick_y: float = bo.derived(1.0)
    first_way: float = bo.derived(0.0)

    def prepare(self) -> None:
        self.settle_drift(self.turns)
        self.several_turns = self.turns > 1
        self.linked = self.barrage or (self.stays_on and self.several_turns)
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
        yield from (idle := list(self.idle_in_drifting()))
        if self.max_drift_share is None or "max_drift_share" in idle:
            yield "distance"
        yield from ("aim_column", "aim_row") if self.aim_column is None else ("aim_x", "aim_y")
        if self.on_grid:
            yield "directions"
        if self.turns == 1:
            yield "stays_on"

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
        self.lay_cards_on(ways)
        aim = cell_at(grid, self.aim_x, self.aim_y)
        self.aim_x, self.aim_y = grid.centre(aim)
        return aim

    def lay_cards_on(self, ways: list[tuple[float, float]]) -> None:
        for card in self.scatter_deck:
            east, north = max(ways, key=lambda way: (way[0] * card.east + way[1] * card.north) / math.hypot(*way))
            if card.length % 1:
                raise bo.RuleError(f"{card}: drift is {card.drift:g}. On a grid it must be a whole number of cells.")
            if card.length and abs(east * card.north - north * card.east) > 1e-6:
                bearings = ", ".join(map(str, sorted(round(math.degrees(math.atan2(*way))) % 360 for way in ways)))
                raise bo.RuleError(
                    f"{card}: direction is {card.direction:g}. A {self.board.word} board has {bearings}."
                )
            card.east, card.north = round(east / self.tick_x), round(north / self.tick_y)


class Landing(bo.State):
    moved: bo.Length = bo.outcome(0, "How far the last shot travelled from its aim, along its path", resolution=FINE)
    on_target: int = bo.outcome(0, "Shots that ended on the aim")
    x: bo.Length = 0
    y: bo.Length = 0
    turn: int = bo.scratch(0)  # from 0
    shots_fired: int = bo.scratch(MOST_SHOTS)
    dealt: int = bo.scratch(0)
    found_range: bool = bo.scratch(False)
    ranged_in: bool = bo.scratch(False)  # found in an earlier turn
    first_x: float = 0  # a barrage's first shot, from the aim
    first_y: float = 0
    missed: bool = bo.scratch(False)  # the rest are of the shot in hand
    goes_off: bool = bo.scratch(False)
    leg: bo.Length = 0
    off_x: float = 0
    off_y: float = 0


def count_shots(dice: bo.Dice, n: Aim, s: Landing) -> None:
    if n.salvo is not None:
        s.shots_fired = dice.draw(n.salvo)


def fire(dice: bo.Dice, n: Aim, s: Landing, shot: int) -> None:
    s.missed = s.goes_off = False
    if shot < s.shots_fired:
        s.x, s.y, s.moved, s.off_x, s.off_y = n.aim_x, n.aim_y, 0.0, s.first_x, s.first_y
        if n.by_dice and n.several_turns:
            s.missed = not stays(dice, n, s.turn, shot, s.ranged_in)
        elif n.by_dice:  # a chance that is the same in every trial is quicker
            s.missed = not stays(dice, n, 0, shot, s.ranged_in)
        else:
            s.missed = not s.ranged_in


def roll_drift(dice: bo.Dice, n: Aim, s: Landing, shot: int, scatter: int) -> None:
    s.leg = leg_of(dice, n, shot, n.cap - s.moved) if s.missed else 0.0
    s.moved += s.leg


def move(dice: bo.Dice, n: Aim, s: Landing, shot: int, scatter: int) -> None:
    east, north = dice.scatter(s.leg, n.directions)
    s.off_x, s.off_y, s.leg = s.off_x + east, s.off_y + north, 0.0


def move_on_grid(dice: bo.Dice, n: Aim, s: Landing, shot: int, scatter: int) -> None:
    east, north = bo.heading((dice.d(n.directions) - 1 + n.first_way) / n.directions)
    s.off_x += s.leg * round(east / n.tick_x)
    s.off_y += s.leg * round(north / n.tick_y)
    s.leg = 0.0


def deal_card(dice: bo.Dice, n: Aim, s: Landing, shot: int) -> None:
    if s.missed:
        east, north, s.moved, s.dealt = dealt_move(dice, n, s.dealt, n.cap)
        s.off_x, s.off_y = s.off_x + east, s.off_y + north


def is_on_aim(s: Landing) -> bool:
    return abs(s.off_x) + abs(s.off_y) <= 1e-9


def spot(dice: bo.Dice, n: Aim, s: Landing, shot: int) -> None:
    """Only the first shot of a barrage finds the range, as the rest are not aimed."""
    if n.stays_on & is_on_aim(s) & (shot < s.shots_fired) & ((shot == 0) | (not n.barrage)):
        s.found_range = True
    if n.barrage & (shot == 0):
        s.first_x, s.first_y = s.off_x, s.off_y


def land(dice: bo.Dice, n: Aim, s: Landing, shot: int) -> None:
    if shot < s.shots_fired:
        s.on_target += is_on_aim(s)
        s.x, s.y = n.aim_x + s.off_x * n.tick_x, n.aim_y + s.off_y * n.tick_y
        s.goes_off = not dice.chance(n.dud)
    s.off_x, s.off_y, s.missed = 0.0, 0.0, False


def end_turn(dice: bo.Dice, n: Aim, s: Landing) -> None:
    s.turn, s.ranged_in, s.first_x, s.first_y, s.shots_fired = s.turn + 1, s.found_range, 0.0, 0.0, MOST_SHOTS
