"""The kernel of a spreading fire, as `kernels/fire/reference.py` describes it, for a block of trials at once.

A piece has a byte of strength and one of fuel for each trial, side by side, so each pass over them vectorises. It also
has a bit for each trial in which it is alight, and for each in which it can catch, so that two pieces' bits say at once
which trials have a try to make. Only pieces that are alight in some trial of the block, and their neighbours, are
visited. A piece's memory is first written when the fire comes near, so neither time nor memory follows the map's size.
"""

from typing import Any

from blastodds.kernels.backends.native.driver import INTS
from blastodds.kernels.backends.native.memory import BLOCK, FAULT, flagged, invoke, part
from blastodds.kernels.dice.stream import stream
from blastodds.kernels.fire.pieces import FRESH, MOST, OUT, SPENT
from blastodds.kernels.fire.reference import BURNS, CATCHES, TRIES, position
from blastodds.kernels.fire.steps import FireAction
from blastodds.kernels.model.layout import Many, Record

FLAMES = 2 * BLOCK + 64  # bytes of one piece; not a power of two, which would crowd the cache
_WORDS = BLOCK // 64  # of a bit for each trial
_ALIGHT, _OPEN, BITS = range(0, 3 * _WORDS, _WORDS)  # a piece's words
MARKS = 4  # where, among what a roll is handed, the words begin that say which trials roll
ABOUT = MARKS + _WORDS
_ANY = 127  # the most that a byte holds
_COUNTED = 120  # changes that a byte can count
# The rows of `work`: new strengths, and what has happened since the counts were flushed.
# They share an array so that LLVM can see that they do not overlap.
_NEW, _BURNT, _CAUGHT, _WENT_OUT, _AT_GOAL, WORK = range(0, 6 * BLOCK, BLOCK)

BYTES = Many("byte", writable=True)
LAYOUT = Record(
    "Blaze",
    (
        # The ground. `records` and `flames_at` are the addresses of piece 0's columns and bytes.
        *((name, INTS) for name in ("first", "linked", "keys", "strengths", "fuels", "goal", "lit")),
        *((name, "int") for name in ("relight", "records", "record_size", "flames_at")),
        # The rolls: each one's function, and what it is handed.
        *((name, INTS) for name in ("functions", "about", "bits")),
        *((name, "int") for name in ("columns", "numbers", "about_at", "work_at", "coming_at")),
        *((name, BYTES) for name in ("work", "flames", "coming")),
        # Lists of pieces, each with its length and a mark on each piece that is in it.
        *((name, INTS) for name in ("touched", "is_touched", "burning", "is_burning", "near", "place_near")),
        *((name, "int") for name in ("touched_count", "burning_count", "changes")),
        # The state's columns.
        *((name, INTS) for name in ("burnt", "alight", "reached", "strength", "caught", "went_out")),
    ),
    writable=True,
)


def run(m: Any, key: int, task: Any, index: Any) -> int:
    """`task` is a FireAction, and then a turn's three rolls, or the piece of each row of the `each` round it."""
    faults = 0
    if task[0] == FireAction.TURN:
        for roll in range(3):
            m.functions[roll] = task[1 + roll]
        faults = _turn(m, key)
    elif task[0] == FireAction.BEGIN:
        _begin(m)
    elif task[0] == FireAction.READ_STRENGTH:
        _read_strength(m, task[1 + index[0]])
    elif task[1 + index[0]] >= 0:
        faults = _write_strength(m, task[1 + index[0]])
    _flush_counts(m)
    return FAULT if faults else 0


def _begin(m: Any) -> None:
    for k in range(m.touched_count):
        m.is_touched[m.touched[k]] = 0
        m.is_burning[m.touched[k]] = 0
    m.touched_count, m.burning_count = 0, 0
    new = part(m.work, _NEW)
    for piece in m.lit:
        _touch(m, piece)
        _fill(new, m.strengths[piece])
        _ignite(m, piece, new)


def _read_strength(m: Any, piece: int) -> None:
    known = piece >= 0 and m.is_touched[piece] != 0
    flames, strength = part(m.flames, piece * FLAMES if known else 0), m.strength
    for i in range(len(strength)):
        strength[i] = max(flames[i], OUT) if known else OUT


def _write_strength(m: Any, piece: int) -> int:
    new, strength, faults = part(m.work, _NEW), m.strength, 0
    for i in range(len(strength)):
        new[i] = max(strength[i], OUT)
        faults += strength[i] > MOST
    _touch(m, piece)
    _set_strength(m, piece)
    _ignite(m, piece, new)
    return faults


def _turn(m: Any, key: int) -> int:
    """`coming` has a row for each piece that is `near`: first whether a try reached it, and then its strength."""
    faults, near, burning, bits, marks = 0, 0, m.burning_count, m.bits, part(m.about, MARKS)
    for k in range(burning):
        source = m.burning[k]
        for link in range(m.first[source], m.first[source + 1]):
            target, rolling = m.linked[link], 0
            _touch(m, target)
            for word in range(_WORDS):
                both = bits[source * BITS + _ALIGHT + word] & bits[target * BITS + _OPEN + word]
                marks[word] = both
                rolling |= both
            if rolling:
                known = m.place_near[target]
                m.near[near], m.place_near[target] = target, known if known else near + 1
                near += known == 0
                faults += _roll(m, key, TRIES, source, target, m.coming_at + (m.place_near[target] - 1) * BLOCK)
    for k in range(near):
        faults += _catch(m, key, m.near[k], k * BLOCK)
    m.burning_count = 0
    for k in range(burning):
        faults += _burn(m, key, m.burning[k])
    for k in range(near):
        piece, coming = m.near[k], part(m.coming, k * BLOCK)
        if m.place_near[piece] > 0:
            _ignite(m, piece, coming)
            _fill(coming, 0)
        m.place_near[piece] = 0
    return faults


