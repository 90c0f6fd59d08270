"""The figure of strength over age."""

import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from mixlens.core.schema import Schema
from mixlens.data.ages import sheet_rows
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, ORANGE, panels, shared_legend

USUAL_AGES = (1, 3, 7, 28, 90, 365)


@output("New lab", having="properties")
def strength_over_age(age_curves: pd.DataFrame, schema: Schema) -> Figure:
    """How strength is predicted to grow with age, beside what was measured, for mixes that were
    chosen by their strength and not by their fit. The model had not seen the mix, nor its lab
    where the table has enough labs to hold one out. The band is the prediction's range."""
    if age_curves.empty:
        raise NothingToShowError("No mix was tested at several ages.")
    mixes = age_curves.groupby("mix", sort=False)
    figure, axes = panels(len(mixes), 3, 2.3, sharex=True, sharey=True)
    for panel, (label, curve) in zip(axes, mixes, strict=True):
        age = curve["age_days"]
        panel.fill_between(
            age, curve["lower"], curve["upper"], facecolor=(BLUE, 0.15), label="Range"
        )
        panel.plot(age, curve["predicted"], color=BLUE, label="Predicted")
        panel.plot(age, curve["measured"], "o", color=ORANGE, label="Measured")
        row = sheet_rows(pd.Index(curve["row"]))[0]
        panel.set(title=f"{label}, row {row}", xlabel="Age (days)", xscale="log")
        panel.xaxis.set_major_locator(ticker.FixedLocator(USUAL_AGES))
        panel.xaxis.set_major_formatter("{x:g}")
        panel.xaxis.set_minor_locator(ticker.NullLocator())
    axes[0].set(ylabel=style.result_title(schema), ylim=(0, None))
    shared_legend(figure, axes)
    return figure
