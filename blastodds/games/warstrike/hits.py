"""What a hit does to a model. The texts leave this out, so all of it is assumed."""

import blastodds as bo

CREDIT = "WarStrike (M42), by SandWyrm"
ROLLS = "kill_on", "kill_floor", "kill_cap", "save_cap"
READING = (
    "A hit is saved on a D10 at or under armour less AP. If it is not, a second D10 kills, which is one pip easier "
    "for each point of strength over toughness."
)


class Profile(bo.Numbers):
    armour: int = bo.assumed(5, "A model's armour", low=0, plausible=[4, 6], says="a model has armour {}")
    toughness: int = bo.assumed(3, "A model's toughness", low=0, plausible=[2, 4], says="a model has toughness {}")
    kill_on: int = bo.set_up(
        5,
        "The highest D10 that kills when strength equals toughness",
        label="roll to kill",
        says="an even hit kills on {} or less",
    )
    kill_floor: int = bo.set_up(
        1,
        "A D10 at or under this kills however weak the hit",
        low=0,
        high=10,
        label="hardest roll to kill",
        says="any hit kills on {} or less",
    )
    kill_cap: int = bo.set_up(
        9,
        "The highest D10 that can ever kill",
        low=0,
        high=10,
        label="easiest roll to kill",
        says="no roll over {} kills",
    )
    save_cap: int = bo.set_up(
        9, "The highest D10 that can ever save", low=0, high=10, label="best save", says="no roll over {} saves"
    )

    def prepare(self) -> None:
        super().prepare()
        if self.kill_floor > self.kill_cap:
            raise bo.RuleError(f"kill_floor is {self.kill_floor}, above the kill_cap of {self.kill_cap}. Lower it.")


def needs(n: Profile, strength: int, ap: int, armour: int, toughness: int) -> tuple[int, int]:
    """The highest D10 that saves, and the highest that kills."""
    return min(armour - ap, n.save_cap), min(max(n.kill_on + strength - toughness, n.kill_floor), n.kill_cap)


def falls(dice: bo.Dice, save: int, kill: int) -> bool:
    """The save fails, and then the hit kills."""
    return not dice.at_most(1, 10, save) and dice.at_most(1, 10, kill)
