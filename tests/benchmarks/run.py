"""Print the benchmarks as Markdown. Each ratio is of two things measured in the same run, beside its target."""

import argparse
import platform
import re
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

import armouries
import attacks
import balancing
import battle_sizes
import choosing
import every_rule
import exact_answers
import growth
import memory
import own_rules
import simulations
import starting
import symbols_and_cards
import waiting
from measuring import MISSED

from blastodds.kernels.job import cores

# A section yields a table's header and then its rows. Its docstring is the table's title.
SECTIONS = {
    "own": own_rules.designers,
    "games": own_rules.games,
    "peers": simulations.native,
    "laptop": simulations.laptop,
    "threads": simulations.threads,
    "memory": memory.peaks,
    "rules": every_rule.warm,
    "exact": exact_answers.answers,
    "symbols": symbols_and_cards.answers,
    "attacks": attacks.rows,
    "battles": battle_sizes.rows,
    "starting": starting.commands,
    "first": waiting.first,
    "waits": waiting.rows,
    "pages": waiting.pages,
    "suggesting": waiting.suggestions,
    "figures": growth.figures,
    "maps": growth.maps,
    "tenfold": growth.tenfold,
    "armouries": armouries.rows,
    "choosing": choosing.rows,
    "balancing": balancing.rows,
}


def hardware():
    from llvmlite import binding

    about = Path("/proc/cpuinfo")
    named = about.exists() and re.search(r"model name\s*: (.+)", about.read_text())
    features = binding.get_host_cpu_features()
    vectors = next((name for name in ("avx512f", "avx2", "neon") if features.get(name)), "no wide vectors")
    chip = f"{named[1] if named else platform.machine()} ({binding.get_host_cpu_name()}, {vectors})"
    libraries = ", ".join(f"{name} {version(name)}" for name in ("blastodds", "numba", "numpy", "icepool", "dyce"))
    return f"{chip}, {cores()} cores, {platform.system()}. Python {platform.python_version()}, {libraries}."


def show(section):
    """Print a section's table as it is measured, and count the rows that miss their targets."""
    rows, missed = section(), 0
    header = next(rows)
    print(f"\n### {section.__doc__}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    began = perf_counter()
    for row in rows:
        print(line := f"| {' | '.join(row)} |", flush=True)
        missed += MISSED in line
    print(f"\nThat took {perf_counter() - began:.0f} s.")
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"by default, all of {', '.join(SECTIONS)}")
    names = parser.parse_args().sections or SECTIONS
    if unknown := [name for name in names if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}. Choose from {', '.join(SECTIONS)}.")
    print(hardware())
    missed = sum(show(SECTIONS[name]) for name in names)
    print(f"\nRows that miss a target: {missed}.")


if __name__ == "__main__":
    main()
