"""The report's opening answers. Every number in them is read from the study's tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import Schema
from mixlens.models import BASELINE, RECOMMENDED

USUAL_TRIALS = 3
DRIVERS = 4
EXAMPLE_ROWS = 5


def number(value: float) -> str:
    """
    >>> [number(value) for value in (2.7, 0.08349, 1234.5, 0.00001)]
    ['2.70', '0.0835', '1,234', '1.00e-05']
    """
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}".removesuffix(".")


@dataclass(frozen=True)
class Answers:
    tables: Mapping[str, pd.DataFrame]
    schema: Schema

    def by_question(self) -> dict[str, list[str]]:
        sections = {
            "Which model is best?": self._best_model(),
            "How wrong will it be in a new lab?": self._new_lab(),
            "What do trial mixes buy?": self._trials(),
            "How much cement can be replaced?": self._limits(),
            "What drives the prediction?": self._drivers(),
            "Is there a formula?": self._formula(),
            "What in the data needs attention?": self._attention(),
        }
        return {question: lines for question, found in sections.items() if (lines := list(found))}

    def _amount(self, value: float) -> str:
        return f"{number(value)} {self.schema.target.unit}".strip()

    def _scores(self, validation: str) -> pd.DataFrame:
        metrics = self.tables["metrics"]
        chosen = (metrics["variant"] == Variant.MAIN) & (metrics["setting"] != "tuned")
        return metrics[chosen & (metrics["validation"] == validation)].set_index("model")

    def _leaders(self) -> list[str]:
        """The best of the papers' models and the recommended one, the better of them first."""
        order = self._scores(Validation.CV).drop(BASELINE).sort_values("rmse", kind="stable").index
        return [m for m in order if m == RECOMMENDED or m == order[order != RECOMMENDED][0]]

    def _best_model(self) -> Iterator[str]:
        cv, test = self._scores(Validation.CV), self._scores("test")
        for place, model in enumerate(self._leaders()):
            own = cv.loc[model]
            lead = "The best untuned model on the paper's folds is" if place == 0 else "Compare"
            text = f"{lead} {own['label']}, with RMSE {self._amount(own['rmse'])}"
            text += f" and R² {own['r2']:.2f}."
            if len(test):
                text += f" On the test set its RMSE is {self._amount(test.at[model, 'rmse'])}."
            yield text
        if useless := _no_better_than_the_mean(cv):
            yield f"No better than guessing the mean on these folds: {useless}."
        if len(gain := self.tables.get("tuning_gain", pd.DataFrame())):
            helped = (gain["rmse_gain_pct"] > 0).sum()
            yield f"Tuning lowered the test RMSE for {helped} of {len(gain)} models."

    def _new_lab(self) -> Iterator[str]:
        new = self._scores(Validation.NEW_SOURCE)
        if new.empty:
            yield "No sources were held out, so this is unknown. Expect more error than above."
            return
        guess = new.at[BASELINE, "rmse"]
        for model in self._leaders():
            own = new.loc[model]
            yield (
                f"On sources that it has never seen, {own['label']} has RMSE "
                f"{self._amount(own['rmse'])} (95% interval {number(own['rmse_low'])} to "
                f"{number(own['rmse_high'])}) and R² {own['r2']:.2f}."
            )
        yield f"Guessing the mean gives {self._amount(guess)}."
        if useless := _no_better_than_the_mean(new):
            yield f"No better than guessing the mean on new sources: {useless}."
        held = self.tables["coverage"].iloc[0]
        yield (
            f"The recommended model's {held['level']:.0%} interval is "
            f"{self._amount(held['width'])} wide on average, and held {held['coverage']:.0%} of "
            "the results from unseen sources."
        )

    def _trials(self) -> Iterator[str]:
        table = self.tables["new_lab"]
        if table.empty:
            yield "This is unknown: it takes sources with enough distinct mixes to hold out."
            return
        count = min(
            table["trial_mixes"][table["trial_mixes"] > 0], key=lambda n: abs(n - USUAL_TRIALS)
        )
        own = table[table["model"] == RECOMMENDED].set_index("trial_mixes")
        before, after = own.loc[0], own.loc[count]
        change = 1 - after["rmse"] / before["rmse"]
        yield (
            f"With {count} of your own mixes tested, the recommended model's RMSE goes from "
            f"{self._amount(before['rmse'])} to {self._amount(after['rmse'])}, which is "
            f"{abs(change):.0%} {'less' if change > 0 else 'more'}. Its interval goes from "
            f"{number(before['width'])} to {self._amount(after['width'])} wide. Sources large "
            f"enough to measure this: {after['sources']}."
        )
        others = table[(table["model"] != RECOMMENDED) & (table["trial_mixes"] == count)]
        scores = (
            f"{label}: {self._amount(rmse)}" for label, rmse in others[["label", "rmse"]].to_numpy()
        )
        yield f"Simpler uses of the same mixes give these. {'. '.join(scores)}."

    def _limits(self) -> Iterator[str]:
        for _, scm in self.tables.get("screening", pd.DataFrame()).iterrows():
            pooled, paper = (_limit(scm, prefix) for prefix in ("pooled_", ""))
            low, high = scm[["pooled_limit_low", "pooled_limit_high"]]
            if pd.notna(high):
                pooled += f" (95% interval {low:.1f} to {high:.1f})"
            yield f"{scm['scm_type']}: {pooled}. By the paper's rule: {paper}. {scm['note']}"

    def _drivers(self) -> Iterator[str]:
        importance, thresholds = self.tables["importance"], self.tables["thresholds"]
        yield f"These are associations that {importance['label'].iloc[0]} has learned, not causes."
        for _, driver in importance.head(DRIVERS).iterrows():
            feature = self.schema[driver["feature"]]
            name = (
                feature.name
                if feature.about == feature.name
                else f"{feature.about} ({feature.name})"
            )
            text = f"{name} has {driver['share_pct']:.1f}% of the total."
            own = thresholds[thresholds["feature"] == feature.name]
            marks = own["value"].map(number).astype("str") + f" {feature.unit}".rstrip()
            for mark, side in zip(marks, own["prediction_above"], strict=True):
                text += f" Above {mark}, predictions are {side} than average." if side else ""
            if len(corners := marks[own["kind"] == "breakpoint"]):
                text += f" Its curve bends at {' and '.join(corners)}."
            yield text

    def _formula(self) -> Iterator[str]:
        chosen = self.tables["formula"].query("chosen").iloc[0]
        yield f"{self.schema.target.axis_label} = {chosen['formula']}"
        if chosen["where"]:
            yield f"Here {chosen['where']}. Beyond a range, use its nearest end."
        new = chosen.get("new_source_rmse")
        on_new = "" if new is None else f" and {self._amount(new)} on new sources"
        rmse = self._amount(chosen["cv_rmse"])
        yield f"Formulas found this way have RMSE {rmse} on the paper's folds{on_new}."
        if new is not None and new >= self._scores(Validation.NEW_SOURCE).at[BASELINE, "rmse"]:
            yield "On new sources, that is no better than guessing the mean."

    def _attention(self) -> Iterator[str]:
        rows, audit = self.tables["rows"].set_index("fate")["rows"], self.tables["audit"]
        yield f"Of {rows['read']:,} rows read, {rows['used']:,} are used. The audit lists the rest."
        if absent := ", ".join(feature.name for feature in self.schema.absent):
            yield f"Absent throughout, and so left out: {absent}."
        flagged = audit[(audit["action"] == "flagged") & audit["in_use"]]
        for finding, found in sorted(flagged.groupby("finding"), key=lambda pair: -len(pair[1])):
            where, columns = found["row"].unique(), ", ".join(found["column"].unique())
            shown = ", ".join(map(str, where[:EXAMPLE_ROWS]))
            more = f" and {len(where) - EXAMPLE_ROWS} more" if len(where) > EXAMPLE_ROWS else ""
            rows_at = "rows" if len(where) > 1 else "row"
            yield f"Flagged and kept, {finding} ({columns}): {rows_at} {shown}{more}."


def _no_better_than_the_mean(scores: pd.DataFrame) -> str:
    models, guess = scores.drop(BASELINE), scores.at[BASELINE, "rmse"]
    return ", ".join(models.loc[models["rmse"] >= guess * (1 - 1e-6), "label"])


def _limit(scm: pd.Series, prefix: str) -> str:
    limit, reached = scm[[f"{prefix}limit_pct", f"{prefix}limit_reached"]]
    if pd.isna(limit):
        why = "the first level reduces strength" if reached else "every level rounds to zero"
        return f"none, as {why}"
    return f"{limit:.1f}%" if reached else f"at least {limit:.1f}%"
