"""Any game's weapons, described by numbers alone. Lengths are in inches."""

from blastodds.games.generic.barrage import blast
from blastodds.games.generic.either import weapon
from blastodds.games.generic.volley import attack

__all__ = ["attack", "blast", "weapon"]
