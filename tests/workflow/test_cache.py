"""Only changed stages rerun, and every changed stage does. All of this runs on the real DAG."""

import copy
import os
import re
import shutil
import signal
import subprocess
import time
from importlib.metadata import packages_distributions

import pandas as pd
import pytest

from mixlens.core.fingerprint import library_versions
from support import ROOT, Project, project, small_tables

METRICS = "results/uhpc/tables/metrics.csv"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A copy of the workflow that has built everything for a small study, and a second's folds."""
    folder = tmp_path_factory.mktemp("built")
    for name in ("rules", "scripts", "profiles"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    studies = small_tables(folder)
    made = project(folder, studies, folder)
    made.run(*TARGETS)
    return made, studies


TARGETS = ("results/ash/report.html", METRICS)


@pytest.fixture
def after(built):
    """Return the jobs that would rerun after a change, which is then undone."""
    made, studies = built

    def pending(file=None, text="\n# changed\n", env=None, **settings):
        changed = copy.deepcopy(studies)
        changed["ash"] |= settings
        made.configure(changed)
        path = made.folder / (file or "config.yaml")
        content, stat = path.read_bytes(), path.stat()
        try:
            path.write_bytes(content + text.encode())
            os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))  # Dates must not be needed.
            return made.pending(*TARGETS, env=env)
        finally:
            path.write_bytes(content)
            os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
            made.configure(studies)

    return pending


def computing(jobs):
    shown = ("tables", "figures", "first", "first_look", "report")
    return {job for job in jobs if job.split("/")[1] not in shown}


def every_job(made, study):
    logs = made.folder / "logs"
    return {str(log.relative_to(logs))[:-4] for log in (logs / study).rglob("*.log")}


SUMMARIES = {
    f"ash/{name}"
    for name in ("explain", "interactions", "informed", "sensitivity", "trial_baselines")
}
PAGES = {"ash/first_look", "ash/report"}


def test_nothing_changed(after):
    assert after() == set()


def test_a_value_in_the_data(after, built):
    assert after("ash.csv", "Simulated lab 99\n") == every_job(built[0], "ash")


def test_one_models_settings(after):
    jobs = after(model_settings={"svr": {"C": 3}})
    assert computing(jobs) == {"ash/fit/svr", *SUMMARIES}
    assert "ash/tables/metrics" in jobs
    assert not {"ash/tables/screening", "ash/tables/formula"} & jobs


def test_one_more_model(after):
    assert computing(after(models=["svr", "lightgbm", "brr"])) == {"ash/fit/brr", *SUMMARIES}


def test_figure_style_and_plotting_code(after, built):
    figures = {job for job in every_job(built[0], "ash") if "/figures/" in job}
    assert after(figures={"dpi": 70}) == {*figures, *PAGES}
    assert after("scripts/mixlens/outputs/figures/style.py") == {*figures, "ash/report"}
    own = {"ash/figures/new_lab.png", "ash/report"}
    assert after("scripts/mixlens/outputs/figures/new_lab.py") == own


def test_screening_thresholds(after):
    jobs = after(screening={"reducing_below": 0.95})
    assert {job for job in jobs if "screening" not in job and "response" not in job} == PAGES
    assert {"ash/tables/screening", "ash/figures/response_high.png"} <= jobs


def test_an_imported_module(after):
    assert computing(after("scripts/mixlens/labs/assessment.py")) == {
        "ash/recommend",
        "ash/replay",
        "ash/trial_baselines",
    }
    assert computing(after("scripts/mixlens/fitting/tuning/proposals.py")) == {
        f"uhpc/{rule}/{model}" for rule in ("tune", "fit_tuned") for model in ("brr", "svr")
    }


def test_a_librarys_version(after, tmp_path):
    (tmp_path / "lightgbm-99.dist-info").mkdir()
    (tmp_path / "lightgbm-99.dist-info/METADATA").write_text("Name: lightgbm\nVersion: 99\n")
    assert computing(after(env={"PYTHONPATH": str(tmp_path)})) == {"ash/fit/lightgbm", *SUMMARIES}


