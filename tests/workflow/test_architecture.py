"""The architecture page tells the truth."""

import re
import shutil

from support import ROOT, project, small_tables

PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
PACKAGE = ROOT / "scripts/mixlens"


def test_it_lists_every_folder():
    listed = set(re.findall(r"`([\w/]+)/`", PAGE))
    listed |= {name.partition("/")[0] for name in listed}
    folders = {path.parent.relative_to(PACKAGE) for path in PACKAGE.glob("*/**/__init__.py")}
    assert {path.as_posix() for path in folders if path.parts[:-1] != ("recipes",)} <= listed


def test_its_examples_run_in_a_folder_with_a_space_and_an_accent(tmp_path):
    clone = tmp_path / "Mes études"
    for name in ("rules", "scripts", "profiles"):
        shutil.copytree(ROOT / name, clone / name)
    examples = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGE, re.S))
    assert len(examples) == 4
    for path, code in examples.items():
        (clone / path).write_text(code, encoding="utf-8")
    rules = (ROOT / "Snakefile").read_text() + '\ninclude: "rules/resample.smk"\n'
    (clone / "Snakefile").write_text(rules)
    made = project(clone, {"uhpc": small_tables(clone)["uhpc"] | {"models": ["knn"]}}, clone)
    figure = "results/uhpc/figures/resampled_mean.png"
    made.run(figure, "results/uhpc/tables/tuning.csv")
    assert (clone / figure).read_bytes().startswith(b"\x89PNG")
    assert set(made.table("uhpc", "tuning")["model"]) == {"knn"}
    made.run(figure, "--report", "snakemake.html")
    assert "How well the rows fix the target" in (clone / "snakemake.html").read_text("utf-8")
