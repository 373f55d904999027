"""The die, the check that every rule makes with it, and the charts that it is rolled on."""

from typing import Any

import blastodds as bo

CREDIT = "Ambush! (Victory Games, 1983), with charts from a fan transcription: github.com/Tannoiser2/Ambush"
CHART = "from a fan transcription of the charts"
DIE = "d{0..9}"


def chart(**rolls: str) -> bo.Table[str]:
    """A row of a chart: each result, with the rolls that give it."""
    return bo.table(DIE, {rolled: result for result, rolled in rolls.items()})


def damage_row(what: str, **rolls: str) -> Any:
    return bo.elsewhere(chart(**rolls), f"Damage of {what}, {CHART}")


class Stance(bo.Choice):
    STANDING, CROUCHING, PRONE = range(3)


class Game(bo.Numbers):
    unit = "hexes"

    always_passes: int = bo.stated(0, "A roll at or under this always passes; -1 for none", low=-1, high=9)
    always_fails: int = bo.stated(9, "A roll at or over this always fails; 10 for none", low=0, high=10)

    die: bo.Roll = bo.derived(DIE)

    def prepare(self) -> None:
        if self.always_passes >= self.always_fails:
            raise bo.RuleError(
                f"always_passes is {self.always_passes}, but it must be below always_fails, which is "
                f"{self.always_fails}."
            )


def passes(dice: bo.Dice, n: Game, need: int) -> bool:
    """A roll at or under the number. As published, 0 passes and 9 fails whatever that is."""
    return dice.draw(n.die) <= min(max(need, n.always_passes), n.always_fails - 1)
