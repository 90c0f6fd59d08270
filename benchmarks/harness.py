"""Running the workflow in a scratch folder, for the benchmarks."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SCRATCH = ROOT / "results" / ".benchmark"
BUILT_IN = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))["studies"]


def project(name: str, studies: dict[str, dict[str, object]], keep: bool = False) -> Path:
    """Make a folder for these studies. With `keep`, work that is up to date is not redone."""
    folder = SCRATCH / name
    if not keep:
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "data", folder / "data", dirs_exist_ok=True)
    if (SHARED / "data").is_dir():
        (folder / "data/downloads").mkdir(exist_ok=True)
        for path in (SHARED / "data").iterdir():
            if not (folder / "data/downloads" / path.name).exists():
                shutil.copyfile(path, folder / "data/downloads" / path.name)
    (folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}), encoding="utf-8")
    return folder


def python(folder: Path, *words: object) -> tuple[float, str]:
    """Return the seconds that a command took, and what it printed."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-5000:])
    return time.perf_counter() - start, done.stdout


def mixlens(folder: Path, *words: object) -> float:
    return python(folder, "-m", "mixlens", *words)[0]


def build(folder: Path, *targets: str) -> float:
    return mixlens(folder, "run", *targets, "--cores", 2)
