"""A trained study, ready to read a user's sheets."""

from pathlib import Path
from typing import Self

import pandas as pd

from mixlens.core.settings.reading import Reading
from mixlens.data import mixes as steps
from mixlens.errors import InputError, nearest, say
from mixlens.mix.materials import Materials, materials_of
from mixlens.predict.columns import ESTIMATES, NEIGHBOURS
from mixlens.predict.user_lab import UserLab
from mixlens.recipes.layout import Layout, study_recipe
from mixlens.trained.description import Description, spellings_in
from mixlens.trained.new_mixes import MixReader, MixTable, NewMixes
from mixlens.trained.opening import open_model
from mixlens.trained.property_model import PropertyModel
from mixlens.trained.saved import SavedModel
from mixlens.trained.trials import Trials, examine


def trained_studies(results: Path) -> list[str]:
    return sorted(path.parent.name for path in results.glob("*/model.zip"))


class Predictor:
    """A study's recommended models, one for each property, fitted on all its rows.

    Mixes and trials are a file's path or a DataFrame, with the columns of a mix sheet.
    """

    def __init__(self, saved: SavedModel, reading: Reading | None = None) -> None:
        self.saved, self.reading = saved, reading or Reading()
        self.title = saved.origin.title or saved.origin.study
        self.simulated, self.mixes, self.layout = saved.origin.simulated, saved.mixes, saved.layout
        self.preparation, self.materials = saved.preparation, materials_of(saved.preparation)
        self.recipe = study_recipe(self.preparation)
        self.notes: list[str] = []
        masses = steps.masses(saved.mixes, self.layout, saved.preparation)
        self.properties = {
            name: PropertyModel(name, saved, masses, self.layout) for name in saved.properties
        }
        self.main = next(iter(self.properties.values()))
        self._spellings = spellings_in(model.features for model in self.properties.values())
        self.level = self.main.calibration.level

    @classmethod
    def load(
        cls,
        study: str | Path,
        results: str | Path = "results",
        reading: Reading | None = None,
        materials: str | Path | None = None,
    ) -> Self:
        """Open a study's current model by the study's name, or any model by its file's path."""
        in_results = Path(results, study, "model.zip")
        by_name = isinstance(study, str) and Path(study).name == study and in_results.is_file()
        if not (by_name or isinstance(study, Path) or Path(study).is_file() or ".zip" in study):
            hint = nearest(study, trained_studies(Path(results)))
            raise InputError(
                in_results, f"the study has no trained model. Run `mixlens run`.{hint}"
            )
        saved, notes = open_model(in_results if by_name else Path(study))
        predictor = cls(saved, reading)
        if by_name:
            predictor.check_is_current(Path(results))
        predictor.notes = notes
        say(*notes)
        return predictor.with_materials(materials) if materials else predictor

    def check_is_current(self, results: Path) -> None:
        self.saved.origin.check_is_current(results.absolute().parent)

    def with_materials(self, materials: str | Path | Materials) -> Self:
        """Return this predictor with the user's own densities, factors and prices."""
        table = (
            materials if isinstance(materials, Materials) else self.materials.with_file(materials)
        )
        trained = self.materials
        if changed := [name for name in trained if table[name].role != trained[name].role]:
            problem = f"the model was trained with another role for {', '.join(changed)}."
            origin = "materials" if isinstance(materials, Materials) else materials
            raise InputError(origin, f"{problem} Change a role in the study's own materials file.")
        other = type(self)(self.saved.with_materials(table), self.reading)
        other.notes = self.notes
        return other

    def read(self, mixes: MixTable, reading: Reading | None = None) -> NewMixes:
        return self._reader(reading).read(mixes)

    def trials(self, mixes: MixTable, reading: Reading | None = None) -> Trials:
        tested = self._reader(reading).read(mixes, tested=True)
        return examine(tested, self.preparation, self.properties, self._spellings)

    def lab(self, trials: MixTable | Trials | None = None) -> UserLab:
        """Set up the user's lab. A table with a likely slip is refused."""
        if trials is not None and not isinstance(trials, Trials):
            trials = self.trials(trials).checked()
            say(*trials.notes)
        return UserLab(self, trials)

    def predict(self, mixes: MixTable, trials: MixTable | None = None) -> pd.DataFrame:
        """Return the given columns, then each prediction, its interval and the mix's standing."""
        new, lab = self.read(mixes).checked(), self.lab(trials)
        say(*lab.notes(new))
        return lab.predict(new, mixes if isinstance(mixes, pd.DataFrame) else None)

    def explain(
        self, mix: MixTable, trials: MixTable | None = None, property_name: str | None = None
    ) -> pd.Series:
        """Return the first mix's SHAP values by feature, largest first."""
        return self.lab(trials).shap(self._first(mix), self.model(property_name))

    def nearest_mixes(
        self, mix: MixTable | NewMixes, property_name: str | None = None
    ) -> pd.DataFrame:
        """Return the training mixes that are most like the first mix, with their results."""
        model = self.model(property_name)
        features = self._first(mix).features
        return model.training.mixes.iloc[model.domain.neighbours.nearest(features, NEIGHBOURS)[0]]

    def model(self, property_name: str | None = None) -> PropertyModel:
        if not property_name:
            return self.main
        if property_name not in self.properties:
            hint = nearest(property_name, self.properties)
            raise InputError(self.title, f"it has no model of '{property_name}'.{hint}")
        return self.properties[property_name]

    def describe(self, mixes: pd.DataFrame, layout: Layout | None = None) -> Description:
        """Return the features and masses of imputed mixes."""
        described = Description.of(mixes, layout or self.layout, self.preparation)
        return described.respelt(self._spellings)

    def estimate_columns(self, property_name: str = "") -> list[str]:
        """Name the columns of the prediction and its bounds, in the unit that is shown."""
        if self.layout.several:
            name = property_name or self.main.name
            return [name, f"{name}_lower", f"{name}_upper"]
        return [f"{name}_mpa" for name in ESTIMATES] if self.recipe.relative_to else ESTIMATES

    @property
    def units(self) -> dict[str, str]:
        """The units of the columns that `predict` adds, where their names do not tell."""
        return {
            column: model.schema.target.unit
            for name, model in self.properties.items()
            for column in self.estimate_columns(name)
            if model.schema.target.unit
        }

    def _first(self, mix: MixTable | NewMixes) -> Description:
        new = mix if isinstance(mix, NewMixes) else self.read(mix).checked()
        if reason := new.out_of_scope.get(new.mixes.index[0]):
            raise InputError(new.sheet.path, f"the mix is out of scope ({reason}).")
        return self.describe(new.imputed.iloc[:1], new.layout)

    def _reader(self, reading: Reading | None) -> MixReader:
        return MixReader(self.saved, reading or self.reading)
