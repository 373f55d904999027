"""Any game's weapons, and a battle fought with them, described by numbers alone. Lengths are in inches."""

from blastodds.games.generic.barrage import blast
from blastodds.games.generic.battlefield.rows import Unit, Weapon
from blastodds.games.generic.battlefield.turn import battle
from blastodds.games.generic.either import weapon
from blastodds.games.generic.volley import attack

__all__ = ["Unit", "Weapon", "attack", "battle", "blast", "weapon"]
