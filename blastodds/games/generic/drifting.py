"""How a weapon's shots stray: by dice or by cards, and each by itself or following an earlier one."""

from collections.abc import Iterator

import blastodds as bo

MOST_SHOTS = 100
MOST_CARDS = 63


class Card(bo.Row):
    """Cards of one kind in a scatter deck. `direction` is in degrees clockwise from north."""

    count: int = bo.set_up(1, low=0)
    drift: bo.Length | None = bo.set_up(None, low=0)
    direction: float | None = None
    name: str = ""

    east: float = bo.derived(0.0)
    north: float = bo.derived(0.0)
    length: float = bo.derived(0.0)


class Drift(bo.Numbers):
    shots: int | bo.Roll = bo.set_up(
        1,
        "Shots a turn at the same aim, each landing by its own rolls; a number or a roll",
        low=1,
        high=MOST_SHOTS,
        says="each turn has {} shot{s}",
    )
    hit: bo.Chance = bo.assumed(
        "1/3",
        "Chance that a shot stays on its aim",
        plausible=["1/6", "1/2"],
        label="chance to land on the aim",
        says="a shot lands on its aim with chance {}",
    )
    drift: bo.Roll = bo.assumed(
        "2d6",
        "How far a miss scatters",
        plausible=["d6"],
        label="scatter roll",
        says="a miss scatters {}",
        step="drift_step",
    )
    drift_step: bo.Length = bo.set_up(1, "The length of one point of that roll", low=0)
    reduce: bo.Length = bo.set_up(
        0,
        "Taken off each scatter, down to 0, as for the firer's skill",
        label="scatter taken off",
        says="{} comes off each scatter",
    )
    directions: bo.Directions = bo.set_up("any", "Evenly spaced ways to scatter; a grid has its own")
    scatters: int = bo.set_up(1, "Times that a miss scatters, with fresh rolls each time", low=1, high=100)
    max_drift: bo.Length | None = bo.set_up(
        None, "The furthest that a shot moves in all", low=0, label="longest scatter"
    )
    max_drift_share: bo.Chance | None = bo.set_up(None, 'The same cap as a share of distance, such as "1/2"')
    hit_by_turn: list[bo.Chance] = bo.set_up(
        [],
        "In place of hit, turn by turn; the last entry goes on",
        label="chance to hit by turn",
        says="turn by turn it needs {}",
    )
    stays_on: bool = bo.set_up(
        False,
        "A turn after one on target cannot miss",
        label="staying on target",
        says={True: "once on target it stays so", False: "every turn can miss"},
    )
    barrage: bool = bo.set_up(
        False,
        "A turn's later shots scatter from where its first landed",
        says={True: "later shots follow the first", False: "each shot is aimed by itself"},
    )
    barrage_hit: bo.Chance | None = bo.set_up(None, "Chance that a later shot lands on the first; with none, as hit")
    barrage_drift: bo.Roll | None = bo.set_up(None, "How far a later shot scatters, not reduced; with none, as drift")
    scatter_deck: list[Card] = bo.set_up([], "Cards, one dealt for each shot, in place of hit, drift and directions")
    reshuffle: bool = bo.set_up(
        False,
        "Each card goes back before the next is dealt",
        says={True: "the deck is reshuffled for every shot", False: "a card stays out once it is dealt"},
    )
    dud: bo.Chance = bo.set_up(0, "Chance that a shot does nothing", label="chance of a dud", says="{} are duds")

    most_shots: int = bo.derived(1)
    salvo: bo.Roll | None = bo.derived(None)  # the number of shots, if that is rolled
    chances: list[bo.Chance] = bo.derived([])  # of staying on the aim, by turn
    later_chances: list[bo.Chance] = bo.derived([])  # the same for a turn's later shots
    locks_later_shots: bool = bo.derived(True)
    drifts: list[bo.Roll] = bo.derived([])  # of a turn's first shot, and of its later ones
    later_reduce: float = bo.derived(0.0)
    by_dice: bool = bo.derived(True)
    deck: bo.Deck = bo.derived([0])  # of rows of scatter_deck

    def settle_drift(self, turns: int) -> None:
        if isinstance(self.shots, bo.Roll):
            self.salvo, self.shots = self.shots, counted("shots", self.shots, MOST_SHOTS)
        self.most_shots = self.shots
        self.barrage = self.barrage and self.shots > 1
        listed = self.hit_by_turn or [self.hit]
        self.hit = listed[0]
        self.chances = self.later_chances = [listed[min(turn, len(listed) - 1)] for turn in range(turns)]
        self.drifts, self.later_reduce = [self.drift], self.reduce
        if self.barrage and self.barrage_hit is not None:
            self.later_chances, self.locks_later_shots = [self.barrage_hit] * turns, False
        if self.barrage and self.barrage_drift is not None:
            self.drifts, self.later_reduce = [self.drift, self.barrage_drift], 0.0
        self.by_dice = not self.scatter_deck
        if self.scatter_deck:
            self.shuffle()

    def shuffle(self) -> None:
        if self.scatters > 1 or self.hit_by_turn or not self.locks_later_shots or self.drifts[1:]:
            raise bo.RuleError(
                "scatter_deck deals one card for each shot, in place of the dice. Leave out scatters, hit_by_turn, "
                "barrage_hit and barrage_drift, or the deck."
            )
        for card in self.scatter_deck:
            if not isinstance(card.drift, float | int):
                raise bo.RuleError(f"{card} has no drift. Fill it in, with 0 for a hit.")
            if card.drift and card.direction is None:
                raise bo.RuleError(f"{card} has no direction. Give it in degrees clockwise from north.")
            card.east, card.north = bo.heading((card.direction or 0) % 360 / 360)
            card.length = max(card.drift * self.drift_step - self.reduce, 0.0)
        if not 1 <= (cards := sum(card.count for card in self.scatter_deck)) <= MOST_CARDS:
            raise bo.RuleError(f"scatter_deck has {cards:,} cards. Give it from 1 to {MOST_CARDS}.")
        if self.most_shots > cards and not self.reshuffle:
            raise bo.RuleError(
                f"scatter_deck has {cards} cards, too few for {self.most_shots} shots. Add cards, or set reshuffle."
            )
        self.deck = bo.Deck([row for row, card in enumerate(self.scatter_deck) for _ in range(card.count)])

    def idle_in_drifting(self) -> Iterator[str]:
        yield "hit" if self.hit_by_turn else "hit_by_turn"
        if self.most_shots == 1:
            yield "barrage"
        if not self.barrage:
            yield from ("barrage_hit", "barrage_drift")
        if self.scatter_deck:
            yield from ("hit", "drift", "directions", "scatters")
            return
        yield "reshuffle"
        later_shots_miss = self.barrage and min(self.later_chances) < 1
        if min(self.chances) == 1 and not (later_shots_miss and self.barrage_drift is None):
            yield from ("drift", "reduce")
        if min(self.chances) == 1 and not later_shots_miss:
            yield from ("drift_step", "directions", "scatters", "max_drift", "max_drift_share")

    def furthest(self, cap: float) -> float:
        """How far from the aim a shot can land."""
        first, later = (
            self.scatters * max(roll.totals[-1] * self.drift_step - reduce, 0)
            for roll, reduce in ((self.drift, self.reduce), (self.drifts[-1], self.later_reduce))
        )
        if self.scatter_deck:
            first = later = max(card.length for card in self.scatter_deck)
        return min(first, cap) + min(later, cap) * self.barrage


