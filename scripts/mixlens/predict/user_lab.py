"""A user's lab: from their mixes to what they can expect of them."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mixlens.analysis.explain.permutation import permutation_shap
from mixlens.data.ages import sheet_rows
from mixlens.labs.lab import LabView
from mixlens.predict import columns
from mixlens.sheet.problems import Problem
from mixlens.trained.description import Description
from mixlens.trained.new_mixes import NewMixes
from mixlens.trained.outlook import LabModels, Outlook
from mixlens.trained.property_model import PropertyModel
from mixlens.trained.trials import Trials

if TYPE_CHECKING:
    from mixlens.predict.predictor import Predictor


class UserLab:
    """A DataFrame of `mixes` has the recipe's columns and is imputed, as `NewMixes.imputed` is."""

    def __init__(self, predictor: "Predictor", trials: Trials | None = None) -> None:
        self.predictor, self.trials = predictor, trials
        self._models = LabModels(predictor.properties, trials.used if trials else None)

    def outlook(
        self, mixes: pd.DataFrame | Description, property_name: str = "", source: str | None = None
    ) -> Outlook:
        """The numbers alone. `source` may name a lab of the table, unless the trials name one."""
        model = self.predictor.model(property_name)
        described = self._described(mixes)
        lab = self._models.lab(model.name, source)
        control = self.predictor.recipe.relative_to
        factor = described.features[control].to_numpy() if control else np.ones(len(described))
        return Outlook(described, model, lab.forecast(described.features), factor, lab.inflation)

    def view(
        self, mixes: pd.DataFrame | Description, property_name: str = "", source: str | None = None
    ) -> LabView:
        """The mixes' joint forecast, which tells what casting one would teach about the others."""
        model = self.predictor.model(property_name)
        return self._models.lab(model.name, source).view(self._described(mixes).features)

    def predict(self, new: NewMixes, given: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the user's own columns, or the table that they were `given` as, and `estimate`."""
        results = self.estimate(new)
        if given is None:
            names = [new.table.headers.get(c.name, "") for c in new.layout.columns if c.is_text]
            given = new.sheet.typed(text=names)
        given = given.rename(columns=lambda h: f"{h} (given)" if h in results else h)
        return pd.concat([given, results.set_axis(given.index)], axis=1)

    def tables(self, new: NewMixes) -> dict[str, pd.DataFrame]:
        """Return a workbook's sheets: the predictions, the trials in force, and the notes."""
        tables, notes = {"Predictions": self.predict(new)}, self.notes(new)
        if self.trials:
            sheet, unused = self.trials.read.sheet, self.trials.unused
            tests = self.trials.read.mixes.index.intersection(list(unused))
            rows = sheet.cells.index.isin(sheet_rows(self.trials.mixes.index))
            why = dict(zip(sheet_rows(tests), map(unused.get, tests), strict=True))
            fate = {"used": rows, "why not": [why.get(row, "") for row in sheet.cells.index]}
            tables["Trials"] = pd.concat(
                [sheet.typed(), pd.DataFrame(fate, sheet.cells.index)], axis=1
            )
            notes += self.trials.notes
        heading = f"{self.predictor.title}: intervals hold {self.predictor.level:.0%} of results."
        units = [
            f"`{self.predictor.estimate_columns(name)[0]}` and its bounds are in {unit}."
            for name, model in self.predictor.properties.items()
            if (unit := model.schema.target.unit)
        ]
        lines = [heading, *self.predictor.notes, *units, *notes]
        return tables | {"Notes": pd.DataFrame({"note": lines})}

    def estimate(self, mixes: NewMixes | pd.DataFrame) -> pd.DataFrame:
        """Return the columns that `predict` adds, with a row for each that was given."""
        if isinstance(mixes, pd.DataFrame):
            return self._labelled(self._estimate(self.predictor.describe(mixes)))
        table = self._estimate(self.predictor.describe(mixes.imputed, mixes.layout))
        table = table.reindex(mixes.mixes.index)
        reasons = _reasons(mixes)
        outside = table["why"].fillna("")
        why = ["; ".join(filter(None, [*reasons[row], text])) for row, text in outside.items()]
        trusted = pd.Series([not reasons[row] for row in table.index], table.index)
        for name in table.filter(regex="in_domain$"):
            table[name] = table[name].eq(True) & trusted
        return self._labelled(table.assign(why=pd.array(why, dtype="str")))

    def notes(self, new: NewMixes) -> list[str]:
        """Say what was ignored or assumed on the way to these mixes' answers."""
        notes = [f"{new.sheet.path}: {note}" for note in new.notes]
        if new.layout.several:
            masses = self.predictor.describe(new.imputed).masses
            notes += columns.notes_on_sums(masses, self.predictor.materials)
            if self.trials:
                tested = self.trials.used.features.notna().any()
                if untested := [name for name in self.predictor.properties if not tested[name]]:
                    notes.append(f"No trial mix has a result for {', '.join(untested)}.")
        return notes

    def reasons(self, new: NewMixes, property_name: str = "") -> pd.Series:
        """Return what moves the first mix's prediction, in words and in the unit that is shown."""
        model = self.predictor.model(property_name)
        mix = self.predictor.describe(new.imputed.iloc[:1], new.layout)
        values = self.shap(mix, model) * self.outlook(mix, model.name).factor[0]
        return values.rename(lambda name: model.schema[name].about)

    def shap(self, mix: Description, model: PropertyModel) -> pd.Series:
        features, names = mix.features, model.schema.all_names
        lab = self._models.lab(model.name, features["source"].iloc[0])
        values = permutation_shap(
            lambda rows: lab.forecast(rows).prediction,
            features[names],
            model.features[names],
            self.predictor.saved.origin.seed,
        )
        return pd.Series(values[0], names).sort_values(key=np.abs, ascending=False)

    def _described(self, mixes: pd.DataFrame | Description) -> Description:
        return mixes if isinstance(mixes, Description) else self.predictor.describe(mixes)

    def _estimate(self, mixes: Description) -> pd.DataFrame:
        predictor, main = self.predictor, self.predictor.main
        tables = {
            name: self._intervals(mixes, model) for name, model in predictor.properties.items()
        }
        why = main.domain.why_outside(mixes)
        standing = pd.DataFrame({"in_domain": why == "", "why": why})
        context = tables[main.name][["interval_for"]].copy()
        context.insert(0, "nearest", columns.nearest(mixes, main))
        shown = [
            table[columns.ESTIMATES].set_axis(predictor.estimate_columns(name), axis=1)
            for name, table in tables.items()
        ]
        if predictor.layout.several:
            others = {
                f"{name}_in_domain": self.outlook(mixes, name).inside
                for name in list(predictor.properties)[1:]
            }
            sums = columns.sums(mixes.masses, predictor.materials)
            return pd.concat([*shown, sums, standing.assign(**others), context], axis=1)
        if control := predictor.recipe.relative_to:
            ratios = tables[main.name][columns.ESTIMATES].div(mixes.features[control], axis=0)
            return pd.concat([ratios, standing, *shown, context], axis=1)
        return pd.concat([*shown, standing, context], axis=1)

    def _intervals(self, mixes: Description, model: PropertyModel) -> pd.DataFrame:
        """Forecast each mix in its own source's lab, where the table has that source."""
        sources = mixes.features["source"]
        known = sources.where(sources.isin(model.regressor.sources), "")
        has_trials = bool(self.trials and len(self.trials.used))
        table = pd.DataFrame(np.nan, mixes.mixes.index, columns.ESTIMATES).assign(interval_for="")
        for source in known.unique():
            rows = known == source
            outlook = self.outlook(mixes.take(rows), model.name, source)
            table.loc[rows, columns.ESTIMATES] = np.c_[
                outlook.prediction, outlook.lower, outlook.upper
            ]
            table.loc[rows, "interval_for"] = columns.whose_interval(
                outlook.forecast, source, has_trials
            )
        return table

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(data="simulated") if self.predictor.simulated else table


def _reasons(new: NewMixes) -> dict[object, list[str]]:
    """Why each row has no number, or one that is not to be trusted."""

    def text(problem: Problem) -> str:
        if problem.position is not None and problem.row is not None:
            return f"{problem.header}: '{problem.cell}' {problem.message}"
        return f"{problem.header}: {problem}" if problem.header else str(problem)

    reasons: dict[object, list[str]] = defaultdict(list)
    for problem in (*new.problems, *new.doubts):
        for row in new.mixes.index if problem.row is None else [problem.row]:
            reasons[row].append(text(problem))
    for row, reason in new.out_of_scope.items():
        reasons[row].append(f"out of scope ({reason})")
    return reasons
