"""What a hit does to a figure: the roll to wound, the save and the damage. Guns, blasts and battles all use this."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import blastodds as bo
from blastodds.games.generic.rerolls import Reroll, passing

MOST_DAMAGE = 1_000  # of one hit, when each point is saved against
UNROLLED = -1
RESULTS = "effect", "damage", "damage_by_distance"  # each says what a hit does, and a gun has only damage


class OnSave(bo.Choice):
    """The damage that is left after a save."""

    NONE = NOTHING = NO_DAMAGE = 0
    HALF = HALF_DAMAGE = 1


class Defence(bo.Numbers):
    """A figure's side of it."""

    toughness: int = bo.assumed(4, "A figure's, for the chart or for a roll that names it", plausible=[3, 5])
    wounds: int = bo.set_up(
        1, "A figure falls when its damage, over all shots, reaches this", low=1, says="figures have {} wound{s}"
    )
    save: bo.Check | None = bo.set_up(
        None, 'A check that a figure passes against a hit, such as "4+"', says="figures save on {}"
    )
    invulnerable: bo.Check | None = bo.set_up(
        None, "A save that ap does not change; the better one is taken", label="invulnerable save"
    )
    reroll_save: Reroll = bo.set_up(
        "none",
        "Saves that are rolled again: none, ones or failures",
        label="save reroll",
        says={
            "none": "no save is rerolled",
            "ones": "saves of 1 are rerolled",
            "failures": "failed saves are rerolled",
        },
    )
    on_save: OnSave = bo.set_up(
        "none",
        "The damage left after a save: none, or half rounded down",
        label="damage after a save",
        says={"none": "a save stops all damage", "half": "a save halves the damage"},
    )
    ward: bo.Chance | None = bo.set_up(
        None, "A further save against each point of damage", says="each point of damage is ignored on {}"
    )
    cover: bool = bo.set_up(
        False,
        "A figure is in cover, wherever the hit comes from",
        says={True: "figures are in cover", False: "figures are in the open"},
    )
    cover_save: bo.Check = bo.assumed(
        "5+", "The save of a figure in cover", plausible=["4+", "6+"], says="cover saves on {}"
    )
    cover_stacks: bool = bo.set_up(False, "A figure in cover tries both saves, and not only the better")


class Victim(bo.Row, Defence):
    """A figure, with what one weapon's hit does to it."""

    kill: bo.Check
    chain: list[bo.Roll]
    damage: bo.Roll | None = None

    wounding: bo.Chance = bo.derived()
    save_in_open: bo.Chance = bo.derived()
    save_in_cover: bo.Chance = bo.derived()
    may_save: bool = bo.derived()  # in the open
    warded: bool = bo.derived()
    warding: bo.Chance = bo.derived()


PROFILE = *Defence.__annotations__, "kill", "chain", "damage"  # what a figure may have of its own


