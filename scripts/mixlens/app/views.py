"""What the engineer sees: a prediction, its reasons, a sweep and the reverse question."""

from dataclasses import dataclass
from pathlib import Path

import altair as alt
import pandas as pd
import streamlit as st

from mixlens.app.forms import caption, literal, uploaded
from mixlens.core.schema import with_unit
from mixlens.design.sweep import cheapest, columns_in_use, sweep, usual_lever, why_nothing_qualifies
from mixlens.predict import Predictor
from mixlens.sheet.export import to_csv

BLUE, RED, GREY = "#0072B2", "#D55E00", "#999999"
MOST_REASONS = 10


@dataclass(frozen=True)
class Views:
    predictor: Predictor
    study: str
    mix: pd.DataFrame
    trials: pd.DataFrame | None

    @property
    def _unit(self) -> str:
        return "MPa" if self.predictor.recipe.relative_to else self.predictor.schema.target.unit

    @property
    def _suffix(self) -> str:
        return "_mpa" if self.predictor.recipe.relative_to else ""

    def headline(self) -> None:
        result = self.predictor.predict(self.mix, self.trials).iloc[0]
        if not result["in_domain"]:
            st.warning(f"**Outside the data**, so do not rely on this: {literal(result['why'])}.")
        if pd.isna(result["prediction"]):
            return
        value, lower, upper = (result[n + self._suffix] for n in ("prediction", "lower", "upper"))
        level, unit = self.predictor.saved.manifest.calibration.level, literal(self._unit)
        count = 0 if self.trials is None else len(self.predictor.reader.trials(self.trials))
        with st.container(horizontal=True):
            st.metric("Prediction", f"{value:.3g} {unit}")
            st.metric(f"{level:.0%} interval", f"{lower:.3g} to {upper:.3g}")
            if self._suffix:
                st.metric("Ratio to the control", f"{result['prediction']:.2f}")
            st.metric("Your trial mixes", count)
        if result["in_domain"]:
            st.success("This mix lies inside the data.")

    def reasons(self) -> None:
        values = self.predictor.explain(self.mix, self.trials).head(MOST_REASONS)
        schema = self.predictor.schema
        names = [schema[label].about for label in values.index]
        table = pd.DataFrame({"input": names, "shap": values.to_numpy()})
        chart = (
            alt.Chart(table)
            .mark_bar()
            .encode(
                x=alt.X("shap:Q", title=with_unit("Change in the prediction", schema.target.unit)),
                y=alt.Y("input:N", sort=None, title=None, axis=alt.Axis(labelLimit=300)),
                color=alt.condition("datum.shap > 0", alt.value(RED), alt.value(BLUE)),
            )
        )
        st.write("How each input moves this prediction (SHAP). These are associations, not causes.")
        st.altair_chart(chart)
        kind = "simulated" if self.predictor.saved.manifest.simulated else "published"
        st.write(f"The nearest {kind} mixes")
        st.dataframe(self.predictor.nearest_mixes(self.mix))

    def vary(self) -> None:
        mixes, lever = self.predictor.saved.mixes, self.predictor.recipe.lever
        usual = usual_lever(self.predictor)
        hidden = set(self.predictor.recipe.not_in_form) - {usual}
        options = {
            column.name: caption(column)
            for column in columns_in_use(self.predictor)
            if mixes[column.name].dtype.kind == "f" and column.name not in hidden
        }
        if not options:
            st.info("This study has no numeric input to vary.")
            return
        first, second, third = st.columns(3)
        names = sorted(options, key=lambda name: name != usual)
        column = first.selectbox("Quantity to vary", names, format_func=options.__getitem__)
        label = literal(with_unit("Required strength" if lever else "Required value", self._unit))
        required = second.number_input(label, value=None, format="%g", key=f"{self.study}/required")
        most_first = lever is not None and lever.prefer == "most"
        prefer = third.radio("Find the", ["least", "most"], int(most_first), horizontal=True)
        swept = sweep(self.predictor, self.mix, column, self.trials)
        if required is not None:
            answer = cheapest(swept, required, "most" if prefer == "most" else "least")
            if answer.empty:
                st.warning(literal(why_nothing_qualifies(swept, required)))
            else:
                found = f"{options[column]}: {answer[column].item():.3g}"
                st.success(f"The {prefer} whose lower bound meets {required:g}. {literal(found)}")
                st.dataframe(answer, hide_index=True)
        st.altair_chart(self._band(swept, column, options[column], required))
        st.caption("The band is the interval. Grey crosses mark steps outside the data.")

    def sheet(self) -> None:
        template = to_csv(self.mix)
        st.download_button("Download this mix as a template", template, "mixes.csv", "text/csv")
        with uploaded("Upload a sheet of mixes", f"{self.study}/sheet") as path:
            if path:
                table = self.predictor.predict(path, self.trials)
                name = f"{Path(path).stem}_predictions.csv"
                st.download_button(
                    "Download the predictions", to_csv(table), name, "text/csv", type="primary"
                )
                st.dataframe(table.loc[:, "prediction":])

    def _band(
        self, swept: pd.DataFrame, column: str, title: str, required: float | None
    ) -> alt.LayerChart:
        table = pd.DataFrame({n: swept[n + self._suffix] for n in ("prediction", "lower", "upper")})
        table = table.assign(x=swept[column], inside=swept["in_domain"])
        base = alt.Chart(table).encode(x=alt.X("x:Q", title=title, scale=alt.Scale(zero=False)))
        y = alt.Y(
            "prediction:Q", title=with_unit("Prediction", self._unit), scale=alt.Scale(zero=False)
        )
        layers = [
            base.mark_area(opacity=0.2, color=BLUE).encode(y="lower:Q", y2="upper:Q"),
            base.mark_line(color=BLUE).encode(y=y),
            base.mark_point(shape="cross", color=GREY, filled=True)
            .transform_filter("!datum.inside")
            .encode(y=y),
        ]
        if required is not None:
            layers.append(
                alt.Chart().mark_rule(color=RED, strokeDash=[4, 4]).encode(y=alt.datum(required))
            )
        return alt.LayerChart(layer=layers)
