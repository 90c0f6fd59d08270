"""Models of small tables such as a user brings. Every value here is made up."""

import numpy as np
import pandas as pd
import pytest

from mixlens.data.dataset import Dataset
from mixlens.data.folds import assign_folds
from mixlens.data.prepare import prepare
from mixlens.fitting.new_lab import recommend
from mixlens.labs.calibrated import CalibratedModel
from mixlens.predict import Predictor
from mixlens.trained.origin import Origin
from mixlens.trained.saved import SavedModel, SavedProperty
from support import QUICK, study

RANDOM = np.random.default_rng(0)
MIXES = pd.DataFrame({"cement": RANDOM.integers(300, 450, 30), "water": 175, "gravel": 1050})
MIXES["sand"] = 1150 - MIXES["cement"]
STRENGTH = (MIXES["cement"] / 10 + RANDOM.normal(0, 1, 30)).round(1)


@pytest.fixture
def train(tmp_path):
    def train(table, **settings):
        table.to_csv(tmp_path / "mixes.csv", index=False)
        own = study(data=str(tmp_path / "mixes.csv"), **QUICK | settings)
        found, properties = prepare(own.preparation, own.split), {}
        for name, folds in assign_folds(found.properties, own.split, own.seed).items():
            rows = found.properties[name]
            result = recommend(Dataset(rows.features, folds, rows.schema), own.new_lab, own.seed)
            model = CalibratedModel(result.regressor.fitted, result.calibration)
            properties[name] = SavedProperty(rows.schema, rows.features, model)
        return Predictor(
            SavedModel(Origin(study="own"), found.preparation, found.mixes, properties)
        )

    return train


def test_a_lab_of_a_custom_study_gets_its_own_effect(train):
    table = MIXES.assign(Team=np.tile(["A", "B", "C"], 10), Y=STRENGTH + np.tile([8, 0, -8], 10))
    predictor = train(table, recipe="custom", target="Y", features=["cement"], source="Team")
    for header in ("Team", "source"):
        answers = predictor.predict(pd.DataFrame({"cement": 380, header: ["A", "C", "New"]}))
        assert answers["interval_for"].tolist() == ["A", "C", "a new lab"]
        assert answers["prediction"].tolist() == pytest.approx([46, 30, 38], abs=2)


def test_a_trial_at_an_age_that_the_data_lack_does_not_pass_for_a_weak_lab(train):
    predictor = train(MIXES.assign(compressive_mpa=STRENGTH), recipe="concrete")
    tested = MIXES.assign(compressive_28d_mpa=STRENGTH).head(2)
    with_early = predictor.trials(tested.assign(compressive_7d_mpa=0.7 * STRENGTH)).checked()
    assert with_early.mixes["age_days"].tolist() == [28, 28]
    assert "row 2@7d is not used (other age" in " ".join(with_early.notes)
