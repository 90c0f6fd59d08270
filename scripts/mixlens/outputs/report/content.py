"""What a report is made from: each property's data, tables and figures."""

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd
from PIL import Image

from mixlens.core.schema import Law, Schema
from mixlens.core.settings.study import Study
from mixlens.data.ages import sheet_rows
from mixlens.data.dataset import Dataset
from mixlens.outputs.catalogue import Section, catalogue
from mixlens.outputs.words import feature_label, in_sentence, number, result_label

LEADING_FIGURES = (
    "validations",
    "new_lab",
    "driver_evidence",
    "within_labs",
    "category_levels",
    "screening_limits",
    "paired_differences",
)
"""These open their sections, ahead of the figures that follow the papers."""


class Picture(NamedTuple):
    name: str
    section: Section
    caption: str
    warning: str
    png: bytes


@dataclass(frozen=True)
class Part:
    """One property's results. Any table may be absent, as most are from the first look."""

    data: Dataset
    tables: Mapping[str, pd.DataFrame]
    figures: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def read(cls, data: Dataset, tables: Iterable[Path], figures: Iterable[Path]) -> Self:
        return cls(
            data,
            {path.stem: pd.read_parquet(path) for path in tables},
            {path.stem: path.read_bytes() for path in figures},
        )

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @property
    def title(self) -> str:
        return result_label(self.schema)

    @property
    def is_ratio(self) -> bool:
        """Whether the target is a strength over that of a control."""
        return any(feature.law is Law.DOSE for feature in self.schema.inputs)

    @property
    def has_stacked_ages(self) -> bool:
        """Whether the sheet has ages side by side, so that one of its rows makes several."""
        rows = self.data.features.index
        return len(set(sheet_rows(rows))) < len(rows)

    @cached_property
    def labs(self) -> int:
        return int(self.data.features["source"].replace("", None).nunique())

    def table(self, name: str) -> pd.DataFrame:
        return self.tables.get(name, pd.DataFrame())

    def name_of(self, name: str) -> str:
        """Name a feature inside a sentence, without its symbol."""
        own = self.schema[name]
        return in_sentence(own.about if own.about not in ("", name) else feature_label(own))

    def amount(self, value: float) -> str:
        return f"{number(value)} {self.schema.target.unit}".strip()

    @cached_property
    def pictures(self) -> list[Picture]:
        """The figures that have something to show, with the notes that their files carry."""
        pictures = []
        for name in dict.fromkeys([*LEADING_FIGURES, *catalogue("figures")]):
            if name not in self.figures:
                continue
            entry, chunks = (
                catalogue("figures")[name],
                Image.open(io.BytesIO(self.figures[name])).info,
            )
            if "Comment" not in chunks:
                caption = f"{entry.caption} {chunks['Description']}".strip()
                pictures.append(
                    Picture(name, entry.section, caption, chunks["Warning"], self.figures[name])
                )
        return pictures


class Table(NamedTuple):
    """`key` tells a property's table from those of the same `name` that the others have."""

    key: str
    name: str
    caption: str
    rows: pd.DataFrame
    part: Part


@dataclass(frozen=True)
class Content:
    """A study's parts, by property. It is not `complete` while the rest is still being built."""

    name: str
    study: Study
    parts: Mapping[str, Part]
    data_digests: Mapping[str, str]
    complete: bool = True

    @property
    def first(self) -> Part:
        return next(iter(self.parts.values()))

    @cached_property
    def audit(self) -> pd.DataFrame:
        """The findings of all properties. Most are common to them, and stand here once."""
        audits = pd.concat(part.tables["audit"] for part in self.parts.values())
        return audits.drop_duplicates(ignore_index=True)

    @cached_property
    def rows_in_use(self) -> set[object]:
        return {row for part in self.parts.values() for row in part.data.features.index}

    @property
    def has_several(self) -> bool:
        return len(self.parts) > 1

    @property
    def subject(self) -> str:
        return self.study.title or ("Concrete mixes" if self.has_several else self.first.title)

    @property
    def title(self) -> str:
        return self.study.title or f"{self.name}: {self.subject}"

    @property
    def credit(self) -> str:
        return "Simulated data." if self.study.simulated else self.study.credit

    def marked(self, caption: str) -> str:
        return f"{caption} Simulated data." if self.study.simulated else caption

    def tables(self) -> Iterator[Table]:
        for prefix, part in self.parts.items():
            for name, entry in catalogue("tables").items():
                if name not in part.tables:
                    continue
                key = f"{prefix}-{name}" if prefix else name
                caption = f"{part.title}. {entry.caption}" if prefix else entry.caption
                yield Table(key, name, caption, part.tables[name], part)
