"""Tables about the data."""

import numpy as np
import pandas as pd

from mixlens.core.findings import Action
from mixlens.core.schema import NOT_STATED, Feature
from mixlens.core.settings.preparation import Auditing, Preparation
from mixlens.data import audit as checks
from mixlens.data.dataset import Dataset
from mixlens.outputs.catalogue import output


@output("Data")
def audit(
    read: pd.DataFrame,
    findings: pd.DataFrame,
    data: Dataset,
    preparation: Preparation,
    audit: Auditing,
) -> pd.DataFrame:
    """Each value that was filled, changed or flagged, and each row that was left out.
    Rows are numbered as in the spreadsheet, and findings about whole columns come first."""
    read = read.set_index("row")
    flags = checks.audit(read, data, preparation, audit)
    table = pd.concat([findings, flags], ignore_index=True)
    position = read.index.get_indexer(pd.Index(table["row"].astype(object)))
    left_out = findings.loc[findings["action"] == Action.LEFT_OUT, "row"]
    table["in_use"] = table["row"].notna() & ~table["row"].isin(left_out)
    return table.iloc[position.argsort(kind="stable")]


@output("Data")
def rows(read: pd.DataFrame, findings: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """What became of the rows. Those read are those used plus those left out."""
    left_out = findings.loc[findings["action"] == Action.LEFT_OUT, "finding"].value_counts()
    counts = {"read": len(read), "used": len(data.features)}
    counts |= {f"left out: {reason}": count for reason, count in left_out.items()}
    return pd.DataFrame(counts.items(), columns=["fate", "rows"])


@output("Data")
def features(data: Dataset) -> pd.DataFrame:
    """The inputs and the target, with their ranges and gaps before any learned imputation."""
    schema = data.schema
    roles = {"input": schema.inputs, "extra input": schema.extras, "target": (schema.target,)}
    described = [
        {"feature": f.name, "role": role, "name": f.about, "unit": f.unit} | _spread(f, data)
        for role, members in (roles | {"absent": schema.absent}).items()
        for f in members
    ]
    table = pd.DataFrame(described)
    return table[sorted(table, key=lambda column: column in ("mean", "sd"))]


@output("Data")
def correlations(data: Dataset, audit: Auditing) -> pd.DataFrame:
    """Pearson and Spearman correlations of the numeric inputs and the target, over all rows."""
    numbers = data.features[[*data.schema.input_names, data.schema.target.name]].select_dtypes(
        float
    )
    numbers = numbers.loc[:, numbers.nunique() > 1]
    first, second = np.triu_indices(numbers.shape[1], 1)
    table = pd.DataFrame({"feature": numbers.columns[first], "partner": numbers.columns[second]})
    for method in ("pearson", "spearman"):
        table[method] = numbers.corr(method).to_numpy()[first, second]
        table[f"{method}_strong"] = table[method].abs() > audit.correlation
    return table


def _spread(feature: Feature, data: Dataset) -> dict[str, object]:
    if feature.name not in data.features:
        return {"missing_pct": 100.0}
    values = data.features[feature.name]
    if feature.categorical:
        levels = ", ".join(sorted(values.unique()))
        return {"levels": levels, "missing_pct": 100 * (values == NOT_STATED).mean()}
    summary = values.agg(["min", "median", "max"]).to_dict()
    missing = 100 * values.isna().mean()
    return {**summary, "missing_pct": missing, "mean": values.mean(), "sd": values.std()}
