"""Tables about SCM types and their replacement limits."""

import pandas as pd

from mixlens.analysis.screening import level_means, screen
from mixlens.core.settings.analysis import Screening
from mixlens.data.dataset import Dataset
from mixlens.mix.built_in import ASHES
from mixlens.outputs.catalogue import output
from mixlens.recipes.scm import LEVEL, RATIO, TYPE


@output("Screening", "scm")
def screening(data: Dataset, screening: Screening, seed: int) -> pd.DataFrame:
    """Replacement limits in %, from observed ratios alone. The pooled limit applies the paper's
    rule to pooled levels, so that one lab's odd level cannot end a range. A limit that was not
    reached is the highest tested level, and a blank one means that the first level already
    reduces strength. The 95% intervals come from resampling labs. These are screening
    estimates, not design limits."""
    return screen(_observations(data), screening, seed)


@output("Screening", "scm")
def screening_levels(data: Dataset, screening: Screening) -> pd.DataFrame:
    """The mean strength ratio at each replacement level, with the mixes and labs behind it.
    A pooled level stands at the mean of the levels that it pools."""
    mixes = _observations(data)
    return pd.concat(
        level_means(mixes, screening, pooled).assign(rule="pooled" if pooled else "paper")
        for pooled in (True, False)
    )


@output("Data", "scm")
def scm_types(data: Dataset) -> pd.DataFrame:
    """The SCM types and their counts. Types with too few rows always train, and are not scored."""
    mixes = _observations(data).assign(scored=data.folds["role"] != "train_only")
    table = mixes.groupby("scm_type", as_index=False).agg(
        mixes=("ratio", "size"),
        sources=("source", "nunique"),
        mean_ratio=("ratio", "mean"),
        scored=("scored", "any"),
    )
    table.insert(1, "name", table["scm_type"].map(ASHES).fillna(table["scm_type"]))
    return table.sort_values("mixes", ascending=False, kind="stable")


def _observations(data: Dataset) -> pd.DataFrame:
    names = {TYPE: "scm_type", "source": "source", LEVEL: "replacement", RATIO: "ratio"}
    return data.features[list(names)].rename(columns=names).dropna(subset="replacement")
