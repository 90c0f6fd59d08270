"""`mixlens predict`: a sheet of mixes, with predictions and intervals."""

import argparse

from mixlens.cli.mixes import add_mix_arguments, load_predictor, write
from mixlens.cli.options import Commands
from mixlens.errors import say


def add_to(commands: Commands) -> None:
    predict = commands.add_parser("predict", help="predict mixes, with intervals")
    add_mix_arguments(predict)
    predict.set_defaults(action=_predict)


def _predict(arguments: argparse.Namespace) -> int:
    predictor = load_predictor(arguments)
    new, lab = predictor.read(arguments.mixes).checked(), predictor.lab(arguments.trials)
    say(*lab.notes(new))
    write(lab.tables(new), arguments.output, new.sheet.dialect, predictor)
    return 0
