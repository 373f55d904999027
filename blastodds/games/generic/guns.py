"""A gun's attacks: how many there are, the roll to hit, and what a critical adds."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.drifting import counted
from blastodds.games.generic.harm import UNROLLED, Harm, Victim, check_damage, harm
from blastodds.games.generic.rerolls import RerollHit, faces_of, passing

MOST_ATTACKS = 1_000


class OnCritical(bo.Choice):
    WOUNDS = WOUND = AUTO_WOUND = 0
    EXTRA_HIT = 1
    NO_SAVE = IGNORES_SAVE = 2


class Gun(Harm):
    attacks: int | bo.Roll = bo.set_up(
        1,
        "Attacks by each attacker; a number or a roll",
        low=0,
        high=MOST_ATTACKS,
        says="each attacker makes {} attack{s}",
    )
    range: bo.Length | None = bo.set_up(None, "The furthest that it reaches", low=0, says="the range is {}")
    hit: bo.Check = bo.assumed(
        "4+",
        "The check that an attack passes to hit",
        plausible=["3+", "5+"],
        label="roll to hit",
        says="attacks hit on {}",
    )
    reroll_hit: RerollHit = bo.set_up(
        "none",
        "Rolls to hit that are rolled again: none, ones, failures or non_criticals",
        label="hit reroll",
        says={
            "none": "no roll to hit is rerolled",
            "ones": "ones to hit are rerolled",
            "failures": "misses are rerolled",
            "non_criticals": "all but criticals are rerolled",
        },
    )
    critical: int | None = bo.set_up(
        None,
        "The lowest face to hit that is a critical; with none, the best face if a critical does anything",
        says="a critical comes on {}",
    )
    on_critical: list[OnCritical] = bo.set_up(
        [],
        "What a critical does: any of wounds, extra_hit and no_save",
        label="effect of a critical",
        says="a critical gives “{}”",
    )
    critical_damage: bo.Roll | None = bo.set_up(
        None, "The damage of a critical, in place of the usual", says="a critical does {} damage"
    )
    spill: bool = bo.set_up(
        False,
        "Damage left over passes to the next model",
        says={True: "damage spills over to the next model", False: "damage left over is lost"},
    )

    most_attacks: int = bo.derived(0)
    attack_roll: bo.Roll | None = bo.derived(None)
    hitting: bo.Chance = bo.derived(0)
    has_criticals: bool = bo.derived(False)
    critical_share: bo.Chance = bo.derived(0)  # of the hits
    critical_wounds: bool = bo.derived(False)
    critical_adds_hit: bool = bo.derived(False)
    critical_pierces: bool = bo.derived(False)

    def settle_gun(self) -> None:
        if isinstance(self.attacks, bo.Roll):
            self.attack_roll, self.attacks = self.attacks, counted("attacks", self.attacks, MOST_ATTACKS)
        self.most_attacks = self.attacks
        self.critical_wounds, self.critical_adds_hit, self.critical_pierces = (
            one in self.on_critical for one in OnCritical
        )
        self.has_criticals = bool(self.on_critical or self.critical_damage)
        hitting, critical = passing(self.hit, "hit", self.reroll_hit, "reroll_hit", criticals=self.critical_faces())
        self.hitting, self.critical_share = hitting, critical and critical / hitting  # type: ignore[assignment]

    def check_range(self, distance: float | None) -> None:
        if distance is not None and self.range is not None and distance > self.range + 1e-9:
            raise bo.RuleError(f"distance is {distance:g} in, but range is {self.range:g} in.")

    def critical_faces(self) -> list[int]:
        """Where low rolls are good, `critical` is the highest face that is one."""
        if self.critical is None and not self.has_criticals and self.reroll_hit != RerollHit.NON_CRITICALS:
            return []
        faces = faces_of(self.hit, "hit", "A critical")
        if self.critical is None:
            return faces[-1:]
        if self.critical not in faces:
            raise bo.RuleError(
                f'critical is {self.critical}, which the dice of "{self.hit.roll}" cannot show. '
                f"Give a face from {min(faces)} to {max(faces)}."
            )
        return faces[faces.index(self.critical) :]

    def check_own_numbers(self, figure: Victim) -> None:
        super().check_own_numbers(figure)
        check_damage("critical_damage", self.critical_damage, figure)

    def idle_in_shooting(self, distance: float | None) -> Iterator[str]:
        if distance is None or self.range is None:
            yield from ("distance", "range")
        if self.damage is None and self.critical_damage is None:
            yield "spill"


def shoot(dice: bo.Dice, gun: Gun, figure: Victim, in_cover: bool, is_extra: bool) -> tuple[bool, int, bool]:
    """One attack, or the extra hit that the last one earned: whether it hits, its wounds, and whether it earns one."""
    if not (is_extra or dice.chance(gun.hitting)):
        return False, 0, False
    critical = gun.has_criticals and not is_extra and dice.chance(gun.critical_share)
    rolled = max(dice.draw(gun.critical_damage), 0) if gun.critical_damage is not None and critical else UNROLLED
    wounds = harm(dice, figure, in_cover, rolled, critical & gun.critical_wounds, critical & gun.critical_pierces)
    return True, wounds, critical & gun.critical_adds_hit


def fell(wounds_lost: int, wounds: int, spill: bool) -> tuple[int, int]:
    """How many models fall to this damage, and what stays on the next."""
    if wounds_lost < wounds:
        return 0, wounds_lost
    return divmod(wounds_lost, wounds) if spill else (1, 0)
