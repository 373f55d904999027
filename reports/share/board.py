"""The board or burn map of each setting. An element that several have in common is stored once."""

import json
from typing import Any

from blastodds.analysis.results.odds import Result
from blastodds.kernels.board import Board
from blastodds.reports.scene import svg
from blastodds.reports.scene.catalogue import scenes

_MOST = 1_000  # figures, cells or pieces


class Boards:
    """`elements` has the place of each distinct element, by its JSON."""

    def __init__(self) -> None:
        self.elements: dict[str, int] = {}

    def of(self, result: Result) -> dict[str, Any] | None:
        overview = next(iter(scenes(result).values()), None)
        if overview is None or (result.can_replay and not _is_drawable(result)):
            return None
        drawn = svg.drawn(overview(result, svg.PAGE))
        places = [self.elements.setdefault(json.dumps(one), len(self.elements)) for one in drawn["elements"]]
        return drawn | {"elements": places}


def _is_drawable(result: Result) -> bool:
    board = Board(result.rule, plan := result.replay_plan())
    return 0 < len(plan.fire.ground) <= _MOST if plan.fire else len(board.figures) + len(board.cells) <= _MOST
