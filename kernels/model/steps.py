"""The shape of a rule: steps, and the loops round them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from types import FunctionType
from typing import Any, Literal, TypeAlias

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values


@dataclass(frozen=True)
class Step:
    """A designer's function. Its dice follow from its name, so a replacement keeps the name that it replaces."""

    function: FunctionType
    name: str


@dataclass(frozen=True)
class Decision(Step):
    """A side sets the field `name`. Until the rule is solved, `function` only holds its place."""

    by: str
    allowed: FunctionType | None = None
    options: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Loop:
    """Steps run several times. `over` is a count, or the name of a number or table; None has no fixed end.

    `until` is its test. That of a `when` says whether to make the one pass, and any other whether to stop.
    """

    kind: Literal["each", "repeat", "when", "spread", "at_piece"]
    over: str | int | None
    body: tuple["Node", ...]
    until: FunctionType | None = None
    counts: str | None = None


Node: TypeAlias = Step | Loop
Part: TypeAlias = Callable[..., Any] | Node


def function(given: object, role: str) -> FunctionType:
    plain = getattr(given, "py_func", given)  # a function that the designer has jitted
    if not isinstance(plain, FunctionType):
        raise RuleError(f"{role} is {shown(given)}. It must be a plain function: pass its name, without calling it.")
    return plain


def nodes(parts: Sequence[Part]) -> tuple[Node, ...]:
    if not parts:
        raise RuleError("A rule or a loop needs at least one step.")
    return tuple(
        part if isinstance(part, Node) else Step(plain := function(part, "A step"), plain.__name__) for part in parts
    )


def _over(name: str, given: str | int) -> str | int:
    return given if isinstance(given, str) else values.whole_between(name, given, 0, limits.PASSES)


def each(over: str | int, *steps: Part, where: Callable[..., Any] | None = None) -> Loop:
    """Run some steps for each row of a table, or for each of a count (0, 1, 2…).

    Args:
        over: The name of a table or of a whole number among the rule's numbers, or a count.
        steps: Each takes one more argument for each `each` round it, outermost first: `hit(dice, n, s, figure)`.
        where: `where(n, s, figure)` says whether to run them for this row. It is tested as the row's turn comes.

    Returns:
        A loop, to stand among a rule's steps.

    Example:
        >>> class Shots(bo.State):
        ...     hits: int = 0
        >>> def shoot(dice, n, s, shot):
        ...     s.hits += dice.d(6) > 3 + shot
        >>> bo.odds(bo.Rule(bo.Numbers, Shots, bo.each(3, shoot))).mean().value
        1.0
    """
    body = nodes(steps) if where is None else (when(function(where, "where"), *steps),)
    return Loop("each", _over("each's count", over), body)


def repeat(
    *steps: Part, times: str | int | None = None, until: Callable[..., Any] | None = None, counts: str | None = "turns"
) -> Loop:
    """Run some steps a number of times, or until something holds, or whichever comes first.

    Args:
        steps: What is done in each pass.
        times: A count, or the name of a number.
        until: `until(n, s)`, tested before each pass.
        counts: The outcome to which a loop with an `until` adds its passes, or None.

    Returns:
        A loop, to stand among a rule's steps.

    Example:
        >>> class Shots(bo.State):
        ...     hits: int = 0
        >>> def shoot(dice, n, s):
        ...     s.hits += dice.d(6) == 6
        >>> rule = bo.Rule(bo.Numbers, Shots, bo.repeat(shoot, until=lambda n, s: s.hits > 0))
        >>> bo.odds(rule).mean("turns").value
        6.0
    """
    if times is None and until is None:
        raise RuleError("repeat needs times=… or until=….")
    over = None if times is None else _over("times", times)
    if until is None:
        return Loop("repeat", over, nodes(steps))
    return Loop("repeat", over, nodes(steps), function(until, "until"), counts)


def when(flag: str | Callable[..., Any], *steps: Part) -> Loop:
    """Run some steps only in variants where a number is true, or only in trials where a test of the state holds.

    Args:
        flag: The number's name; or `test(n, s)`, which takes one more argument for each `each` round it.
        steps: What is then done.

    Returns:
        A loop of one pass or none, to stand among a rule's steps.

    Example:
        >>> class Gun(bo.Numbers):
        ...     twin: bool = False
        >>> class Shots(bo.State):
        ...     hits: int = 0
        >>> def shoot(dice, n, s):
        ...     s.hits += dice.d(6) >= 4
        >>> bo.odds(bo.Rule(Gun, Shots, shoot, bo.when("twin", shoot)).using(twin=True)).mean().value
        1.0
        >>> bo.odds(bo.Rule(Gun, Shots, shoot, bo.when(lambda n, s: s.hits == 0, shoot))).mean().value
        0.75
    """
    if isinstance(flag, str | int):
        return Loop("when", flag, nodes(steps))
    return Loop("when", 1, nodes(steps), function(flag, "when's test"))


