"""Draw one figure of the catalogue."""

from job import Job, run
from mixlens.core.settings.style import Style
from mixlens.outputs.figures.render import render


def main(job: Job) -> None:
    picture = render(
        lambda: job.call(job.setting("module", str), job.wildcards.name),
        job.wildcards.format,
        job.setting("figures", Style),
        job.setting("simulated", bool),
    )
    job.save("figure", picture)


run(main)
