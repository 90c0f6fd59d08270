"""One page that works offline: the answers, then the evidence, then the methods and tables."""

import base64
import io
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import jinja2
import yaml
from PIL import Image

from mixlens import __version__
from mixlens.core.fingerprint import DISTRIBUTIONS
from mixlens.outputs.catalogue import Section
from mixlens.outputs.report.answers import Answer, attention
from mixlens.outputs.report.answers.drivers import what_holds
from mixlens.outputs.report.answers.first_screen import answers, overview
from mixlens.outputs.report.audit import audit_tables
from mixlens.outputs.report.content import Content, Part, Picture
from mixlens.outputs.report.methods import methods
from mixlens.outputs.report.printed import files_only, printed_tables
from mixlens.outputs.report.terms import terms_in

TITLES: dict[Section, str] = {
    "New lab": "How wrong it will be",
    "Explanation": "What drives the result",
    "Screening": "How much cement can be replaced",
    "Models": "How the models compare",
    "Formula": "A formula",
    "Replays": "Choosing mixes to cast",
    "Data": "The data",
}
LIBRARIES = "snakemake pandas scikit-learn scikit-optimize catboost lightgbm xgboost shap"
PAGE_DPI = 150
SCREEN_PIXELS_PER_INCH = 120


class Evidence(NamedTuple):
    section: Section
    lines: list[str]
    pictures: list[Picture]


class Chapter(NamedTuple):
    """What the page says of one property."""

    key: str
    part: Part
    answers: list[Answer]
    evidence: list[Evidence]


def html(content: Content) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"inline": _inline, "what_holds": what_holds}
    data = attention.data(content)
    chapters = [
        _chapter(key, part, [] if content.has_several else [data])
        for key, part in content.parts.items()
    ]
    paragraphs = methods(content)
    tables = [*printed_tables(content), *audit_tables(content)]
    return environment.get_template("page.html").render(
        content=content,
        alarms=attention.alarms(content),
        figure_warnings=attention.figure_warnings(content),
        overview=overview(content),
        chapters=chapters,
        data=data,
        titles=TITLES,
        methods=paragraphs,
        tables=tables,
        files_only=files_only(content),
        terms=terms_in(
            repr([content.title, paragraphs, tables, [*map(_words, chapters)]]), content
        ),
        versions={"mixlens": __version__} | dict(_versions()),
        settings=_settings(content),
    )


def _chapter(key: str, part: Part, further: list[Answer]) -> Chapter:
    own, evidence = [*answers(part), *further], []
    for section in TITLES:
        lines = [line for answer in own if answer.section == section for line in answer.evidence]
        pictures = [picture for picture in part.pictures if picture.section == section]
        if lines or pictures:
            evidence.append(Evidence(section, lines, pictures))
    return Chapter(key, part, own, evidence)


def _words(chapter: Chapter) -> list[object]:
    return [chapter.answers, [picture.caption for picture in chapter.part.pictures]]


def _settings(content: Content) -> str:
    """The page is sent to others, so it names the study's files but not their folders."""
    study = content.study
    settings = study.model_dump(mode="json") | {
        "data": [Path(file).name for file in study.data],
        "materials": study.materials and Path(study.materials).name,
    }
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _versions() -> Iterator[tuple[str, str]]:
    for library in LIBRARIES.split():
        for name in DISTRIBUTIONS.get(library, (library,)):
            yield from ((name, found.version) for found in metadata.distributions(name=name))


def _inline(png: bytes) -> dict[str, object]:
    """Shrink a figure to a sixth of its file's size, so that the page can be sent by e-mail."""
    image = Image.open(io.BytesIO(png))
    dpi, smaller = image.info["dpi"][0], io.BytesIO()
    reduced = image.reduce(max(1, round(dpi / PAGE_DPI)))
    reduced.quantize(method=Image.Quantize.FASTOCTREE).save(smaller, "png")
    return {
        "width": round(image.width / dpi * SCREEN_PIXELS_PER_INCH),
        "base64": base64.b64encode(smaller.getvalue()).decode(),
    }