def counted(name: str, roll: bo.Roll, most: int) -> int:
    """The highest total of a roll that says how many there are."""
    if roll.totals[0] < 0 or roll.totals[-1] > most:
        worst = roll.totals[0] if roll.totals[0] < 0 else roll.totals[-1]
        cure = f"max({roll}, 0)" if worst < 0 else f"min({roll}, {most})"
        raise bo.RuleError(
            f'{name} is "{roll}", which can give {worst:,}. It must be from 0 to {most:,}: write "{cure}".'
        )
    return roll.totals[-1]


def stays(dice: bo.Dice, weapon: Drift, turn: int, shot: int, ranged_in: bool) -> bool:
    """Whether a shot stays on its aim. `turn` counts from 0."""
    rolled = dice.chance(weapon.chances[turn] if shot == 0 else weapon.later_chances[turn])
    return rolled | (ranged_in & ((shot == 0) | weapon.locks_later_shots))


def leg_of(dice: bo.Dice, weapon: Drift, shot: int, room: float) -> float:
    """The length of one scatter, when the shot can move no further than `room`."""
    rolled = dice.draw(weapon.drifts[min(shot, len(weapon.drifts) - 1)])
    return max(min(rolled * weapon.drift_step - (weapon.reduce if shot == 0 else weapon.later_reduce), room), 0.0)


def dealt_move(dice: bo.Dice, weapon: Drift, dealt: int, room: float) -> tuple[float, float, float, int]:
    """The next card's move east and north, its length, and the cards that are then out."""
    row, dealt = dice.deal(weapon.deck, dealt)
    card = weapon.scatter_deck[row]
    moved = min(card.length, room)
    return moved * card.east, moved * card.north, moved, 0 if weapon.reshuffle else dealt