def decide(
    field: str, *, by: str, allowed: Callable[..., Any] | None = None, options: Iterable[int] | None = None
) -> Decision:
    """A choice made during the trial, by a side that sees the whole state. The rule's odds are those under best play.

    Args:
        field: The field of the state that it sets: a Choice, a bool, or an int with `options`.
        by: The side's name, or the name of a Choice field whose members are the sides.
        allowed: `allowed(n, s, option)` says whether an option is open. By default all are.
        options: The values that an int may take, such as `range(4)`.

    Returns:
        A step, to stand among the others.

    Example:
        >>> class Die(bo.State):
        ...     face: int = 0
        ...     again: bool = bo.scratch(True)
        >>> def roll(dice, n, s):
        ...     if s.again:
        ...         s.face = dice.d(6)
        >>> rule = bo.Rule(bo.Numbers, Die, roll, bo.decide("again", by="you"), roll, wants={"you": "face"})
        >>> bo.odds(rule).mean().value
        4.25
    """
    if not isinstance(field, str) or not isinstance(by, str):
        raise RuleError('decide takes the names of a field and a side, as in decide("act", by="player").')
    listed = None
    if options is not None:
        if not isinstance(options, Iterable):
            raise RuleError(f"options is {shown(options)}. Give a range or a list, such as range(4).")
        some = islice(options, limits.OPTIONS + 1)
        listed = tuple(
            dict.fromkeys(values.whole_between("An option", one, -limits.WHOLE, limits.WHOLE) for one in some)
        )
        if not listed or max(listed) - min(listed) >= limits.OPTIONS:
            raise RuleError(f'"{field}" needs at least one option, and all within a range of {limits.OPTIONS}.')
    test = None if allowed is None else function(allowed, "allowed")
    return Decision(function(_undecided, "A step"), field, by, test, listed)


def _undecided(*_: Any) -> None:
    raise AssertionError("a decision is replaced by a look-up before the rule is run")


def decisions(body: Sequence[Node]) -> list[Decision]:
    return [node for node, _ in walk(body) if isinstance(node, Decision)]


def spread(tries: Callable[..., Any], catches: Callable[..., Any], burns: Callable[..., Any]) -> Loop:
    """One turn of a fire on the rule's `ground`, in which all pieces roll at once. The state must be a `Blaze`.

    Args:
        tries: `tries(dice, n, source, target)` says whether a piece alight reaches a neighbour.
        catches: `catches(dice, n, piece)` gives the strength of a piece so reached, or -1 for no fire.
        burns: `burns(dice, n, piece)` gives that of one already alight, or -1 if it goes out.

    Returns:
        A step, usually put inside `repeat(times=…)`.

    Example:
        >>> turn = bo.spread(lambda dice, n, a, b: dice.d(6) > 4, lambda dice, n, piece: 1, lambda dice, n, piece: -1)
        >>> turns = bo.repeat(turn, times=6)
    """
    return Loop("spread", 1, nodes([tries, catches, burns]))


def at_piece(*steps: Part) -> Loop:
    """Inside an `each` over rows that have a `piece`: run steps that read or set that piece's fire.

    Args:
        steps: They see the fire as `s.strength`, which is -1 where there is none.

    Returns:
        A step, for a rule that spreads.

    Example:
        >>> def scorch(dice, n, s, figure):
        ...     s.casualties += dice.d(6) <= s.strength
        >>> hits = bo.each("figures", bo.at_piece(scorch))
    """
    return Loop("at_piece", 1, nodes(steps))


def spreads(body: Sequence[Node]) -> bool:
    loops = [(node, around) for node, around in walk(body) if isinstance(node, Loop)]
    fires = [around for loop, around in loops if loop.kind in ("spread", "at_piece")]
    if fires and any(loop.until and loop.kind == "repeat" for loop, _ in loops):
        raise RuleError("A rule that spreads cannot repeat until=…. Give it times=…: a fire that is out costs nothing.")
    if any(loop.until for around in fires for loop in around):
        raise RuleError("spread and at_piece cannot stand inside a test of the state. Put the test inside at_piece.")
    return bool(fires)


def walk(body: Sequence[Node], around: tuple[Loop, ...] = ()) -> Iterator[tuple[Node, tuple[Loop, ...]]]:
    """Every node in order, with the loops round it."""
    for node in body:
        yield node, around
        if isinstance(node, Loop):
            yield from walk(node.body, (*around, node))


def edited(body: Sequence[Node], edit: Callable[[Step], Sequence[Node]]) -> tuple[Node, ...]:
    """A copy in which each step is replaced by what `edit` gives for it."""
    return tuple(
        new
        for node in body
        for new in (edit(node) if isinstance(node, Step) else [replace(node, body=edited(node.body, edit))])
    )
