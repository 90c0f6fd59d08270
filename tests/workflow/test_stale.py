"""No result outlives its data, and no file of the user's is lost."""

import os
import shutil

import pytest

from support import UHPC_DEMO, Project, cells, project, small_tables

ROWS = "results/uhpc/tables/rows.csv"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    studies = {"uhpc": small_tables(folder)["uhpc"] | {"models": ["brr"]}}
    large = cells(UHPC_DEMO, 69).assign(notes="word " * 4000)
    large.to_csv(folder / "uhpc.csv", index=False)  # Snakemake judges over 1 MB by the date.
    project(folder, studies).run(ROWS, "results/uhpc/tables/features.csv")
    return folder, studies


@pytest.fixture
def made(original, tmp_path):
    shutil.copytree(original[0], tmp_path / "copy")
    return Project(tmp_path / "copy")


def rows_used(made):
    return made.table("uhpc", "rows").set_index("fate")["rows"]["used"]


def test_touching_a_large_file_reruns_nothing(made):
    (made.folder / "uhpc.csv").touch()
    assert made.pending(ROWS) == set()


def test_a_copy_without_snakemakes_records_is_rebuilt(made, original):
    shutil.rmtree(made.folder / ".snakemake")
    fewer = {"exclude": [{"rows": "2-4", "reason": "a test"}]}
    made.configure({"uhpc": original[1]["uhpc"] | fewer})
    before = rows_used(made)
    made.run(ROWS)
    assert rows_used(made) == before - 3
    assert "uhpc/tables/features" in made.pending("results/uhpc/tables/features.csv")


def test_data_edited_after_planning_leave_no_result(made):
    data, before = made.folder / "uhpc.csv", rows_used(made)
    content, dates = data.read_bytes(), data.stat()
    editor = made.folder / "Snakefile"
    editor.write_text(
        f"include: {str(made.workflow / 'Snakefile')!r}\n"
        "onstart:\n"
        "    lines = Path('uhpc.csv').read_text().splitlines(keepends=True)\n"
        "    Path('uhpc.csv').write_text(''.join(lines[:1] + lines[6:]))\n"
    )
    printed = Project(made.folder, made.folder).run(ROWS, "-F", "--force-use-threads", fails=True)
    assert "uhpc.csv: it changed after the run had begun" in printed
    data.write_bytes(content)
    os.utime(data, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    made.run(ROWS)
    assert rows_used(made) == before


def test_only_what_mixlens_wrote_is_removed(made, original):
    tables = made.folder / "results/uhpc/tables"
    made.run(*(f"results/uhpc/tables/{name}.csv" for name in ("tuning", "search_ranges")))
    (tables / "search_ranges.csv").write_text("edited by hand")
    for name in ("tuning_gain", "my_notes"):
        (tables / f"{name}.csv").write_text("mine")
    made.configure({"uhpc": original[1]["uhpc"] | {"tuning": {"search": "none"}, "seed": 1}})
    made.run(ROWS)
    left = {path.name.partition(".")[0] for path in tables.iterdir()}
    assert left == {"rows", "features", "search_ranges", "tuning_gain", "my_notes"}


def test_a_figure_once_asked_for_is_kept_current_until_it_is_edited(made):
    figure = "results/uhpc/figures/pearson_heatmap.svg"
    job = "uhpc/figures/pearson_heatmap.svg"
    made.run(figure)
    assert job in made.pending("-F")
    (made.folder / figure).write_text("<svg>retouched</svg>")
    assert job not in made.pending("-F")


def test_a_result_that_was_edited_is_copied_before_it_is_replaced(made):
    before = rows_used(made)
    (made.folder / ROWS).write_text("with my remarks")
    printed = made.run(ROWS, "-f")
    (copy,) = (made.folder / ROWS).parent.glob("rows.edited-*.csv")
    assert copy.name in printed
    assert (copy.read_text(), rows_used(made)) == ("with my remarks", before)


def test_data_in_the_place_of_a_result_are_refused(made, original):
    shutil.copy(made.folder / "uhpc.csv", made.folder / ROWS)
    (made.folder / "link.csv").symlink_to(ROWS)
    made.configure({"uhpc": original[1]["uhpc"] | {"data": "link.csv"}})
    assert "link.csv: a run would overwrite it" in made.run(ROWS, fails=True)
    assert (made.folder / ROWS).read_bytes() == (made.folder / "uhpc.csv").read_bytes()


def test_a_job_that_failed_runs_again_though_its_old_table_stands(made, original):
    table = "results/uhpc/tables/formula.csv"
    made.run(table)
    wrong = {"generations": 3, "own": {"mine": {"expression": "2 * nothing"}}}
    made.configure({"uhpc": original[1]["uhpc"] | {"formula": wrong}})
    for _ in range(2):
        assert "unknown input 'nothing'" in made.run(table, fails=True)
    made.configure(original[1])
    made.run(table)
    assert made.pending(table) == set()
