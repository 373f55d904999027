"""A piece of terrain, and the state of a trial in which pieces burn."""

from blastodds.kernels.model.declarations import Declared, derived
from blastodds.kernels.model.kinds.annotations import Length
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.state import State, outcome, scratch

# The strength of a piece that is not alight: it has gone out, has no fuel left, or has never burnt.
OUT, SPENT, FRESH = -1, -2, -3
MOST = 100  # strength or fuel, each of which a kernel keeps in a byte


class Piece(Row):
    """Something that can burn. Subclass it to add columns.

    It is round, `size` across, unless it has a `width` (west to east) and a `depth`. `strength` is the fire's, or
    negative if it is not alight. `fuel` is how many more turns it can burn, or 0 for no limit.

    Example:
        >>> class Thicket(bo.Piece):
        ...     dry: bool = False
        >>> class Heath(bo.Numbers):
        ...     pieces: list[Thicket] = [{"x": 0, "y": 0, "size": 4, "dry": True}, {"x": 5, "y": 0, "size": 4}]
    """

    x: Length
    y: Length
    size: Length = Declared(0, low=0)  # type: ignore[assignment]
    width: Length = Declared(0, low=0)  # type: ignore[assignment]
    depth: Length = Declared(0, low=0)  # type: ignore[assignment]
    fuel: int = Declared(0, low=0, high=MOST)  # type: ignore[assignment]
    name: str = ""
    strength: int = derived(OUT)


class Blaze(State):
    """The state of a rule that uses `spread`. Subclass it to add fields.

    Its outcomes are `burnt`, `alight` and `reached`. Inside `at_piece`, `strength` is that of the row's piece.

    Example:
        >>> class Fire(bo.Blaze):
        ...     casualties: int = bo.outcome(0, "Models killed")
        >>> issubclass(bo.load("burning_terrain.spread").state, bo.Blaze)
        True
    """

    burnt: int = outcome(0, "Pieces that burn at some time, counting those that start alight")
    alight: int = outcome(0, "Pieces alight at the end")
    reached: bool = outcome(False, "The fire reaches the goal")
    strength: int = scratch(OUT)  # of the piece that `at_piece` is at

    _caught: int = 0
    _went_out: int = 0
    _fire: int = 0  # outside a kernel: which of the plan's fires this trial has
