"""Which files a study has, and which files and settings each of them is made from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic_core import to_json

from mixlens.core.fingerprint import file_digest
from mixlens.core.settings.study import Study
from mixlens.fitting.choice import Choice
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.catalogue import Kind, Output, catalogue
from mixlens.recipes import Recipe, get_recipe

DOWNLOADS = Path("data/downloads")
SUFFIXES: dict[Kind, tuple[str, ...]] = {"tables": (".csv",), "figures": (".png", ".pdf", ".svg")}
SINGLE_STAGES = ("read", "findings", "shap", "curves", "interactions", "front", "formula_rows")


@dataclass(frozen=True)
class Plan:
    name: str
    study: Study

    @cached_property
    def recipe(self) -> Recipe:
        return get_recipe(self.study.recipe)

    @property
    def rules_modules(self) -> list[str]:
        """The modules that reading this study loads by name."""
        importer = [f"mixlens.data.importers.{self.study.importer}"] if self.study.importer else []
        return [f"mixlens.recipes.{self.recipe.name}.rules", *importer]

    @cached_property
    def data_digests(self) -> dict[str, str]:
        """Content, not dates, tells a changed file: a restored copy is older than its results."""
        pinned = {DOWNLOADS / name: d.sha256 for name, d in self.study.downloads.items()}
        paths = map(Path, self.study.data)
        return {p.name: file_digest(p) if p.is_file() else pinned.get(p, "") for p in paths}

    @property
    def contenders(self) -> list[str]:
        """The models among which "the best" is chosen: the paper's, if the study has any."""
        own = [name for name in self.study.models if name != BASELINE]
        others = [name for name in own if name != RECOMMENDED]
        return [name for name in own if name in self.recipe.models] or others or own

    @property
    def explainable(self) -> list[str]:
        return [self.study.explain.model] if self.study.explain.model else self.contenders

    @property
    def tuned_models(self) -> list[str]:
        untunable = self.study.models if self.study.tuning.search == "none" else []
        return [m for m in self.study.models if m not in (*untunable, BASELINE, RECOMMENDED)]

    def choice(self, model: str) -> Choice:
        return Choice(model, self.recipe.setting, self.study.model_settings.get(model, {}))

    def fits(self, models: list[str], kind: str = "untuned") -> list[str]:
        return [self.stage(f"{kind}/{model}") for model in models]

    def stage(self, name: str) -> str:
        return f"results/{self.name}/stages/{name}.parquet"

    @cached_property
    def stages(self) -> dict[str, list[str]]:
        """The files behind each name that a table or figure may ask for."""
        schema = [f"results/{self.name}/stages/schema.json"]
        untuned = self.fits(list(dict.fromkeys([*self.study.models, BASELINE])))
        tuned = self.fits(self.tuned_models, "tuned")
        reruns = [self.stage("sensitivity")] if self.recipe.sensitivities else []
        return {
            "schema": schema,
            "data": [self.stage("features"), self.stage("folds"), *schema],
            **{name: [self.stage(name)] for name in SINGLE_STAGES},
            "untuned": untuned,
            "tuned": tuned,
            "searches": self.fits(self.tuned_models, "searches"),
            "skipped": [self.stage("skipped")] if reruns else [],
            "predictions": [*untuned, *tuned, *reruns],
            "trials": [self.stage("trials"), self.stage("trial_baselines")],
        }

    def inputs(self, entry: Output) -> dict[str, list[str]]:
        return {n: self.stages.get(n, [self.stage(f"tables/{n}")]) for n in entry.needs}

    def settings(self, *names: str, **others: object) -> str:
        """Return only what a job reads, so that other settings can change without rerunning it."""
        return to_json({name: getattr(self.study, name) for name in names} | others).decode()

    def outputs(self, kind: Kind) -> Mapping[str, Output]:
        return {name: entry for name, entry in catalogue(kind).items() if self._has(entry)}

    def figure_files(self, *formats: str) -> list[str]:
        names = self.outputs("figures")
        return [f"results/{self.name}/figures/{name}.{end}" for name in names for end in formats]

    @property
    def earlier_files(self) -> list[str]:
        """The study's outputs that are there already, such as a figure once asked for as PDF."""
        return [str(path) for path, entry in self._on_disk() if self._has(entry)]

    @property
    def outdated_files(self) -> list[Path]:
        """Files that are not among the study's outputs, and that its stages have left behind."""
        return [
            path
            for path, entry in self._on_disk()
            if not self._has(entry)
            and not all(_is_current(path, files) for files in self.inputs(entry).values())
        ]

    def _on_disk(self) -> Iterator[tuple[Path, Output]]:
        for kind, suffixes in SUFFIXES.items():
            for path in Path("results", self.name, kind).glob("*.*"):
                if path.suffix in suffixes and path.stem in catalogue(kind):
                    yield path, catalogue(kind)[path.stem]

    def _has(self, entry: Output) -> bool:
        return (not entry.recipes or self.recipe.name in entry.recipes) and all(
            self.stages[name] if name in self.stages else self._has(catalogue("tables")[name])
            for name in entry.needs
        )


def _is_current(path: Path, inputs: list[str]) -> bool:
    made = path.stat().st_mtime
    return bool(inputs) and all(p.exists() and p.stat().st_mtime <= made for p in map(Path, inputs))
