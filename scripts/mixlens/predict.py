"""Predictions with intervals for new mixes. The command line and the app both call this."""

from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from mixlens.analysis.explain.permutation import permutation_shap
from mixlens.core.findings import Findings
from mixlens.core.fingerprint import file_digest
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError, nearest
from mixlens.labs.regressor import Forecast
from mixlens.recipes.layout import study_recipe
from mixlens.trained.domain import Domain
from mixlens.trained.new_mixes import MixReader, MixTable, NewMixes
from mixlens.trained.saved import SavedModel

ESTIMATES = ["prediction", "lower", "upper"]
CHUNK_ROWS = 2000


def trained_studies(results: Path) -> list[str]:
    return sorted(path.parent.name for path in results.glob("*/model.zip"))


class Predictor:
    """A study's recommended model, fitted on all its rows.

    Mixes and trials are a file's path or a DataFrame, with the columns of a mix sheet.
    """

    def __init__(self, saved: SavedModel, reading: Reading | None = None) -> None:
        self.saved = saved
        self.schema = saved.manifest.features
        self.recipe = study_recipe(saved.manifest.study)
        self.reader = MixReader(saved, reading or Reading())
        self.domain = Domain(saved.features, self.schema)

    @classmethod
    def load(
        cls, study: str, results: str | Path = "results", reading: Reading | None = None
    ) -> Self:
        path = Path(results, study, "model.zip")
        if not path.is_file():
            hint = nearest(study, trained_studies(Path(results)))
            raise InputError(path, f"the study has no trained model. Run the workflow first.{hint}")
        predictor = cls(SavedModel.load(path), reading)
        predictor.check_is_current(Path(results))
        return predictor

    def data_files(self, results: Path) -> list[Path]:
        """Return where the training data are, seen from the folder that the workflow ran in."""
        return [results.absolute().parent / name for name in self.saved.manifest.study.data]

    def check_is_current(self, results: Path) -> None:
        """Refuse a model whose data file has been edited since. It is fine for it to be away."""
        for path in filter(Path.is_file, self.data_files(results)):
            if file_digest(path) != self.saved.manifest.data_digests[path.name]:
                problem = "it has changed since the model was trained. Run the workflow again."
                raise InputError(path, problem)

    def predict(self, mixes: MixTable, trials: MixTable | None = None) -> pd.DataFrame:
        """Return the given columns, then the prediction, its interval and its standing."""
        new = self.reader.read(mixes)
        results = self.estimate(new, trials)
        for row, doubt in self.reader.doubts(new).items():
            why = "; ".join(filter(None, [doubt, results.at[row, "why"]]))
            results.loc[row, ["in_domain", "why"]] = False, why
        given = new.sheet.named().rename(columns=lambda h: f"{h} (given)" if h in results else h)
        table = pd.concat([given, results], axis=1)
        return table.set_axis(mixes.index) if isinstance(mixes, pd.DataFrame) else table

    def estimate(self, new: NewMixes, trials: MixTable | None = None) -> pd.DataFrame:
        log = Findings()
        features = self.reader.features(new, log)
        tested = self._trials(trials)
        chunks = range(0, len(features), CHUNK_ROWS)
        parts = [self._estimate(features.iloc[i : i + CHUNK_ROWS], tested) for i in chunks]
        table = pd.concat(parts) if parts else pd.DataFrame()
        in_mpa = [f"{name}_mpa" for name in ESTIMATES] if self.recipe.relative_to else []
        columns = [*ESTIMATES, "in_domain", "why", *in_mpa, "nearest"]
        table = table.reindex(index=new.mixes.index, columns=columns)
        out_of_scope = {row: f"out of scope ({reason})" for row, reason in log.left_out.items()}
        table["why"] = table["why"].astype("str").fillna(pd.Series(out_of_scope, dtype="str"))
        table["in_domain"] = table["why"] == ""
        return table.assign(data="simulated") if self.saved.manifest.simulated else table

    def explain(self, mix: MixTable, trials: MixTable | None = None) -> pd.Series:
        """Return the first mix's SHAP values, largest first."""
        labels, tested = self.schema.all_names, self._trials(trials)
        values = permutation_shap(
            lambda rows: self._forecast(rows, tested).prediction,
            self._first(mix)[labels],
            self.saved.features[labels],
            self.saved.manifest.seed,
        )
        return pd.Series(values[0], labels).sort_values(key=np.abs, ascending=False)

    def nearest_mixes(self, mix: MixTable) -> pd.DataFrame:
        """Return the training rows that are most like the first mix."""
        return self.saved.features.iloc[self.domain.nearest(self._first(mix))[0]]

    def _first(self, mix: MixTable) -> pd.DataFrame:
        new, log = self.reader.read(mix), Findings()
        features = self.reader.features(new, log)
        if reason := log.left_out.get(new.mixes.index[0]):
            raise InputError(new.sheet.path, f"the mix is out of scope ({reason}).")
        return features.iloc[:1]

    def _trials(self, trials: MixTable | None) -> pd.DataFrame:
        return self.saved.features.iloc[:0] if trials is None else self.reader.trials(trials)

    def _forecast(self, rows: pd.DataFrame, tested: pd.DataFrame) -> Forecast:
        labels = self.schema.all_names
        lab = self.saved.regressor.new_lab(pd.concat([tested[labels], rows[labels]]))
        forecast = lab.given(np.arange(len(tested)), tested[self.schema.target.name])
        return forecast.take(len(tested) + np.arange(len(rows)))

    def _estimate(self, rows: pd.DataFrame, tested: pd.DataFrame) -> pd.DataFrame:
        forecast = self._forecast(rows, tested)
        values = (forecast.prediction, *self.saved.manifest.calibration.interval(forecast))
        table = pd.DataFrame(dict(zip(ESTIMATES, values, strict=True)), index=rows.index)
        if control := self.recipe.relative_to:
            table = table.join(table.mul(rows[control], axis=0).add_suffix("_mpa"))
        training = self.saved.features
        names = training["source"].fillna("") + " row " + training.index.astype("str")
        names += training[self.schema.target.name].map(" ({:.3g})".format)
        neighbours = names.str.strip().to_numpy()[self.domain.nearest(rows)]
        return table.assign(
            why=self.domain.why_outside(rows), nearest=[*map("; ".join, neighbours)]
        )
