"""Python values laid out in memory for a kernel, and the one signature that every compiled function has."""

import ctypes
import struct
from array import array
from typing import Any

import numpy as np

from blastodds.kernels import job
from blastodds.kernels.dice.stream import BLOCK as BLOCK
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.layout import Layout, Maybe, Record, size

STRIDE = BLOCK + 16  # slots from one column to the next; not a power of two, which would crowd the cache
# Columns: the trial's place and whether it is in play, both in 32 bits, and the loop that it is stuck in.
KEY, LIVE, STUCK, FIELDS = range(4)
BLOCK_KEY = BLOCK  # the slot of the KEY column that has the block's key
IN_PLAY = BLOCK  # the slot of the LIVE column that says how many trials, from the front, may be in play
FAULT = 1 << 32  # what a fault adds to a function's result
CALLED_OFF = "blastodds_called_off"

Function = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 4, ctypes.c_uint64)


def invoke(address: int, columns: int, rows: int, numbers: int, indices: int, key: int) -> int:
    """Call a compiled function, from Python (which lets other threads run meanwhile) or from a kernel."""
    return int(Function(address)(columns, rows, numbers, indices, key))


def aligned(count: int, kind: type = np.int64) -> Any:
    """Zeros that begin on a cache line. Their pages cost nothing until they are written."""
    width = np.dtype(kind).itemsize
    memory: Any = np.zeros(count + 64 // width, kind)
    skip = -address(memory) % 64 // width
    return memory[skip : skip + count]


def address(memory: Any) -> int:
    return int(memory.__array_interface__["data"][0])


def view(address: int, *shape: int) -> Any:
    return np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_int64)), shape)


def part(cells: Any, start: int) -> Any:
    """A list from an index on. In a kernel this only moves a pointer."""
    return cells[start:]


def flagged(cells: Any, start: int, low: int, high: int) -> int:
    """A bit for each of 64 bytes, set if it is from `low` to `high`. In a kernel this is a few vector instructions."""
    return sum(1 << bit for bit, cell in enumerate(cells[start : start + 64]) if low <= cell <= high)


def called_off() -> bool:
    """Whether this thread's run has been stopped. A kernel calls back to Python for it, by the symbol CALLED_OFF."""
    return job.is_stopped()


def bits(value: float) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


class Packed:
    """A record in memory, with every list that it points to. A NumPy array is pointed to as it is.

    A record given as a dict may leave out the fields that are 0 or empty.
    """

    def __init__(self, layout: Record, value: Any) -> None:
        self._layout, self._held = layout, list[Any]()
        self._slots = self._list(layout, [value])
        self.address = self._slots.buffer_info()[0]

    def __getitem__(self, name: str) -> int:
        return self._slots[self._layout.slot(name)]

    def update(self, **fields: Any) -> None:
        self._put(self._layout, fields, self._slots, 0)

    def _list(self, layout: Layout, items: Any) -> "array[int]":
        try:
            if layout == "int" and len(items):
                slots = array("q", items)
            else:
                width = size(layout)
                slots = array("q", bytes(8 * max(width * len(items), 1)))
                for place, item in enumerate(items):
                    self._put(layout, item, slots, place * width)
        except OverflowError:
            raise RuleError("A number that prepare worked out is too big for a 64-bit whole number.") from None
        self._held.append(slots)
        return slots

    def _put(self, layout: Layout, value: Any, slots: "array[int]", at: int) -> None:
        if isinstance(layout, Record):
            places, is_dict = layout.places, isinstance(value, dict)
            for name in value.keys() & places.keys() if is_dict else places:
                (slot, field), cell = places[name], value[name] if is_dict else getattr(value, name)
                if type(field) is str and field in ("int", "bool"):  # most are, and a sweep packs them all often
                    slots[at + slot] = cell
                else:
                    self._put(field, cell, slots, at + slot)
        elif layout == "float":
            slots[at] = bits(value)
        elif isinstance(layout, str):
            slots[at] = value - (value >> 63 << 64) if layout == "word" else value
        elif isinstance(layout, Maybe):
            if value is not None:
                self._put(layout.of, value, slots, at)
            slots[at + size(layout.of)] = value is not None
        elif isinstance(value, np.ndarray):
            self._held.append(value)
            slots[at], slots[at + 1] = address(value), len(value)
        else:
            slots[at], slots[at + 1] = self._list(layout.of, value).buffer_info()[0], len(value)
