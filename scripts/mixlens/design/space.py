"""The mixes to choose among: the user's own list, or those that can be made from one of them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mixlens.core.findings import Findings
from mixlens.data import mixes as steps
from mixlens.design.blend import Blend
from mixlens.labs.forecast import Floats
from mixlens.predict import Predictor
from mixlens.recipes.columns import FIRST_FIBER, SECOND_FIBER
from mixlens.trained.description import Description
from mixlens.trained.new_mixes import NewMixes

FIBERS = (FIRST_FIBER, SECOND_FIBER)


@dataclass(frozen=True)
class Space:
    """`mixes` are as a user would enter them. They are all the candidates, or a `blend`'s first."""

    new: NewMixes
    mixes: pd.DataFrame
    varied: tuple[str, ...] = ()
    blend: Blend | None = None
    columns: tuple[str, ...] = ()
    """The columns whose amounts the blend sets."""
    kept: tuple[str, ...] = ()
    """The varied columns that do not fall below the starting mix's, to keep it workable."""
    tested: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The range of the data that each varied column was kept within."""
    trusted: dict[str, tuple[float, float]] = field(default_factory=dict)
    """How far each may go from the starting mix and the trials."""
    notes: tuple[str, ...] = ()

    @property
    def start(self) -> pd.DataFrame:
        """The mix that the search starts from. A list of mixes has none."""
        return self.new.mixes.iloc[: 1 if self.varied else 0]

    def amounts(self, mixes: pd.DataFrame) -> Floats:
        return np.array(mixes[list(self.columns)].fillna(0), dtype=np.float64)

    def made_of(self, amounts: Floats) -> pd.DataFrame:
        mixes = copies(self.mixes, len(amounts))
        mixes[list(self.columns)] = amounts
        return mixes


def copies(mix: pd.DataFrame, count: int) -> pd.DataFrame:
    return mix.iloc[[0] * count].reset_index(drop=True)


def described(mixes: pd.DataFrame, predictor: Predictor) -> Description:
    return predictor.describe(imputed(mixes, predictor))


def imputed(mixes: pd.DataFrame, predictor: Predictor) -> pd.DataFrame:
    """Read mixes as `predict` will once they are printed. Any out of scope are left out."""
    return steps.impute(mixes, predictor.layout, predictor.preparation, Findings())


def in_users_words(mixes: pd.DataFrame, new: NewMixes) -> pd.DataFrame:
    """Give imputed variations of one mix its own texts again, such as "liquid" or a unit."""
    own, kinds = new.mixes.iloc[0], [fiber.kind for fiber in FIBERS]
    mixes = mixes[new.mixes.columns].copy()
    for name in new.mixes.select_dtypes(exclude="number"):
        if pd.notna(own[name]) or name not in kinds:  # A fibre's type may come from a header.
            mixes[name] = pd.Series(own[name], mixes.index, new.mixes[name].dtype)
    return mixes


def needs_a_fiber(column: str) -> str:
    return f"to vary {column}, give the mix a fibre: its type, length and diameter."
