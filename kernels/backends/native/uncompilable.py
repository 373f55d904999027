"""Why a step cannot be compiled."""

from typing import NamedTuple

Place = tuple[str, int]  # a file and a line

NUMBA_LACKS = "It uses a part of Python that Numba lacks."
ROUNDS_A_FRACTION = (
    "It rounds or compares an exact fraction, such as a Chance, which a kernel holds only to 16 digits. "
    "Pass it to dice.chance, or work the figure out in prepare."
)


class Missing(NamedTuple):
    """A name that is not there. `owner` is what it was looked for in, or is empty for a global."""

    owner: str
    name: str
    known: tuple[str, ...]


class Fractions(NamedTuple):
    """How a compiled step uses decimals. Whether any is a Fraction in Python depends on the variant."""

    rounded: dict[str, Place]  # the fields that it rounds or compares
    stored: list[tuple[str, str, Place]]  # a field of the state, and one that it is made from; "" for a constant


class Uncompilable(Exception):
    """`reason` is in a designer's words. With `is_mistake`, Python too would fail on reaching that line."""

    def __init__(
        self, reason: str, place: Place | None = None, *, missing: Missing | None = None, is_mistake: bool = False
    ) -> None:
        super().__init__(reason)
        self.reason, self.place, self.missing, self.is_mistake = reason, place, missing, is_mistake
