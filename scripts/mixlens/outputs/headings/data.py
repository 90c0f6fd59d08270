"""Headings of the tables about the data."""

from mixlens.outputs.headings import FILES_ONLY, ROWS, TARGET_UNIT, Heading, Headings

TABLES: dict[str, Headings] = {
    "audit": FILES_ONLY,
    "correlations": FILES_ONLY,
    "rows": {"fate": Heading("What became of them"), "rows": ROWS},
    "features": {
        "feature": Heading("Quantity", names_features=True),
        "role": Heading("Role", codes={"target": "result"}),
        "mean": Heading("Mean"),
        "sd": Heading("SD"),
        "min": Heading("Least"),
        "median": Heading("Median"),
        "max": Heading("Most"),
        "levels": Heading("Kinds", level_of="feature"),
        "missing_pct": Heading("Missing", "%", 0),
    },
    "outliers": {
        "row": Heading("Row", is_name=True),
        "source": Heading("Lab"),
        "measured": Heading("Measured", TARGET_UNIT),
        "residual": Heading("Measured less predicted", TARGET_UNIT),
        "by_iqr": Heading("By the interquartile range"),
        "by_z": Heading("By its z-score"),
        "by_mlp": Heading("By its residual"),
    },
}
