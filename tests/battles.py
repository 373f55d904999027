"""Small battles for the tests."""

import blastodds as bo

BATTLE = bo.load("generic.battle")
RIFLE = {"name": "rifle", "range": 24, "hit": 0.5, "kill": 0.25}
GRENADE = {
    "name": "grenade",
    "range": 8,
    "hit": 0.5,
    "kill": 0.3,
    "template": 3,
    "drift": 3,
    "directions": 8,
    "fuse": 1,
}
BOMB = GRENADE | {"name": "bomb", "hit": 1, "kill": 1}  # it catches three of a rank of five
LASER = {"name": "laser", "hit": 1, "kill": 1}


def red(y=-8, models=5, carries="", **columns):
    return {"name": "Reds", "side": "red", "x": 0, "y": y, "models": models, "carries": carries} | columns


def blue(y=0, models=5, carries="", **columns):
    return {"name": "Blues", "side": "blue", "x": 0, "y": y, "models": models, "carries": carries} | columns


def battle(*units, weapons=(RIFLE, GRENADE, BOMB, LASER), turns=1, **numbers):
    return BATTLE.using(units=list(units), weapons=list(weapons), turns=turns, **numbers)


def exactly(rule, measure):
    return bo.odds(rule, method="exact").mean(measure).value


def game(rule, trial=0):
    """The state as one game ends."""
    return bo.explain(rule, trial=trial).state


def places(rule, trial=0):
    state = game(rule, trial)
    return [(round(east, 6), round(north, 6)) for east, north in zip(state["east"], state["north"], strict=True)]
