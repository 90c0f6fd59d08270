"""Draw one figure of the catalogue."""

from job import Job
from mixlens.core.settings.style import Style
from mixlens.outputs.catalogue import Output
from mixlens.outputs.figures.render import missing_font, render


def main(job: Job, entry: Output, file_format: str, figures: Style, simulated: bool) -> None:
    if problem := missing_font(figures):
        job.warn(problem)
    picture = render(lambda: job.call(entry.module, entry.name), file_format, figures, simulated)
    job.save("figure", picture)
