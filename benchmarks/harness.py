"""Running the workflow in a scratch folder, for the benchmarks."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import yaml

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SCRATCH = ROOT / "results" / ".benchmark"
BUILT_IN = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))["studies"]
POLL_SECONDS = 0.02
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    """`megabytes` is the most that any one process held. `appeared` is in seconds too."""

    seconds: float
    printed: str
    megabytes: float
    appeared: float


def project(name: str, studies: dict[str, dict[str, object]], keep: bool = False) -> Path:
    """Make a folder for these studies. With `keep`, work that is up to date is not redone."""
    folder = SCRATCH / name
    if not keep:
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "data", folder / "data", dirs_exist_ok=True)
    copy_data(folder / "data")
    (folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}), encoding="utf-8")
    return folder


def copy_data(data: Path) -> None:
    """Put the real data where a download would, if they are at hand."""
    (data / "downloads").mkdir(parents=True, exist_ok=True)
    for path in (*(ROOT / "data/downloads").glob("*"), *(SHARED / "data").glob("*")):
        if not (data / "downloads" / path.name).exists():
            shutil.copyfile(path, data / "downloads" / path.name)


def timed(folder: Path, *words: object, awaiting: str | None = None) -> Run:
    """Run a command. `awaiting` names a file whose first appearance is timed too."""
    start, appeared = time.perf_counter(), float("nan")
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen([*map(str, words)], cwd=folder, stdout=out, stderr=errors)
        # Unlike `poll`, this gives the peak memory of the process and of all that it waited for.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if awaiting and (folder / awaiting).exists():
                awaiting, appeared = None, time.perf_counter() - start
            time.sleep(POLL_SECONDS)
        seconds, (_, status, usage) = time.perf_counter() - start, ended
        process.returncode = os.waitstatus_to_exitcode(status)
        for file in (out, errors):
            file.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, words))}\n{out.read()[-2000:]}{errors.read()[-5000:]}")
        return Run(seconds, out.read(), usage.ru_maxrss * MAXRSS_BYTES / 1e6, appeared)


def mixlens(folder: Path, *words: object, awaiting: str | None = None) -> Run:
    return timed(folder, sys.executable, "-m", "mixlens", *words, awaiting=awaiting)


def build(folder: Path, *targets: str, awaiting: str | None = None) -> Run:
    return mixlens(folder, "run", *targets, "--cores", 2, awaiting=awaiting)
