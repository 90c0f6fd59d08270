"""What a run says to its user."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mixlens.cli import main
from running.answers import ending
from running.messages import INTERRUPTED
from support import project, small_tables

AUDIT = """\
row,column,finding,action
,age_days,constant column,flagged
2,scm,control mix,left out
3,water,outlier,flagged
3,cement,outlier,flagged
9,water,outlier,flagged
"""


def mixlens_run(folder, *words, **environment):
    command = [sys.executable, "-m", "mixlens", "run", *words]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def folder(tmp_path):
    study = small_tables(tmp_path)["uhpc"]
    project(tmp_path, {"first": study, "second": study})
    return tmp_path


def test_help_fits_a_screen(capsys):
    assert main(["run", "--help"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


def test_the_ending_speaks_only_of_current_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary, audit = Path("results/s/stages/summary.json"), Path("results/s/tables/audit.csv")
    said = {"title": "[b]Ash", "simulated": True, "answers": ["R² 0.5"], "attention": ["row 3"]}
    for path, text in ((summary, json.dumps(said)), (audit, AUDIT)):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert [line.text.strip() for line in ending({summary, audit})] == [
        "s: [b]Ash (simulated data)",
        "R² 0.5",
        "Check: row 3",
        f"Open {Path('results/s/report.html')}",
    ]
    assert [line.text.strip() for line in ending({audit})] == [
        "s",
        "flagged: outlier (rows 3, 9)",
        "flagged: constant column (column age_days)",
        "left out: control mix (row 2)",
        f"Open {audit}",
    ]
    assert list(ending(set())) == []


def test_a_log_gets_plain_lines_and_a_terminal_gets_a_bar(folder):
    status, printed = mixlens_run(folder, "audit")
    assert status == 0
    assert "\x1b" not in printed
    assert "jobid" not in printed
    assert "filled: strain rate not stated (rows 2, 3, 4" in printed
    _, again = mixlens_run(folder, "audit")
    assert "Everything is up to date." in again
    assert "Open results/second/tables/audit.csv" in again
    _, drawn = mixlens_run(
        folder, "audit", "-F", TTY_COMPATIBLE="1", TTY_INTERACTIVE="1", TERM="xterm"
    )
    assert "━" in drawn
    assert "steps done" not in drawn
    assert "jobid" in mixlens_run(folder, "audit", "-F", "-p", "-j", "1")[1]


def test_a_problem_in_the_data_is_said_once(folder):
    study = small_tables(folder)["uhpc"] | {"data": "mixes {final}.csv"}
    project(folder, {"first": study, "second": study})
    text = (folder / "uhpc.csv").read_text()
    (folder / study["data"]).write_text(text.replace("M3,", "M3,about ", 1))
    status, printed = mixlens_run(folder, "audit")
    assert status == 1
    assert printed.count("row 4, column C (cement)") == 1
    assert not any(word in printed for word in ("Error", "Exception", "Traceback"))


def test_ctrl_c_leaves_one_line(folder):
    command = [sys.executable, "-m", "mixlens", "run", "audit", "-c", "1"]
    with subprocess.Popen(
        command, cwd=folder, start_new_session=True, stderr=subprocess.PIPE, text=True
    ) as run:
        while run.poll() is None and not [*folder.glob("logs/*/prepare.log")]:
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate()[1].strip() == INTERRUPTED
    assert run.returncode == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cores", "two"], "must be integer"),
        (["--configfile", "other.yaml"], "other.yaml: there is none here"),
        (["report"], "That is a step, and no target"),
    ],
)
def test_a_wrong_argument_gets_one_line(folder, words, message):
    status, printed = mixlens_run(folder, *words)
    assert (status, len(printed.strip().splitlines())) == (1, 1)
    assert message in printed
