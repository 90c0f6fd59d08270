"""The figure about trial mixes."""

import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.schema import Schema, with_unit
from mixlens.models import RECOMMENDED
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures.style import BLUE, GREY, panels, series, shared_legend


@output("New lab")
def new_lab(new_lab: pd.DataFrame, schema: Schema) -> Figure:
    """Error in a held-out lab against the number of its mixes that were tested first, and how
    the recommended model's interval holds. Bands are 95% intervals from resampling labs."""
    if new_lab.empty:
        raise NothingToShowError("No lab has enough distinct mixes to draw trial mixes from.")
    figure, axes = panels(3, 3, 2.4, note=f"Labs large enough to use: {new_lab['sources'].max()}.")
    error, coverage, width = axes
    for number, (label, run) in enumerate(new_lab.groupby("label", sort=False)):
        error.plot(
            run["trial_mixes"], run["rmse"], label=label, zorder=9 - number, **series(number)
        )
    own = new_lab[new_lab["model"] == RECOMMENDED]
    level = own["level"].iloc[0]
    x, band = own["trial_mixes"], (BLUE, 0.15)
    error.fill_between(x, own["rmse_low"], own["rmse_high"], facecolor=band)
    coverage.fill_between(x, 100 * own["coverage_low"], 100 * own["coverage_high"], facecolor=band)
    coverage.plot(x, 100 * own["coverage"], "o-", color=BLUE)
    coverage.axhline(100 * level, color=GREY, linestyle="--", linewidth=0.8)
    width.plot(x, own["width"], "o-", color=BLUE)
    error.set(ylabel=with_unit("RMSE", schema.target.unit), ylim=(0, None))
    coverage.set(
        ylabel=f"Inside the {level:.0%} interval (%)",
        ylim=(min(50, 100 * own["coverage_low"].min()), 100),
    )
    width.set(
        ylabel=with_unit("Width of the interval", schema.target.unit),
        ylim=(0, 1.1 * own["width"].max()),
    )
    for panel in axes:
        panel.set(xlabel="Trial mixes", xticks=x)
    shared_legend(figure, axes)
    return figure
