"""Which outcomes count harm to friends, so that a board without any can be given as the reason for a proved 0."""

from blastodds.kernels.model.figures import Side
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.rule import Rule


def harm_to_friends(rule: Rule) -> set[str]:
    """The outcomes that are for the friends among the figures what another outcome is for the enemies."""
    pairs = rule.roles.pairs(rule.outcomes).values()
    return {friendly for enemy, friendly in pairs if {enemy, friendly} <= rule.outcomes.keys()}


def has_no_friends(rule: Rule) -> bool:
    """Whether it has figures that take sides, and none of them is a friend."""
    kinds = {name: number.declaration.kind for name, number in rule.numbers.items()}
    sided = [name for name, kind in kinds.items() if isinstance(kind, RowsKind) and "side" in kind.columns]
    if rule.roles["figures"] not in sided:
        return False
    return all(row.side is Side.ENEMY for name in sided for row in vars(rule.variant.prepared)[name])
