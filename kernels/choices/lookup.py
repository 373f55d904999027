"""The ordinary steps that stand in for decisions.

They are written out as source, since a step must name each field that it reads. The source depends only on the rule's
code, and the tables are among the numbers, so a new plan compiles nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from blastodds.kernels.choices.flow import Flow, Point, pass_field
from blastodds.kernels.choices.tables import Table
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model import steps
from blastodds.kernels.model.layout import Layout, Many, Record, shared
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import State
from blastodds.kernels.model.variant import Variant

_CODE = "_decide_code"  # the field in which per-row fields' part of a situation's code is added up


class Lookups:
    """`body`, `state` and `variant` make the plan. A decision with no table follows its habit.

    `seen` are the fields on which a plan might turn. If `checked`, a situation may arise that the tables lack.
    `added` has each step that was written here, and whether it takes a decision or only helps to look one up.
    """

    def __init__(
        self,
        flow: Flow,
        body: Sequence[steps.Node],
        tables: Mapping[Point, Table],
        seen: frozenset[str],
        *,
        checked: bool,
    ) -> None:
        self._flow, self._tables, self._checked = flow, tables, checked
        self._seen = [slot for name, slot in flow.plan.slots.items() if name in seen and slot.type != "float"]
        self._points = iter(enumerate(flow.points))
        self._numbers: dict[str, tuple[Layout, Any]] = {}
        self._fields: dict[str, None] = {}
        self.added: dict[FunctionType, bool] = {}
        self.body = tuple(self._rewritten(body, 0, ""))
        state: type = flow.plan.state
        self.state = _with_fields(state, tuple(self._fields))
        self.variant = _with_numbers(flow.plan.variant, self._numbers)

    def _rewritten(self, body: Sequence[steps.Node], depth: int, rows: str) -> Iterator[steps.Node]:
        has_run = False  # whether an earlier loop has used the count of passes
        for node in body:
            if isinstance(node, steps.Decision):
                yield from self._deciding(*next(self._points), rows)
            elif isinstance(node, steps.Loop):
                more = f"{rows}, row{depth}" if node.kind == "each" else rows
                inside = tuple(self._rewritten(node.body, depth + 1, more))
                is_counted = node.over is not None and node.kind != "when"
                if is_counted and any(point.decision in steps.decisions(node.body) for point in self._tables):
                    self._fields[count := pass_field(depth)] = None
                    if depth or has_run:
                        yield self._step(f"start{depth}", [f"s.{count} = 0"], rows)
                    has_run = True
                    inside = self._step(f"count{depth}", [f"s.{count} += 1"], more), *inside
                yield replace(node, body=inside)
            else:
                yield node

    def _step(self, name: str, lines: list[str], rows: str, scope: Mapping[str, Any] | None = None) -> steps.Step:
        """Only a step that takes a decision has a `scope`, which holds the options and the designer's functions."""
        source = "\n    ".join([f"def _decide_{name}(dice, n, s{rows}):", *lines])
        function = _compiled(f"_decide_{name}", source, tuple((scope or {}).items()))
        self.added[function] = scope is not None
        return steps.Step(function, function.__name__)

    def _number(self, name: str, layout: Layout, value: Any) -> str:
        self._numbers[f"_decide{name}"] = layout, value
        return f"n._decide{name}"

    def _deciding(self, number: int, point: Point, rows: str) -> Iterator[steps.Node]:
        slot = self._flow.plan.slots[point.field]
        scope: dict[str, Any] = {f"option{k}": slot.checked(option) for k, option in enumerate(point.options)}
        allowed = {}  # the source of the test of each option
        if point.allowed:
            scope["allowed"], handed = point.allowed.function, rows if point.allowed.items else ""
            allowed = {option: f"allowed(n, s, option{k}{handed})" for k, option in enumerate(point.options)}
        if isinstance(point.habit, Call):
            scope["habit"] = point.habit.function
        if (table := self._tables.get(point)) is None:
            lines = self._by_habit(number, point, rows, allowed)
        else:
            yield from self._folding(number, table, rows)
            lines = self._by_table(number, point, table)
            if self._checked and allowed:
                lines += ["is_open = False"]
                lines += [f"if option == {option}: is_open = bool({test})" for option, test in allowed.items()]
                lines += [f"if not is_open and {test}: option = {option}" for option, test in reversed(allowed.items())]
        lines += [f"s.{point.field} = option{' != 0' if slot.type == 'bool' else ''}"]
        yield self._step(f"on_{point.field}", lines, rows, scope)

    def _by_habit(self, number: int, point: Point, rows: str, allowed: Mapping[int, str]) -> list[str]:
        if isinstance(point.habit, Call):
            habit = f"int(habit(n, s{rows if point.habit.items else ''}))"
        else:
            habit = self._number(f"{number}_habit", "int", point.habit)
        is_open = [f"(option == {one} and {allowed[one]})" if allowed else f"option == {one}" for one in point.options]
        refusal = "raise RuleError('the habit takes an option that is not open')"
        return [f"option = {habit}", f"if not ({' or '.join(is_open)}): {refusal}"]

    def _folding(self, number: int, table: Table, rows: str) -> Iterator[steps.Node]:
        """Per-row fields are added into the code by steps of their own, as a loop inside a step would not vectorise."""
        by_row = [slot.name for slot in self._seen if slot.per]
        if by_row:
            self._fields[_CODE] = None
            yield self._step("clear", [f"s.{_CODE} = 0"], rows)
        for name in by_row:
            count = self._flow.plan.rows[name]
            strides = tuple(table.strides.get((name, row), 0) for row in range(count))
            stride = self._number(f"{number}_{name}", Many("int"), strides)
            add = f"s.{_CODE} += int(s.{name}[row]) * {stride}[row]"
            over = self._number(f"_rows_{name}", "int", count).removeprefix("n.")
            yield steps.Loop("each", over, (self._step("fold", [add], f"{rows}, row"),))

    def _by_table(self, number: int, point: Point, table: Table) -> list[str]:
        seen = [one.name for one in self._seen if not one.per and (one.name != point.field or one.name in point.reads)]
        terms = [self._number(f"{number}", "int", table.base)]
        for name in *seen, *point.counted_loops:
            terms += [f"int(s.{name}) * {self._number(f'{number}_{name}', 'int', table.strides.get(name, 0))}"]
        terms += [f"s.{_CODE}"] if any(slot.per for slot in self._seen) else []
        options = self._number(f"_options{number}", Many("int"), _in_words(table.options))
        lines = [f"code = {' + '.join(terms)}"]
        if table.codes is not None:
            codes = self._number(f"_codes{number}", Many("int"), table.codes)
            lines += [
                f"low, high = 0, len({codes}) - 1",
                "while low < high:",
                "    middle = (low + high) // 2",
                f"    if {codes}[middle] < code: low = middle + 1",
                "    else: high = middle",
                "code = low",
            ]
        lines += [f"code = max(0, min(code, 8 * len({options}) - 1))"]
        return [*lines, f"option = {min(point.options)} + (int({options}[code >> 3]) >> (8 * (code & 7)) & 127)"]


