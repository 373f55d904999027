"""What a hit does to a figure: the rolls that it must pass, the save, and then a kill, an effect or damage."""

import math
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.shelter import Screened, Shelter
from blastodds.games.generic.targets import OnSave, Target

MOST_PAIRS = 10_000  # of a shot and a figure


class Effect(bo.Choice):
    UNHURT = NOTHING = NONE = NO_EFFECT = 0
    PINNED = SUPPRESSED = STUNNED = 1
    WOUNDED = INJURED = 2
    KILLED = CASUALTY = DEAD = DESTROYED = 3


class Rolled(bo.Choice):
    EACH = FOR_EACH = 0
    ONCE = SHARED = 1


class Exposure(bo.Choice):
    """How one shot found one figure."""

    MISSED, IN_COVER, IN_OPEN = range(3)


class Harm(Shelter):
    kill: bo.Chance = bo.assumed(
        "1/2",
        "Chance that a hit kills, or takes one wound",
        plausible=["1/3", "2/3"],
        label="chance to kill",
        says="a hit kills with chance {}",
    )
    chain: list[bo.Roll] = bo.set_up([], 'Rolls that a hit must pass in turn, such as "3+" and "d6 < 5"')
    effect: bo.Table[Effect] | None = bo.set_up(None, "What a hit does: unhurt, pinned, wounded or killed")
    effect_roll: bo.Roll | None = bo.set_up(None, "Rolled on an effect table that names no roll; with none, a D6")
    chart: bo.Chart | None = bo.set_up(None, "The roll that a hit needs, by strength and toughness")
    chart_roll: bo.Roll | None = bo.set_up(None, "Rolled against that chart; with none, a D6")
    strength: int = bo.assumed(4, "The weapon's, for the chart or for a roll that names it", plausible=[3, 5])
    toughness: int = bo.assumed(4, "A figure's, for the chart or for a roll that names it", plausible=[3, 5])
    wounds: int = bo.set_up(
        1, "A figure falls when its damage, over all shots, reaches this", low=1, says="figures have {} wound{s}"
    )
    damage: bo.Roll | None = bo.set_up(
        None, "The damage that a hit does, in place of kill", says="a hit does {} damage"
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

    by_chance: bool = bo.derived()
    by_table: bool = bo.derived()
    by_damage: bool = bo.derived()
    counts_wounds: bool = bo.derived()
    one_wound: bool = bo.derived()
    links: int = bo.derived()
    effects: bo.Table[Effect] = bo.derived()
    shares_damage: bool = bo.derived()
    by_shot: bool = bo.derived()  # whether it matters which shots caught a figure, and not only how many
    traced_shots: int = bo.derived()
    traced_pairs: int = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.by_table, self.by_damage = self.effect is not None, self.damage is not None
        self.by_chance = not (self.by_table or self.by_damage)
        if self.by_table and self.by_damage:
            raise bo.RuleError("effect and damage are both set, and each says what a hit does. Set one to none.")
        self.effects = self.effect_table()
        if self.chart:
            checks = {one: self.chart.check(self.strength, one, self.chart_roll) for one in self.toughnesses()}
            for figure in self.figures:
                figure.chain = [*figure.chain, checks[figure.toughness]]
        self.check_shared_rolls()
        self.links = max((len(figure.chain) for figure in self.figures), default=0)
        for figure in self.figures:
            self.check_chain(figure)
            figure.kill = 1.0 if figure.chain else figure.kill
        self.shares_damage = self.by_damage and self.damage_rolled == Rolled.ONCE
        for figure in self.figures:
            self.check_damage(figure)
        self.counts_wounds = self.by_damage or self.turns > 1 or any(figure.wounds > 1 for figure in self.figures)
        self.one_wound = not self.counts_wounds
        self.by_shot = self.shares_damage or self.half_walls or self.pins is not None
        self.traced_shots = self.shots if self.by_shot else 0
        self.traced_pairs = self.traced_shots * len(self.figures)
        if self.traced_pairs > MOST_PAIRS:
            raise bo.RuleError(
                f"With damage rolled once, half walls or pins, shots times figures may be at most {MOST_PAIRS:,}. "
                f"Here it is {self.shots} times {len(self.figures):,}."
            )

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        if not self.by_chance or all(figure.chain for figure in self.figures):
            yield "kill"
        if self.effect is None or self.effect.roll:
            yield "effect_roll"
        if self.chart is None:
            yield from ("chart_roll", "strength", "toughness")
        if not self.by_damage:
            yield from ("damage_rolled", "on_save")

    def toughnesses(self) -> list[int]:
        return sorted({figure.toughness for figure in self.figures})

    def check_shared_rolls(self) -> None:
        """These rolls are the same for all figures, so they cannot follow one figure's own number."""
        own = {"toughness": self.toughness, "wounds": self.wounds}
        for number, roll in ("effect_roll", self.effect_roll), ("chart_roll", self.chart_roll), ("pins", self.pins):
            for name in own.keys() & (roll.named if roll else ()):
                if other := next((one for one in self.figures if vars(one)[name] != own[name]), None):
                    raise bo.RuleError(
                        f"{other} has {name} of its own, but {number} names {name} and is the same for all figures. "
                        "Name it in chain, save or damage."
                    )

    def effect_table(self) -> bo.Table[Effect]:
        if self.effect is None:
            return bo.table("1", {1: Effect.KILLED})
        roll = self.effect.roll or self.effect_roll
        if roll is None:
            roll = bo.Roll("d6")
            for row in self.effect.bands:
                if row.low > 6 or row.high < 1 or 6 < row.high < math.inf or -math.inf < row.low < 1:
                    raise bo.RuleError(
                        f"effect has a row for {row.label}, so it is no D6 table. Name its dice, as in "
                        'effect_roll = "2d6".'
                    )
        return bo.Table(roll, self.effect.bands, "effect")

    def check_chain(self, figure: Target) -> None:
        for roll in figure.chain:
            if not set(roll.totals) <= {0, 1}:
                raise bo.RuleError(
                    f'chain has "{roll}", which is no pass or fail. Write rolls like "4+" or "2d6 <= 7".'
                )
        if figure.kill != self.kill and (figure.chain or not self.by_chance):
            raise bo.RuleError(
                f"{figure} has a kill of {figure.kill}, but a chain, a chart, an effect table or damage takes "
                "the place of kill. Give that figure its own chain or save."
            )

    def check_damage(self, figure: Target) -> None:
        if (figure.damage is None) != (self.damage is None):
            raise bo.RuleError(
                f"{figure} has a damage of {figure.damage or 'none'}, and the rule of {self.damage or 'none'}. "
                "Give both a roll, or neither."
            )
        if self.shares_damage and figure.damage and self.damage and figure.damage.odds != self.damage.odds:
            raise bo.RuleError(f"{figure} takes damage of its own, so damage_rolled cannot be once. Set it to each.")


class Harmed(Screened):
    exposures: list[Exposure] = bo.per("traced_pairs", Exposure.MISSED)
    shared_damage: list[int] = bo.per("traced_shots", 0)
    caught_enemy: bool = bo.scratch(False)  # of the shot in hand
    caught_friend: bool = bo.scratch(False)
    hits: int = bo.scratch(0)  # of the figure in hand
    worst: Effect = bo.scratch(Effect.UNHURT)
    wounds_lost: int = bo.scratch(0)
    exposure: Exposure = bo.scratch(Exposure.MISSED)  # of the hit in hand
    saved: bool = bo.scratch(False)
    halved: bool = bo.scratch(False)


def trace(dice: bo.Dice, n: Harm, s: Harmed, shot: int, figure: Target) -> None:
    exposure = Exposure.IN_COVER if s.behind_cover else Exposure.IN_OPEN
    s.exposures[figure.index * n.shots + shot] = exposure if s.under else Exposure.MISSED
    s.caught_enemy = s.caught_enemy | (s.under & (figure.side == bo.Side.ENEMY))
    s.caught_friend = s.caught_friend | (s.under & (figure.side == bo.Side.FRIEND))
    s.behind_cover = False


def take_hits(dice: bo.Dice, n: Harm, s: Harmed, figure: Target) -> None:
    s.hits, s.times_caught[figure.index] = s.times_caught[figure.index], 0


def take_shot(dice: bo.Dice, n: Harm, s: Harmed, figure: Target, hit: int) -> None:
    pair = figure.index * n.shots + hit
    s.exposure, s.exposures[pair] = s.exposures[pair], Exposure.MISSED


def stands(n: Harm, s: Harmed, hit: int) -> bool:
    """There is such a hit, the figure is still there to take it, and no roll so far has saved it."""
    struck = s.exposure != Exposure.MISSED if n.by_shot else hit < s.hits
    return struck & (s.worst != Effect.KILLED) & (not s.saved)


def roll_chain(dice: bo.Dice, n: Harm, s: Harmed, figure: Target, hit: int, link: int) -> None:
    if stands(n, s, hit) and link < len(figure.chain):
        s.saved = dice.draw(figure.chain[link]) == 0


def roll_save(dice: bo.Dice, n: Harm, s: Harmed, figure: Target, hit: int) -> None:
    """Half of the one wound that a kill takes is none."""
    chance = figure.save_in_cover if s.exposure == Exposure.IN_COVER else figure.save_in_open
    if stands(n, s, hit) and dice.chance(chance):
        s.halved = n.by_damage & (figure.on_save == OnSave.HALF)
        s.saved = not s.halved


def roll_to_kill(dice: bo.Dice, n: Harm, s: Harmed, figure: Target, hit: int) -> None:
    if stands(n, s, hit) and dice.chance(figure.kill):
        s.worst = Effect.KILLED
    s.saved = False


def roll_effect(dice: bo.Dice, n: Harm, s: Harmed, figure: Target, hit: int) -> None:
    if stands(n, s, hit):
        s.worst = max(s.worst, dice.draw(n.effects))
    s.saved = False


def take_damage(dice: bo.Dice, n: Harm, s: Harmed, figure: Target, hit: int) -> None:
    """With no roll for damage, what would kill the figure takes one of its wounds."""
    if figure.damage is None:
        damage = int(s.worst == Effect.KILLED)
    elif stands(n, s, hit):
        damage = s.shared_damage[hit] if n.shares_damage else dice.draw(figure.damage)
        damage = damage // 2 if s.halved else damage
    else:
        damage = 0
    if damage > 0:
        s.wounds_lost = min(s.wounds_lost + damage, figure.wounds)
        s.worst = Effect.KILLED if s.wounds_lost == figure.wounds else Effect.WOUNDED
    s.saved, s.halved = False, False
