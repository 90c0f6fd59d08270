"""The model's file. Those under files/ were written by releases, and must never be regenerated."""

import io
import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from mixlens.cli import main
from mixlens.errors import InputError
from mixlens.predict import Predictor
from support import UHPC_DEMO, cells

FILES = Path(__file__).with_name("files")
MIXES = cells(UHPC_DEMO, 40)


def rewritten(original, path, change):
    with zipfile.ZipFile(original) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "copy")


def test_format_1_is_refitted_from_its_rows_and_its_pickle_is_never_loaded(monkeypatch, caplog):
    for name in ("load", "loads"):
        monkeypatch.delattr(pickle, name)
    predictor = Predictor.load(FILES / "simulated_format_1.zip")
    assert "format 1, so it was refitted" in caplog.text
    table = predictor.predict(MIXES)
    assert len(predictor.mixes) == 40
    assert set(table["data"]) == {"simulated"}
    assert np.corrcoef(table["prediction"], MIXES["strength_mpa"].astype(float))[0, 1] > 0.95


def test_format_2_gives_the_answers_that_it_gave_when_it_was_written():
    masses = {"cement": 300, "fly_ash": 40, "slag": 40, "water": 170, "superplasticizer": 2.5}
    mix = pd.DataFrame([masses | {"sand": 780, "coarse_aggregate": 1030}])
    row = Predictor.load(FILES / "simulated_format_2.zip").predict(mix).iloc[0]
    answers = row[["compressive", "compressive_lower", "compressive_upper", "slump"]]
    assert list(answers) == pytest.approx([45.426587, 31.049190, 62.531241, 154.474791])
    assert (row["in_domain"], row["data"]) == (True, "simulated")


def test_a_model_holds_data_alone(trained):
    with zipfile.ZipFile(trained / "results/concrete/model.zip") as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".parquet", ".npz"}
        arrays = np.load(io.BytesIO(archive.read("compressive/model.npz")), allow_pickle=False)
        assert all(array.dtype.kind in "biufU" for array in arrays.values())


def test_a_model_works_anywhere_under_any_name(trained, tmp_path, capsys):
    sent = shutil.copy(trained / "results/uhpc/model.zip", tmp_path / "from a colleague.zip")
    expected = Predictor.load("uhpc", trained / "results").predict(MIXES)["prediction"]
    assert list(Predictor.load(str(sent)).predict(MIXES)["prediction"]) == list(expected)
    assert main(["predict", "--model", str(sent), UHPC_DEMO["data"]]) == 0
    assert f"{expected[0]:.10g}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format=3), "format 3, from a newer mixlens"),
        (lambda manifest, _: manifest.pop("origin"), "damaged"),
        (lambda manifest, _: manifest["preparation"].update(recipe="mortar"), "recipe 'mortar'"),
        (lambda _, members: members.pop("model.npz"), "damaged"),
        (lambda _, members: members.update({"mixes.parquet": b"?"}), "damaged"),
        (
            lambda manifest, _: manifest["properties"][0]["answers"][1].__setitem__(0, 9.0),
            "no longer gives the answers",
        ),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_error(trained, tmp_path, change, message):
    path = rewritten(trained / "results/uhpc/model.zip", tmp_path / "model.zip", change)
    with pytest.raises(InputError, match=message):
        Predictor.load(path)


def test_half_a_file_gets_a_clear_error(trained, tmp_path):
    (tmp_path / "half.zip").write_bytes((trained / "results/uhpc/model.zip").read_bytes()[:9000])
    with pytest.raises(InputError, match="damaged"):
        Predictor.load(tmp_path / "half.zip")


def test_a_model_of_edited_data_is_refused(copy):
    MIXES.to_csv(copy / "ash.csv")
    with pytest.raises(InputError, match="has changed since the model was trained"):
        Predictor.load("ash", copy / "results")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda studies: studies["ash"].update(data="v2.csv"), "`data` of the study 'ash'"),
        (lambda studies: studies["ash"].update(exclude=[{"rows": 3, "reason": "x"}]), "`exclude`"),
        (lambda studies: studies.update(other=studies.pop("ash")), "renamed or removed"),
    ],
)
def test_a_model_of_other_settings_is_refused(copy, change, message):
    config = yaml.safe_load((copy / "config.yaml").read_text())
    config["studies"]["ash"]["figures"] = {"dpi": 100}  # No model depends on this.
    (copy / "config.yaml").write_text(yaml.safe_dump(config))
    assert Predictor.load("ash", copy / "results").simulated
    change(config["studies"])
    (copy / "config.yaml").write_text(yaml.safe_dump(config))
    with pytest.raises(InputError, match=message):
        Predictor.load("ash", copy / "results")


def test_a_study_without_a_model_is_trained_on_first_use(copy, monkeypatch, capsys):
    shutil.rmtree(copy / "results")
    monkeypatch.chdir(copy)
    assert main(["predict", "--study", "uhpc", "uhpc.csv"]) == 0
    assert ",prediction,lower,upper," in capsys.readouterr().out
