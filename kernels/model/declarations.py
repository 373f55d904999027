"""Declaring a number: its default, where that comes from, and its limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Origin = Literal["rules", "elsewhere", "assumed", "yours", "derived"]
Says = str | Mapping[Any, str]


class Missing:
    """The default of a number that has none. The class itself is the marker, so that it survives pickling."""


@dataclass(frozen=True)
class Declared:
    default: Any = Missing
    origin: Origin = "yours"
    note: str = ""
    low: float | None = None
    high: float | None = None
    plausible: tuple[Any, ...] = ()
    label: str = ""
    says: Says = field(default="", hash=False)
    step: str = ""
    results: Mapping[int, str] = field(default_factory=dict, hash=False)
    is_set_up: bool = field(default=False, kw_only=True)


def stated(
    default: Any,
    note: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    label: str = "",
    says: Says = "",
    step: str = "",
    results: Mapping[int, str] | None = None,
) -> Any:
    """Declare a number that the game's own text gives.

    Args:
        default: Its value, unless a variant sets another.
        note: What it means, in a few words.
        low, high: The least and the most that may be set.
        label: What a reader calls it, over a column or in a sentence, such as "flip distance".
        says: A clause that states it, with {} for the value, such as "a miss moves {}", and {s} for the s of a
            plural; or a dict with a clause for each choice, or for True and False.
        step: For a roll that gives a distance, the number that is the length of one point. A sheet's `d6 cm` sets it.
        results: For a roll, what a special total means, as in `{0: "the gun jams"}`. `suggest` writes clauses with it.

    Returns:
        The default to give a field of `Numbers`.

    Example:
        >>> class Throw(bo.Numbers):
        ...     reach: bo.Length = bo.stated("8in", "How far a grenade can be thrown", low=0)
    """
    return Declared(default, "rules", note, low, high, (), label, says, step, results or {})


def elsewhere(
    default: Any,
    note: str,
    *,
    low: float | None = None,
    high: float | None = None,
    label: str = "",
    says: Says = "",
    step: str = "",
    results: Mapping[int, str] | None = None,
) -> Any:
    """Declare a number that is published for the game in some other place than its rules.

    Args:
        default: Its value, unless a variant sets another.
        note: What it means, and where it was published.
        low, high, label, says, step, results: As for `stated`.

    Returns:
        The default to give a field of `Numbers`.

    Example:
        >>> class Throw(bo.Numbers):
        ...     dud: bo.Chance = bo.elsewhere("5%", "Chance of a dud, from the designer's errata")
    """
    return Declared(default, "elsewhere", note, low, high, (), label, says, step, results or {})


def assumed(
    default: Any,
    note: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    plausible: Sequence[Any] = (),
    label: str = "",
    says: Says = "",
    step: str = "",
    results: Mapping[int, str] | None = None,
) -> Any:
    """Declare a stand-in, or a pick among readings. Results say that it is assumed.

    Args:
        default: The guess.
        note: What it means, in a few words.
        plausible: Rival values, which `second_guess` tries a verdict against.
        low, high, label, says, step, results: As for `stated`.

    Returns:
        The default to give a field of `Numbers`, or a value for `using`.

    Example:
        >>> rule = bo.load("d6 + skill >= 7").using(skill=bo.assumed(3, plausible=[2, 4]))
        >>> rule.numbers["skill"].origin
        'assumed'
    """
    return Declared(default, "assumed", note, low, high, tuple(plausible), label, says, step, results or {})


def set_up(default: Any, note: str = "", **options: Any) -> Any:
    """Declare a number that only sets the scene. It is assumed, but is no guess, so no other value is tried.

    Args:
        default: Its value, unless a variant sets another.
        note: What it means, in a few words.
        options: As for `stated`.

    Returns:
        The default to give a field of `Numbers`.

    Example:
        >>> class Throw(bo.Numbers):
        ...     distance: bo.Length = bo.set_up("6in", "From the thrower to the aim", low=0)
    """
    return replace(assumed(default, note, **options), is_set_up=True)


def derived(default: Any = Missing) -> Any:
    """Declare a value that `prepare` works out. That fixes its type, and users cannot set it.

    Args:
        default: Its value if `prepare` sets none.

    Returns:
        The default to give a field of `Numbers`, or a column of a `Row`.

    Example:
        >>> class Blast(bo.Numbers):
        ...     template: bo.Length = 3
        ...     radius: float = bo.derived()
        ...     def prepare(self):
        ...         self.radius = self.template / 2
    """
    return Declared(default, "derived")
