"""How a battle's time and memory grow."""

from measuring import at_most, in_a_process, rates, rounded, simulating
from memory import peak

import blastodds as bo


def lines(count):
    """Two lines of squads that close, throw and run, with a burning wood for each pair of files."""
    squad = {"models": 8, "carries": "rifle, 2 grenade", "orders": "close", "on_grenade": "run"}
    files = [10 * (file - (count - 1) / 2) for file in range(count)]
    units = [squad | {"side": side, "x": x, "y": y} for side, y in (("red", -15), ("blue", 15)) for x in files]
    pieces = [{"x": x + 2, "y": 3, "size": 5, "alight": True} for x in files[::2]]
    return bo.load("generic.battle").using(units=units, pieces=pieces, morale="d10 <= 7", objective={"x": 0, "y": 0})


def after_battles(trials):
    simulating(lines(10), threads=None)(trials)
    return peak()


def rows():
    """Six turns with ten units a side, beside two. There are 5 times the units, and 25 times the pairs to measure"""
    yield "What", "Measured", "Ratio", "Target"
    two, ten = rates(simulating(lines(2)), simulating(lines(10)), seconds=0.5)
    yield "Games a second", f"{rounded(ten)} against {rounded(two)}", *at_most(two / ten, 10)
    _, few, many = (in_a_process(after_battles, trials) for trials in (1, 10**4, 10**6))
    yield "Peak memory of 10⁶ games against 10⁴", f"{many:.0f} MB against {few:.0f} MB", *at_most(many / few, 1.25)
