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


FARM = BATTLE.using(
    morale="d10 <= 7",
    spread="strength",
    units="""name,side,models,carries,orders,goal,on_grenade,in_fire
Rifles,red,8,"rifle, 2 smoke grenade",advance,Mill,,
Pioneers,red,6,"rifle, 4 molotov",close,,,
Tubes,red,2,1 with mortar,hold,,,
Guard,blue,10,rifle,hold,,run,leave
Militia,blue,7,"rifle, 2 grenade",advance,Well,throw_back,
""",
    weapons="""name,range,hit,kill,template,drift,fuse,incendiary,smoke
rifle,24,4+,6+,,,,,
grenade,8,4+,4+,3,3,1,,
molotov,10,4+,5+,2,3,1,yes,
smoke grenade,8,4+,,5,2,0,,2
mortar,48,5+,4+,3,d6,0,,
""",
    table="""scale: 3in
B: flammable, cover, name Barn
O: objective, name Mill
Q: objective, name Well
. . . . . . . . M .
B B B . . . . . . .
B G B f f . . w w w
B B B f f . . . . .
. . . . . . . . Q .
h h h . . . . . . .
. . . . . O . F F .
. . . . . . . . . .
. P . . . R . . . T
""",
)
