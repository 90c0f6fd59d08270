import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlens.core.runs import Validation
from mixlens.core.settings.preparation import Splitting
from mixlens.data.dataset import Dataset
from mixlens.data.folds import assign_folds
from mixlens.errors import InputError
from support import CONCRETE_DEMO, UHPC_DEMO, cells, dataset, prepared


@pytest.fixture(scope="module")
def properties():
    return prepared(**CONCRETE_DEMO).properties


@pytest.fixture
def custom(tmp_path):
    def custom(table, **settings):
        table.to_csv(tmp_path / "mixes.csv", index=False)
        features = list(table.columns.drop(["Strength", "Mix", "Lab"], errors="ignore"))
        data = str(tmp_path / "mixes.csv")
        return dataset(recipe="custom", data=data, target="Strength", features=features, **settings)

    return custom


def at_several_ages(header="Age", ages=(7, 14, 28, 90), mixes=20):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(150, 450, (mixes, 2)).round(), columns=["Cement", "Water"])
    table = table.assign(Mix=[f"M{i}" for i in table.index]).merge(
        pd.Series(ages, name=header), how="cross"
    )
    return table.assign(Strength=random.uniform(20, 60, len(table)).round(2))


def shares_a_mix(data, mix):
    return any(mix[s.held_out.index].isin(mix[s.train.index]).any() for s in data.splits())


@settings(max_examples=10)
@given(st.integers(0, 2**31 - 1), st.sampled_from([0, 3, 5]))
def test_no_split_parts_a_mix_and_properties_share_their_source_folds(properties, seed, count):
    split = Splitting(source_folds=count, repeats=2)
    folds = assign_folds(properties, split, seed)
    rows = properties["compressive"]
    data = Dataset(rows.features, folds["compressive"], rows.schema)
    assert not shares_a_mix(data, data.features.index.to_series().str.split("@").str[0])
    assert all(table["source_fold"].nunique() == (count or 5) for table in folds.values())
    if count:
        assert pd.concat(folds).groupby("group")["source_fold"].nunique().max() == 1


@pytest.mark.parametrize(
    ("header", "levels"),
    [
        ("Age", (7, 14, 28, 90)),
        ("t", (7, 14, 28, 90)),
        ("CuringDays", (4, 9, 30)),
        ("Specimen", ("cube", "cylinder")),
    ],
)
def test_a_custom_table_keeps_each_mix_whole(custom, header, levels):
    table = at_several_ages(header, levels)
    data = custom(table.drop(columns="Mix"))
    assert data.holdout == Validation.NEW_MIX
    assert data.folds["mix"].nunique() == 20
    assert not shares_a_mix(data, table["Mix"].set_axis(data.features.index))
    assert data.shared_mix_share == 0


def test_names_tell_the_mix_where_an_input_is_read_on_each_specimen(custom):
    table = at_several_ages().assign(UPV=np.linspace(3900, 4700, 80))
    assert custom(table).folds["mix"].nunique() == 20
    assert custom(table.drop(columns="Mix")).folds["mix"].nunique() == 80


@pytest.mark.parametrize("labs", [1, 2, 4, 5])
def test_a_few_labs_need_no_setting(custom, labs):
    table = at_several_ages().assign(Lab=[f"Lab {i // 4 % labs}" for i in range(80)])
    data = custom(table, source="Lab")
    assert data.holdout == (Validation.NEW_SOURCE if labs == 5 else Validation.NEW_MIX)
    assert sum(len(split.held_out) for split in data.holdout_splits()) == 80


def test_two_mixes_are_refused_with_the_cure(custom):
    table = at_several_ages(ages=range(1, 11), mixes=2)
    with pytest.raises(InputError, match=r"too few mixes.*whole_mixes"):
        custom(table)
    assert len(list(custom(table, split={"whole_mixes": False}).holdout_splits())) == 5


def test_the_papers_folds_part_replicates_and_say_how_often(tmp_path):
    once = cells(UHPC_DEMO, 60)
    again = once.assign(strength_mpa=once["strength_mpa"].astype(float) + 0.31)
    pd.concat([once, again]).to_csv(tmp_path / "twice.csv", index=False)
    settings = {"recipe": "uhpc", "data": str(tmp_path / "twice.csv")}
    assert dataset(**settings).shared_mix_share > 0.5
    assert dataset(**settings, split={"whole_mixes": True}).shared_mix_share == 0


def test_repeats_deal_the_training_rows_again_and_change_nothing_else(uhpc):
    data = dataset(**UHPC_DEMO, split={"repeats": 3})
    pd.testing.assert_frame_equal(data.folds[uhpc.folds.columns], uhpc.folds)
    splits = [split for split in data.splits() if split.validation == Validation.CV]
    assert [split.fold for split in splits] == list(range(15))
    assert len({frozenset(split.held_out.index) for split in splits}) == 15
    assert set(pd.concat(s.held_out for s in splits).index.value_counts()) == {3}


def test_a_plant_s_batches_of_one_named_mix_stay_together(tmp_path):
    random = np.random.default_rng(0)
    designs = pd.DataFrame({"cement": np.linspace(260, 480, 8), "water": 170, "sand": 1850})
    batches = designs.loc[designs.index.repeat(5)]
    batches = batches * random.uniform(0.99, 1.01, batches.shape)
    table = batches.assign(mix=batches.index % 7, strength=batches["cement"] / 9)
    table.to_csv(tmp_path / "plant.csv", index=False)
    data = dataset("compressive", recipe="concrete", data=str(tmp_path / "plant.csv"))
    # The eighth design bears the name of the first, and is another mix all the same.
    assert data.folds["mix"].iloc[:35].nunique() == 7
    assert not set(data.folds["mix"].iloc[35:]) & set(data.folds["mix"].iloc[:35])
