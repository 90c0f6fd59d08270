"""What in the data, or in the figures, a reader must know of."""

from collections.abc import Iterator

import pandas as pd

from mixlens.core.findings import Action, Finding
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.audit import excluded_by_hand, flags_in_use
from mixlens.outputs.report.content import Content
from mixlens.outputs.words import counted, feature_label


def alarms(content: Content) -> list[str]:
    """Return what makes every score suspect."""
    leaks = content.audit[content.audit["finding"] == Finding.NEARLY_THE_TARGET]
    return [
        f"The input “{leak.column}” is nearly the result itself. {leak.detail}"
        for leak in leaks.itertuples()
    ]


def figure_warnings(content: Content) -> list[str]:
    pictures = (picture for part in content.parts.values() for picture in part.pictures)
    return sorted({picture.warning for picture in pictures} - {""})


def rows_need_a_look(content: Content) -> bool:
    return len(content.rows_in_use) < _rows_read(content) or len(flags_in_use(content.audit)) > 0


def data(content: Content) -> Answer:
    audit, flags = content.audit, flags_in_use(content.audit)
    read, used = _rows_read(content), content.rows_in_use
    is_stacked = any(part.has_stacked_ages for part in content.parts.values())
    rows = f"{read:,} rows (one for each mix and age)" if is_stacked else f"{read:,} rows"
    short = f"All {rows} are used" if len(used) == read else f"Of {rows}, {len(used):,} are used"
    if by_hand := excluded_by_hand(audit)["rows"].sum():
        short += f"; {by_hand:,} were excluded by hand"
    elif len(reasons := _left_out(content)):
        short += f"; the commonest reason to leave one out is “{reasons.idxmax()}”"
    short += "."
    if len(flags):
        short += (
            f" The audit flags {flags['row'].nunique():,} of those in use, most often for "
            f"“{flags['finding'].value_counts().idxmax()}”."
        )
    return Answer("Data", "What in the data needs attention?", short, list(_evidence(content)))


def _rows_read(content: Content) -> int:
    return int(content.first.tables["rows"].set_index("fate").at["read", "rows"])


def _left_out(content: Content) -> pd.Series:
    """Count the reasons, for the rows that no property uses."""
    audit = content.audit
    unused = audit[(audit["action"] == Action.LEFT_OUT) & ~audit["row"].isin(content.rows_in_use)]
    return unused.drop_duplicates("row")["finding"].value_counts()


def _evidence(content: Content) -> Iterator[str]:
    audit = content.audit
    if reasons := [f"{reason}, {rows:,}" for reason, rows in _left_out(content).items()]:
        yield f"Rows left out: {'; '.join(reasons)}."
    for exclusion in excluded_by_hand(audit).itertuples():
        yield f"Excluded by hand, {counted(exclusion.rows, 'row')}: {exclusion.reason}."
    flagged = flags_in_use(audit).groupby("finding")["row"].nunique()
    for finding, rows in flagged.sort_values(ascending=False, kind="stable").items():
        yield f"Flagged and kept, {counted(rows, 'row')}: {finding}."
    if absent := [feature_label(feature) for feature in content.first.schema.absent]:
        yield f"The table has no values of these, so no model uses them: {'; '.join(absent)}."
    unused = audit[audit["finding"] == Finding.COLUMN_NOT_USED]
    if len(unused):
        yield f"The study does not read {counted(len(unused), 'column')} of the sheet."
