"""From a figure's function to the bytes of a file."""

import io
import warnings
from collections.abc import Callable

import matplotlib
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from mixlens.core.settings.style import Style
from mixlens.outputs.catalogue import NothingToShowError
from mixlens.outputs.figures.style import FALLBACK_FONT, GREY, SINGLE_COLUMN, settings

MM_PER_INCH = 25.4
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def render(draw: Callable[[], Figure], file_format: str, style: Style, simulated: bool) -> bytes:
    """Draw a figure. A PNG carries what the report needs to know of it, as text chunks.

    `Description` is the note for its caption, `Warning` is what went wrong with its fonts, and
    `Comment` is there if the study had nothing to show.
    """
    with matplotlib.rc_context(settings(style)):
        try:
            figure, chunks = _finished(draw(), style, simulated), {}
        except NothingToShowError as reason:
            figure, chunks = Figure((SINGLE_COLUMN, 0.6)), {"Comment": "empty"}
            figure.text(0.5, 0.5, str(reason), ha="center", va="center", wrap=True)
        content = io.BytesIO()
        if file_format in UNDATED:
            figure.savefig(content, format=file_format, metadata=UNDATED[file_format])
            return content.getvalue()
        with warnings.catch_warnings(record=True) as raised:
            warnings.simplefilter("always")
            image = _pixels(figure)
    lacks_glyphs = any("missing from font" in str(warning.message) for warning in raised)
    chunks["Description"] = str(figure.get_label())
    chunks["Warning"] = missing_font(style) or (_MISSING_GLYPHS if lacks_glyphs else "")
    dpi = (style.dpi, style.dpi)
    if file_format == "tiff":
        image.save(content, "tiff", dpi=dpi, compression="tiff_lzw")
    else:
        text = PngInfo()
        for key, value in chunks.items():
            text.add_text(key, value)
        image.save(content, "png", dpi=dpi, pnginfo=text, compress_level=2)
    return content.getvalue()


_MISSING_GLYPHS = (
    "Some letters in the figures are in no installed font. Set `figures.font` to one that has them."
)


def missing_font(style: Style) -> str:
    """Say so if the study's font is not installed."""
    if style.font in font_manager.get_font_names():
        return ""
    return f"The font '{style.font}' is not installed, so the figures use {FALLBACK_FONT}."


def _finished(figure: Figure, style: Style, simulated: bool) -> Figure:
    """Give a figure its width in print, its panel letters and its mark of simulated data."""
    is_narrow = figure.get_figwidth() <= SINGLE_COLUMN
    figure.set_figwidth((style.column_width_mm if is_narrow else style.page_width_mm) / MM_PER_INCH)
    for axes in figure.axes:
        if letter := axes.get_gid():
            axes.set_title(f"({letter}) {axes.get_title('left')}".rstrip())
    if simulated:
        figure.supxlabel("Simulated data", x=0.99, ha="right", size="small", color=GREY)
    return figure


def _pixels(figure: Figure) -> Image.Image:
    """Draw once: `savefig` would draw the whole figure a second time to lay it out."""
    canvas = FigureCanvasAgg(figure)
    pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX")
