"""The Slurm profile, on a real single-node Slurm."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from support import ROOT, project, require, small_tables

METRICS = "results/uhpc/tables/metrics.csv"


@pytest.mark.skipif(" " in sys.executable, reason="Snakemake does not quote it in a Slurm job")
def test_a_cluster_gives_the_local_metrics(tmp_path_factory):
    require(shutil.which("slurmctld") and os.geteuid() == 0, "root and Slurm's programs")
    local, cluster = (
        project(folder, {"uhpc": small_tables(folder)["uhpc"] | {"models": ["svr"]}})
        for folder in map(tmp_path_factory.mktemp, ("local", "cluster"))
    )
    local.run(METRICS)
    profile = ROOT / "profiles/slurm"
    impatient = [
        "--slurm-init-seconds-before-status-checks",
        "1",
        "--seconds-between-status-checks",
        "1",
    ]
    command = cluster.command(
        METRICS, "-p", "--profile", str(profile), "--slurm-status-command", "squeue", *impatient
    )
    done = subprocess.run(
        [profile / "sandbox.sh", *command],
        cwd=cluster.folder,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    assert done.stderr.count("has been submitted with SLURM jobid") >= 4
    pd.testing.assert_frame_equal(cluster.table("uhpc", "metrics"), local.table("uhpc", "metrics"))
