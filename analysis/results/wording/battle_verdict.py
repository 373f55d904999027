"""Who won a battle, and why. A rule may judge in its own way, so a reason is given only where it agrees."""

from blastodds.analysis.results.battle_game import Game
from blastodds.analysis.results.wording.battle_places import Places
from blastodds.analysis.results.wording.meaning import capital
from blastodds.kernels.errors import counted, listed


def outcome(game: Game) -> tuple[int | None, str]:
    """The side that won, if one did, and a few words that say so."""
    table = game.table
    if "winner" not in table.roles:
        return None, ""
    word = dict(game.plan.slots[table.roles["winner"]].words).get(table.read(game.fields, "winner"), "")
    if word in table.sides:
        return table.sides.index(word), f"{capital(word)} won"
    return None, "A draw" if word == "draw" else capital(word.replace("_", " "))


def verdict(game: Game) -> str:
    table, (won, said) = game.table, outcome(game)
    present = {unit.side for k, unit in enumerate(table.units) if table.standing(game.fields, k)}
    if not said:
        return ""
    if len(present) < 2:
        gone = listed(side for k, side in enumerate(table.sides) if k not in present)
        return (
            f"{said}: {gone} had nobody left on the table."
            if gone and won == min(present, default=None)
            else f"{said}."
        )
    holders, sentence = _objectives(game)
    held = [holders.count(side) for side in range(len(table.sides))]
    leaders = [side for side, count in enumerate(held) if count == max(held)]
    if leaders == [won]:
        said += f", by {counted(max(held), 'objective')} to {sorted(held)[-2] or 'none'}" * (len(holders) > 1)
    elif won is not None and leaders[1:]:
        said += _on_points(game, won)
    elif won is None and not holders:
        said += ": neither side was driven off, and there was no objective"
    return f"{said}. {sentence}".strip()


def _objectives(game: Game) -> tuple[list[int | None], str]:
    """The side that has the most models at each, and a sentence on that."""
    table, holders, found = game.table, list[int | None](), dict[str, list[str]]()
    for place, name in zip(table.objectives, Places(table).objectives, strict=True):
        near = [0] * len(table.sides)
        for k, unit in enumerate(table.units):
            near[unit.side] += len(table.standing(game.fields, k)) * place.holds(table.point(game.fields, "unit", k))
        fewer, most = sorted(near)[-2:]
        holders.append(near.index(most) if most > fewer else None)
        models = f" ({counted(most, 'model')} to {fewer or 'none'})" * (most > 0)
        found.setdefault(table.sides[near.index(most)] if most > fewer else "nobody", []).append(name + models)
    told = (f"{capital(who)} held {listed(names, 'or' if who == 'nobody' else 'and')}." for who, names in found.items())
    return holders, " ".join(told)


def _on_points(game: Game, won: int) -> str:
    table, lost = game.table, [0.0, 0.0]
    for k, unit in enumerate(table.units if game.turns else ()):
        fewer = len(table.standing(game.turns[0].start, k)) - len(table.standing(game.fields, k))
        lost[unit.side != won] += unit.points * fewer
    return f", having lost {lost[0]:g} point{'s' * (lost[0] != 1)} to the enemy’s {lost[1]:g}" * (lost[0] < lost[1])
