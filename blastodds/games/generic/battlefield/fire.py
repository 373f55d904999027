"""Burning terrain, by the rules of `burning_terrain`."""

import blastodds as bo
from blastodds.games.burning_terrain import spreading
from blastodds.games.burning_terrain.burning import danger
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.casualties import wound
from blastodds.games.generic.battlefield.rows import OUT, Marker, Piece, Unit
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import holds
from blastodds.games.warstrike import hits


def fire_hurts(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """Each model takes one hit from the strongest fire that holds the unit's point. What would kill takes one wound."""
    heat = 0
    for piece in n.pieces:
        if piece.heat > heat and holds(piece, unit.east, unit.north):
            heat = piece.heat
    if heat:
        save, kill = danger(n, heat, unit.armour, unit.enclosed, unit.toughness)
        if unit.wounds == 1:
            unit.shot_down += dice.binomial(unit.left, (10 - max(save, 0)) * kill / 100)
        else:
            for model in unit.places:
                if model.place < unit.left:
                    wound(unit, model, int(hits.falls(dice, save, kill)))


def has_fuel(piece: Piece) -> bool:
    return (piece.fuel == 0) | (piece.turns_burnt < piece.fuel)


def light(s: Battle, piece: Piece, heat: int) -> None:
    if heat >= 0:
        s.burnt += not piece.has_burnt
        piece.heat, piece.has_burnt = heat, True


def ignite(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, shot: int) -> None:
    """A piece that smoulders, or has gone out, can be lit again."""
    if marker.weapon.incendiary and s.goes_off:
        x, y = (marker.at_x, marker.at_y) if marker.weapon.from_muzzle else (s.blast_x, s.blast_y)
        for piece in n.pieces:
            if (piece.heat <= 0) & has_fuel(piece) & holds(piece, x, y):
                light(s, piece, spreading.ignition(dice, n, piece.terrain))


def spread(dice: bo.Dice, n: Armies, s: Battle, piece: Piece) -> None:
    """Only a piece that has never burnt can catch from another."""
    for source in piece.neighbours:
        if (source.heat >= 0) & (not piece.has_burnt) & (not piece.is_reached):
            piece.is_reached = spreading.reaches(dice, n, source.heat, source, piece)


def burn(dice: bo.Dice, n: Armies, s: Battle, piece: Piece) -> None:
    if piece.heat >= 0:
        piece.turns_burnt += piece.fuel > 0
        piece.heat = max(spreading.burns(dice, n, piece), OUT) if has_fuel(piece) else OUT
    elif piece.is_reached:
        light(s, piece, spreading.catches(dice, n, piece))
    piece.is_reached = False
