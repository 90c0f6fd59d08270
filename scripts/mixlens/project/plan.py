"""Which files a study has, and which files and settings each of them is made from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mixlens.core.fingerprint import file_digest
from mixlens.core.settings.study import Study
from mixlens.core.settings.style import FORMATS
from mixlens.fitting.choice import Choice, contenders
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.catalogue import Kind, Output, catalogue
from mixlens.project.ledger import Ledger
from mixlens.recipes import Recipe, get_recipe

DOWNLOADS = Path("data/downloads")
SUFFIXES: dict[Kind, tuple[str, ...]] = {"tables": ("csv",), "figures": FORMATS}
STUDY_STAGES = ("read", "findings", "mixes")


@dataclass(frozen=True)
class Plan:
    """One target of a study. A plan with no `property_name` also stands for the whole study."""

    name: str
    study: Study
    config: Path | None = None
    """The config file that defines the study, if one does so alone."""
    property_name: str = ""

    @property
    def key(self) -> str:
        """Its folder under results/ and logs/."""
        return f"{self.name}/{self.property_name}" if self.property_name else self.name

    @cached_property
    def recipe(self) -> Recipe:
        return get_recipe(self.study.recipe)

    @property
    def has_properties(self) -> bool:
        return any(self.recipe.property_names)

    @property
    def possible_parts(self) -> list["Plan"]:
        """A plan for each property that the recipe knows."""
        return [replace(self, property_name=name) for name in self.recipe.property_names]

    def setting(self, name: str) -> object:
        """Return the study's setting of that name, or else what the plan derives from them."""
        return getattr(self.study if hasattr(self.study, name) else self, name)

    @cached_property
    def input_digests(self) -> dict[str, str]:
        """By path, as the config has it. Dates would not do: a restored copy has an old one."""
        pinned = {DOWNLOADS / name: d.sha256 for name, d in self.study.downloads.items()}
        paths = {name: Path(name) for name in [*self.study.data, self.study.materials] if name}
        return {n: file_digest(p) if p.is_file() else pinned.get(p, "") for n, p in paths.items()}

    @property
    def data_digests(self) -> dict[str, str]:
        """By the file's name alone, for what is sent to others."""
        return {Path(path).name: digest for path, digest in self.input_digests.items()}

    @property
    def contenders(self) -> list[str]:
        return contenders(self.study.models)

    @property
    def explainable(self) -> list[str]:
        return [self.study.explain.model] if self.study.explain.model else self.contenders

    @property
    def tuned_models(self) -> list[str]:
        untunable = self.study.models if self.study.tuning.search == "none" else []
        return [m for m in self.study.models if m not in (*untunable, BASELINE, RECOMMENDED)]

    def choice(self, model: str) -> Choice:
        return Choice(model, self.recipe.setting, self.study.model_settings.get(model, {}))

    def choices(self, models: list[str]) -> list[Choice]:
        return [self.choice(model) for model in models]

    def fits(self, models: list[str], kind: str = "untuned") -> list[str]:
        return [self.stage(f"{kind}/{model}") for model in models]

    def stage(self, name: str) -> str:
        return f"results/{self.key}/stages/{name}.parquet"

    @cached_property
    def stages(self) -> dict[str, list[str]]:
        """The names that stand for several files, or for none in some studies."""
        schema = [f"results/{self.key}/stages/schema.json"]
        untuned = self.fits(list(dict.fromkeys([*self.study.models, BASELINE])))
        tuned = self.fits(self.tuned_models, "tuned")
        reruns = [self.stage("sensitivity")] if self.recipe.sensitivities else []
        return {
            **{name: [f"results/{self.name}/stages/{name}.parquet"] for name in STUDY_STAGES},
            "preparation": [f"results/{self.name}/stages/preparation.json"],
            "schema": schema,
            "data": [self.stage("features"), self.stage("folds"), *schema],
            "untuned": untuned,
            "tuned": tuned,
            "searches": self.fits(self.tuned_models, "searches"),
            "skipped": [self.stage("skipped")] if reruns else [],
            "predictions": [
                *untuned,
                *tuned,
                *reruns,
                *map(self.stage, ("informed", "formula_scores")),
            ],
            "trials": [self.stage("trials"), self.stage("trial_baselines")],
        }

    def files(self, name: str) -> list[str]:
        """Return the files behind a name that a table or figure asks for."""
        if name in self.stages:
            return self.stages[name]
        return [self.stage(f"tables/{name}" if name in catalogue("tables") else name)]

    def inputs(self, entry: Output) -> dict[str, list[str]]:
        return {name: self.files(name) for name in entry.needs}

    def outputs(self, kind: Kind) -> Mapping[str, Output]:
        return {name: entry for name, entry in catalogue(kind).items() if self._has(entry)}

    @property
    def table_files(self) -> list[str]:
        return [f"results/{self.key}/tables/{name}.csv" for name in self.outputs("tables")]

    def figure_files(self, *formats: str) -> list[str]:
        names = self.outputs("figures")
        return [f"results/{self.key}/figures/{name}.{end}" for name in names for end in formats]

    @property
    def earlier_files(self) -> list[str]:
        """The study's outputs that are there already, such as a figure once asked for as PDF."""
        ledger = Ledger(self.name)
        found = (path for path, entry in self._on_disk() if self._has(entry))
        return [path.as_posix() for path in found if not ledger.was_edited(path)]

    @property
    def standing_files(self) -> list[Path]:
        """The study's outputs, and others that were asked for and are newer than their stages."""
        return [
            path
            for path, entry in self._on_disk()
            if self._has(entry)
            or all(_is_current(path, files) for files in self.inputs(entry).values())
        ]

    def _on_disk(self) -> Iterator[tuple[Path, Output]]:
        for kind, suffixes in SUFFIXES.items():
            for path in Path("results", self.key, kind).glob("*.*"):
                if path.suffix[1:] in suffixes and path.stem in catalogue(kind):
                    yield path, catalogue(kind)[path.stem]

    def _has(self, entry: Output) -> bool:
        tables = catalogue("tables")
        read = [tables[name] for name in entry.needs if name in tables and name not in self.stages]
        has_files = all(map(self.files, entry.needs))
        return entry.suits(self.recipe) and has_files and all(map(self._has, read))


def _is_current(path: Path, inputs: list[str]) -> bool:
    made = path.stat().st_mtime
    return bool(inputs) and all(p.exists() and p.stat().st_mtime <= made for p in map(Path, inputs))
