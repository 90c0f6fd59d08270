"""Merge the audits of a study's properties, so that each finding stands once."""

import pandas as pd

from job import Job
from mixlens.sheet.export import to_csv


def main(job: Job, read: pd.DataFrame) -> None:
    parts = job.properties()
    audits = pd.concat(part.table("audit").assign(property=name) for name, part in parts.items())
    finding = [column for column in audits if column not in ("in_use", "property")]
    merged = audits.groupby(finding, dropna=False, sort=False, as_index=False).agg(
        in_use=("in_use", "any"), property=("property", lambda names: " ".join(names.unique()))
    )
    merged.loc[merged["property"] == " ".join(parts), "property"] = "all"
    position = pd.Index(read["row"]).get_indexer(pd.Index(merged["row"].astype(object)))
    job.save("csv", to_csv(merged.iloc[position.argsort(kind="stable")]))
