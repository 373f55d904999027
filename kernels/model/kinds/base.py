"""What every kind of number offers, and what its reader is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from blastodds.kernels.model.layout import Layout


@dataclass
class Context:
    """What a reader needs besides the value, and what it leaves: the hashes of the files that it opened, and `remarks`.

    A remark is a sentence that every result must repeat, about a reading that the user may not expect.
    """

    name: str
    unit: str
    files: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def note(self, source: object, remarks: Iterable[str]) -> None:
        """Record a table, a map or a drawing that has been read."""
        from blastodds.kernels.inputs.tables.sources import digests

        self.files |= digests(source)
        self.remarks += remarks


class Kind:
    """A kind of number. `plain` gives a value that JSON can hold and that `read` takes back."""

    name: ClassVar[str]
    choices: tuple[str, ...] = ()
    layout: Layout | None = None  # its shape in a kernel, or None if only `prepare` can read it

    def read(self, value: Any, context: Context) -> Any:
        raise NotImplementedError

    def check(self, read: Any, unit: str) -> None:
        """Refuse a value that was read, but is surely a slip. A sweep shows it as a forbidden cell."""

    def read_result(self, cell: Any, unit: str, context: Context) -> Any:
        """As `read`, for a cell of a look-up table, which may be worded as in a rulebook. `unit` is its heading's."""
        return self.read(cell, context)

    def plain(self, value: Any) -> Any:
        return value

    def show(self, value: Any, unit: str) -> str:
        return str(self.plain(value))
