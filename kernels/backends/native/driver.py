"""The one kernel that every rule shares: it takes blocks of trials through a list of operations, and tallies them.

The loops over figures and turns are here, outside the steps' own loops over trials.
"""

from typing import Any

from blastodds.kernels.backends.native.memory import BLOCK, BLOCK_KEY, FAULT, invoke
from blastodds.kernels.dice.stream import HALF, mix, path_into, stream, wrap
from blastodds.kernels.model.layout import Many, Record

KEYS, FILL, CALL, ENTER, PASS, JUMP, TEST, GIVE_UP, ADD, UNLESS, ONLY_IF, ROUND, WIDEN, COPY, DROP = range(15)
DONE, FAULTED, STOPPED, FULL = range(4)
_HUGE = 2.0**60

INTS = Many("int", writable=True)
WORDS = Many("word", writable=True)
FLAGS = Many("bool", writable=True, narrow=True)
OP = Record(
    "Op",
    (
        *((name, "int") for name in ("code", "function", "columns", "rows", "numbers", "indices")),
        *((name, "int") for name in ("depth", "count", "jump", "value")),
        ("key", "word"),
        ("scale", "float"),
        ("to", INTS),
        ("source", INTS),
        ("floats", Many("float")),
        ("narrow", Many("int", narrow=True)),
        ("live", FLAGS),
        ("mask", INTS),
    ),
)
HALVES = Many("word", writable=True, narrow=True)
COLUMN = Record("Column", (("cells", Many("int")), ("narrow", Many("int", narrow=True))))  # one of them is empty
LAYOUT = Record(
    "Machine",
    (
        ("ops", Many(OP)),
        ("seed", "word"),
        *((name, "int") for name in ("first", "trial", "last", "passes", "room", "shift")),
        ("stop", INTS),
        ("index", INTS),
        ("place", INTS),
        ("path", WORDS),
        ("tallied", Many(COLUMN)),
        ("hashes", WORDS),
        ("halves", HALVES),
        ("table", WORDS),
        ("rows", INTS),
    ),
    writable=True,
)


def run(m: Any) -> int:
    """Play whole blocks from `trial`, and tally the trials from `first` to `last`.

    On any other ending than DONE, `trial` is the block that was not tallied.
    """
    while m.trial < m.last:
        if m.room < BLOCK:
            return FULL
        ending = _play(m)
        if ending != DONE:
            return ending
        if len(m.tallied):
            _tally(m, max(m.first - m.trial, 0), min(m.last - m.trial, BLOCK))
        m.trial += BLOCK
    return DONE


def _play(m: Any) -> int:
    at = 0
    while at < len(m.ops):
        op = m.ops[at]
        code, depth = op.code, op.depth
        at += 1
        if code == CALL or code == TEST:  # noqa: SIM109 (`in` is slow to compile)
            key = mix(op.key + m.path[depth])
            result = invoke(op.function, op.columns, op.rows, op.numbers, op.indices, key)
            if result >= FAULT:
                return FAULTED
            if m.stop[0]:
                return STOPPED
            if code == TEST and result == 0:
                at = op.jump
        elif code == PASS:
            index = m.index[depth] + 1
            m.index[depth] = index
            m.path[depth + 1] = path_into(m.path[depth], op.value, index)
            m.place[depth + 1] = m.place[depth] * op.count + index if len(op.to) else m.place[depth]
            if len(op.to):  # an `each`, whose steps are handed this index
                op.to[0] = index
            if index == op.count:
                at = op.jump
        elif code == JUMP:
            at = op.jump
        elif code == ENTER:
            m.index[depth] = -1
        elif code != GIVE_UP:
            _on_columns(m, op)
        elif m.index[depth] == m.passes:
            for i in range(len(op.to)):
                op.to[i] += op.live[i] * (op.value + op.count * m.place[depth])
            at = op.jump
    return DONE


