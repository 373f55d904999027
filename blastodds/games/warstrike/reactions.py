"""The movement phase between the throw and the bang. Only a dive takes a roll, so the rest is worked out beforehand."""

import math
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.warstrike.running import SLACK, Point, gap, run
from blastodds.games.warstrike.throwing import Throw, movement_of

NOBODY = -1


class Reaction(bo.Choice):
    STAND, DODGE, DIVE, THROW_BACK, PUSH = range(5)


class FriendReaction(bo.Choice):
    STAND, DODGE, DIVE, THROW_BACK = Reaction.STAND, Reaction.DODGE, Reaction.DIVE, Reaction.THROW_BACK


class Scene(bo.Choice):
    """What became of the unit's grenades, which decides where the markers lie and so where everyone runs."""

    THROWN, DROPPED, MIXED = range(3)


class Model(bo.Figure):
    armour: int
    toughness: int
    save: int = bo.derived()
    kill: int = bo.derived()
    # After `prepare`, x and y are where it stands once it has run. These are its shifts from there in other scenes.
    dropped_x: float = bo.derived(0.0)
    dropped_y: float = bo.derived(0.0)
    mixed_x: float = bo.derived(0.0)
    mixed_y: float = bo.derived(0.0)


class Marker(bo.Row):
    """A marker after one side's turn at it: where it lies, and the number needed to keep it there.

    `actor` is the model that goes to it, and `diver` the same model if it tries to dive. `place` numbers the spot
    where that side found it.
    """

    x: float
    y: float
    need: int
    place: int = 0
    actor: int = NOBODY
    diver: int = NOBODY


