"""`blastodds card STUDY -o CARD.pdf`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from blastodds.cli import options, study_or_rule
from blastodds.kernels.errors import RuleError
from blastodds.reports import card


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds card 2d6 --roll d20 --size playing"
    parser.add_argument("study", help="a study file, a built-in study, a rule or dice notation")
    parser.add_argument("-o", "--output", metavar="CARD.pdf", help="a .pdf or .png (STUDY_card.pdf, or card.pdf)")
    about = "give each chance as the nearest roll of this die, and not as a percentage"
    parser.add_argument("--roll", type=str.lower, choices=card.DICE, help=about)
    parser.add_argument("--size", type=str.lower, choices=card.SIZES, default="a6", help="playing is 63 by 88 mm")
    parser.add_argument("--title", help="the card's heading")
    study_or_rule.add_arguments(parser)


def run(args: Namespace) -> None:
    output = _usual_name(args.study) if args.output is None else args.output
    card.check_path(output)
    found = study_or_rule.asked(args.study, args, options.run_of(args))
    print(f"Wrote {found.card(output, roll=args.roll, size=args.size, title=args.title)}")


def _usual_name(study: str) -> str:
    """A file that is there already is replaced only if it is a card as we wrote it."""
    from blastodds.reports.charts.card import MAKER

    name = f"{Path(study).stem}_card.pdf" if study_or_rule.is_study(study) else "card.pdf"
    if Path(name).is_file():
        data = Path(name).read_bytes()
        if f"/Creator ({MAKER})".encode() not in data or data.count(b"startxref") != 1:
            raise RuleError(f"{name} is here already, and is not one of our cards. Name the file to write with -o.")
    return name
