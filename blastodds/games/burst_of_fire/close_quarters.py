"""An anti-personnel grenade put into an open-topped vehicle, a hatch or a bunker."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.burst_of_fire import crews, hits
from blastodds.games.burst_of_fire.hits import Effect, Nerve
from blastodds.games.burst_of_fire.throwing import CREDIT, GROUND, OPENING, Need, landing


class Target(bo.Choice):
    OPEN_TOP, MOVING_OPEN_TOP, HATCH, BUNKER = range(4)


class Damage(bo.Choice):
    NOTHING = 0
    IMMOBILISED = IMMOBILIZED = 1
    DESTROYED = 2


class Enclosed(crews.Manned):
    opening_accuracy: bo.RangeBands[Need] = OPENING
    bounce: bool = bo.stated(
        False,
        "The optional rule by which a missed hatch or bunker may send the grenade back",
        label="optional bounce",
        says={True: "a miss may bounce back", False: "a miss never bounces back"},
    )
    bounce_on: int = bo.stated(6, "It comes back on 2D6 at or under this", low=0, high=12)
    odd_injury: bool = bo.assumed(
        False,
        "An unpaired injury token lowers one crewman's morale",
        plausible=[True],
        label="odd injury token",
        says={True: "an odd injury token lowers one man's morale", False: "an odd injury token does nothing"},
    )
    soft_skin: bo.Table[Damage] = bo.assumed(
        bo.table("2d6", {"2-5": Damage.DESTROYED, "6-8": Damage.IMMOBILISED, "9-12": Damage.NOTHING}),
        "HE against a soft-skinned vehicle, which serves for the inside of any vehicle",
        plausible=[{"2-3": "destroyed", "4-6": "immobilised", "7-12": "nothing"}],
        label="soft-skin table",
        says="my stand-in for the soft-skin table is about right",
    )


class Numbers(Enclosed, crews.Crewed):
    target: Target = bo.set_up(
        "open_top",
        "What the grenade must go into",
        says={
            "open_top": "the target is a halted open top",
            "moving_open_top": "the target is a moving open top",
            "hatch": "the target is a hatch",
            "bunker": "the target is a bunker",
        },
    )
    moved: bool = bo.set_up(False, "The vehicle has moved this turn, which rules out its hatch")
    accuracy: bo.RangeBands[Need] = GROUND
    moving_accuracy: bo.RangeBands[Need] = bo.assumed(
        {5: 16, 10: 14, 15: 12, 20: 10, 25: 8},
        "Needed on 4D6 for an open top that has moved",
        plausible=[{5: 14, 10: 12, 15: 10, 20: 8, 25: 6}, {5: 18, 10: 16, 15: 14, 20: 12, 25: 10}],
        label="moving vehicle table",
        says="my stand-in for the table for a moving vehicle is about right",
    )
    moving_hatch_accuracy: bo.RangeBands[Need] | None = bo.stated(
        None, "Needed on 4D6 for the hatch of a vehicle that has moved; with none, that is forbidden"
    )

    bouncing: bool = bo.derived()
    is_vehicle: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.aim(getattr(self, self._table()), self.distance)
        self.bouncing = self.bounce and self.target in (Target.HATCH, Target.BUNKER)
        self.is_vehicle = self.target != Target.BUNKER

    def cannot_matter(self) -> Iterator[str]:
        yield from {"accuracy", "moving_accuracy", "opening_accuracy"} - {self._table()}
        if not self.figures:
            yield from ("he", *hits.BYSTANDERS)
        if not self.is_vehicle:
            yield "soft_skin"

    def _table(self) -> str:
        """The name of the accuracy table for this target."""
        if self.target in (Target.OPEN_TOP, Target.MOVING_OPEN_TOP):
            return "moving_accuracy" if self.moved or self.target == Target.MOVING_OPEN_TOP else "accuracy"
        if not self.moved:
            return "opening_accuracy"
        if self.target == Target.BUNKER:
            raise bo.RuleError("moved is yes, but a bunker always stands still.")
        if self.moving_hatch_accuracy is None:
            raise bo.RuleError(
                "moved is yes, but a hatch can be attacked only while it stands still. To allow it, give a "
                "moving_hatch_accuracy."
            )
        return "moving_hatch_accuracy"


class Inside(crews.Crew):
    bounced: bool = bo.outcome(False, "The grenade comes back to the thrower's feet")
    thrower_killed: bool = bo.outcome(False, "The bounce kills the thrower")
    thrower_injured: bool = bo.outcome(False, "The bounce injures the thrower")
    thrower_broken: bool = bo.outcome(False, "The thrower survives the bounce and fails morale")
    thrower_surrendered: bool = bo.outcome(False, "That failure is a surrender")

    injury: bool = bo.scratch(False)  # tokens that wait for their pair
    suppression: bool = bo.scratch(False)


class Attack(hits.Blast, Inside):
    pass


def throw(dice: bo.Dice, n: Numbers, s: Attack) -> None:
    placed, s.x, s.y = landing(dice, n)
    s.placed, s.shaken = placed, n.crew if placed else 0


def come_back(dice: bo.Dice, n: Numbers, s: Attack) -> None:
    rebound(dice, n, s)
    if s.bounced:
        s.x, s.y = n.aim_x, n.aim_y - n.distance


def rebound(dice: bo.Dice, n: Enclosed, s: Inside) -> None:
    """A miss may come back to the thrower's feet, and then needs no roll to hit him."""
    if not s.placed and dice.at_most(2, 6, n.bounce_on):
        effect, nerve = hits.suffer(dice, n, n.morale)
        s.bounced = True
        s.thrower_killed, s.thrower_injured = effect == Effect.KILLED, effect == Effect.INJURED
        s.thrower_broken, s.thrower_surrendered = nerve != Nerve.HOLDS, nerve == Nerve.SURRENDERS


def crew_effect(dice: bo.Dice, n: Enclosed, s: Inside, member: int) -> None:
    """Nobody rolls to hit. A second injury token is a death, and a second suppression token a surrender."""
    if s.placed:
        effect = dice.draw(n.effect)
        injured, suppressed = effect == Effect.INJURED, effect == Effect.SUPPRESSED
        dies, surrenders = (effect == Effect.KILLED) | (injured & s.injury), suppressed & s.suppression
        s.injury, s.suppression = s.injury != injured, s.suppression != suppressed
        s.crew_killed += dies
        s.crew_surrendered += surrenders
        s.shaken -= dies | surrenders
        s.hurt = s.injury & n.odd_injury


def damage(dice: bo.Dice, n: Enclosed, s: Inside) -> None:
    if s.placed:
        result = dice.draw(n.soft_skin)
        s.destroyed, s.immobilised = result == Damage.DESTROYED, result == Damage.IMMOBILISED


def blast(dice: bo.Dice, n: Numbers, s: Attack, soldier: hits.Soldier) -> None:
    if not s.placed:
        hits.blast(dice, n, s, soldier)


vehicle = bo.Rule(
    Numbers,
    Attack,
    throw,
    bo.when("bouncing", come_back),
    bo.each("figures", blast),
    bo.each("crew", crew_effect),
    bo.each("crew", crews.crew_morale),
    bo.when("is_vehicle", damage),
    name="burst_of_fire.vehicle",
    about="A hand grenade goes into an open top, a hatch or a bunker, where it affects everyone inside.",
    credit=CREDIT,
    measure="crew_killed",
    readings=[
        crews.READING,
        "The soft-skin table kills no crew, and a bunker does not roll on it.",
        "Only a grenade that misses can hurt the figures outside, and it cannot hurt the crew.",
    ],
)
