"""How each side plays, where a unit's own row does not say. These are what the sides pick among under best play."""

from typing import Any

import blastodds as bo
from blastodds.games.generic.battlefield.rows import AtEnd, InFire, OnFire, OnGrenade, Orders, Throws

LABELS = {
    "orders": "orders",
    "on_grenade": "answer to a grenade",
    "on_fire": "answer to a fire in its way",
    "in_fire": "answer to a fire where it stands",
    "throws": "use of grenades",
    "at_end": "last move",
}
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


def habit(side: str, name: str) -> Any:
    """Its first option is the default."""
    (*options, last), what = DOES[name], LABELS[name]
    note = f"{side.capitalize()}'s {what}: {', '.join(options)} or {last}"
    clauses = {option: f"{side} {does}" for option, does in DOES[name].items()}
    return bo.set_up(options[0], note, label=f"{side}'s {what}", says=clauses)


def spares(side: str) -> Any:
    note = f"A weapon that {side} carries and never uses"
    return bo.set_up("", note, label=f"{side}'s unused weapon", says=f"{side} never uses its {{}}")


def throws_at(side: str) -> Any:
    note = f"What {side} throws at: enemy, objective, or the name of a place"
    return bo.set_up("enemy", note, label=f"{side}'s aim", says=f"{side} throws at the {{}}")


class Habits(bo.Numbers):
    red_orders: Orders = habit("red", "orders")
    blue_orders: Orders = habit("blue", "orders")
    red_on_grenade: OnGrenade = habit("red", "on_grenade")
    blue_on_grenade: OnGrenade = habit("blue", "on_grenade")
    red_on_fire: OnFire = habit("red", "on_fire")
    blue_on_fire: OnFire = habit("blue", "on_fire")
    red_in_fire: InFire = habit("red", "in_fire")
    blue_in_fire: InFire = habit("blue", "in_fire")
    red_throws: Throws = habit("red", "throws")
    blue_throws: Throws = habit("blue", "throws")
    red_throws_at: str = throws_at("red")
    blue_throws_at: str = throws_at("blue")
    red_at_end: AtEnd = habit("red", "at_end")
    blue_at_end: AtEnd = habit("blue", "at_end")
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
