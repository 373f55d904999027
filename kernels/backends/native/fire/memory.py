"""The memory that a spreading fire's kernel works in: the ground, which threads share, and each thread's own fire."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from blastodds.kernels.backends.native.fire import kernel
from blastodds.kernels.backends.native.memory import BLOCK, BLOCK_KEY, KEY, STRIDE, Packed, address, aligned, view
from blastodds.kernels.dice.stream import Dice
from blastodds.kernels.fire.ground import Ground
from blastodds.kernels.fire.reference import TRIES, strength_of
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.plan import Plan

_laid: WeakKeyDictionary[Ground, tuple[dict[str, Any], Any]] = WeakKeyDictionary()


def _laid_out(ground: Ground) -> dict[str, Any]:
    if ground not in _laid:
        layout, kinds = ground.layout, [Packed(ground.layout, kind) for kind in ground.kinds]
        records = np.array([kind._slots for kind in kinds], np.int64)[ground.kind_of]
        for name, column in ("x", ground.x.view(np.int64)), ("y", ground.y.view(np.int64)):
            records[:, layout.slot(name)] = column
        records[:, layout.slot("index")] = np.arange(len(ground))
        goal = np.zeros(len(ground), np.int64)
        goal[list(ground.goal)] = 1
        fields = {"first": ground.first_link, "linked": ground.linked, "keys": ground.keys, "lit": ground.lit}
        fields |= {"strengths": ground.column("strength"), "fuels": ground.column("fuel"), "goal": goal}
        fields |= {"relight": ground.relight, "records": address(records), "record_size": records.strides[0]}
        _laid[ground] = fields, (kinds, records)
    return _laid[ground][0]


def allocate_fire_memory(ground: Ground, columns: int, numbers: int, state: Mapping[str, Any]) -> Packed:
    """A thread's record for `kernel.run`. `columns` and `numbers` are addresses."""
    count = len(ground)
    sizes = {"work": kernel.WORK, "flames": count * kernel.FLAMES, "coming": count * BLOCK}
    fields: dict[str, Any] = {name: aligned(size, np.int8) for name, size in sizes.items()}
    lists = "touched", "is_touched", "burning", "is_burning", "near", "place_near"
    # One place to spare: a piece is written at a list's end before it is known to belong there.
    fields |= {name: aligned(count + 1) for name in lists}
    fields |= {"bits": aligned(count * kernel.BITS), "about": aligned(kernel.ABOUT), "functions": aligned(3)}
    fields |= {f"{name}_at": address(fields[name]) for name in ("about", "work", "flames", "coming")}
    fields |= {name: state[name] for name in ("burnt", "alight", "reached", "strength")}
    fields |= {"caught": state["_caught"], "went_out": state["_went_out"], "columns": columns, "numbers": numbers}
    return Packed(kernel.LAYOUT, fields | _laid_out(ground))


def roll_in_python(plan: Plan, call: Call, roll: int) -> Callable[..., int]:
    """What stands in for a roll that cannot be compiled."""
    ground = plan.n.ground  # type: ignore[attr-defined]

    def play(columns_at: int, results_at: int, _numbers: int, about_at: int, key: int) -> int:
        about = view(about_at, 2, 2)[: 2 if roll == TRIES else 1].tolist()
        indices = [int(view(record + 8 * ground.layout.slot("index"), 1)[0]) for record, _ in about]
        flames = [view(at, 2, BLOCK // 8).view(np.int8).T.tolist() for _, at in about]
        rolling = np.unpackbits(view(about_at, kernel.ABOUT)[kernel.MARKS :].view(np.uint8), bitorder="little")
        results = view(results_at, BLOCK // 8).view(np.int8)
        keys = view(columns_at, KEY + 1, STRIDE)[KEY]
        places, key = keys.view(np.int32).tolist(), key + int(keys[BLOCK_KEY])
        for lane in np.flatnonzero(rolling).tolist():
            pieces = [ground.piece(index, *flame[lane]) for index, flame in zip(indices, flames, strict=True)]
            result = call.function(Dice(key, places[lane]), plan.n, *pieces)
            results[lane] = bool(result) | results[lane] if roll == TRIES else strength_of(result)
        return 0

    return play