def _in_words(options: Any) -> Any:
    """Eight options to a 64-bit word. Chips can gather words for a vector of trials, but not bytes."""
    return np.pad(options, (0, -len(options) % 8)).view("<i8").astype(np.int64)


@lru_cache(maxsize=512)
def _compiled(name: str, source: str, scope: tuple[tuple[str, Any], ...]) -> FunctionType:
    """The only parts of its source that a designer gives are the names of fields."""
    names: dict[str, Any] = {"__name__": __name__, "RuleError": RuleError, **dict(scope)}
    exec(compile(source, "<blastodds>", "exec"), names)
    return steps.function(names[name], "A step")


@lru_cache(maxsize=128)
def _with_fields(state: Any, fields: tuple[str, ...]) -> type[State]:
    members = {"__annotations__": dict.fromkeys(fields, int), **dict.fromkeys(fields, 0)}
    return type(state.__name__, (state,), members) if fields else state


def _with_numbers(variant: Variant, numbers: Mapping[str, tuple[Layout, Any]]) -> Variant:
    n, played = object.__new__(variant.cls), object.__new__(Variant)
    vars(n).update(vars(variant.prepared), **{name: value for name, (_, value) in numbers.items()})
    fields = (*variant.layout.fields, *((name, layout) for name, (layout, _) in numbers.items()))
    vars(played).update(vars(variant), prepared=n, layout=shared(Record(variant.layout.name, fields)))
    return played
