"""`generic.weapon`: a gun or a blast, so that one armoury can price both."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.aiming import Aim
from blastodds.games.generic.arms import Arms
from blastodds.games.generic.barrage import TURNS
from blastodds.games.generic.casualties import Barrage
from blastodds.games.generic.harm import PROFILE, refuse_own
from blastodds.games.generic.hits import Hits
from blastodds.games.generic.targets import Target
from blastodds.games.generic.volley import ATTACKS, MOST_MODELS, Shooting, Volley, in_order

AIMING = {*Aim.__annotations__, "template_facing", "base", "spacing", "walls"} - {"turns", "distance"}


class Numbers(Arms, Shooting, Hits):
    models: int = bo.set_up(
        10, "Models in the unit attacked", low=1, high=MOST_MODELS, says="the target has {} model{s}"
    )
    spacing: bo.Length | None = bo.set_up(
        None, "Between their centres, in ranks of five; with none, 1.5", low=0, says="centres are {} apart"
    )
    figures: list[Target] = bo.set_up(
        [], "In place of models, who stands where, and the order in which a gun fells them"
    )
    distance: bo.Length | None = bo.set_up(None, "To the unit; with none, it is in range", low=0)  # type: ignore[assignment]

    def prepare(self) -> None:
        self.check_range(self.distance)
        self.is_listed = bool(self.figures)
        self.settle_kind(self.attackers)
        if self.is_blast and self.max_drift_share is not None and self.distance is None:
            raise bo.RuleError("max_drift_share is a share of distance, which is not set. Set it.")
        if self.is_listed and self.spacing is not None:
            raise bo.RuleError("spacing is for models, and here figures takes their place. Space them in figures.")
        self.dud = 1 if self.smoke else self.dud
        self.figures = self.figures or self.in_ranks()
        super().prepare()
        refuse_own("critical_damage", self.critical_damage, self, self.figures)
        if self.is_gun and self.walls:
            raise bo.RuleError("A gun has no place from which walls could hide a figure. Give cover, and no walls.")
        models = in_order(self.figures) if self.is_gun else []
        self.line_up(models, self.turns * self.is_gun)
        places = {model.index: (model.first, model.end) for model in models}
        for figure in self.figures:
            vars(figure)["first"], vars(figure)["end"] = places.get(figure.index, (0, 0))

    def in_ranks(self) -> list[Target]:
        profile = {name: vars(self)[name] for name in (*PROFILE, "base")}
        places = bo.ranks(self.models, 1.5 if self.spacing is None else self.spacing).cells()
        return [Target(**profile, **place, name="", index=index) for index, place in enumerate(places)]

    def cannot_matter(self) -> Iterator[str]:
        idle = {*super().cannot_matter()} - {"hit", "distance"} if self.is_gun else super().cannot_matter()
        yield from (*idle, *self.idle_in_kind(), "fuse", "incendiary")
        yield from ("models", "spacing") if self.is_listed else ("figures",)
        yield from ("range",) if self.distance is None else ()
        if self.is_gun:
            yield from (*AIMING, *self.idle_in_shooting(self.distance))


class Struck(Barrage, Volley):
    """The outcomes of a blast. A gun leaves alone those that it has no use for."""


weapon = bo.Rule(
    Numbers,
    Struck,
    bo.when("is_blast", TURNS),
    bo.when("is_gun", *ATTACKS),
    name="generic.weapon",
    about="Any game's weapon: generic.blast if it has a template, and otherwise generic.attack.",
)
