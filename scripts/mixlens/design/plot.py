"""The plot of a design's trade-off."""

from matplotlib.figure import Figure

from mixlens.core.settings.style import Style
from mixlens.design.search import Design
from mixlens.outputs.figures.render import render
from mixlens.outputs.figures.style import BLUE, GREY, RED, panels, shared_legend


def trade_off_picture(design: Design, file_format: str = "png") -> bytes:
    simulated = design.request.lab.predictor.simulated
    return render(lambda: _draw(design), file_format, Style(), simulated)


def _draw(design: Design) -> Figure:
    *costs, strength = design.axes
    figure, axes = panels(len(costs) or 1, 2, 3.2, sharey=True)
    mixes = design.trade_off
    first = "The design" if design.found else "The closest"
    groups = [
        ("Meets the requirements", mixes[mixes["qualifies"]], "o", 4, BLUE, BLUE),
        ("Too likely to miss them", mixes[~mixes["qualifies"]], "o", 4, GREY, "none"),
        (first, design.mixes.iloc[:1], "*", 12, RED, RED),
        ("The starting mix", design.start, "s", 6, "black", "black"),
    ]
    for panel, cost in zip(axes, costs or ["chance"], strict=True):
        for label, points, marker, size, edge, face in groups:
            if len(points):
                x, y = points[cost], points[strength]
                panel.plot(x, y, marker, ms=size, mec=edge, mfc=face, label=label)
        panel.set_xlabel(design.axes.get(cost, "Chance"))
    axes[0].set_ylabel(f"Predicted: {design.axes[strength]}")
    shared_legend(figure, axes)
    return figure
