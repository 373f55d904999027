"""The charts of a table: the board, and a spreading fire as a map, as small maps by turn, and as one fire replayed."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from blastodds.analysis.results.fire_map import FireMap, checked_turns
from blastodds.analysis.results.odds import Result
from blastodds.kernels.errors import RuleError
from blastodds.reports.charts.scene import fitted_to, show, strip
from blastodds.reports.scene.board import board_scene
from blastodds.reports.scene.fire import SHADES, View, burn_scene
from blastodds.reports.scene.labels import CHANCE, method
from blastodds.reports.scene.looks import Look, rgb
from blastodds.reports.scene.shapes import Scale, Scene

_STATES = {"Not yet burnt": "#e4eadf", "Alight": "#ef8a17", "Burnt out": "#3d4650"}
_MOST_MAPS = 24
Turns = int | Sequence[int] | None


def board(result: Result, label: str, ax: Axes, *, measure: str | None = None, close_up: bool = False) -> None:
    """`label` names the variant. `measure` is the outcome that marks each figure. A `close_up` drops far landings."""
    show(ax, board_scene(result, fitted_to(ax, 2.6), measure=measure, close_up=close_up), label)


def burn_map(result: Result, label: str, ax: Axes, *, close_up: bool | None = None) -> None:
    """A `close_up` shows only the ground near the fire, as is usual for a large map."""
    show(ax, burn_scene(result, fitted_to(ax, 1.6), close_up=close_up), label)


def _asked(result: Result, turns: Turns) -> list[int]:
    return few_enough(checked_turns(result.rule.plan(), turns))


def few_enough(asked: list[int]) -> list[int]:
    if not 1 <= len(asked) <= _MOST_MAPS:
        raise RuleError(f"turns lists {len(asked):,} turns. Give 1 to {_MOST_MAPS}, as in turns=[1, 3, 6].")
    return asked


def example(result: Result, trial: int) -> str:
    return f"Trial {trial} of seed {result.run.seed}: an example, which may not be typical."


def _by_turn(ax: Axes, view: View, turns: Sequence[int], draw: Callable[[Scene, int], None], beside: float) -> Scene:
    captions = [f"Turn {turn}" if turn else "Start" for turn in turns]
    return strip(ax, view.box, captions, draw, view.largest / 2, beside)


def fire_turns(result: Result, label: str, ax: Axes, *, turns: Turns = None, close_up: bool | None = None) -> None:
    """`turns` lists those to show. The usual ones are all, or a dozen that are evenly spread."""
    found = FireMap.of(result, _asked(result, turns))
    view, chances = View(found.ground, found.ever() > 0, close_up), [found.alight(turn) for turn in found.turns]
    most = np.max(chances) or 1
    scene = _by_turn(ax, view, found.turns, lambda to, k: view.paint(to, SHADES(chances[k] / most), len(chances)), 1)
    scene.title, scene.notes = "the chance of being alight after each turn", [method(result.run), *view.notes]
    scene.shades = Scale(SHADES, most, "Alight", CHANCE)
    show(ax, scene, label)


def sample_fire(
    result: Result, label: str, ax: Axes, *, trial: int = 0, turns: Turns = None, close_up: bool | None = None
) -> None:
    """`trial` is the one that `explain` tells, with the same seed."""
    asked, found = _asked(result, turns), FireMap.of(result)
    fires, asked = found.sample(trial), asked if turns is not None else sorted({0, *asked})
    view = View(found.ground, np.isin(np.arange(len(found.ground)), list(fires[-1])), close_up)

    def draw(scene: Scene, number: int) -> None:
        strengths = {piece: strength for piece, (strength, _) in fires[asked[number]].items()}
        states = np.zeros(len(found.ground), int)
        states[list(strengths)] = [1 if strength >= 0 else 2 for strength in strengths.values()]
        colours = np.array(list(map(rgb, _STATES.values())))[states]
        view.paint(scene, colours, len(asked))
        view.label(scene, {piece: str(n) for piece, n in strengths.items() if n >= 0}, colours)

    scene = _by_turn(ax, view, asked, draw, 0.2)
    for name, colour in _STATES.items():
        scene.explain(
            "area", Look(colour), name + " (strength)" * (name == "Alight" and len(scene.labels) > len(asked))
        )
    scene.title = "one fire, turn by turn"
    scene.notes = [example(result, trial), *view.notes]
    show(ax, scene, label)