class Harm(bo.Numbers):
    """A weapon's side of it."""

    kill: bo.Check = bo.assumed(
        "1/2",
        "Chance that a hit kills, or takes one wound",
        plausible=["1/3", "2/3"],
        label="chance to kill",
        says="a hit kills with chance {}",
    )
    chain: list[bo.Roll] = bo.set_up(
        [], 'Rolls that a hit must pass in turn, such as "3+" and "d6 < 5"', says="a hit must then pass {}"
    )
    chart: bo.Chart | None = bo.set_up(None, "The roll that a hit needs, by strength and toughness")
    chart_roll: bo.Roll | None = bo.set_up(None, "Rolled against that chart; with none, a D6")
    strength: int = bo.assumed(4, "The weapon's, for the chart or for a roll that names it", plausible=[3, 5])
    reroll_wound: Reroll = bo.set_up(
        "none",
        "Rolls of kill, chain or chart that are rolled again: none, ones or failures",
        label="wound reroll",
        says={
            "none": "no roll to wound is rerolled",
            "ones": "ones to wound are rerolled",
            "failures": "failures to wound are rerolled",
        },
    )
    ap: int = bo.set_up(0, "Pips by which it worsens save, written as -1 or 1", label="AP", says="the AP is {}")
    damage: bo.Roll | None = bo.set_up(
        None, "The damage that a hit does, in place of kill", says="a hit does {} damage"
    )

    def in_use(self, *names: str) -> list[str]:
        return [name for name in names if vars(self).get(name)]

    def aim_at(self, figures: Iterable[Victim]) -> None:
        """Work out what a hit does to each. Figures that are alike share the work."""
        self.check_kill()
        known: dict[tuple[object, ...], tuple[Fraction, Fraction, Fraction]] = {}
        for figure in figures:
            if (profile := profile_of(figure)) not in known:
                self.check_own_numbers(figure)
                known[profile] = self.chance_to_wound(figure), *self.chances_to_save(figure)
            figure.wounding, figure.save_in_open, figure.save_in_cover = known[profile]  # type: ignore[assignment]
            figure.may_save = figure.save_in_open > 0
            figure.warded, figure.warding = bool(figure.ward), figure.ward or 0

    def chance_to_wound(self, figure: Victim) -> Fraction:
        for roll in figure.chain:
            if not set(roll.totals) <= {0, 1}:
                raise bo.RuleError(
                    f'chain has "{roll}", which is no pass or fail. Write rolls like "4+" or "2d6 <= 7".'
                )
        checks = [("chain", bo.Check.rolled(roll)) for roll in figure.chain]
        if self.chart:
            checks += [("chart", bo.Check.rolled(self.chart.check(self.strength, figure.toughness, self.chart_roll)))]
        if not checks and not self.in_use(*RESULTS):
            checks = [("kill", figure.kill)]
        chances = (passing(check, name, self.reroll_wound, "reroll_wound")[0] for name, check in checks)
        return math.prod(chances, start=Fraction(1))

    def chances_to_save(self, figure: Victim) -> tuple[Fraction, Fraction]:
        """Where the figure stands, and behind cover."""

        def chance(name: str, check: bo.Check | None, penalty: int = 0) -> Fraction:
            return passing(check, name, figure.reroll_save, "reroll_save", penalty=penalty)[0] if check else Fraction(0)

        own = max(chance("save", figure.save, abs(self.ap)), chance("invulnerable", figure.invulnerable))
        cover = chance("cover_save", figure.cover_save)
        in_cover = 1 - (1 - own) * (1 - cover) if figure.cover_stacks else max(own, cover)
        return in_cover if figure.cover else own, in_cover

    def check_kill(self) -> None:
        """Whoever gives kill beside damage may mean it as a roll to wound. A chain or a chart is plainly that roll."""
        is_set = self.kill != 1 and (self.kill.roll or self.kill != Fraction(1, 2))
        if is_set and not (self.chain or self.chart) and (others := self.in_use("damage", "damage_by_distance")):
            raise bo.RuleError(
                f"{others[0]} takes the place of kill, so {self.kill.roll or self.kill} would never be rolled. For a "
                "roll to wound before the damage, give it as chain. If there is none, leave kill out or set it to 1."
            )

    def check_own_numbers(self, figure: Victim) -> None:
        is_replaced = figure.chain or self.in_use("chart", *RESULTS)
        if is_replaced and figure.kill != self.kill and not (figure.kill.roll and figure.kill.roll.named):
            raise bo.RuleError(
                f"{figure} has a kill of {figure.kill}, but a chain, a chart, an effect table or damage takes "
                "the place of kill. Give that figure its own chain or save."
            )
        if (figure.damage is None) != (self.damage is None):
            raise bo.RuleError(
                f"{figure} has a damage of {figure.damage or 'none'}, and the rule of {self.damage or 'none'}. "
                "Give both a roll, or neither."
            )
        check_damage("damage", figure.damage, figure)

    def idle_against(self, figures: Sequence[Victim], *, any_cover: bool = False) -> Iterator[str]:
        """The numbers of both sides that cannot matter."""
        sheltered = [figure for figure in figures if figure.cover or any_cover]
        saved = sheltered or any(figure.save or figure.invulnerable for figure in figures)
        if self.in_use("chart", *RESULTS) or all(figure.chain for figure in figures):
            yield "kill"
        if self.chart is None:
            yield from ("chart_roll", "strength", "toughness")
        if not any(figure.save for figure in figures):
            yield "ap"
        if not sheltered:
            yield "cover_save"
        if not any(figure.save or figure.invulnerable for figure in sheltered):
            yield "cover_stacks"
        if not saved:
            yield "reroll_save"
        if not (saved and self.in_use("damage", "damage_by_distance", "critical_damage")):
            yield "on_save"
        for name in (*Defence.__annotations__, "kill"):
            if all(vars(figure)[name] != vars(self)[name] for figure in figures):  # each has its own
                yield name


def profile_of(figure: Victim) -> tuple[object, ...]:
    """Equal for figures to which any hit does the same."""
    cells = [vars(figure)[name] for name in PROFILE]
    return tuple((cell, cell.roll) if isinstance(cell, bo.Check) else cell for cell in cells)


def check_damage(name: str, roll: bo.Roll | None, figure: Victim) -> None:
    if figure.ward and roll and roll.totals[-1] > MOST_DAMAGE:
        raise bo.RuleError(f"{name} can reach {roll.totals[-1]:,}. With a ward it may be at most {MOST_DAMAGE:,}.")


def refuse_own(number: str, roll: bo.Roll | None, n: Defence, figures: Iterable[Victim]) -> None:
    """This roll is the same for all figures, so it cannot follow one figure's own number."""
    for name in {"toughness", "wounds"} & set(roll.named if roll else ()):
        if other := next((one for one in figures if vars(one)[name] != vars(n)[name]), None):
            raise bo.RuleError(
                f"{other} has {name} of its own, but {number} names {name} and is the same for all figures. "
                "Name it in chain, save or damage."
            )


def harm(
    dice: bo.Dice,
    figure: Victim,
    in_cover: bool = False,
    rolled: int = UNROLLED,
    wounds_anyway: bool = False,
    no_save: bool = False,
) -> int:
    """The wounds that one hit takes from a figure. `rolled` is its damage, if that is not the figure's usual roll."""
    if not (wounds_anyway or dice.chance(figure.wounding)):
        return 0
    has_save = (figure.may_save | in_cover) & (not no_save)
    saved = has_save and dice.chance(figure.save_in_cover if in_cover else figure.save_in_open)
    if saved and figure.on_save == OnSave.NONE:
        return 0
    if rolled == UNROLLED:
        rolled = 1 if figure.damage is None else max(dice.draw(figure.damage), 0)
    damage = rolled // 2 if saved else rolled
    return damage - dice.binomial(damage, figure.warding) if figure.warded else damage
