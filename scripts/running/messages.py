"""What Snakemake's process and a worker tell each other."""

from pathlib import Path
from typing import NamedTuple


class Order(NamedTuple):
    """One job. `inputs` and `outputs` hold the files under their names in its rule."""

    script: str
    settings: dict[str, object]
    inputs: dict[str, list[Path]]
    outputs: dict[str, Path]
    log: Path


class Done(NamedTuple):
    failure: str = ""
    """Empty if the job succeeded."""
    is_users: bool = False
    """Whether the failure is a problem in the user's files, and says all there is to say."""
