"""A question far past each limit. Run as a script, it asks them under caps, and prints each one's refusal as JSON."""

import json
import multiprocessing
import signal
import zipfile
from functools import reduce
from pathlib import Path

import openpyxl
from small_rules import Barrage, Crater, barrage, land

import blastodds as bo

MEMORY = 2_000_000_000  # bytes of address space, of which the libraries take some
SECONDS = 20  # of the processor's time for each question, so that a busy machine makes no difference


@bo.rule
def pool(dice, count=1, sides=6, bonuses=(0,)):
    return dice.roll(count, sides) + bonuses[0]


@bo.rule
def sprawls(dice):
    return dice.d(1_000_000) * 1_000_000 + dice.d(1_000_000)


def looped(depth, times):
    return bo.Rule(Barrage, Crater, reduce(lambda body, _: bo.repeat(body, times=times), range(depth), land))


def spread(**numbers):
    return bo.odds(bo.load("burning_terrain.spread").using(**numbers))


def huge(name):
    with Path(name).open("wb") as file:
        file.truncate(2 * MEMORY)  # all a hole, which takes no room on the disk
    return name


def packed_tightly():
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * 60_000_000)
    return "packed.xlsx"


def far_corner(*, merged):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.active.append([0, 0])
    if merged:
        book.active.merged_cells.add("A3:XFD1048576")
    else:
        book.active["XFD1048576"] = 1
    book.save("corner.xlsx")
    return "corner.xlsx"


# What is too big: the limit that the refusal must state, and the question.
QUESTIONS = {
    "a formation": ("2,000", lambda: barrage.using(figures=bo.cluster(10**9))),
    "formations together": ("2,000", lambda: barrage.using(figures=[bo.line(2_000)] * 2)),
    "a table of figures": ("2,000", lambda: barrage.using(figures="x,y\n" + "0,0\n" * 2_001)),
    "rows of text": ("100,000", lambda: barrage.using(figures="x,y\n" + "0,0\n" * 4_000_000)),
    "columns of text": ("1,000", lambda: barrage.using(figures="x,y\n" + "0," * 8_000_000)),
    "a look-up table": ("100,000", lambda: barrage.using(effect={"1-1000000000": "killed"})),
    "a list": ("100,000", lambda: pool.using(bonuses=range(10**12))),
    "a CSV file": ("20 MB", lambda: barrage.using(figures=huge("huge.csv"))),
    "a workbook": ("20 MB", lambda: barrage.using(figures=huge("huge.xlsx"))),
    "a study file": ("20 MB", lambda: bo.study(huge("huge.toml"))),
    "a workbook, unpacked": ("50 MB", lambda: barrage.using(figures=packed_tightly())),
    "a workbook's far corner": ("2,000,000", lambda: barrage.using(figures=far_corner(merged=False))),
    "a workbook's merged cells": ("2,000,000", lambda: barrage.using(figures=far_corner(merged=True))),
    "a map": ("262,144", lambda: spread(map=("F" * 4_000 + "\n") * 4_000)),
    "a map's side": ("4,096", lambda: spread(map="F" * 100_000)),
    "a map's turns": ("10,?000", lambda: spread(turns=10**9)),
    "a fire's turns": ("10,?000", lambda: bo.load("burning_terrain.fire").using(turns=10**9)),
    "dice in a step": ("10000", lambda: bo.odds(pool.using(count=10**9))),
    "sides in a step": ("1000000", lambda: bo.odds(pool.using(sides=10**9))),
    "passes": ("10,?000", lambda: bo.odds(looped(1, 10**9))),
    "steps in a trial": ("10,000,000", lambda: bo.odds(looped(3, 1_000))),
    "nested loops": ("limit of 8", lambda: bo.odds(looped(9, 1))),
    "trials": ("1,000,000,000,000", lambda: bo.odds(barrage, trials=10**13)),
    "threads": ("1,024", lambda: bo.odds(barrage, threads=10**6)),
    "a sample": ("50,000,000", lambda: bo.odds(barrage).sample(10**9)),
    "a measure": ("1,000", lambda: bo.odds(barrage).mean("killed" + " + 1" * 10**6)),
    "a sweep's range": ("10,000", lambda: bo.sweep(barrage, {"save": range(10**12)})),
    "a sweep's cells": ("10,000", lambda: bo.sweep(barrage, dict.fromkeys(("save", "limit", "radius"), range(1_000)))),
    "distinct results": ("1,000,000", lambda: bo.odds(sprawls, method="simulate", trials=10**10, threads=2)),
    "an exact answer's branches": ("too many branches", lambda: bo.odds(sprawls, method="exact")),
    "notation's length": ("2,000", lambda: bo.odds("d6+" * 10**6 + "1")),
    "notation's brackets": ("20 deep", lambda: bo.odds("(" * 240 + "d6" + ")" * 240)),
    "notation's dice": ("1,000", lambda: bo.odds("1000000000d6")),
    "notation's sides": ("10,000", lambda: bo.odds("d1000000000")),
    "notation's faces": ("10,000", lambda: bo.odds("d{1..1000000000}")),
    "notation's totals": ("too much", lambda: bo.odds("d10000 * d10000")),
    "notation's explosions": ("too much", lambda: bo.odds("d10000!>1")),
    "notation's work": ("too much", lambda: bo.odds("1000d10000kh500")),
}


def give_up(*_):
    raise SystemExit(f"no answer in {SECONDS} s")


def refusal(what):
    """Runs in a process of its own."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        QUESTIONS[what][1]()
    except BaseException as error:
        return isinstance(error, bo.RuleError), f"{type(error).__name__}: {error}"
    return False, "It was answered."


if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as processes:
        print(json.dumps(dict(zip(QUESTIONS, processes.map(refusal, QUESTIONS, chunksize=1), strict=True))))
