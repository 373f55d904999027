"""`generic.attack`: attacks on a unit whose models fall one after another."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import blastodds as bo
from blastodds.games.generic.guns import MOST_ATTACKS, Gun, fell, shoot
from blastodds.games.generic.harm import PROFILE, Defence, Victim, profile_of, refuse_own
from blastodds.games.generic.targets import Target

MOST_MODELS = 2_000


class Group(Victim):
    """Models that are alike. Counting from 0 in the order of falling, they run from `first` to just short of `end`."""

    name: str = ""
    first: int = 0
    end: int = 0


class Shooting(Gun):
    attackers: int = bo.set_up(1, "Models that attack", low=0, high=MOST_ATTACKS, says="the volley has {} attacker{s}")

    groups: list[Group] = bo.derived([])
    rolls: int = bo.derived(0)  # the most attacks and extra hits

    def line_up(self, models: Sequence[Group], volleys: int) -> None:
        self.attackers *= volleys
        if (most := self.attackers * self.most_attacks) > MOST_ATTACKS:
            raise bo.RuleError(f"There can be {most:,} attacks in all, past the limit of {MOST_ATTACKS:,}. Make fewer.")
        self.rolls = most * (1 + self.critical_adds_hit)
        runs = [list(run) for _, run in groupby(models, profile_of)]
        self.groups = [Group(**vars(run[0]) | {"end": run[-1].end}) for run in runs]


class Numbers(Defence, Shooting):
    models: int = bo.set_up(
        10, "Models in the unit attacked", low=1, high=MOST_MODELS, says="the target has {} model{s}"
    )
    distance: bo.Length | None = bo.set_up(None, "To the unit; with none, it is in range", low=0)
    figures: list[Target] = bo.set_up([], "In place of models, who falls in what order; friends are passed over")

    def prepare(self) -> None:
        self.check_range(self.distance)
        for number, roll in ("chart_roll", self.chart_roll), ("critical_damage", self.critical_damage):
            refuse_own(number, roll, self, self.figures)
        self.is_listed = bool(self.figures)
        models = in_order(self.figures) or [
            Group(**{name: vars(self)[name] for name in PROFILE}, name="", end=self.models)
        ]
        self.settle_gun()
        self.aim_at(models)
        self.line_up(models, 1)
        self.figures = models  # type: ignore[assignment]

    def cannot_matter(self) -> Iterator[str]:
        yield "models" if self.is_listed else "figures"
        yield from self.idle_in_shooting(self.distance)
        yield from self.idle_against(self.groups)


def in_order(figures: Sequence[Target]) -> list[Group]:
    enemies = [figure for figure in figures if figure.side == bo.Side.ENEMY]
    if figures and not enemies:
        raise bo.RuleError("figures has only friends, so there is nobody to attack. Add an enemy.")
    unplaced = [{name: cell for name, cell in vars(one).items() if name not in ("x", "y", "side")} for one in enemies]
    return [Group(**cells | {"first": place, "end": place + 1}) for place, cells in enumerate(unplaced)]


class Volley(bo.State):
    enemy_hit: int = bo.outcome(0, "Enemies hit at least once")
    enemy_damage: int = bo.outcome(0, "Wounds that enemies lost, not counting overkill")
    enemy_casualties: int = bo.outcome(0, "Enemies killed")
    attacks_left: int = bo.scratch(0)
    extra_hit: bool = bo.scratch(False)  # earned, and not yet rolled for
    fallen: int = bo.scratch(0)
    wounds_lost: int = bo.scratch(0)  # by the model who is next to fall
    was_hit: bool = bo.scratch(False)


def count_attacks(dice: bo.Dice, n: Shooting, s: Volley, attacker: int) -> None:
    s.attacks_left += n.most_attacks if n.attack_roll is None else dice.draw(n.attack_roll)


def is_over(n: Shooting, s: Volley, group: Group) -> bool:
    return ((s.attacks_left == 0) & (not s.extra_hit)) | (s.fallen >= group.end)


def make_attack(dice: bo.Dice, n: Shooting, s: Volley, group: Group) -> None:
    s.attacks_left -= not s.extra_hit
    hit, wounds, s.extra_hit = shoot(dice, n, group, False, s.extra_hit)
    fallen, s.wounds_lost = fell(s.wounds_lost + wounds, group.wounds, n.spill)
    s.fallen += fallen
    s.was_hit = (s.was_hit | hit) & (fallen == 0)


def spill_over(dice: bo.Dice, n: Shooting, s: Volley, group: Group) -> None:
    """Damage that ran past the last of a group is taken by the next, whose models may have other wounds."""
    if s.fallen >= group.end:
        s.fallen, s.wounds_lost = group.end, s.wounds_lost + (s.fallen - group.end) * group.wounds


def take_spill(dice: bo.Dice, n: Shooting, s: Volley, group: Group) -> None:
    if s.fallen == group.first:
        s.fallen, s.wounds_lost = s.fallen + s.wounds_lost // group.wounds, s.wounds_lost % group.wounds


def count_fallen(dice: bo.Dice, n: Shooting, s: Volley, row: Group) -> None:
    fallen, is_next = min(max(s.fallen, row.first), row.end) - row.first, (row.first <= s.fallen) & (s.fallen < row.end)
    s.enemy_casualties += fallen
    s.enemy_damage += fallen * row.wounds + is_next * s.wounds_lost
    s.enemy_hit += fallen + (is_next & (s.was_hit | (s.wounds_lost > 0)))


ATTACKS = (
    bo.each("attackers", count_attacks),
    bo.each(
        "groups",
        bo.when("spill", take_spill),
        bo.repeat(make_attack, until=is_over, times="rolls", counts=None),
        bo.when("spill", spill_over),
    ),
    bo.each("figures", count_fallen),
)

attack = bo.Rule(
    Numbers,
    Volley,
    *ATTACKS,
    name="generic.attack",
    about="Any game's attacks on a unit: the rolls to hit, to wound and to save, and then the damage.\n\n"
    "One model is finished before the next is hit.",
)
