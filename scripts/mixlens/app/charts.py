"""The page's charts. Each takes a table with fixed column names, so no user's text is a field."""

import altair as alt
import pandas as pd

BLUE, RED, GREY = "#0072B2", "#D55E00", "#999999"
PICK = "pick"
_FITTED = alt.Scale(zero=False)


def reasons(values: pd.Series, title: str) -> alt.Chart:
    table = pd.DataFrame({"input": values.index, "change": values.to_numpy()})
    chart: alt.Chart = (
        alt.Chart(table)
        .mark_bar()
        .encode(
            x=alt.X("change:Q", title=title),
            y=alt.Y("input:N", sort=list(values.index), title=None, axis=alt.Axis(labelLimit=190)),
            color=alt.condition("datum.change > 0", alt.value(BLUE), alt.value(RED)),
            tooltip=["input:N", alt.Tooltip("change:Q", format="+.2f")],
        )
    )
    return chart


def band(table: pd.DataFrame, x_title: str, y_title: str, log_x: bool) -> alt.LayerChart:
    """Draw `prediction` over `x` from `lower` to `upper`, and cross the steps not `inside`."""
    scale = alt.Scale(type="log" if log_x else "linear", zero=False, nice=False)
    base = alt.Chart(table).encode(x=alt.X("x:Q", title=x_title, scale=scale))
    y = alt.Y("prediction:Q", title=y_title, scale=_FITTED)
    tips = [alt.Tooltip(f"{name}:Q", format=".3~r") for name in ("prediction", "lower", "upper")]
    layers = [
        base.mark_area(opacity=0.2, color=BLUE).encode(
            y=alt.Y("lower:Q", title=y_title), y2="upper:Q"
        ),
        base.mark_line(color=BLUE).encode(y=y, tooltip=[alt.Tooltip("x:Q", title=x_title), *tips]),
        base.mark_point(shape="cross", color=GREY, filled=True)
        .transform_filter("!datum.inside")
        .encode(y=y),
    ]
    return alt.LayerChart(layer=layers)


def trade_off(table: pd.DataFrame, x_title: str, y_title: str, kinds: dict[str, str]) -> alt.Chart:
    """Draw a point for each `row`, coloured by its `kind`. A click selects one as `PICK`."""
    legend = alt.Legend(orient="top", symbolStrokeWidth=0)
    colours = alt.Scale(domain=list(kinds), range=list(kinds.values()))
    chart: alt.Chart = (
        alt.Chart(table)
        .mark_circle(opacity=0.9, stroke="black", cursor="pointer")
        .encode(
            x=alt.X("x:Q", title=x_title, scale=alt.Scale(zero=False, padding=15)),
            y=alt.Y("y:Q", title=y_title, scale=alt.Scale(zero=False, padding=15)),
            color=alt.Color("kind:N", title=None, scale=colours, legend=legend),
            size=alt.condition("datum.picked", alt.value(320), alt.value(130)),
            strokeWidth=alt.condition("datum.picked", alt.value(2.5), alt.value(0)),
            tooltip=[
                alt.Tooltip("name:N", title="Mix"),
                alt.Tooltip("x:Q", title=x_title, format=".3~r"),
                alt.Tooltip("y:Q", title=y_title, format=".3~r"),
                alt.Tooltip("chance:N", title="Chance"),
            ],
        )
        .add_params(alt.selection_point(PICK, fields=["row"], toggle=False))
    )
    return chart
