"""A process that runs one job after another, until Snakemake's process has ended."""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress

from running.messages import Done, News


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a fit at once, and in silence.
    from job import Job  # Only now, as Ctrl-C may come while its libraries load.

    with open(os.dup(sys.stdout.fileno()), "wb", buffering=0) as answers:

        def answer(message: News | Done) -> None:
            pickle.dump(message, answers)

        with suppress(EOFError, BrokenPipeError):
            while True:
                answer(Job(pickle.load(sys.stdin.buffer), answer).run())
                gc.collect()
    os._exit(0)  # Everything is written, and unloading the libraries would take a second.


if __name__ == "__main__":
    serve()
