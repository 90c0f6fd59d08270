"""The server's time for each action in the app. The browser's drawing is not counted."""

import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from mixlens.app.workspace import Workspace

UPLOADED_MIXES = 10_000


def page(results: "Path", workbench: "Path") -> None:
    """AppTest runs this function's text alone, so it imports for itself."""
    from mixlens.app.frame import show

    show(results, workbench)


def labelled(widgets: Iterable[Any], label: str) -> Any:
    return next(widget for widget in widgets if widget.label == label)


def timings(folder: Path, study: str) -> dict[str, float]:
    """Return seconds by action, for a study of the recipe `concrete`."""
    seconds = {}
    with tempfile.TemporaryDirectory() as workbench:
        app = AppTest.from_function(page, args=(folder / "results", Path(workbench)))
        app.query_params["study"] = study

        def timed(action: str) -> None:
            start = time.perf_counter()
            app.run(timeout=600)
            seconds[action] = time.perf_counter() - start
            if faults := [*app.exception, *app.error]:
                raise RuntimeError(f"{action}: {faults[0].value}")

        def go(step: str) -> None:
            labelled(app.button_group, "Step").set_value(step).run(timeout=600)

        def add_water() -> None:
            water = labelled(app.text_input, "Water")
            water.set_value(f"{float(water.value) + 1:g}")

        timed("open a study")
        for view in ("age", "why", "nearest"):
            labelled(app.button_group, "View").set_value(view).run(timeout=600)
            add_water()
            timed(f"edit a field, beside the view '{view}'")
        strength = float(app.metric[0].value.split()[0])

        go("results")
        labelled(app.text_input, "Compressive strength (MPa)").set_value(f"{strength:g}")
        labelled(app.button, "Add as a trial mix").click()
        timed("add a trial mix")

        go("cast")
        labelled(app.button, "Suggest mixes").click()
        timed("suggest")

        go("design")
        labelled(app.text_input, "Limit (MPa)").set_value(f"{0.8 * strength:g}")
        labelled(app.button, "Find the design").click()
        timed("design")
        labelled(app.selectbox, "Mix to batch").select_index(1)
        timed("pick another design")

        go("sheet")
        mix = Workspace(Path(workbench, study)).choices("mix").read()
        mixes = pd.DataFrame([mix] * UPLOADED_MIXES)
        for name in ("cement", "water"):
            factors = np.random.default_rng(len(name)).uniform(0.9, 1.1, UPLOADED_MIXES)
            mixes[name] = (float(mix[name]) * factors).round()
        app.file_uploader[0].upload("mixes.csv", mixes.to_csv(index=False).encode())
        timed(f"upload {UPLOADED_MIXES:,} mixes")
    return seconds
