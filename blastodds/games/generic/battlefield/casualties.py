"""Setting up, taking off casualties, morale, and who has won."""

import blastodds as bo
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.game import Order, TieBreak
from blastodds.games.generic.battlefield.rows import SLACK, Army, Model, Unit
from blastodds.games.generic.battlefield.state import Battle, Winner
from blastodds.games.generic.battlefield.table import length


def deploy(dice: bo.Dice, n: Armies, s: Battle) -> None:
    for unit in n.units:
        unit.east = unit.to_east = unit.start_x
        unit.north = unit.to_north = unit.start_y
        unit.left = unit.models
    for gun in n.guns:
        gun.rounds = gun.stock
    for pouch in n.pouches:
        pouch.supply = pouch.stock
    for piece in n.pieces:
        if piece.alight:
            piece.heat, piece.has_burnt = n.start_strength, True
            s.burnt += 1


def initiative(dice: bo.Dice, n: Armies, s: Battle) -> None:
    red_first = dice.d(2) == 1 if n.sequence == Order.ROLLED else n.sequence == Order.RED_FIRST
    s.active, s.is_second = Army.RED if red_first else Army.BLUE, False


def change_sides(dice: bo.Dice, n: Armies, s: Battle) -> None:
    s.active, s.is_second = Army.BLUE if s.active == Army.RED else Army.RED, True


def acts(n: Armies, s: Battle, unit: Unit) -> bool:
    """It is on the table, and it is its side's turn."""
    return (unit.left > 0) & ((not n.in_turn) | (unit.side == s.active))


def wound(unit: Unit, model: Model, wounds: int) -> None:
    """A model that falls to a blast or a fire keeps its place until the ranks close."""
    model.lost = min(model.lost + wounds, unit.wounds)
    unit.blasted |= model.lost == unit.wounds


def close_ranks(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """Those who are shot fall from the rear. The survivors fill the first places, and take their wounds with them."""
    if (unit.shot_down == 0) & (not unit.blasted):
        return
    standing = max(unit.left - unit.shot_down, 0)
    if unit.blasted:
        stood, standing = standing, 0
        for model in unit.places:
            lost, model.lost = model.lost, 0
            if (model.place < stood) & (lost < unit.wounds):
                if lost:
                    unit.places[standing].lost = lost
                standing += 1
    if unit.side == Army.RED:
        s.red_lost += unit.left - standing
    else:
        s.blue_lost += unit.left - standing
    unit.shaken |= standing < unit.left
    unit.left, unit.shot_down, unit.blasted = standing, 0, False


def morale(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """A unit that lost a model this turn, and is at half strength or less, passes a check or flees."""
    is_tested = unit.shaken & (unit.left > 0) & (2 * unit.left <= unit.models)
    if unit.morale is not None and is_tested and not dice.chance(unit.morale):
        unit.left, unit.fled = 0, unit.left
    unit.shaken = False


def standing(n: Armies) -> tuple[int, int]:
    """The models that red and blue have on the table."""
    red = blue = 0
    for unit in n.units:
        red, blue = (red + unit.left, blue) if unit.side == Army.RED else (red, blue + unit.left)
    return red, blue


def is_over(n: Armies, s: Battle) -> bool:
    red, blue = standing(n)
    return (red == 0) | (blue == 0)


def victory(dice: bo.Dice, n: Armies, s: Battle) -> None:
    """The last side on the table wins; or else the one that holds more objectives, each by having more models near."""
    red, blue = standing(n)
    lead = float(red - blue)
    if red and blue:
        lead = 0.0
        for place in n.objective:
            edge = 0
            for unit in n.units:
                if length(unit.east - place.x, unit.north - place.y) <= place.reach + SLACK:
                    edge += unit.left if unit.side == Army.RED else -unit.left
            lead += min(max(edge, -1), 1)
    if n.tie_break == TieBreak.POINTS and lead == 0:
        for unit in n.units:
            lead += unit.points * (unit.left - unit.models if unit.side == Army.RED else unit.models - unit.left)
    s.winner = Winner.RED if lead > SLACK else Winner.BLUE if lead < -SLACK else Winner.DRAW
