"""From a figure's function to the bytes of a file."""

import io
import textwrap
from collections.abc import Callable

import matplotlib
from matplotlib.figure import Figure

from mixlens.core.settings.style import Style
from mixlens.outputs.catalogue import NothingToShowError
from mixlens.outputs.figures.style import GREY, settings

CHARACTERS_PER_INCH = 130
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def render(draw: Callable[[], Figure], file_format: str, style: Style, simulated: bool) -> bytes:
    """A PNG carries its note as `Description`, and says in `Warning` if that is all it shows."""
    with matplotlib.rc_context(settings(style)):
        try:
            figure, empty = draw(), {}
        except NothingToShowError as reason:
            figure, empty = Figure((5, 0.6), layout="constrained"), {"Warning": "empty"}
            figure.set_label(str(reason))
        note = str(figure.get_label())
        footer = f"{note} Drawn from simulated data." if simulated else note
        if footer:
            width = int(figure.get_figwidth() * CHARACTERS_PER_INCH / style.font_size)
            text = textwrap.fill(footer.strip(), width)
            figure.supxlabel(text, x=0.99, ha="right", size="small", color=GREY)
        content = io.BytesIO()
        metadata = UNDATED.get(file_format, {"Description": note} | empty)
        figure.savefig(content, format=file_format, metadata=metadata)
    return content.getvalue()
