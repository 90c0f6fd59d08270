"""One page that works offline, and one workbook."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import jinja2
import pandas as pd
import yaml
from PIL import Image

from mixlens import __version__
from mixlens.core.fingerprint import DISTRIBUTIONS
from mixlens.core.schema import Schema
from mixlens.core.settings.study import Study
from mixlens.outputs.catalogue import SECTIONS, Output
from mixlens.outputs.report.answers import Answers, number
from mixlens.outputs.report.workbook import to_workbook
from mixlens.recipes import get_recipe

ROWS_SHOWN = 120
LIBRARIES = "snakemake pandas scikit-learn scikit-optimize catboost lightgbm xgboost shap pyoperon"
PIXELS_PER_INCH = 125


@dataclass(frozen=True)
class Report:
    name: str
    study: Study
    schema: Schema
    tables: dict[str, pd.DataFrame]
    figures: dict[str, bytes]
    captions: dict[str, list[Output]]
    data_digests: dict[str, str]

    def html(self) -> str:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        )
        environment.filters |= {"cell": _cell, "picture": _picture}
        return environment.get_template("page.html").render(
            vars(self),
            recipe=get_recipe(self.study.recipe),
            answers=Answers(self.tables, self.schema).by_question(),
            sections=[s for s in SECTIONS if any(e.section == s for e in self.captions["tables"])],
            rows_shown=ROWS_SHOWN,
            versions={"mixlens": __version__} | dict(_versions()),
            settings=yaml.safe_dump(
                self._settings(), sort_keys=False, allow_unicode=True, default_flow_style=None
            ),
        )

    def workbook(self) -> bytes:
        credit = "Simulated data." if self.study.simulated else self.study.credit
        contents = [(entry.name, entry.caption) for entry in self.captions["tables"]]
        index = pd.DataFrame([("(data)", credit), *contents], columns=["sheet", "caption"])
        return to_workbook({"contents": index} | self.tables)

    def _settings(self) -> dict[str, object]:
        """The page is sent to others, so it names the data's file but not its folder."""
        return self.study.model_dump(mode="json") | {"data": list(self.data_digests)}


def _versions() -> Iterator[tuple[str, str]]:
    for library in LIBRARIES.split():
        for name in DISTRIBUTIONS.get(library, (library,)):
            yield from ((name, found.version) for found in metadata.distributions(name=name))


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else number(value)
    return str(value)


def _picture(png: bytes) -> dict[str, object]:
    with Image.open(io.BytesIO(png)) as image:
        return {
            "note": image.info.get("Description", ""),
            "empty": "Warning" in image.info,
            "width": round(image.width / image.info["dpi"][0] * PIXELS_PER_INCH),
            "base64": base64.b64encode(png).decode(),
        }
