"""What a model was trained from, so that one which no longer matches its project is refused."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from mixlens.core.fingerprint import file_digest
from mixlens.core.settings.preparation import Preparation
from mixlens.core.settings.study import Study
from mixlens.errors import InputError
from mixlens.project.config import load_studies, read_config

MODEL_SETTINGS = {*Preparation.model_fields, "split", "new_lab", "seed", "simulated"}
RETRAIN = "Run `mixlens run` again, or name the old model's file with --model."


class Origin(BaseModel):
    """`config` is the file that defined the study, if one file did. `digests` are by path."""

    model_config = ConfigDict(frozen=True)

    study: str
    title: str = ""
    simulated: bool = False
    seed: int = 0
    config: str | None = None
    settings: dict[str, Any] = {}
    digests: dict[str, str] = {}

    @classmethod
    def of(cls, name: str, study: Study, config: object, digests: Mapping[str, str]) -> Self:
        return cls(
            study=name,
            title=study.title,
            simulated=study.simulated,
            seed=study.seed,
            config=None if config is None else str(config),
            settings=_model_settings(study),
            digests=dict(digests),
        )

    def files(self, project: Path) -> list[Path]:
        return [project / name for name in (*self.digests, self.config) if name]

    def check_is_current(self, project: Path) -> None:
        """Refuse if a file or a setting has changed since. It is fine for a file to be away."""
        for name, digest in self.digests.items():
            if (path := project / name).is_file() and file_digest(path) != digest:
                raise InputError(path, f"it has changed since the model was trained. {RETRAIN}")
        config = project / self.config if self.config else None
        if config and config.is_file() and (changes := self._changes_in(config)):
            raise InputError(config, f"{changes} since the model was trained. {RETRAIN}")

    def _changes_in(self, path: Path) -> str:
        study = configured_study(path, self.study)
        if study is None:
            return f"the study '{self.study}' has been renamed or removed"
        now, then = _model_settings(study), self.settings
        changed = [f"`{key}`" for key in sorted(now | then) if now.get(key) != then.get(key)]
        return f"{', '.join(changed)} of the study '{self.study}' has changed" if changed else ""


def configured_study(path: Path, name: str) -> Study | None:
    """Load one study alone, so that a fault in another does not stand in its way."""
    config = read_config(path)
    entries = config.get("studies")
    if not isinstance(entries, Mapping):
        return None
    own = {key: entry for key, entry in entries.items() if str(key) == name}
    return load_studies(config | {"studies": own}, path)[name] if own else None


def project_inputs(config: Path) -> list[Path]:
    """Return a config and the files of all its studies, which no command may write to."""
    studies = load_studies(read_config(config), config).values() if config.is_file() else ()
    names = (name for study in studies for name in (*study.data, study.materials))
    return [config, *(config.parent / name for name in names if name)]


def _model_settings(study: Study) -> dict[str, Any]:
    return study.model_dump(mode="json", include=MODEL_SETTINGS, exclude_defaults=True)
