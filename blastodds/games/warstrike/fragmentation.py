"""A grenade's life: declared, thrown or dropped, answered, scattered, and set off."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.warstrike import hits
from blastodds.games.warstrike.reactions import NOBODY, Marker, Model, Reaction, Reactions, Scene
from blastodds.games.warstrike.throwing import scatter

NOWHERE = -1


class Numbers(hits.Profile, Reactions):
    grenades: int = bo.set_up(
        1,
        "Grenadiers declared; 0 if they all put the pin back",
        low=0,
        high=100,
        label="number of grenadiers",
        says="the unit has {} grenadier{s}",
    )
    most_grenades: int = bo.stated(2, "Grenadiers allowed in a unit", low=1, high=100, label="limit on grenadiers")
    most_grenades_lone: int = bo.stated(1, "Grenades allowed to a single model", low=1, high=100)
    lone: bool = bo.set_up(False, "The thrower is a single model")
    strength: int = bo.assumed(
        3,
        "The grenade's strength",
        low=0,
        plausible=[2, 4],
        label="grenade's Strength",
        says="the grenade has Strength {}",
    )
    ap: int = bo.assumed(
        1, "The grenade's AP", low=0, plausible=[0, 2], label="grenade's AP", says="the grenade has AP {}"
    )
    caught: bo.Caught = bo.assumed(
        "touch",
        "How much of a base the template must cover",
        plausible=["centre", "whole"],
        label="reading of the template",
        says={
            "touch": "touching the template is enough",
            "centre": "a model's centre must be under the template",
            "whole": "a whole base must be under the template",
        },
    )
    shot_first: bo.Chance = bo.assumed(
        0,
        "The chance that a grenadier is shot before throwing",
        plausible=["1/4"],
        label="chance of being shot first",
        says="a grenadier's chance of being shot first is {}",
    )
    declare: bool = bo.set_up(
        True,
        "The grenadiers throw, and give up firing their guns",
        label="throw or shoot",
        says={True: "they throw grenades", False: "they fire their guns"},
    )
    shots: int = bo.set_up(
        1,
        "Shots that each grenadier gives up",
        low=0,
        high=20,
        label="shots given up",
        says="a grenadier gives up {} shot{s}",
    )
    gun_strength: int = bo.set_up(
        3, "The strength of a grenadier's gun", low=0, label="gun's Strength", says="a gun has Strength {}"
    )
    gun_ap: int = bo.set_up(0, "The AP of a grenadier's gun", low=0, label="gun's AP", says="a gun has AP {}")

    radius: float = bo.derived()
    markers: int = bo.derived()
    earlier: int = bo.derived()  # all the markers but the last
    shooting: bool = bo.derived()
    volley: int = bo.derived()
    eventful: bool = bo.derived()  # a marker may be dropped, dived on or thrown again
    diving: bool = bo.derived()
    dodging: bool = bo.derived()
    displaced: bool = bo.derived()  # where a model stands depends on the dice

    def prepare(self) -> None:
        super().prepare()
        self.markers = self.grenades if self.declare else 0
        self.earlier = max(self.markers - 1, 0)
        self.shooting, self.volley = not self.declare, self.grenades * self.shots
        if self.markers:
            self.check_range()
            self._check_grenadiers()
        self.radius = self.template / 2
        strength, ap = (self.strength, self.ap) if self.declare else (self.gun_strength, self.gun_ap)
        for model in self.figures:
            model.save, model.kill = hits.needs(self, strength, ap, model.armour, model.toughness)
        self._react()

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        if self.declare:
            yield from ("shots", "gun_strength", "gun_ap")
        else:
            yield from ("movement", "distance", "aim_x", "aim_y", "hit_on", "template", "flip", "directions", "caught")
            yield from ("strength", "ap", "base", "lone", "reaction", "friend_reaction", "dodge", "coherency")

    def _check_grenadiers(self) -> None:
        who, limit = ("lone model", "most_grenades_lone") if self.lone else ("unit", "most_grenades")
        if self.grenades > (most := self.most_grenades_lone if self.lone else self.most_grenades):
            raise bo.RuleError(
                f"grenades is {self.grenades}, but a {who} may throw at most {most}. To try more, raise {limit}."
            )

    def _react(self) -> None:
        can_arise = {
            Scene.THROWN: self.shot_first < 1,
            Scene.DROPPED: self.shot_first > 0,
            Scene.MIXED: 0 < self.shot_first < 1 and self.markers > 1,
        }
        scenes = [scene for scene in Scene if self.markers and can_arise[scene]]
        self.move_units(scenes)
        reactions = {Reaction(self.reaction), Reaction(self.friend_reaction)}
        self.diving, self.dodging = Reaction.DIVE in reactions, self.reaction == Reaction.DODGE
        self.eventful = self.shot_first > 0 or self.diving or Reaction.THROW_BACK in reactions
        moving = Reaction.DODGE in reactions or Reaction.PUSH in reactions
        self.displaced = (moving and len(scenes) > 1) or (self.diving and self.markers > 1)


class Hurt(bo.Choice):
    MISSED, HIT, FALLEN = range(3)


class Blast(bo.State):
    on_target: int = bo.outcome(0, "Grenades that go off on their marker")
    enemy_hit: int = bo.outcome(0, "Enemies hit at least once")
    enemy_casualties: int = bo.outcome(0, "Enemies killed")
    friendly_hit: int = bo.outcome(0, "Friends hit at least once")
    friendly_casualties: int = bo.outcome(0, "Friends killed")
    gave_ground: bool = bo.outcome(False, "The enemy runs from its position")

    x: bo.Length = 0  # these four are of the last grenade
    y: bo.Length = 0
    need: int = bo.scratch(0)
    diver: int = bo.scratch(NOBODY)
    other_x: list[float] = bo.per("earlier", 0.0)
    other_y: list[float] = bo.per("earlier", 0.0)
    other_diver: list[int] = bo.per("earlier", NOBODY)
    drops: int = bo.scratch(0)
    enemy_busy: int = bo.scratch(NOWHERE)  # the first place to which one of the side's models went
    friend_busy: int = bo.scratch(NOWHERE)
    hurt: Hurt = bo.scratch(Hurt.MISSED)  # these three are of the model whose turn it is
    shift_x: bo.Length = 0
    shift_y: bo.Length = 0
    shots_left: int = bo.scratch(0)


def set_aside(dice: bo.Dice, n: Numbers, s: Blast, grenade: int) -> None:
    """The grenade before this one waits while this one is placed."""
    before = max(grenade - 1, 0)
    s.other_x[before], s.other_y[before], s.other_diver[before] = s.x, s.y, s.diver


def answer(dice: bo.Dice, n: Numbers, s: Blast, grenade: int) -> None:
    """It is thrown or dropped. The enemy has its turn at the marker, then the friends, unless someone lies on it."""
    if dice.chance(n.shot_first):
        s.drops += 1
        take_turns(dice, n, s, n.dropped[0], n.dropped[1], n.dropped[2], n.dropped[3])
    else:
        take_turns(dice, n, s, n.thrown[0], n.thrown[1], n.thrown[2], n.thrown[3])


def take_turns(
    dice: bo.Dice, n: Numbers, s: Blast, theirs: Marker, ours: Marker, theirs_busy: Marker, ours_busy: Marker
) -> None:
    """A model can go to only one place, so a marker elsewhere is left to the next nearest."""
    s.enemy_busy = take_turn(dice, n, s, theirs, theirs_busy, s.enemy_busy)
    if s.diver == NOBODY:
        s.friend_busy = take_turn(dice, n, s, ours, ours_busy, s.friend_busy)


def take_turn(dice: bo.Dice, n: Numbers, s: Blast, nearest: Marker, next_nearest: Marker, busy: int) -> int:
    if (busy == NOWHERE) | (busy == nearest.place):
        s.x, s.y, s.need, actor, diver = nearest.x, nearest.y, nearest.need, nearest.actor, nearest.diver
    else:
        s.x, s.y, s.need = next_nearest.x, next_nearest.y, next_nearest.need
        actor, diver = next_nearest.actor, next_nearest.diver
    balks = diver != NOBODY and not dice.at_most(1, 10, n.leadership)
    s.diver = NOBODY if balks else diver
    return nearest.place if busy == NOWHERE and actor != NOBODY and not balks else busy


def land(dice: bo.Dice, n: Numbers, s: Blast, grenade: int) -> None:
    x, y, need = (s.x, s.y, s.need) if n.eventful else (n.aim_x, n.aim_y, n.need)
    stays, east, north = scatter(dice, n, need) if s.diver == NOBODY else (True, 0.0, 0.0)
    s.on_target += stays
    s.x, s.y = x + east, y + north


def scene_of(n: Numbers, s: Blast) -> Scene:
    return Scene.THROWN if s.drops == 0 else Scene.DROPPED if s.drops == n.markers else Scene.MIXED


def give_ground(dice: bo.Dice, n: Numbers, s: Blast) -> None:
    s.gave_ground = n.leaves[scene_of(n, s)]


def smothered_first(dice: bo.Dice, n: Numbers, s: Blast, other: int) -> None:
    """A grenade that is lain on goes off first."""
    x, y, diver = s.other_x[other], s.other_y[other], s.other_diver[other]
    swaps = (s.diver == NOBODY) & (diver != NOBODY)
    s.other_x[other], s.x = (s.x, x) if swaps else (x, s.x)
    s.other_y[other], s.y = (s.y, y) if swaps else (y, s.y)
    s.other_diver[other], s.diver = (s.diver, diver) if swaps else (diver, s.diver)


def take_place(dice: bo.Dice, n: Numbers, s: Blast, model: Model) -> None:
    """Where a model has run to depends on which grenades were dropped."""
    scene = scene_of(n, s)
    s.shift_x = 0.0 if scene == Scene.THROWN else model.dropped_x if scene == Scene.DROPPED else model.mixed_x
    s.shift_y = 0.0 if scene == Scene.THROWN else model.dropped_y if scene == Scene.DROPPED else model.mixed_y


def lie_down(dice: bo.Dice, n: Numbers, s: Blast, model: Model, other: int) -> None:
    if model.index == s.other_diver[other]:
        s.shift_x, s.shift_y = s.other_x[other] - model.x, s.other_y[other] - model.y


def blast(dice: bo.Dice, n: Numbers, s: Blast, model: Model) -> None:
    x, y, s.hurt = s.x, s.y, Hurt.MISSED
    if n.displaced:
        x, y = x - s.shift_x, y - s.shift_y
    if bo.caught(model, x, y, n.radius, n.caught):
        strike(dice, s, model)


def smother(dice: bo.Dice, n: Numbers, s: Blast, model: Model) -> None:
    """The model that lies on the grenade is hit, wherever it stood, and the other grenades find it there."""
    if model.index == s.diver:
        if n.displaced:
            s.shift_x, s.shift_y = s.x - model.x, s.y - model.y
        if s.hurt == Hurt.MISSED:
            strike(dice, s, model)


def other_blast(dice: bo.Dice, n: Numbers, s: Blast, model: Model, other: int) -> None:
    x, y = s.other_x[other] - s.shift_x, s.other_y[other] - s.shift_y
    if s.hurt != Hurt.FALLEN and (bo.caught(model, x, y, n.radius, n.caught) | (model.index == s.other_diver[other])):
        strike(dice, s, model)


def strike(dice: bo.Dice, s: Blast, model: Model) -> None:
    first, fallen = s.hurt == Hurt.MISSED, hits.falls(dice, model.save, model.kill)
    s.hurt = Hurt.FALLEN if fallen else Hurt.HIT
    if model.side == bo.Side.ENEMY:
        s.enemy_hit += first
        s.enemy_casualties += fallen
    else:
        s.friendly_hit += first
        s.friendly_casualties += fallen


def take_aim(dice: bo.Dice, n: Numbers, s: Blast, grenadier: int) -> None:
    s.shots_left += 0 if dice.chance(n.shot_first) else n.shots


def shoot(dice: bo.Dice, n: Numbers, s: Blast, model: Model, shot: int) -> None:
    """The shots given up, fired at one enemy until it falls and then at the next."""
    s.hurt = s.hurt if shot else Hurt.MISSED
    if s.shots_left and s.hurt != Hurt.FALLEN and model.side == bo.Side.ENEMY:
        s.shots_left -= 1
        if dice.draw_at_most(n.accuracy_roll, n.skill):
            strike(dice, s, model)


STEPS = (
    bo.each("markers", bo.when("earlier", set_aside), bo.when("eventful", answer), land),
    bo.when("dodging", give_ground),
    bo.when("diving", bo.each("earlier", smothered_first)),
    bo.when(
        "markers",
        bo.each(
            "figures",
            bo.when("displaced", take_place, bo.each("earlier", lie_down)),
            blast,
            bo.when("diving", smother),
            bo.each("earlier", other_blast),
        ),
    ),
    bo.when("shooting", bo.each("grenades", take_aim), bo.each("figures", bo.each("volley", shoot))),
)
READINGS = [
    hits.READING,
    "Each grenade lands and hits by its own rolls, and a model falls only once.",
    "Models run straight away from the nearest marker, or as a body if that would break their coherency.",
    "The nearest model tests to dive, once for each grenade, and can lie in only one place.",
    "A marker is thrown back toward the thrower, by a model that is then counted as standing where it began.",
    "A dropped grenade lies at the thrower's feet and scatters as usual; its grenadier is not counted as a casualty.",
]

grenade = bo.Rule(
    Numbers,
    Blast,
    *STEPS,
    name="warstrike.grenade",
    about="A grenade with a delayed fuse: it stays on its marker or flips off it, and hits each model that it catches.",
    credit=hits.CREDIT,
    readings=READINGS,
)
