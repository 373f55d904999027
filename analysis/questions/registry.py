"""Every declared question, in the order in which a study answers them. Each is imported only when it is asked."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from blastodds.analysis.questions.question import Question


class Listed(NamedTuple):
    """`command` may end in an option, which picks this question out from the one that has the bare command.

    One with `own_trials` needs more or fewer than its figures show, so a study that names none does not choose for it.
    """

    module: str
    command: str
    purpose: str
    example: str = ""
    own_trials: bool = False


QUESTIONS = {
    "best_play": Listed(
        "play.best_play",
        "play",
        "what good players do with a rule's choices",
        "burning_terrain.advance --set hurry=1",
        own_trials=True,
    ),
    "armoury": Listed(
        "armoury.armoury",
        "armoury",
        "every weapon against every target, with fair prices",
        "generic.blast --weapons weapons.csv --targets targets.csv --save prices.xlsx",
    ),
    "worth": Listed(
        "worth",
        "worth",
        "what a change is worth, in terms of another number",
        'generic.battle --change "Reds.carries=rifle, 4 grenade" --in-terms-of Reds.models --points 10',
    ),
    "tune": Listed(
        "tune.tune",
        "tune",
        "find the least change to several numbers that meets several goals",
        '"(count)d6 + bonus" --vary count=1..4 bonus=0..3 --goal "total: 11..12"',
    ),
    "suggest": Listed(
        "suggest.suggest",
        "suggest",
        "propose a simpler roll with the same odds, or a small change that meets goals",
        '"4d6 <= 14"',
    ),
    "playtest": Listed(
        "playtest.playtest",
        "playtest",
        "whether a log of games played is within a rule's luck",
        "warstrike.grenade log.csv",
        own_trials=True,
    ),
    "times": Listed(
        "playtest.times",
        "times",
        "what many trials add up to",
        'warstrike.grenade 40 --chance "enemy_casualties <= 25"',
        own_trials=True,
    ),
    "sweep": Listed(
        "sweep.sweep",
        "sweep",
        "a table of odds over ranges of numbers",
        "warstrike.grenade --over skill=2..8 flip=1.5,3",
    ),
    "casualty_table": Listed("sweep.casualties", "sweep --casualties", "the casualty table, with friends and enemies"),
    "solve": Listed(
        "solve.target",
        "solve",
        "find the value of a number that meets a target",
        "warstrike.grenade --vary skill --target 1",
    ),
    "best_aim": Listed("solve.aim", "solve --aim", "find the best aim point"),
}


def declared(key: str) -> "Question":
    found: Question = getattr(import_module(f"blastodds.analysis.questions.{QUESTIONS[key].module}"), key).question
    return found
