"""Every table of a study in one workbook, whole and unrounded."""

import pandas as pd

from mixlens.outputs.report.content import Content
from mixlens.sheet.export import to_workbook


def workbook(content: Content) -> bytes:
    tables = list(content.tables())
    captions = [("(data)", content.credit), *((table.key, table.caption) for table in tables)]
    contents = pd.DataFrame(captions, columns=["sheet", "caption"])
    return to_workbook({"contents": contents} | {table.key: table.rows for table in tables})