def _on_columns(m: Any, op: Any) -> None:
    code, to, source, mask, value = op.code, op.to, op.source, op.mask, op.value
    if code == KEYS:
        to[BLOCK_KEY] = stream(m.seed, m.trial // BLOCK)
    elif code == FILL:
        for i in range(len(to)):
            to[i] = value
    elif code == ADD:  # to a column, or with a `jump` to a trial's place in a longer record, `count` apart a pass
        start = op.jump * (m.trial - m.first) + op.count * m.index[op.depth]
        for i in range(len(source)):
            to[start + i] += value * source[i]
    elif code == COPY:
        for i in range(len(source)):
            to[i] = source[i]
    elif code == WIDEN:  # with a `value` of -1, it adds to what is there
        narrow = op.narrow
        for i in range(len(narrow)):
            to[i] = (to[i] & value) + narrow[i]
    elif code == DROP:
        live = op.live
        for i in range(len(live)):
            live[i] &= mask[i] == 0
    elif code == ROUND:
        floats, scale = op.floats, op.scale
        for i in range(len(floats)):
            scaled = floats[i] * scale
            to[i] = round(scaled if abs(scaled) < _HUGE else _HUGE)
    else:
        for i in range(len(source)):
            to[i] = source[i] if (mask[i] != 0) == (code == ONLY_IF) else 0


def _tally(m: Any, first: int, last: int) -> None:
    """Count each distinct row of the tallied columns, in an open hash table of (hash, used, count, count).

    Odd and even trials count apart, or in a run of equal rows each addition would wait for the one before.
    Rows are told apart by a 64-bit hash. With a million distinct rows, two share one in about 1 run in 40 million.
    """
    hashes, table, shift = m.hashes, m.table, m.shift & 63
    _hash_rows(m)
    for pair in range((last - first) >> 1):
        table[_slot(m, table, hashes, shift, first + 2 * pair) + 2] += 1
        table[_slot(m, table, hashes, shift, first + 2 * pair + 1) + 3] += 1
    if (last - first) & 1:
        table[_slot(m, table, hashes, shift, last - 1) + 2] += 1


def _hash_rows(m: Any) -> None:
    """Narrow columns go into two separate hashes of 32 bits, which a chip multiplies far faster than one of 64."""
    hashes, halves = m.hashes, m.halves
    for i in range(2 * BLOCK):
        halves[i] = 0x7F4A7C15
    for column in m.tallied:
        narrow = column.narrow
        for i in range(BLOCK if len(narrow) else 0):
            low, high, cell = halves[i] & HALF, halves[BLOCK + i] & HALF, wrap(narrow[i])
            halves[i] = ((low ^ low >> 16) + cell) * 0x21F0AAAD
            halves[BLOCK + i] = ((high ^ high >> 15) + cell) * 0x735A2D97
    for i in range(BLOCK):
        hashes[i] = halves[i] & HALF | halves[BLOCK + i] << 32
    for column in m.tallied:
        cells = column.cells
        for i in range(len(cells)):
            hashes[i] = ((hashes[i] ^ hashes[i] >> 32) + wrap(cells[i])) * 0xD6E8FEB86659FD93


def _slot(m: Any, table: Any, hashes: Any, shift: int, lane: int) -> int:
    slot: int = (hashes[lane] >> shift) & -4
    return slot if table[slot] == hashes[lane] else _find(m, slot, lane)


def _find(m: Any, slot: int, lane: int) -> int:
    table, width = m.table, len(m.tallied)
    while table[slot + 1] != 0 and table[slot] != m.hashes[lane]:
        slot = (slot + 4) & (len(table) - 1)
    if table[slot + 1] == 0:
        table[slot], table[slot + 1] = m.hashes[lane], 1
        m.room -= 1
        for k in range(width):
            column = m.tallied[k]
            m.rows[(slot >> 2) * width + k] = column.narrow[lane] if len(column.narrow) else column.cells[lane]
    return slot
