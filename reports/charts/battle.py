"""The charts of a battle: how it tends to go, the same turn by turn, and one game replayed."""

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes

from blastodds.analysis.results.battle_survey import game_of, survey_of
from blastodds.analysis.results.fire_map import turns_up_to
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording.battle_verdict import outcome
from blastodds.reports.charts.scene import fitted_to, show, strip
from blastodds.reports.charts.table import Turns, example, few_enough
from blastodds.reports.scene import battle_game, battle_survey
from blastodds.reports.scene.battlefield import size_note
from blastodds.reports.scene.shapes import Box, Scene

_LARGEST, _TALLEST = 16, 6.9  # points to an inch of the table, and inches in a strip
_PANEL = 200  # points along a panel, up to which a small table is enlarged


def board(result: Result, label: str, ax: Axes) -> None:
    show(ax, battle_survey.overview(survey_of(result), fitted_to(ax, 0.8, below=1)), label)


def _strip(ax: Axes, box: Box, captions: Sequence[str], draw: Callable[[Scene, int], None]) -> Scene:
    largest = max(_LARGEST / min(len(captions), 2.5), _PANEL / max(box[1] - box[0], box[3] - box[2]))
    scene = strip(ax, box, captions, draw, largest, 0.2, tallest=_TALLEST, below=1.3)
    scene.has_long_key = True
    return scene


def battle_turns(result: Result, label: str, ax: Axes, *, turns: Turns = None) -> None:
    """`turns` lists those to show. The usual ones are all, or a dozen that are evenly spread."""
    survey = survey_of(result)
    asked = few_enough(turns_up_to(survey.turns, turns))
    box, captions = battle_survey.box_for(survey), [battle_survey.caption(survey, turn) for turn in asked]
    scene = _strip(ax, box, captions, lambda to, k: battle_survey.add_turn(to, survey, box, asked[k]))
    scene.title = "where each unit tends to be after each turn"
    scene.notes = [
        "A disc’s area is the average number of models there.",
        f"Captions have the totals, {' v '.join(survey.table.sides)}.",
        size_note(survey.table, box),
        f"From {survey.trials:,} simulated games.",
    ]
    show(ax, scene, label)


def sample_game(result: Result, label: str, ax: Axes, *, trial: int = 0, turns: Turns = None) -> None:
    """`trial` is the one that `explain` tells, with the same seed."""
    game = game_of(result, trial)
    last, box = len(game.turns), battle_game.box_for(game)
    asked = few_enough(turns_up_to(last, turns))
    captions = [battle_game.caption(game, turn) for turn in asked]
    scene = _strip(ax, box, captions, lambda to, k: battle_game.add_turn(to, game, box, asked[k]))
    whole = Scene(box, scene.scale)  # so that each frame of an animation has the same key
    for turn in range(last + 1):
        battle_game.add_turn(whole, game, box, turn)
    scene.key, scene.title, (_, ending) = whole.key, "one game, turn by turn", outcome(game)
    scene.notes = [
        example(result, trial),
        *[f"{ending}."] * bool(ending and asked[1:]),
        f"Captions have the models left, {' v '.join(game.table.sides)}.",
        size_note(game.table, box),
        *["A template of rolled size is drawn at its largest."] * any(m.has("size_roll") for m in game.table.markers),
    ]
    show(ax, scene, label)
