"""A study's tables and figure captions, to paste into a manuscript in Word or LaTeX."""

import io
from collections.abc import Iterator

import docx
import pandas as pd
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt
from pylatexenc.latexencode import UnicodeToLatexEncoder

from mixlens.outputs.report.content import Content
from mixlens.outputs.report.printed import PrintedTable, plain, printed_tables

A4_MM, MARGIN_MM = (210, 297), 20
CHARACTERS_ACROSS = 100
LONGEST_LINE = 32
"""A cell of more characters than this may wrap."""
LATEX_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage[margin=20mm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\tabcolsep}{3pt}
\begin{document}
\footnotesize"""

_ENCODER = UnicodeToLatexEncoder(unknown_char_policy="unihex", unknown_char_warning=False)


def word(content: Content) -> bytes:
    document = _a4_document()
    document.core_properties.title, document.core_properties.author = plain(content.title), ""
    document.add_heading(plain(content.title), 1)
    document.add_paragraph(plain(content.credit))
    for count, table in enumerate(printed_tables(content), 1):
        caption = document.add_paragraph(f"Table {count}. {table.caption}", "Caption")
        caption.paragraph_format.keep_with_next = True
        _add_table(document, table)
        document.add_paragraph()
    document.add_heading("Figure captions", 2)
    for file, text in _figure_captions(content):
        document.add_paragraph(f"{file}: {text}")
    file_content = io.BytesIO()
    document.save(file_content)
    return file_content.getvalue()


def latex(content: Content) -> str:
    """Return a document that compiles as it is. Each of its tables can be copied on its own."""
    blocks = [
        LATEX_PREAMBLE,
        rf"\section*{_escaped(content.title)}",
        _escaped(content.credit),
        *map(_longtable, printed_tables(content)),
        r"\section*{Figure captions}",
        *(rf"\noindent{_escaped(f'{file}: {text}')}" for file, text in _figure_captions(content)),
        r"\end{document}",
    ]
    return "\n\n".join(blocks) + "\n"


def _figure_captions(content: Content) -> Iterator[tuple[str, str]]:
    for key, part in content.parts.items():
        for picture in part.pictures:
            file = f"{key}/figures/{picture.name}".lstrip("/")
            yield file, plain(content.marked(picture.caption))


def _shares(table: PrintedTable) -> list[float]:
    """Share a page's width among columns, so that only headers and long text wrap."""
    needs = [
        3 + max(*map(len, column.header.split()), min(LONGEST_LINE, max(map(len, column.cells))))
        for column in table.columns
    ]
    return [need / max(sum(needs) + 1, CHARACTERS_ACROSS) for need in needs]


def _a4_document() -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, A4_MM)
    page.left_margin = page.right_margin = Mm(MARGIN_MM)
    cells = document.styles.add_style("Table Text", WD_STYLE_TYPE.PARAGRAPH)
    cells.font.size, cells.paragraph_format.space_after = Pt(8), Pt(0)
    return document


def _add_table(document: Document, table: PrintedTable) -> None:
    grid = document.add_table(0, len(table.columns), "Table Grid")
    grid.autofit = False
    for column, share in zip(grid.columns, _shares(table), strict=True):
        column.width = Mm(share * (A4_MM[0] - 2 * MARGIN_MM))
    style_id = document.styles["Table Text"].style_id
    for count, texts in enumerate([[column.header for column in table.columns], *table.rows]):
        row = grid.add_row()
        for cell, text, column in zip(row.cells, texts, table.columns, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style_id  # `paragraph.style` searches all styles, for each cell.
            paragraph.add_run(text).bold = True if count == 0 else None
            if column.holds_numbers:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    repeat_on_each_page = OxmlElement("w:tblHeader")
    grid.rows[0]._tr.get_or_add_trPr().append(repeat_on_each_page)


def _longtable(table: PrintedTable) -> str:
    alignments = ("raggedleft" if c.holds_numbers else "raggedright" for c in table.columns)
    column_format = "".join(
        rf">{{\{alignment}\arraybackslash}}p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}"
        for alignment, share in zip(alignments, _shares(table), strict=True)
    )
    frame = pd.DataFrame(table.rows, columns=[column.header for column in table.columns])
    styler = frame.style.format(_escaped).format_index(_escaped, axis="columns").hide()
    return str(
        styler.to_latex(
            column_format=column_format,
            environment="longtable",
            hrules=True,
            caption=(_escaped(table.caption), _escaped(table.name)),
            label=f"tab:{table.name}",
        )
    )


def _escaped(text: str) -> str:
    """The braces keep a leading [ or * from being read as part of the command before it."""
    return f"{{{_ENCODER.unicode_to_latex(plain(text))}}}"