def test_one_figure_needs_only_its_own_stages(tmp_path):
    made = project(tmp_path, small_tables(tmp_path))
    start, reading = {"uhpc/prepare", "uhpc/split"}, {"prepare", "publish", "split"}
    assert computing(made.pending("results/uhpc/figures/pearson_heatmap.pdf")) == start
    explained = start | {"uhpc/fit/brr", "uhpc/fit/svr", "uhpc/explain"}
    assert computing(made.pending("results/uhpc/figures/shap_beeswarm.svg")) == explained
    assert {job.split("/")[1] for job in computing(made.pending("audit"))} == reading
    assert not {"uhpc/explain", "uhpc/recommend"} & made.pending(METRICS)


def test_the_first_look_is_built_before_the_other_models(built):
    stages = built[0].folder / "results/ash/stages"
    first_look = (stages.parent / "first_look.html").stat().st_mtime
    assert first_look < (stages / "shap.parquet").stat().st_mtime


def test_the_architecture_page_names_the_stages_columns(built):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| (`.*) \|.*\| (`.*) \|$", page, re.M)
    assert len(lines) > 10
    for stages, columns in lines:
        for stage in re.findall(r"`(.+?)`", stages):
            file = next(built[0].folder.glob(f"results/*/stages/{stage}.parquet"))
            assert set(re.findall(r"`(.+?)`", columns)) <= set(pd.read_parquet(file)), stage


def test_a_config_file_brings_only_its_own_studies(built):
    made, _ = built
    (made.folder / "mine.yaml").write_text("studies: {mine: {recipe: uhpc, data: uhpc.csv}}")
    assert {job.split("/")[0] for job in made.pending("--configfile", "mine.yaml")} == {"mine"}


def test_a_killed_run_resumes_on_one_core_to_the_same_results(built, tmp_path):
    made = project(tmp_path, small_tables(tmp_path))
    command = made.command(METRICS, cores=8)
    with subprocess.Popen(
        command, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None and not (tmp_path / "logs/uhpc/tune/svr.log").exists():
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
    half = tmp_path / "results/uhpc/stages/searches/svr.parquet"
    half.write_bytes(b"PAR1 and no more")
    made.run(METRICS, cores=1)
    pd.testing.assert_frame_equal(made.table("uhpc", "metrics"), built[0].table("uhpc", "metrics"))


def test_a_failed_model_does_not_lose_the_others(tmp_path):
    studies = small_tables(tmp_path)
    studies["uhpc"] |= {"tuning": {"search": "none"}}
    untuned = tmp_path / "results/uhpc/stages/untuned"
    (untuned / ".brr.parquet.part").mkdir(parents=True)  # So that this job cannot write.
    printed = project(tmp_path, studies).run(METRICS, fails=True)
    assert "uhpc fit brr failed. IsADirectoryError" in printed
    assert "See logs/uhpc/fit/brr.log." in printed
    assert {path.stem for path in untuned.glob("*.parquet")} == {"svr", "mean"}


def test_bad_input_reaches_the_terminal_and_leaves_results_intact(built, tmp_path):
    folder = tmp_path / "copy"
    shutil.copytree(built[0].folder, folder)
    made = Project(folder, folder)

    def results():
        return {path: path.read_bytes() for path in (folder / "results").rglob("*.*")}

    before, data = results(), folder / "uhpc.csv"
    data.write_text(data.read_text().replace("M3,", "M3,about ", 2))
    for _ in range(2):  # The second run must not take the old results for current.
        printed = made.run(METRICS, fails=True)
        assert "row 4, column C (cement)" in printed
        assert "row 14, column C (cement)" in printed
        assert "Traceback" not in printed
    assert results() == before


def test_every_imported_library_has_a_version_to_watch():
    files = [*(ROOT / "scripts").rglob("*.py")]
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    names = {
        m[1] for line in lines if (m := re.match(r" *(?:from|import) (\w+)[\w. ,]*\(?$", line))
    }
    owners = packages_distributions()
    watched = {name.lower().replace("_", "-") for name in library_versions(files)}
    for name in names & set(owners) - {"mixlens"}:
        assert watched & {owner.lower().replace("_", "-") for owner in owners[name]}, name
