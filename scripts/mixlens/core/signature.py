"""What a script or an output asks for, read from its source so that planning imports nothing."""

import ast
from typing import NamedTuple

FROM_FILES = ("pd.DataFrame", "Dataset", "Schema")


class Signature(NamedTuple):
    """A function's parameters: `needs` come from files, and `settings` from the study."""

    needs: tuple[str, ...]
    settings: tuple[str, ...]


def signature(function: ast.FunctionDef) -> Signature:
    """
    >>> signature(ast.parse("def main(job: Job, data: Dataset, seed: int): ...").body[0])
    Signature(needs=('data',), settings=('seed',))
    """
    parameters = [*function.args.args, *function.args.kwonlyargs]
    types = {p.arg: ast.unparse(p.annotation) for p in parameters if p.annotation}
    return Signature(
        tuple(name for name, kind in types.items() if kind in FROM_FILES),
        tuple(name for name, kind in types.items() if kind not in (*FROM_FILES, "Job")),
    )
