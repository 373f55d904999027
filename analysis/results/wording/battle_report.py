"""One battle as a short report. It is in the past tense, which suits a unit whose name is singular or plural."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from blastodds.analysis.results.battle_game import (
    NOBODY,
    OUT,
    Act,
    Blast,
    Burn,
    Cause,
    Event,
    Game,
    Handling,
    Loss,
    Morale,
    Move,
    Pin,
    Throw,
    Volley,
)
from blastodds.analysis.results.battlefield import Fields
from blastodds.analysis.results.wording.battle_places import Places
from blastodds.analysis.results.wording.battle_verdict import verdict
from blastodds.analysis.results.wording.meaning import capital
from blastodds.kernels.errors import listed, possessive

_ON_THE_MARK = 0.05  # a blast that lands nearer than this to its aim
_SHUFFLE = 0.5  # a shorter move is no news
_LANDINGS, _TARGETS = 3, 6  # with more blasts from one unit, or more units under fire, they are summed up
_ACTS = {  # as it is done, and as it is recalled
    Act.DIVE: ("had a model dive on {}", "dived on"),
    Act.THROW_BACK: ("threw back {}", "threw back"),
    Act.DROP: ("dropped {} in their own ranks", "dropped"),
}


def _some(count: int, name: str) -> str:
    if count == 1:
        return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
    return f"{count} {name}s" if name[-1].islower() and name[-1] not in "sxzhy" else f"{count} × {name}"


def _together(deeds: Iterable[tuple[str, str]], each: str = "") -> Iterator[str]:
    """Those who did the same thing share a sentence."""
    doers: dict[str, dict[str, None]] = defaultdict(dict)
    for who, deed in deeds:
        doers[deed][who] = None
    return (f"{listed(who)} {each * (len(who) > 1)}{deed}." for deed, who in doers.items())


def _summed(events: Iterable[Event]) -> dict[int, Loss]:
    """Each unit's losses as one."""
    losses: dict[int, Loss] = {}
    for loss in (one for one in events if isinstance(one, Loss)):
        losses[loss.unit] = loss._replace(killed=loss.killed + (losses[loss.unit].killed if loss.unit in losses else 0))
    return losses


