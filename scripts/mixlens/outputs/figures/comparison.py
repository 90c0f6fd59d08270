"""The figure of whether the leading model is really better."""

import pandas as pd
from matplotlib.figure import Figure

from mixlens.analysis.verdicts import Standing
from mixlens.core.runs import Validation
from mixlens.core.schema import Schema, with_unit
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures.style import BLUE, GREY, LIGHT, name_rows, panels, shared_legend
from mixlens.outputs.words import VALIDATIONS, run_label


@output("Models")
def paired_differences(model_differences: pd.DataFrame, schema: Schema) -> Figure:
    """How much more error each untuned model makes than the leader, on the same mixes, with 95%
    intervals. A model whose line reaches zero cannot be told from the leader."""
    shown = model_differences[model_differences["validation"] != Validation.TEST]
    contests = shown.groupby("validation", sort=False)
    figure, axes = panels(len(contests), 2, 1.0 + 0.22 * contests.size().max())
    for panel, (validation, rows) in zip(axes, contests, strict=True):
        rows = rows.reset_index(drop=True)
        panel.axvline(0, color=LIGHT, linewidth=0.8)
        behind = rows["standing"] == Standing.BEHIND
        kinds = (
            (rows[~behind], BLUE, "D", "The leader, or level with it"),
            (rows[behind], GREY, "o", "Clearly behind"),
        )
        for own, colour, marker, label in kinds:
            panel.hlines(own.index, own["difference_low"], own["difference_high"], color=colour)
            panel.plot(own["difference"], own.index, marker, color=colour, label=label)
        name_rows(panel, map(run_label, rows["label"], rows["variant"]))
        panel.set_title(f"{VALIDATIONS[str(validation)]}: {rows.at[0, 'standing']}")
        panel.set_xlabel(with_unit("RMSE, less the leader's", schema.target.unit))
    shared_legend(figure, axes)
    return figure
