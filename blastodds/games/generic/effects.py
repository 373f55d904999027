"""What only a blast can do: roll on a table of effects, share a roll for damage, fall off with distance, or pin."""

import math
from collections.abc import Iterator, Sequence

import blastodds as bo
from blastodds.games.generic.harm import RESULTS, UNROLLED, Harm, Victim, check_damage, harm

SLACK = 1e-9


class Effect(bo.Choice):
    UNHURT = NOTHING = NONE = NO_EFFECT = 0
    PINNED = SUPPRESSED = STUNNED = 1
    WOUNDED = INJURED = 2
    KILLED = CASUALTY = DEAD = DESTROYED = 3


class Rolled(bo.Choice):
    EACH = FOR_EACH = 0
    ONCE = SHARED = 1


class Effects(Harm):
    effect: bo.Table[Effect] | None = bo.set_up(None, "What a hit does: unhurt, pinned, wounded or killed")
    effect_roll: bo.Roll | None = bo.set_up(None, "Rolled on an effect table that names no roll; with none, a D6")
    damage_by_distance: bo.RangeBands[bo.Roll] | None = bo.set_up(
        None,
        "In place of damage, by bands from the landing point to a figure's centre",
        says="damage goes by distance ({})",
    )
    damage_rolled: Rolled = bo.set_up(
        "each",
        "For each figure, or once for all that a shot catches",
        label="how damage is rolled",
        says={"each": "damage is rolled for each figure", "once": "one damage roll serves for all"},
    )
    pins: bo.Roll | None = bo.set_up(
        None, "Pin markers that a shot puts on each side that it catches", says="a shot gives {} pins"
    )

    shares_damage: bool = bo.derived(False)
    # The blast's own rolls for damage, nearest first, and the edges between their bands. Else there are none.
    damages: list[bo.Roll] = bo.derived([])
    edges: list[float] = bo.derived([])

    def settle_effects(self, reach: float) -> None:
        """`reach` is the furthest from the landing point that a figure's centre can be and still be caught."""
        if len(given := self.in_use(*RESULTS)) > 1:
            raise bo.RuleError(
                f"{given[0]} and {given[1]} are both set, and each says what a hit does. Set one to none."
            )
        self.has_effect_roll = bool(self.effect and not self.effect.roll)
        if self.effect:
            self.effect = effect_table(self.effect, self.effect_roll)
        self.shares_damage = self.damage_rolled == Rolled.ONCE and bool(self.damage or self.damage_by_distance)
        if self.damage and self.shares_damage:
            self.damages = [self.damage]
        if self.damage_by_distance:
            edges = list(self.damage_by_distance.edges)
            if beyond := [edge for edge in edges[:-1] if edge > reach + SLACK]:
                raise bo.RuleError(
                    f"damage_by_distance has a band beyond {beyond[0]:g} in, where the template catches nobody. "
                    "Make template larger, or leave that band out."
                )
            self.edges = [edge + SLACK for edge in edges if edge < math.inf]
            self.damages = [*self.damage_by_distance.edges.values(), bo.Roll(0)][: len(self.edges) + 1]

    def check_own_numbers(self, figure: Victim) -> None:
        super().check_own_numbers(figure)
        for roll in self.damages:
            check_damage("damage_by_distance" if self.edges else "damage", roll, figure)
        if self.shares_damage and figure.damage and self.damage and figure.damage.odds != self.damage.odds:
            raise bo.RuleError(f"{figure} takes damage of its own, so damage_rolled cannot be once. Set it to each.")

    def shared_rolls(self) -> Iterator[tuple[str, bo.Roll | None]]:
        yield from (("effect_roll", self.effect_roll), ("chart_roll", self.chart_roll), ("pins", self.pins))
        yield from (("damage_by_distance", roll) for roll in self.damages if self.damage_by_distance)

    def idle_against(self, figures: Sequence[Victim], *, any_cover: bool = False) -> Iterator[str]:
        yield from super().idle_against(figures, any_cover=any_cover)
        if not self.has_effect_roll:
            yield "effect_roll"
        if not (self.damage or self.damage_by_distance):
            yield "damage_rolled"


def effect_table(effect: bo.Table[Effect], roll: bo.Roll | None) -> bo.Table[Effect]:
    if (roll := effect.roll or roll) is None:
        roll = bo.Roll("d6")
        for row in effect.bands:
            if row.low > 6 or row.high < 1 or 6 < row.high < math.inf or -math.inf < row.low < 1:
                raise bo.RuleError(
                    f'effect has a row for {row.label}, so it is no D6 table. Name its dice, as in effect_roll = "2d6".'
                )
    return bo.Table(roll, effect.bands, "effect")


def suffer(
    dice: bo.Dice, weapon: Effects, figure: Victim, in_cover: bool, rolled: int = UNROLLED
) -> tuple[int, Effect]:
    """The wounds that a blast's hit takes, and any lesser effect. A kill on the table takes one wound."""
    wounds = harm(dice, figure, in_cover, rolled)
    if weapon.effect is None or not wounds:
        return wounds, Effect.UNHURT
    effect = dice.draw(weapon.effect)
    return int(effect == Effect.KILLED), min(effect, Effect.WOUNDED)