class Reactions(Throw):
    reaction: Reaction = bo.assumed(
        "stand",
        "What the enemy does about the marker",
        plausible=["dodge", "push", "dive", "throw_back"],
        label="enemy's reaction",
        says={
            "stand": "the enemy stands still",
            "dodge": "the enemy runs",
            "push": "the enemy pushes through",
            "dive": "an enemy dives on it",
            "throw_back": "the enemy throws it back",
        },
    )
    friend_reaction: FriendReaction = bo.assumed(
        "stand",
        "What friends do about a marker near them",
        plausible=["dodge", "dive", "throw_back"],
        label="friends' reaction",
        says={
            "stand": "friends stand still",
            "dodge": "friends run",
            "dive": "a friend dives on it",
            "throw_back": "friends throw it back",
        },
    )
    can_throw_back: bool = bo.stated(
        True,
        "A model that reaches a marker may throw it",
        label="throwing back",
        says={True: "a grenade can be thrown back", False: "a grenade cannot be thrown back"},
    )
    dodge: bo.Length = bo.assumed(
        6,
        "How far a model moves when it runs or pushes through",
        low=0,
        plausible=[2, 4],
        label="length of a run",
        says="a model that runs moves {}",
    )
    coherency: bo.Length | None = bo.assumed(
        None,
        "The widest gap that a running unit may leave between its bases",
        low=0,
        plausible=[2],
        says="the widest gap allowed in a running unit is {}",
    )
    reach: bo.Length = bo.set_up(
        6,
        "How near the marker a model's base must be to dive on it",
        low=0,
        label="reach of a dive",
        says="a model can dive from {} away",
    )
    leadership: int = bo.set_up(
        7,
        "A model dives on a D10 at or under this",
        low=0,
        high=10,
        label="Leadership",
        says="models have Leadership {}",
    )
    advance: bo.Length = bo.set_up(
        6,
        "The longest move to a marker that counts as advancing",
        low=0,
        label="length of an advance",
        says="an advance is {}",
    )
    run: bo.Length = bo.elsewhere(12, "A move at the double, from the author's burning terrain example", low=0)
    throw_back_skill: int | None = bo.set_up(
        None, "The skill that counts once it is thrown back; with none, the first thrower's", low=0
    )
    base: bo.Length = bo.assumed(
        "25mm", "Diameter of a model's base", low=0, plausible=["32mm"], label="base size", says="bases are {} across"
    )
    figures: list[Model] = bo.set_up(bo.ranks(10, spacing=1.5), "Who stands where", label="formation")

    # Each is a marker after the enemy's turn and after the friends'; then the same with the nearest models busy.
    thrown: list[Marker] = bo.derived()
    dropped: list[Marker] = bo.derived()
    leaves: list[bool] = bo.derived()  # whether the enemy runs or pushes through, in each scene

    def cannot_matter(self) -> Iterator[str]:
        has_friends = bool(self._unit(bo.Side.FRIEND))
        reactions = {Reaction(self.reaction), Reaction(self.friend_reaction if has_friends else Reaction.STAND)}
        if not has_friends:
            yield "friend_reaction"
        if Reaction.DODGE not in reactions:
            yield from ["coherency"] if Reaction.PUSH in reactions else ["coherency", "dodge"]
        if Reaction.DIVE not in reactions:
            yield from ("reach", "leadership")
        if Reaction.THROW_BACK not in reactions:
            yield from ("advance", "run", "throw_back_skill")

    def prepare(self) -> None:
        """Who dives on, or throws, a marker that lies at the aim and one that lies at the thrower's feet."""
        super().prepare()
        self.check_skill("throw_back_skill", self.throw_back_skill)
        for name, reaction in ("reaction", self.reaction), ("friend_reaction", self.friend_reaction):
            if reaction == Reaction.THROW_BACK and not self.can_throw_back:
                raise bo.RuleError(f"{name} is throw_back, but can_throw_back is no.")
        aim, thrower = self._ends()
        landed = [Marker(x=x, y=y, need=self.need) for x, y in (aim, thrower)]
        theirs, theirs_busy = self._turn(landed, bo.Side.ENEMY, Reaction(self.reaction), thrower)
        ours, ours_busy = self._turn(theirs, bo.Side.FRIEND, Reaction(self.friend_reaction), aim)
        self.thrown, self.dropped = map(list, zip(theirs, ours, theirs_busy, ours_busy, strict=True))

    def move_units(self, scenes: list[Scene]) -> None:
        """Move those who run or push to their places in the first of the scenes that can arise, and note the rest."""
        moves = {scene: self._enemy_moves(scene) for scene in scenes}
        self.leaves = [self.dodge > 0 and bool(moves.get(one)) for one in Scene]
        for scene in scenes:
            moves[scene] |= self._friendly_moves(scene)
        for model in self.figures if any(moves.values()) else ():
            (east, north), dropped, mixed = (
                moves.get(scene, moves[scenes[0]]).get(model.index, (0.0, 0.0))
                for scene in (scenes[0], Scene.DROPPED, Scene.MIXED)
            )
            model.x, model.y = model.x + east, model.y + north
            model.dropped_x, model.dropped_y = dropped[0] - east, dropped[1] - north
            model.mixed_x, model.mixed_y = mixed[0] - east, mixed[1] - north

    def _ends(self) -> tuple[Point, Point]:
        return (self.aim_x, self.aim_y), (self.aim_x, self.aim_y - self.distance)

    def _unit(self, side: bo.Side) -> list[Model]:
        return [model for model in self.figures if model.side == side]

    def _threatens(self, marker: Point, unit: list[Model]) -> bool:
        return any(gap(model, marker) <= self.drift + self.template / 2 + SLACK for model in unit)

    def _enemy_moves(self, scene: Scene) -> dict[int, Point]:
        """The enemy answers a marker that is thrown at it, and a dropped one only if the blast could reach it."""
        if self.reaction not in (Reaction.DODGE, Reaction.PUSH):
            return {}
        (aim, thrower), unit = self._ends(), self._unit(bo.Side.ENEMY)
        markers = [] if scene == Scene.DROPPED else [aim]
        if scene != Scene.THROWN and self._threatens(thrower, unit):
            markers.append(thrower)
        if not markers:
            return {}
        if self.reaction == Reaction.PUSH:
            return {model.index: (0.0, -self.dodge) for model in unit}
        return run(unit, markers, self.dodge, self.coherency, home=1)

    def _friendly_moves(self, scene: Scene) -> dict[int, Point]:
        """Friends run from the markers, as the enemy has left them, whose blast could reach them."""
        if self.friend_reaction != FriendReaction.DODGE:
            return {}
        thrown, dropped, unit = self.thrown[0], self.dropped[0], self._unit(bo.Side.FRIEND)
        lying = {Scene.THROWN: [thrown], Scene.DROPPED: [dropped], Scene.MIXED: [thrown, dropped]}[scene]
        markers = [(marker.x, marker.y) for marker in lying if self._threatens((marker.x, marker.y), unit)]
        return run(unit, markers, self.dodge, self.coherency, home=-1) if markers else {}

    def _turn(
        self, markers: list[Marker], side: bo.Side, reaction: Reaction, toward: Point
    ) -> tuple[list[Marker], list[Marker]]:
        """One side's turn at each of two markers, and its turn there if a model has already gone to the other."""
        unit = self._unit(side) if reaction in (Reaction.DIVE, Reaction.THROW_BACK) else []
        first = [self._answered(marker, unit, reaction, toward) for marker in markers]
        busy = [
            self._answered(marker, [model for model in unit if model.index != other.actor], reaction, toward)
            for marker, other in zip(markers, reversed(first), strict=True)
        ]
        apart = math.dist((markers[0].x, markers[0].y), (markers[1].x, markers[1].y)) > SLACK
        first[1].place = busy[1].place = int(apart)
        return first, busy

    def _answered(self, marker: Marker, unit: list[Model], reaction: Reaction, toward: Point) -> Marker:
        here = marker.x, marker.y
        answered = Marker(x=marker.x, y=marker.y, need=marker.need)
        if not unit:
            return answered
        nearest = min(unit, key=lambda model: gap(model, here))
        walk = gap(nearest, here) - SLACK
        if reaction == Reaction.DIVE and walk <= self.reach:
            answered.actor = answered.diver = nearest.index
        if reaction == Reaction.THROW_BACK and walk <= self.run and (way := math.dist(here, toward)):
            share = min(self.range(movement_of(walk, self.advance)) / way, 1)
            answered.actor = nearest.index
            answered.x += share * (toward[0] - marker.x)
            answered.y += share * (toward[1] - marker.y)
            if self.hit_on is None and self.throw_back_skill is not None:
                answered.need = self.throw_back_skill
        return answered