def _catch(m: Any, key: int, piece: int, start: int) -> int:
    coming = part(m.coming, start)
    if not _flag(part(m.about, MARKS), coming, 1, 1):
        m.place_near[piece] = -1
        return 0
    _fill(coming, OUT)
    return _roll(m, key, CATCHES, piece, piece, m.coming_at + start)


def _burn(m: Any, key: int, piece: int) -> int:
    for word in range(_WORDS):
        m.about[MARKS + word] = m.bits[piece * BITS + _ALIGHT + word]
    m.is_burning[piece] = 0
    faults = _roll(m, key, BURNS, piece, piece, m.work_at + _NEW)
    if m.fuels[piece]:
        flames, work = part(m.flames, piece * FLAMES), m.work
        for i in range(BLOCK):
            work[_NEW + i] = SPENT if flames[BLOCK + i] == 1 else work[_NEW + i]
            flames[BLOCK + i] -= flames[i] >= 0
    _set_strength(m, piece)
    return faults


def _roll(m: Any, key: int, roll: int, source: int, target: int, results_at: int) -> int:
    """Make one of the game's rolls in the trials that are marked. The others' results are left as they are."""
    m.about[0], m.about[1] = m.records + source * m.record_size, m.flames_at + source * FLAMES
    m.about[2], m.about[3] = m.records + target * m.record_size, m.flames_at + target * FLAMES
    dice = stream(key, position(roll, m.keys[source], m.keys[target]))
    return invoke(m.functions[roll], m.columns, results_at, m.numbers, m.about_at, dice) >= FAULT


def _touch(m: Any, piece: int) -> None:
    if m.is_touched[piece] == 0:
        m.is_touched[piece], m.touched[m.touched_count] = 1, piece
        m.touched_count += 1
        _fill(part(m.flames, piece * FLAMES), FRESH)
        for word in range(_WORDS):
            m.bits[piece * BITS + _ALIGHT + word], m.bits[piece * BITS + _OPEN + word] = 0, -1
        if m.fuels[piece]:  # or the bytes are still 0
            _fill(part(m.flames, piece * FLAMES + BLOCK), m.fuels[piece])


def _set_strength(m: Any, piece: int) -> None:
    """In the trials where the piece is alight it takes its new strength, and so may go out."""
    flames, work = part(m.flames, piece * FLAMES), m.work
    for i in range(BLOCK):
        was, to = flames[i], work[_NEW + i]
        work[_WENT_OUT + i] += (was >= 0) & (to < 0)
        flames[i] = to if was >= 0 else was
    _update_bits(m, piece)


def _ignite(m: Any, piece: int, new: Any) -> None:
    """In the trials where the piece is not alight and has fuel left, a strength of 0 or more lights it."""
    flames, work = part(m.flames, piece * FLAMES), m.work
    for i in range(BLOCK):
        was, to = flames[i], new[i]
        lights = (was < 0) & (to >= 0) & (was != SPENT)
        work[_BURNT + i] += lights & (was == FRESH)
        work[_CAUGHT + i] += lights
        flames[i] = to if lights else was
    if m.goal[piece]:
        for i in range(BLOCK):
            work[_AT_GOAL + i] |= flames[i] != FRESH
    _update_bits(m, piece)


def _update_bits(m: Any, piece: int) -> None:
    """Bring the piece's bits up to date, list it if it burns, and flush the counts before a byte can overflow."""
    flames, bits = part(m.flames, piece * FLAMES), part(m.bits, piece * BITS)
    is_new = _flag(part(bits, _ALIGHT), flames, 0, _ANY) & (m.is_burning[piece] == 0)
    m.burning[m.burning_count] = piece
    m.burning_count += is_new
    m.is_burning[piece] |= is_new
    for word in range(_WORDS):
        went_out = flagged(flames, 64 * word, OUT, OUT) if m.relight else 0
        bits[_OPEN + word] = flagged(flames, 64 * word, FRESH, FRESH) | went_out
    m.changes += 1
    if m.changes == _COUNTED:
        _flush_counts(m)


def _flag(words: Any, cells: Any, low: int, high: int) -> bool:
    """Set the bits of the trials whose byte is from `low` to `high`, and say whether there are any."""
    found = 0
    for word in range(_WORDS):
        bits = flagged(cells, 64 * word, low, high)
        words[word] = bits
        found |= bits
    return found != 0


def _flush_counts(m: Any) -> None:
    """Add the bytes that count to the state's columns."""
    if m.changes:
        reached, work = m.reached, m.work
        _add(m.burnt, part(work, _BURNT), 1)
        _add(m.caught, part(work, _CAUGHT), 1)
        _add(m.alight, part(work, _CAUGHT), 1)
        _add(m.went_out, part(work, _WENT_OUT), 1)
        _add(m.alight, part(work, _WENT_OUT), -1)
        for i in range(len(reached)):
            reached[i] |= work[_AT_GOAL + i]
        for i in range(_BURNT, WORK):
            work[i] = 0
        m.changes = 0


def _add(column: Any, counts: Any, sign: int) -> None:
    for i in range(len(column)):
        column[i] += sign * counts[i]


def _fill(cells: Any, value: int) -> None:
    for i in range(BLOCK):
        cells[i] = value
