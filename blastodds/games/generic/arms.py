"""A row of a sheet of weapons, which may be a gun or a blast."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.drifting import MOST_SHOTS, Drift
from blastodds.games.generic.effects import Effects
from blastodds.games.generic.guns import Gun
from blastodds.games.generic.outlines import Outline
from blastodds.games.generic.rerolls import passing

OF_A_GUN = {*Gun.__annotations__} - {"attacks", "range", "hit", "reroll_hit"}
OF_A_BLAST = {*Drift.__annotations__, *Outline.__annotations__, *Effects.__annotations__} - {"shots", "hit"}


class Arms(Gun, Effects, Outline, Drift):
    template: bo.Length | bo.Roll | None = bo.set_up(  # type: ignore[assignment]
        None,
        "Its size, for a blast. A weapon with none is a gun",
        low=0,
        label="template size",
        says="the template is {}",
    )
    hit: bo.Check | None = bo.set_up(  # type: ignore[assignment]
        None,
        "The check to hit, or to stay on the aim; with none, 4+ for a gun and 5+ for a blast",
        says="it hits on {}",
    )
    fuse: int = bo.set_up(0, "In a battle, 1 if a blast goes off a turn after it is thrown", low=0, high=1)
    incendiary: bool = bo.set_up(False, "In a battle, a blast may light the terrain where it lands")
    smoke: int = bo.set_up(0, "In a battle, the turns that its cloud lies; it then hurts nobody", low=0, high=100)

    is_blast: bool = bo.derived(False)
    is_gun: bool = bo.derived(False)

    def settle_kind(self, firers: int = 1) -> None:
        """`attacks` and `shots` mean the same. A gun is left with a template of 0, and a blast with one attack."""
        self.is_blast, self.is_gun = self.template is not None, self.template is None
        if self.attacks != 1 and self.shots != 1:
            raise bo.RuleError(f"attacks is {self.attacks} and shots is {self.shots}, which mean the same. Give one.")
        each = self.shots if self.attacks == 1 else self.attacks
        self.hit = self.hit if self.hit is not None else bo.Check.rolled(bo.Roll("4+" if self.is_gun else "5+"))
        if self.is_gun:
            for name in "effect", "damage_by_distance", "pins", "incendiary", "smoke", "fuse":
                if vars(self)[name]:
                    raise bo.RuleError(f"{name} is for a blast, and this weapon has no template. Give it one.")
            self.attacks, self.shots, self.template, self.template_width = each, 1, 0.0, 0.0
            self.settle_gun()
            return
        if isinstance(each, int) and not 1 <= each * firers <= MOST_SHOTS:
            raise bo.RuleError(f"A blast has from 1 to {MOST_SHOTS} shots, and this one has {each * firers:,}.")
        self.shots = each * firers if isinstance(each, int) else bo.Roll(" + ".join([str(each)] * firers), **each.named)
        criticals = self.critical_faces() if self.reroll_hit == self.reroll_hit.NON_CRITICALS else ()
        self.attacks, self.hitting = 1, passing(self.hit, "hit", self.reroll_hit, "reroll_hit", criticals=criticals)[0]  # type: ignore[assignment]
        self.hit = self.hitting  # type: ignore[assignment]

    def idle_in_kind(self) -> Iterator[str]:
        yield from OF_A_GUN if self.is_blast else OF_A_BLAST
