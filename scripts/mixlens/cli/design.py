"""`mixlens design`: the mix to batch."""

import argparse
import sys

from mixlens.cli.mixes import add_mix_arguments, load_predictor, write
from mixlens.cli.options import Commands


def add_to(commands: Commands) -> None:
    design = commands.add_parser("design", help="find the least fibre or most SCM that will do")
    add_mix_arguments(design)
    design.add_argument("--require", type=float, required=True, help="the lower bound to meet")
    design.add_argument("--vary", metavar="COLUMN", help="default: fibre volume, or replacement")
    design.add_argument("--prefer", choices=["least", "most"], help="the end of the range to seek")
    design.set_defaults(action=_design)


def _design(arguments: argparse.Namespace) -> int:
    from mixlens.design.sweep import cheapest, sweep, why_nothing_qualifies

    predictor = load_predictor(arguments)
    swept = sweep(predictor, arguments.mixes, arguments.vary, arguments.trials)
    lever = predictor.recipe.lever
    answer = cheapest(
        swept, arguments.require, arguments.prefer or (lever.prefer if lever else "least")
    )
    if answer.empty:
        print(why_nothing_qualifies(swept, arguments.require), file=sys.stderr)
        return 1
    write(answer, arguments.output)
    return 0
