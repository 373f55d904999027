"""`blastodds card STUDY -o CARD.pdf`"""

from argparse import ArgumentParser, Namespace

from blastodds.cli import options, study_or_rule
from blastodds.reports import card


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: blastodds card 2d6 --roll d20 --size playing"
    parser.add_argument("study", help=study_or_rule.HELP)
    parser.add_argument("-o", "--output", metavar="CARD.pdf", help="a .pdf or .png (STUDY_card.pdf, or card.pdf)")
    about = "give each chance as the nearest roll of this die, and not as a percentage"
    parser.add_argument("--roll", type=str.lower, choices=card.DICE, help=about)
    parser.add_argument("--size", type=str.lower, choices=card.SIZES, default="a6", help="playing is 63 by 88 mm")
    parser.add_argument("--title", help="the card's heading")
    study_or_rule.add_arguments(parser)


def run(args: Namespace) -> None:
    output = args.output or study_or_rule.usual_output([args.study], "card", "_card.pdf", _is_ours)
    card.check_path(output)
    found = study_or_rule.asked(args.study, args, options.run_of(args))
    print(f"Wrote {found.card(output, roll=args.roll, size=args.size, title=args.title)}")


def _is_ours(data: bytes) -> bool:
    from blastodds.reports.charts.card import MAKER

    return f"/Creator ({MAKER})".encode() in data and data.count(b"startxref") == 1
