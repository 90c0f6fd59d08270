"""The files of a new project folder. None is ever overwritten."""

from pathlib import Path

from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError

ALWAYS = ("data/templates/*", "profiles/slurm/config.yaml")
DEMOS = ("config.yaml", "data/*_demo.csv")


def create_project(
    folder: Path, workflow: Path, data: Path | None, reading: Reading, recipe: str | None = None
) -> list[str]:
    """Write what the folder lacks, and return an account of it."""
    shipped = (
        path
        for pattern in (*ALWAYS, *(() if data else DEMOS))
        for path in sorted(workflow.glob(pattern))
    )
    files = {path.relative_to(workflow): path.read_bytes() for path in shipped}
    summary: list[str] = []
    step = "run `mixlens run`"
    if data:
        from mixlens.project.draft.study import draft_config  # A plain `init` needs no pandas.

        if (folder / "config.yaml").exists():
            raise InputError(folder / "config.yaml", "it exists already. Choose a new folder.")
        config, summary = draft_config(data, folder, reading, recipe)
        files[Path("config.yaml")] = config.encode()
        if "# CHECK" in config:
            step = f"look at the lines marked CHECK in config.yaml, then {step}"
    account = [_write_new(folder / name, content) for name, content in files.items()]
    return [*account, *summary, f"Next, in {folder}: {step}."]


def _write_new(path: Path, content: bytes) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return f"kept  {path}"
    return f"wrote {path}"
