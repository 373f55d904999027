"""The kernel that counts, piece by piece, the trials of a block in which a spreading fire has got there."""

from typing import Any

from blastodds.kernels.backends.fire_survey import POWERS
from blastodds.kernels.backends.native.driver import INTS
from blastodds.kernels.backends.native.fire import kernel
from blastodds.kernels.backends.native.fire.kernel import BYTES, FLAMES
from blastodds.kernels.backends.native.memory import BLOCK, part
from blastodds.kernels.fire.pieces import FRESH
from blastodds.kernels.model.layout import Many, Record

LAYOUT = Record(
    "Survey",
    (
        ("fire", Many(kernel.LAYOUT)),  # the one record of the fire's own kernel
        ("reached", BYTES),
        # `left` is the trials to go, and `seen` those of this block in which each piece has burnt so far.
        *((name, "int") for name in ("left", "turn")),
        ("seen", INTS),
        # Each turn's row in `alight`, or -1; and the places' pieces, one place after another.
        *((name, INTS) for name in ("row", "first", "members")),
        *((name, INTS) for name in ("powers", "alight", "places")),
    ),
    writable=True,
)


def run(m: Any) -> int:
    """Called as the turns begin, after each one, and once more when the trials have ended."""
    lanes, ended = min(m.left, BLOCK), m.turn == len(m.row)
    fire, turn = m.fire[0], m.turn - ended
    for k in range(fire.touched_count):
        piece = fire.touched[k]
        flames = part(fire.flames, piece * FLAMES)
        if m.seen[piece] < lanes:
            new = _count(flames, FRESH + 1, lanes) - m.seen[piece]
            m.seen[piece] += new
            for power in range(POWERS):
                m.powers[power * len(m.seen) + piece] += new
                new *= turn
        if ended:
            m.seen[piece] = 0
        elif m.row[turn] >= 0:
            m.alight[m.row[turn] * len(m.seen) + piece] += _count(flames, 0, lanes)
    m.turn += 1
    if ended:
        for place in range(len(m.places)):
            m.places[place] += _reaching(m, place, lanes)
        m.turn, m.left = 0, m.left - lanes
    return 0


def _count(cells: Any, least: int, lanes: int) -> int:
    found = 0
    for i in range(lanes):
        found += cells[i] >= least
    return found


def _reaching(m: Any, place: int, lanes: int) -> int:
    fire, reached = m.fire[0], m.reached
    for i in range(BLOCK):
        reached[i] = 0
    for k in range(m.first[place], m.first[place + 1]):
        if fire.is_touched[m.members[k]]:
            flames = part(fire.flames, m.members[k] * FLAMES)
            for i in range(BLOCK):
                reached[i] |= flames[i] != FRESH
    return _count(reached, 1, lanes)
