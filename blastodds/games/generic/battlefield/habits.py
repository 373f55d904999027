"""How each side plays, where a unit's own row does not say. These are what the sides pick among under best play."""

from typing import Any

import blastodds as bo
from blastodds.games.generic.battlefield.rows import AtEnd, InFire, OnFire, OnGrenade, Orders, Throws

HABITS = "orders", "on_grenade", "on_fire", "in_fire", "throws", "throws_at", "at_end"
DOES = {
    "orders": {"hold": "holds its ground", "advance": "advances on the objective", "close": "closes with the enemy"},
    "on_grenade": {
        "stand": "ignores a live grenade",
        "run": "runs from a live grenade",
        "push": "pushes past a live grenade",
        "dive": "dives on a live grenade",
        "throw_back": "throws a live grenade back",
    },
    "on_fire": {"through": "goes through a fire", "wait": "waits for a fire to die down", "round": "goes round a fire"},
    "in_fire": {"stay": "stays in terrain that burns", "leave": "leaves terrain that burns"},
    "throws": {
        "always": "throws whenever it can",
        "when_safe": "throws only when it is safe",
        "never": "keeps the pin in",
    },
    "throws_at": {"enemy": "aims at the enemy", "objective": "aims at the objective"},
    "at_end": {"carry_on": "keeps to its orders in the last turn", "grab": "grabs objectives in the last turn"},
}


def fires(weapons: str) -> dict[str, str]:
    """The habits of throwing, as they are said of a mortar or a flamer."""
    uses = f"uses its {weapons}"
    return {"always": f"{uses} whenever it can", "when_safe": f"{uses} only when it is safe", "never": f"never {uses}"}


def orders(side: str) -> Any:
    return _habit(side, "orders", "orders", "hold, advance or close")


def on_grenade(side: str) -> Any:
    return _habit(side, "on_grenade", "answer to a grenade", "stand, run, push, dive or throw_back")


def on_fire(side: str) -> Any:
    return _habit(side, "on_fire", "answer to a fire in its way", "through, wait or round")


def in_fire(side: str) -> Any:
    return _habit(side, "in_fire", "answer to a fire where it stands", "stay or leave")


def throws(side: str) -> Any:
    return _habit(side, "throws", "use of grenades", "always, when_safe or never")


def at_end(side: str) -> Any:
    return _habit(side, "at_end", "last move", "carry_on or grab")


def spares(side: str) -> Any:
    note = f"A weapon that {side} carries and never uses"
    return bo.set_up("", note, label=f"{side}'s unused weapon", says=f"{side} never uses its {{}}")


def throws_at(side: str) -> Any:
    note = f"What {side} throws at: enemy, objective, or the name of a place"
    return bo.set_up("enemy", note, label=f"{side}'s aim", says=f"{side} throws at the {{}}")


def _habit(side: str, name: str, what: str, options: str) -> Any:
    """Its first option is the default."""
    default, clauses = next(iter(DOES[name])), {option: f"{side} {does}" for option, does in DOES[name].items()}
    return bo.set_up(default, f"{side.capitalize()}'s {what}: {options}", label=f"{side}'s {what}", says=clauses)


class Habits(bo.Numbers):
    red_orders: Orders = orders("red")
    blue_orders: Orders = orders("blue")
    red_on_grenade: OnGrenade = on_grenade("red")
    blue_on_grenade: OnGrenade = on_grenade("blue")
    red_on_fire: OnFire = on_fire("red")
    blue_on_fire: OnFire = on_fire("blue")
    red_in_fire: InFire = in_fire("red")
    blue_in_fire: InFire = in_fire("blue")
    red_throws: Throws = throws("red")
    blue_throws: Throws = throws("blue")
    red_throws_at: str = throws_at("red")
    blue_throws_at: str = throws_at("blue")
    red_at_end: AtEnd = at_end("red")
    blue_at_end: AtEnd = at_end("blue")
    red_spares: str = spares("red")
    blue_spares: str = spares("blue")
    close_to: bo.Length = bo.assumed(
        6, "How near a unit that closes comes to the enemy", low=0, plausible=[4, 8], says="a unit closes to {}"
    )
    fear: int = bo.assumed(
        3,
        "The least strength of fire that a unit waits for",
        low=0,
        plausible=[1, 5],
        says="a unit waits at Strength {}",
    )
