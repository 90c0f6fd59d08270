"""`mixlens run`: the workflow, in the current folder."""

from mixlens.cli.options import Commands
from mixlens.cli.programs import WORKFLOW, hand_over


def add_to(commands: Commands) -> None:
    commands.add_parser("run", help="run the workflow here, with any of Snakemake's arguments")


def main(words: list[str]) -> int:
    return hand_over("snakemake", "--snakefile", str(WORKFLOW / "Snakefile"), *words)
