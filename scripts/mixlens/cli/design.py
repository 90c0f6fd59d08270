"""`mixlens design` and `mixlens suggest`: the mix to batch, and the mixes to cast."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mixlens.cli.mixes import add_mix_arguments, load_predictor, write
from mixlens.cli.options import Commands
from mixlens.errors import InputError, say

if TYPE_CHECKING:
    import pandas as pd

    from mixlens.design.requirements import Goal
    from mixlens.design.search import Design

ONE_OR_SEVERAL = "Given one mix, it searches around its materials. Given several, it chooses."
PLOT_FORMATS = (".png", ".pdf", ".svg")
TRADE_OFF_LINES = 8


def add_to(commands: Commands) -> None:
    about = "find the mix with the least CO2 or cost that meets your requirements"
    design = commands.add_parser("design", help=about, description=ONE_OR_SEVERAL)
    _add_goal(design)
    design.add_argument(
        "--batch", type=float, metavar="LITRES", help="the batch sheet's volume; default: 20"
    )
    design.add_argument("--plot", type=Path, metavar="FILE", help="draw the trade-off")
    design.set_defaults(action=_design)

    about = "choose the mixes to cast next, as a trial sheet"
    suggest = commands.add_parser("suggest", help=about, description=ONE_OR_SEVERAL)
    _add_goal(suggest)
    suggest.add_argument("--count", type=int, default=3, metavar="N", help="default: 3")
    suggest.set_defaults(action=_suggest)


def _add_goal(parser: argparse.ArgumentParser) -> None:
    add_mix_arguments(parser)
    goal = parser.add_argument_group("the goal")
    goal.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="LIMIT",
        help='such as "compressive>=60", "compressive@7>=40", "cement<=350" or "w/b<=0.45"; '
        "repeatable. A bare number is the strength that the interval's lower bound must reach",
    )
    aim = goal.add_mutually_exclusive_group()
    aim.add_argument("--minimize", metavar="WHAT", help="co2, cost, a material or a property")
    aim.add_argument("--maximize", metavar="WHAT")
    aim.add_argument("--prefer", choices=["least", "most"], help="of the one column that varies")
    goal.add_argument(
        "--confidence", type=float, metavar="CHANCE", help="of meeting them all; default: 0.9"
    )
    goal.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="COLUMN",
        help="what may change; repeatable. Default: every material of the mix, or in a paper's "
        "recipe the fibre volume or the replacement",
    )


def _goal(arguments: argparse.Namespace, lever: str | None) -> "Goal":
    from mixlens.design.requirements import Goal

    aims = {"least": arguments.minimize, "most": arguments.maximize}
    if arguments.prefer:
        columns = arguments.vary or [*filter(None, [lever])]
        if len(columns) != 1:
            raise InputError("--prefer", "it needs one --vary. Use --minimize or --maximize.")
        aims[arguments.prefer] = columns[0]
    return Goal.parse(arguments.require, aims["least"], aims["most"], arguments.confidence)


def _design(arguments: argparse.Namespace) -> int:
    from mixlens.design.batch import USUAL_LITRES, batch_table, batch_workbook
    from mixlens.design.search import design
    from mixlens.design.subjects import lever_of
    from mixlens.sheet.export import save_bytes

    if arguments.plot and arguments.plot.suffix.casefold() not in PLOT_FORMATS:
        raise InputError(arguments.plot, f"give a name that ends in {', '.join(PLOT_FORMATS)}.")
    predictor = load_predictor(arguments)
    goal, lab = _goal(arguments, lever_of(predictor)), predictor.lab(arguments.trials)
    result = design(lab, arguments.mixes, goal, arguments.vary)
    litres, tables = USUAL_LITRES if arguments.batch is None else arguments.batch, _tables(result)
    if arguments.batch is not None:
        tables.append(_text("To batch:", batch_table(lab, result.mixes.iloc[:1], litres)))
    if arguments.output and arguments.output.suffix.casefold() == ".xlsx":
        save_bytes(batch_workbook(lab, result.mixes, litres, result), arguments.output)
    else:
        write(result.mixes, arguments.output, result.request.space.new.sheet.dialect, predictor)
    if arguments.plot:
        from mixlens.design.plot import trade_off_picture

        picture = trade_off_picture(result, arguments.plot.suffix[1:].casefold())
        save_bytes(picture, arguments.plot)
    say(result.headline, *result.notes, *tables)
    return 0 if result.found else 1


def _tables(result: "Design") -> list[str]:
    """Return the trade-off in short, and any mixes to cast, for the terminal."""
    texts = []
    if len(mixes := result.trade_off) > 1:
        every = -(-len(mixes) // TRADE_OFF_LINES)
        rows = mixes.index.isin([*mixes.index[::every], result.mixes.index[0]])
        shown = mixes[rows].filter(["mix", *result.axes, "chance"])
        texts.append(_text("The trade-off (-o FILE.xlsx has its masses):", shown))
    if len(result.to_cast):
        varied = result.request.space.varied
        shown = result.to_cast.filter(["mix", *varied]) if varied else result.to_cast
        texts.append(_text("Cast these next (`mixlens suggest` writes their sheet):", shown))
    return texts


def _text(title: str, table: "pd.DataFrame") -> str:
    return (
        f"\n{title}\n{table.dropna(how='all', axis=1).to_string(index=False, float_format='%.4g')}"
    )


def _suggest(arguments: argparse.Namespace) -> int:
    from mixlens.design.subjects import lever_of
    from mixlens.design.suggestions import suggest

    predictor = load_predictor(arguments)
    goal, lab = _goal(arguments, lever_of(predictor)), predictor.lab(arguments.trials)
    result = suggest(lab, arguments.mixes, goal, arguments.count, arguments.vary)
    write(result.sheet, arguments.output, result.request.space.new.sheet.dialect, predictor)
    say(*result.notes)
    return 0
