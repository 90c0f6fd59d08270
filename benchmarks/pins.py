"""Check that the pins resolve to wheels on other systems: python benchmarks/pins.py

pip judges a requirement's markers by the machine that it runs on, so they are judged here.
"""

import subprocess
import sys
import tempfile

from harness import ROOT
from packaging.requirements import Requirement

MANYLINUX = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 35))]
SYSTEMS = {
    "Windows": ("win32", ["win_amd64"]),
    "Apple silicon": ("darwin", ["macosx_14_0_arm64"]),
    "Arm Linux": ("linux", [f"{tag}_aarch64" for tag in MANYLINUX]),
}
PYTHONS = ("3.11", "3.12", "3.13")
ONLY_AS_SOURCE = {"connection-pool"}
"""Pure Python, so pip builds it anywhere."""


def pins(platform: str, python: str) -> list[str]:
    text = "\n".join((ROOT / "envs" / name).read_text() for name in ("requirements.txt", "app.txt"))
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    environment = {"sys_platform": platform, "python_version": python}
    return [
        f"{pin.name}{pin.specifier}"
        for pin in map(Requirement, filter(None, lines))
        if pin.name not in ONLY_AS_SOURCE and (not pin.marker or pin.marker.evaluate(environment))
    ]


def why_unresolved(platform: str, tags: list[str], python: str) -> str:
    with tempfile.TemporaryDirectory() as target:
        options = ["--dry-run", "--quiet", "--no-deps", "--only-binary=:all:", f"--target={target}"]
        options += [f"--python-version={python}", *(f"--platform={tag}" for tag in tags)]
        command = [sys.executable, "-m", "pip", "install", *options, *pins(platform, python)]
        done = subprocess.run(command, capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR: No")]
    return " ".join(errors or [done.stderr]) if done.returncode else ""


if __name__ == "__main__":
    failed = False
    for name, system in SYSTEMS.items():
        for version in PYTHONS:
            problem = why_unresolved(*system, version)
            print(f"{name}, Python {version}: {problem or 'every pin has a wheel'}", flush=True)
            failed |= bool(problem)
    sys.exit(failed)
