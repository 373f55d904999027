"""What the user got wrong, and the words for telling them."""

import errno
import linecache
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_NOT_THE_USERS = {"blastodds", "IPython", "ipykernel", *sys.stdlib_module_names}


class RuleError(ValueError):
    """Something in a rule, a number, a file or a question is not allowed. The message says what, and what is.

    Example:
        >>> try:
        ...     bo.load("warstrike.grenade").using(skil=4)
        ... except bo.RuleError as error:
        ...     print(error)
        warstrike.grenade has no number "skil". Did you mean "skill"?
    """

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback: the user's own lines, and the message."""
        from traceback import walk_tb

        lines = [_line_of(frame, number) for frame, number in walk_tb(self.__traceback__) if _is_users(frame)]
        return [*lines, f"\x1b[31m{type(self).__name__}\x1b[0m: {self}"]


class NotExact(RuleError):
    """The rule has no exact answer within reach, though it can be simulated."""


class SlowStepWarning(UserWarning):
    """A step could not be compiled, so it runs in Python. Its figures are the same, but take far longer.

    Example:
        >>> import warnings
        >>> with warnings.catch_warnings():
        ...     warnings.simplefilter("ignore", bo.SlowStepWarning)
        ...     print(bo.odds("2d6 >= 8").chance())
        41.7%
    """


def _is_users(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_USERS


def _line_of(frame: FrameType, number: int) -> str:
    file = frame.f_code.co_filename
    place = "Line" if frame.f_globals.get("__name__") == "__main__" else f"{Path(file).name}, line"
    return f"{place} {number}: {linecache.getline(file, number).strip()}"


def shown(value: object) -> str:
    """A user's value as it goes in a message: text in quotes, and nothing long."""
    if isinstance(value, int) and value.bit_length() > 256:  # Python refuses to write out a very long one
        return "a number of over 75 digits"
    text = f'"{value}"' if isinstance(value, str) else str(value)
    return text if len(text) <= 80 else text[:77] + "..."


def listed(names: Iterable[object], last: str = "and", *, most: int = 0, rest: str = "more") -> str:
    """The names as a phrase: "a, b and c". Of more than `most`, the last part is a count: "a, b and 5 more"."""
    words = [str(name) for name in names]
    if 0 < most < len(words):
        words[most - 1 :] = [f"{len(words) - most + 1:,} {rest}"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def possessive(name: str) -> str:
    return f"{name}’" if name.endswith("s") else f"{name}’s"


def suggestion(name: object, known: Iterable[str]) -> str:
    """A sentence offering the nearest known name, or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    spelt = {str(one).lower(): one for one in reversed(names)}
    if nearest := get_close_matches(str(name).strip().lower(), spelt, n=1):
        return f'Did you mean "{spelt[nearest[0]]}"?'
    return f"Choose from {listed(names, 'or')}." if names else "There are none."


def refuse_unknown(lead: str, *names: object, among: Collection[str]) -> None:
    """Refuse a name that is not known. `lead` is the message up to that name, such as "There is no variant"."""
    for name in names:
        if name not in among:
            raise RuleError(f"{lead} {shown(name)}. {suggestion(name, among)}")


@contextmanager
def errors_in(place: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except RuleError as error:
        raise RuleError(f"{place}: {error}") from error.__cause__
