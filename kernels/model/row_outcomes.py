"""Outcomes of one named row, such as "Reds.left" or "Sergeant.enemy_casualties".

The first is a `per` field of the state as the trial ends. The second is what the steps for that row add to an outcome.
Tallying these for every row would make every answer dear, so a rule gains one only when a measure asks after it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from types import FunctionType
from typing import Any

from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.inputs import values
from blastodds.kernels.model.bytecode.reach import reach
from blastodds.kernels.model.numbers import Row
from blastodds.kernels.model.state import Slot, State
from blastodds.kernels.model.steps import Loop, Node, Step, walk
from blastodds.kernels.model.variant import Variant

_BEFORE = "_before "  # starts the name of the field that holds an outcome as the row's steps begin


def _source(name: str, state: type[State]) -> Slot | None:
    """The field that a name such as "Reds.left" asks after."""
    row, _, field = name.rpartition(".")
    slot = state._slots.get(field) if row else None
    return slot if slot and (slot.per or (slot.is_outcome and slot.type == "int" and not slot.words)) else None


def with_row_outcomes(state: type[State], variant: Variant, names: Iterable[str]) -> tuple[type[State], list[str]]:
    """The state with an outcome for each of these names that is a row's and that it lacks; and those names."""
    slots: dict[str, Slot] = {}
    for name in names:
        if name not in state._slots and name not in variant.numbers and (source := _source(name, state)):
            is_one = source.type == "bool" and _is_one_row(variant, name)
            slots[name] = replace(
                source,
                default=source.default if source.words else False if is_one else 0.0 if source.type == "float" else 0,
                note=f"{name.rpartition('.')[0]}: {source.note or source.name.replace('_', ' ')}",
                resolution=Fraction(1, 1000) if source.type == "float" else None,
                type="int" if source.type == "bool" and not is_one else source.type,
                hidden=False,
                per=None,
                name=name,
            )
    if not slots:
        return state, []
    before = {_BEFORE + name: Slot(name=_BEFORE + name, hidden=True) for name in slots}
    wider: Any = type(state.__name__, (state,), {"__module__": state.__module__})
    wider._slots = wider._slots | slots | before
    return wider, list(slots)


def _is_one_row(variant: Variant, name: str) -> bool:
    try:
        return all(len(places) == 1 for places in _places(variant, name.rpartition(".")[0]).values())
    except RuleError:  # a sweep's rule may be forbidden, or lack the row, until its numbers are set
        return False


def _places(variant: Variant, row: str) -> dict[str, list[int]]:
    """By table, the places of the rows of that name."""
    tables = {title: rows for title, rows in vars(variant.prepared).items() if type(rows) is tuple}
    names = {title: [vars(one).get("name") for one in rows if isinstance(one, Row)] for title, rows in tables.items()}
    every = list(dict.fromkeys(str(name) for some in names.values() for name in some if name))
    wanted = [row] if row in every else [name for name in every if values.tidy(name) == values.tidy(row)]
    if not wanted:
        raise RuleError(f"There is no row called {shown(row)}. {suggestion(row, every)}")
    found = {title: [at for at, name in enumerate(some) if name in wanted] for title, some in names.items()}
    return {title: places for title, places in found.items() if places}


def recording(body: tuple[Node, ...], state: type[State], variant: Variant, names: Iterable[str]) -> tuple[Node, ...]:
    """The steps, with more that fill in these outcomes. They roll no dice, so every trial stays as it was."""
    for name in names:
        (row, _, field), source = name.rpartition("."), _source(name, state)
        assert source
        places = _places(variant, row)
        if source.per:
            if source.per not in places or (source.words and places[source.per][1:]):
                raise RuleError(f"{shown(field)} is kept for each row of {source.per}, and no one row there is {row}.")
            cells = [f"s.field[{place}]" for place in places[source.per]]
            value = " | ".join(cells) if state._slots[name].type == "bool" else " + ".join(["0", *cells])
            body = (*body, _step(f"s.own = {value}", 0, name, field))
        elif (counted := _counted(body, places, name, field, 0)) != body:
            body = counted
        else:
            raise RuleError(f"The rule does not count {field} row by row, so none of it is that of {row}.")
    return body


def _counted(body: Sequence[Node], places: dict[str, list[int]], name: str, field: str, depth: int) -> tuple[Node, ...]:
    """The steps, with what each loop over the row's table adds to `field` counted for that row."""
    found = []
    for node in body:
        if isinstance(node, Loop):
            inner = depth + (node.kind == "each")
            if node.kind == "each" and node.over in places and _may_set(node, field):
                is_it = " | ".join(f"(row{depth}.index == {place})" for place in places[str(node.over)])
                before = _step("s.before = s.field", inner, name, field)
                after = _step(f"s.own += (s.field - s.before) * ({is_it})", inner, name, field)
                found.append(replace(node, body=(before, *node.body, after)))
                continue
            found.append(replace(node, body=_counted(node.body, places, name, field, inner)))
        else:
            found.append(node)  # type: ignore[arg-type]
    return tuple(found)


def _may_set(loop: Loop, field: str) -> bool:
    found = [reach(node.function) for node, _ in walk(loop.body) if isinstance(node, Step)]
    return any(field in one.stored | one.added for one in found)


@lru_cache(maxsize=1024)
def _step(statement: str, rows: int, name: str, field: str) -> Step:
    """A step of one statement. The user's names go into its compiled code as data, and never into source text."""
    arguments = "".join(f", row{depth}" for depth in range(rows))
    scope: dict[str, Any] = {}
    exec(compile(f"def tally_row(dice, n, s{arguments}):\n    {statement}", "<blastodds>", "exec"), scope)
    code, meant = scope["tally_row"].__code__, {"own": name, "field": field, "before": _BEFORE + name}
    return Step(
        FunctionType(code.replace(co_names=tuple(meant.get(one, one) for one in code.co_names)), scope), "tally_row"
    )
