"""The sheet of weapons made ready, and what each unit's `carries` gives it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import blastodds as bo
from blastodds.games.generic.battlefield.rows import SLACK, Kit, Matchup, Unit, Weapon
from blastodds.games.generic.drifting import Card
from blastodds.games.generic.harm import Defence
from blastodds.games.generic.outlines import Template

UNLIMITED = 1e9
MOST_SUPPLY = 1_000
_COUNTED = re.compile(
    r"(\d{1,9}) *(?:(with)|(shots? of|uses? of)|[x×])? +(?:an? )?(.+)|(.+?) +\(?[x×] ?(\d{1,9})\)?", re.I
)


@contextmanager
def blaming(where: object) -> Iterator[None]:
    try:
        yield
    except bo.RuleError as error:
        raise bo.RuleError(f"{where}: {error}") from None


def key_of(name: str) -> str:
    return " ".join(name.casefold().split())


def refuse_shared_names(rows: Sequence[Any]) -> None:
    named: dict[str, Any] = {}
    for row in rows:
        if (other := named.setdefault(key_of(row.name), row)) is not row:
            raise bo.RuleError(f'{row}: name is "{row.name}", as it is in {other}. Give each a name of its own.')


def look_up(where: str, name: str, rows: Sequence[Any], lacking: str = "which no row of weapons defines") -> Any:
    """`where` and `lacking` begin and end the sentence that refuses an unknown name."""
    key, known = key_of(name), {key_of(row.name): row for row in reversed(rows) if row.name}  # the first of a name wins
    for spelling in key, key.removesuffix("s"), key.removesuffix("es"), key + "s":
        if spelling in known:
            return known[spelling]
    near = get_close_matches(key, known, 1)
    choices = f"Choose from {', '.join([*reversed(known)][:12])}." if known else "Add it."
    advice = f'Did you mean "{near[0]}"?' if near else choices
    raise bo.RuleError(f'{where} "{name[:60]}", {lacking}. {advice}')


def carried(unit: Unit, weapons: Sequence[Weapon]) -> Iterator[Kit]:
    names = {key_of(weapon.name) for weapon in weapons}
    for entry in filter(None, (part.strip() for part in re.split(r"[,;\n]|\s\+\s", unit.carries))):
        if key_of(entry) in ("none", "nothing", "-") and key_of(entry) not in names:
            continue
        found = None if key_of(entry) in names else _COUNTED.fullmatch(entry)
        weapon = look_up(f"{unit}: carries names", (found[4] or found[5]) if found else entry, weapons)
        kit = Kit(name=f"{unit.name}: {weapon.name}", owner=unit, weapon=weapon, stock=unit.models)
        if not found:
            yield kit
            continue
        if (count := int(found[1] or found[6])) > MOST_SUPPLY:
            raise bo.RuleError(f'{unit}: carries has "{entry}", past the limit of {MOST_SUPPLY:,}. Give fewer.')
        if weapon.is_gun and not (found[2] or found[3]):
            raise bo.RuleError(
                f'{unit}: carries has "{entry}", which may count models or shots. Write "{weapon.name}" if all have '
                f'one, "{count} with {weapon.name}" if some do, or "{count} shots of {weapon.name}".'
            )
        if found[2]:
            kit.carriers = count
        else:
            kit.stock, kit.is_limited = count, True
        if count:
            yield kit


def settle(weapon: Weapon, turns: int, base: float) -> None:
    """`base` is the largest on the table."""
    is_pointed = weapon.template_shape not in (Template.CIRCLE, Template.SQUARE) and not weapon.smoke
    is_aimed = weapon.hit is not None
    weapon.scatter_deck = [Card(**{"name": "", "_where": "scatter_deck"} | cells) for cells in weapon.scatter_deck]  # type: ignore[operator]
    with blaming(weapon):
        weapon.settle_kind()
        weapon.settle_outline()
        weapon.from_muzzle = weapon.is_blast and is_pointed and (weapon.range or 0) <= weapon.size
        if weapon.from_muzzle:
            weapon.range, weapon.hit = weapon.range or weapon.size, weapon.hit if is_aimed else 1  # type: ignore[assignment]
        weapon.settle_drift(turns)
        weapon.settle_effects(weapon.extent + base / 2)
        if weapon.smoke and (
            weapon.most_shots > 1 or weapon.template_shape not in (Template.CIRCLE, Template.TEARDROP)
        ):
            raise bo.RuleError("smoke is one circle or one teardrop. Leave out shots, and any other template_shape.")
    held = UNLIMITED if weapon.range is None else weapon.range
    advanced = held if weapon.range_advanced is None else weapon.range_advanced
    double = advanced if weapon.range_double is None else weapon.range_double
    weapon.reaches = [reach + SLACK for reach in (held, advanced, double)]
    weapon.is_slowed = len(set(weapon.reaches)) > 1
    weapon.cap = UNLIMITED if weapon.max_drift is None else weapon.max_drift
    weapon.cap_share = UNLIMITED if weapon.max_drift_share is None else float(weapon.max_drift_share)
    weapon.ranges_in = weapon.stays_on or len(set(weapon.chances)) > 1
    drift = weapon.furthest(weapon.cap) if weapon.scatter_deck or min(*weapon.chances, *weapon.later_chances) < 1 else 0
    weapon.danger, weapon.victims = weapon.extent + drift, []


def against(weapon: Weapon, unit: Unit) -> Matchup:
    def own(roll: Any) -> Any:
        """In a weapon's roll, these names are the target's."""
        if isinstance(roll, bo.Check):
            return bo.Check.rolled(own(roll.roll)) if roll.roll and roll.roll.named else roll
        if roll is None or not roll.named:
            return roll
        return bo.Roll(str(roll), **roll.named | {name: vars(unit)[name] for name in ("toughness", "wounds", "armour")})

    cells = {name: vars(unit)[name] for name in Defence.__annotations__}
    rolls = {"kill": own(weapon.kill), "chain": tuple(map(own, weapon.chain)), "damage": own(weapon.damage)}
    matchup = Matchup(name=unit.name, owner=unit, **cells, **rolls)
    with blaming(f"{weapon}, against {unit}"):
        weapon.aim_at([matchup])
    matchup.at_once = unit.wounds == 1 and weapon.damage is None and not weapon.has_criticals
    wounding = weapon.hitting * matchup.wounding * (1 - matchup.warding)
    matchup.killing, matchup.killing_in_cover = (
        wounding * (1 - save) for save in (matchup.save_in_open, matchup.save_in_cover)
    )
    return matchup
