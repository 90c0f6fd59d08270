"""`mixlens predict`: a sheet of mixes, with predictions and intervals."""

import argparse

from mixlens.cli.mixes import add_mix_arguments, load_predictor, write
from mixlens.cli.options import Commands


def add_to(commands: Commands) -> None:
    predict = commands.add_parser("predict", help="predict mixes, with intervals")
    add_mix_arguments(predict)
    predict.set_defaults(action=_predict)


def _predict(arguments: argparse.Namespace) -> int:
    write(load_predictor(arguments).predict(arguments.mixes, arguments.trials), arguments.output)
    return 0
