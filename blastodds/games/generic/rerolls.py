"""The chance that a check passes, once it is modified, rerolled and searched for criticals."""

from collections.abc import Collection
from fractions import Fraction

import blastodds as bo


class Reroll(bo.Choice):
    NONE = NO = 0
    ONES = 1
    FAILURES = FAILS = FAILED = MISSES = ALL = YES = 2


class RerollHit(bo.Choice):
    NONE = NO = 0
    ONES = 1
    FAILURES = FAILS = FAILED = MISSES = ALL = YES = 2
    NON_CRITICALS = ALL_BUT_CRITICALS = 3


def faces_of(check: bo.Check, name: str, wanted_by: str) -> list[int]:
    """What its die can show, from the worst to the best."""
    if not (faces := sorted(check.faces)):
        raise bo.RuleError(
            f'{wanted_by} needs a die to look at, but {name} is "{check.roll or check}". '
            f'Write {name} as one roll, such as "3+" or "d20 + 5 >= 15".'
        )
    return faces[::-1] if check.passes(faces[0]) and not check.passes(faces[-1]) else faces


def passing(
    check: bo.Check, name: str, reroll: int, reroll_name: str, *, penalty: int = 0, criticals: Collection[int] = ()
) -> tuple[Fraction, Fraction]:
    """The chance of a pass, and of a critical. A die is rerolled once at most, and a critical always passes."""
    is_rolled = check.roll is not None or 0 < check < 1
    if not criticals and not (is_rolled and (penalty or reroll == Reroll.ONES)):
        chance = Fraction(check)
        return (chance * (2 - chance) if reroll == Reroll.FAILURES else chance), Fraction(0)
    faces = faces_of(check, name, "ap" if penalty else f"{reroll_name} of ones")
    if reroll == Reroll.ONES and faces[0] != 1:
        raise bo.RuleError(
            f'{reroll_name} is ones, but 1 is not the worst that "{check.roll}" can roll. Reroll failures, or write '
            f'the reroll into {name}, as in "2d6ro1 >= 7".'
        )
    worse = penalty if faces[0] <= faces[-1] else -penalty
    passed = {face for face in faces if face in criticals or check.passes(face - worse)}
    kept = (set(faces), set(faces[1:]), passed, set(criticals))[reroll]
    again = sum(check.faces[face] for face in faces if face not in kept)

    def share(wanted: Collection[int]) -> Fraction:
        return sum((check.faces[face] * ((face in kept) + again) for face in wanted), Fraction(0))

    return share(passed), share(criticals)