class Report:
    def __init__(self, game: Game) -> None:
        self._game, self._table = game, game.table
        self._names = [unit.name for unit in game.table.units]
        self._places = Places(game.table)
        self._handled: dict[int, Handling] = {}  # by live marker

    def parts(self) -> tuple[list[str], list[list[str]], list[str]]:
        """The lines on how it began, those of each turn, and those on how it ended."""
        turns, opening = self._game.turns, []
        if turns:
            heats = self._table.read(turns[0].start, "heat", default=())
            alight = listed(self._places.pieces[k] for k, heat in enumerate(heats) if heat > OUT)
            opening = [self._armies(turns[0].start, ""), *[f"Alight at the start: {alight}."] * bool(alight)]
        ending = verdict(self._game), self._armies(self._game.fields, " has left")
        return opening, [list(self._turn(turn.events)) for turn in turns], list(filter(None, ending))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with how far it is indented."""
        opening, turns, ending = self.parts()
        yield from ((0, line) for line in opening)
        for is_eventful, run in groupby(range(1, len(turns) + 1), lambda number: bool(turns[number - 1])):
            numbers = list(run)
            if not is_eventful:
                span = f"Turns {numbers[0]} to {numbers[-1]}" if numbers[1:] else f"Turn {numbers[0]}"
                yield 0, f"{span}: nothing happened."
            for number in numbers if is_eventful else ():
                yield 0, f"Turn {number}"
                yield from ((1, line) for line in turns[number - 1])
        yield from ((0, line) for line in ending)

    def _armies(self, fields: Fields, verb: str) -> str:
        table, found = self._table, []
        for side, word in enumerate(table.sides):
            counts = {one.name: len(table.standing(fields, k)) for k, one in enumerate(table.units) if one.side == side}
            units = listed(f"{name} ({count})" for name, count in counts.items() if count)
            found.append(f"{capital(word)}{verb}: {units or 'nobody'}.")
        return " ".join(found)

    def _turn(self, events: Sequence[Event]) -> Iterator[str]:
        """A line for each run of events that belong together."""
        for tell, run in groupby(events, self._teller):
            if line := " ".join(tell(list(run))):
                yield line

    def _teller(self, event: Event) -> Callable[[Any], Iterable[str]]:
        match event:
            case Move() | Handling():
                return self._movement
            case Blast() | Loss(cause=Cause.BLAST) | Pin(cause=Cause.BLAST) | Burn(cause=Cause.BLAST):
                return self._blasts
            case Throw() | Volley() | Loss(cause=Cause.GUN):
                return self._shooting
            case Burn():
                return self._fires
            case Morale():
                return self._morale
        return self._others

    def _movement(self, events: Sequence[Move | Handling]) -> Iterator[str]:
        handled = Counter(self._handling(one) for one in events if isinstance(one, Handling))
        for (who, deed, name), count in handled.items():
            yield f"{who} {deed.format(_some(count, name))}."
        moves = ((self._names[one.unit], self._move(one)) for one in events if isinstance(one, Move))
        yield from _together(move for move in moves if move[1])

    def _handling(self, event: Handling) -> tuple[str, str, str]:
        marker, self._handled[event.marker] = self._table.markers[event.marker], event
        return self._names[event.unit], _ACTS[event.act][0], marker.name

    def _move(self, move: Move) -> str:
        table, (_, start, end, ran, threat, fires) = self._table, move
        said = f"{'ran' if ran else 'moved'} {self._places.way(start, end)}"
        if ran and threat is not None and not any(table.pieces[k].holds(start) for k in fires):
            said += f" from the {table.markers[threat].name}"
        changes = []
        for index, piece in enumerate(table.pieces):
            if piece.holds(start) != piece.holds(end) and (index in fires or piece.holds(end)):
                where = (
                    f"the fire in {self._places.pieces[index]}"
                    if index in fires
                    else piece.name or "cover" * piece.cover
                )
                changes += [f"{'into' if piece.holds(end) else 'out of'} {where}"] * bool(where)
        for index, place in enumerate(table.objectives):
            if place.holds(start) != place.holds(end):
                changes.append(f"{'onto' if place.holds(end) else 'off'} {self._places.objectives[index]}")
        if math.dist(start, end) < _SHUFFLE and not (changes or ran):
            return ""
        return ", ".join(filter(None, [said, listed(dict.fromkeys(changes))]))

    def _throw(self, throw: Throw, count: int) -> tuple[str, str]:
        marker = self._table.markers[throw.marker]
        mark = (
            self._places.at(throw.end) if throw.target == NOBODY or marker.has("smoke") else self._names[throw.target]
        )
        verb = "threw" if marker.has("fuse") or marker.has("smoke") else "aimed"
        where = f"at {mark}" if mark else self._places.way(throw.start, throw.end)
        return self._names[marker.owner], f"{verb} {_some(count, marker.name)} {where}"

    def _fallen(self, loss: Loss) -> str:
        name = self._names[loss.unit]
        if loss.left:
            return f"{loss.killed} of {name} ({loss.left} left)"
        if loss.killed > 1:
            return f"the last {loss.killed} of {name}"
        return f"the last of {name}" if self._table.units[loss.unit].places[1:] else name

    def _blasts(self, events: Sequence[Blast | Loss | Pin | Burn]) -> Iterator[str]:
        """One sentence for those that one unit sent together, with all that they did."""
        salvos: list[tuple[tuple[str, str] | None, list[Event]]] = [(None, [])]
        for event in events:
            if isinstance(event, Blast) and self._source(event) != salvos[-1][0]:
                salvos.append((self._source(event), []))
            salvos[-1][1].append(event)
        for source, salvo in salvos:
            blasts = [one for one in salvo if isinstance(one, Blast)]
            if source is None:
                yield from self._others(salvo)
            else:
                yield f"{capital(_some(len(blasts), source[0]))} {source[1]} {self._salvo(blasts, salvo)}."
        for event in events:
            if isinstance(event, Blast):
                self._handled.pop(event.marker, None)

    def _source(self, blast: Blast) -> tuple[str, str]:
        marker, handled = self._table.markers[blast.marker], self._handled.get(blast.marker)
        if handled is None:
            is_thrown = marker.has("fuse") or marker.has("smoke")
            return marker.name + " blast" * (not is_thrown), f"from {self._names[marker.owner]}"
        return marker.name, f"that {self._names[handled.unit]} {_ACTS[handled.act][1]}"

    def _salvo(self, blasts: Sequence[Blast], events: Sequence[Event]) -> str:
        marker, live = self._table.markers[blasts[0].marker], [one for one in blasts if one.goes_off]
        if not live:
            return "failed to go off"
        done = [f"killing {listed(map(self._fallen, _summed(events).values())) or 'nobody'}"]
        done = ["making a cloud" if len(live) == 1 else "making clouds"] if marker.has("smoke") else done
        if pinned := dict.fromkeys(self._names[one.unit] for one in events if isinstance(one, Pin)):
            done.append(f"pinning {listed(pinned)}")
        if lit := [self._places.pieces[one.piece] for one in events if isinstance(one, Burn) and one.heat > OUT]:
            done.append(f"setting {listed(dict.fromkeys(lit))} alight")
        handled = self._handled.get(blasts[0].marker)
        is_placed = marker.has("from_muzzle") or (handled is not None and handled.act is not Act.THROW_BACK)
        stays = is_placed and all(
            math.dist(one.aim, one.at) < _ON_THE_MARK or marker.has("from_muzzle") for one in live
        )
        landed = "went off" if stays else f"landed {self._landings(blasts)}"
        duds = len(blasts) - len(live)
        return f"{landed}, {listed(done)}" + (f"; {duds} failed to go off" if duds else "")

    def _landings(self, blasts: Sequence[Blast]) -> str:
        wide = [self._places.way(one.aim, one.at) for one in blasts if math.dist(one.aim, one.at) >= _ON_THE_MARK]
        if not wide:
            return "on the mark"
        if len(blasts) > _LANDINGS:
            return f"off the mark{f' but for {len(blasts) - len(wide)}' * (len(wide) < len(blasts))}"
        ways = list(dict.fromkeys(wide))
        return f"{listed(['on the mark', *ways])} of it" if len(wide) < len(blasts) else f"{listed(ways)} of the mark"

    def _shooting(self, events: Sequence[Throw | Volley | Loss]) -> Iterator[str]:
        """A unit that is wiped out still shoots, so that is told last."""
        throws = [one for one in events if isinstance(one, Throw)]
        for throw in throws:
            self._handled.pop(throw.marker, None)
        counts = Counter(self._throw(one, 1) for one in throws)
        yield from _together((self._throw(one, counts[self._throw(one, 1)]) for one in throws), "each ")
        firers: dict[int, dict[str, None]] = defaultdict(dict)
        for volley in (one for one in events if isinstance(one, Volley)):
            firers[volley.target][self._names[volley.unit] + " (through smoke)" * volley.obscured] = None
        losses, units = _summed(events), self._table.units
        if len(firers) > _TARGETS and len(self._table.sides) == 2:
            for side in dict.fromkeys(units[target].side for target in firers):
                fallen = [self._fallen(losses.pop(k)) for k in firers if k in losses and units[k].side == side]
                whose = capital(possessive(self._table.sides[1 - side]))
                yield f"{whose} shooting killed {listed(fallen) or 'nobody'}."
            firers.clear()
        for target in sorted(firers, key=lambda unit: unit in losses and not losses[unit].left):
            done = "killed nobody"
            if loss := losses.pop(target, None):
                last = f"killed the last {loss.killed if loss.killed > 1 else 'model'}"
                done = f"killed {loss.killed} ({loss.left} left)" if loss.left else last
            yield f"{listed(firers[target])} shot at {self._names[target]} and {done}."
        yield from self._others(list(losses.values()))

    def _morale(self, events: Sequence[Morale]) -> Iterator[str]:
        return _together(
            (self._names[one.unit], "broke and fled" if one.fled else "passed a morale check") for one in events
        )

    def _fires(self, events: Sequence[Burn]) -> Iterator[str]:
        """A fire that only changes its strength is no news."""
        if caught := [self._places.pieces[one.piece] for one in events if one.was <= OUT < one.heat]:
            yield f"Fire took hold in {listed(caught)}."
        if out := [self._places.pieces[one.piece] for one in events if one.heat <= OUT < one.was]:
            yield f"The fire in {listed(out)} went out."

    def _others(self, events: Sequence[Event]) -> Iterator[str]:
        """What a fire did, or a step of the designer's own, which is given by its name."""
        for event in events:
            if isinstance(event, Pin):
                yield f"{self._names[event.unit]} got pinned."
            elif isinstance(event, Burn):
                yield from self._fires([event])
            elif isinstance(event, Loss):
                step = capital(event.step.strip("_").replace("_", " "))
                if event.killed < 0:
                    yield f"{step}: {self._names[event.unit]} gained {-event.killed} (now {event.left})."
                elif event.cause is Cause.FIRE:
                    yield f"Fire killed {self._fallen(event)}."
                else:
                    yield f"{step} killed {self._fallen(event)}."
