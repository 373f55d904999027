"""The board or burn map of each setting. An element that several have in common is stored once."""

import json
from typing import Any

from blastodds.analysis.results import battlefield, fire_map
from blastodds.analysis.results.battle_survey import Survey
from blastodds.analysis.results.first_trials import first_trials
from blastodds.analysis.results.odds import Result
from blastodds.reports.scene import svg
from blastodds.reports.scene.battle_survey import overview
from blastodds.reports.scene.board import LIGHT_TRIALS, board_of, board_scene, has_board
from blastodds.reports.scene.fire import burn_scene
from blastodds.reports.scene.shapes import Scene

_MOST = 1_000  # figures, cells or pieces
_GAMES = 1_024


class Boards:
    """`elements` has the place of each distinct element, by its JSON."""

    def __init__(self) -> None:
        self.elements: dict[str, int] = {}

    def of(self, result: Result) -> dict[str, Any] | None:
        if (scene := _scene(result)) is None:
            return None
        drawn = svg.drawn(scene)
        places = [self.elements.setdefault(json.dumps(one), len(self.elements)) for one in drawn["elements"]]
        return drawn | {"elements": places}


def _scene(result: Result) -> Scene | None:
    """None if the rule has no board, or one too large to draw."""
    if battlefield.applies(result.rule):
        return None if result.condition else overview(Survey(result, _GAMES), svg.fit, light=True)
    if fire_map.applies(result.rule):
        fire = result.replay_plan().fire if result.can_replay else None
        return (
            burn_scene(first_trials(result, LIGHT_TRIALS), svg.fit) if fire and 0 < len(fire.ground) <= _MOST else None
        )
    if not has_board(result) or len((board := board_of(result)).figures) + len(board.cells) > _MOST:
        return None
    return board_scene(result, svg.fit, light=True)
