"""The shapes that values have in a kernel, in 64-bit slots. A step is compiled for shapes, never for values."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, Literal, TypeAlias


@dataclass(frozen=True)
class Maybe:
    """A value or None: the value, then whether there is one."""

    of: "Layout"


@dataclass(frozen=True)
class Many:
    """A list: the address of its items, then how many. `stride` slots lie between items that are not adjacent."""

    of: "Layout"
    stride: int = 0
    writable: bool = False
    per: str | None = None  # of a field of the state: the table or count whose rows it follows
    narrow: bool = False  # its whole numbers take 32 bits each, and `stride` counts in those


@dataclass(frozen=True)
class Record:
    """Named fields, one after another. `methods` is one of the engine's classes, whose methods a step may call."""

    name: str
    fields: tuple[tuple[str, "Layout"], ...]
    methods: type | None = None
    writable: bool = False
    table: str = ""  # of a row: the number that lists it

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.name, self.fields, self.methods, self.writable, self.table
        return type(self), parts  # without its hash, which differs in another process

    @cached_property
    def _hash(self) -> int:
        return hash((self.name, self.fields))

    @cached_property
    def size(self) -> int:
        return sum(size(layout) for _, layout in self.fields)

    @cached_property
    def places(self) -> dict[str, tuple[int, "Layout"]]:
        """Each field's first slot, and its shape."""
        starts = accumulate((size(layout) for _, layout in self.fields), initial=0)
        return {name: (slot, layout) for (name, layout), slot in zip(self.fields, starts, strict=False)}

    def place(self, name: str) -> tuple[int, "Layout"] | None:
        return self.places.get(name)

    def slot(self, name: str) -> int:
        """The first slot of a field that it is known to have."""
        return self.places[name][0]


@dataclass(frozen=True, eq=False)
class Link(Record):
    """A row of the table `name`, held as its index."""

    fields: tuple[tuple[str, "Layout"], ...] = (("index", "int"),)


Layout: TypeAlias = Literal["int", "float", "bool", "word", "byte"] | Maybe | Many | Record


@lru_cache(maxsize=256)
def shared(record: Record) -> Record:
    """One object for equal records, so that the many look-ups of compiled steps need not compare their fields."""
    return record


def size(layout: Layout) -> int:
    if isinstance(layout, Record):
        return layout.size
    if isinstance(layout, Maybe):
        return size(layout.of) + 1
    return 2 if isinstance(layout, Many) else 1
