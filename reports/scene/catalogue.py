"""Which scenes a result has. Each is a function of the result and a `Page`, and its keywords are its options."""

from collections.abc import Callable

from blastodds.analysis.results import battlefield, fire_map
from blastodds.analysis.results.odds import Result
from blastodds.reports.scene import battle_game, battle_survey, board, fire
from blastodds.reports.scene.shapes import Scene


def scenes(result: Result) -> dict[str, Callable[..., Scene]]:
    """Its table as a whole; and then, if that changes as it is played, turn by turn and in one trial."""
    if battlefield.applies(result.rule) and not result.condition:
        return {
            "board": battle_survey.overview,
            "battle_turns": battle_survey.by_turn,
            "sample_game": battle_game.replay,
        }
    if not result.can_replay:
        return {}
    if fire_map.applies(result.rule):
        return {"burn_map": fire.burn_map, "fire_turns": fire.by_turn, "sample_fire": fire.replay}
    return {"board": board.board_scene} if board.has_board(result) else {}
