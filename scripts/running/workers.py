"""Interpreters that outlive their jobs, so that a run imports each library once for each core."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from queue import Empty, LifoQueue

import psutil

from mixlens.core.threads import ONE_THREAD
from running.messages import INTERRUPTED, Done, JobFailedError, News, Order

SCRIPTS = Path(__file__).parents[1]
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
"""glibc would hand each large array back to the system, which costs a quarter of some fits."""
ONE_POOL = {"ARROW_DEFAULT_MEMORY_POOL": "system"}
"""So that Arrow and numpy reuse each other's freed memory."""
MOST_IDLE_BYTES = 500e6
"""A worker that holds more after a job is replaced, or the next large job would add to it."""


class Worker:
    """A process that takes orders on its standard input, and ends when that is closed."""

    def __init__(self) -> None:
        # Its script's folder comes first on its path, so another installed mixlens is not used.
        self._process = subprocess.Popen(
            [sys.executable, SCRIPTS / "worker.py"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=KEEP_FREED_MEMORY | ONE_POOL | os.environ | ONE_THREAD,
        )
        atexit.register(self._process.communicate)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def end_if_large(self) -> None:
        if self.alive and psutil.Process(self._process.pid).memory_info().rss > MOST_IDLE_BYTES:
            atexit.unregister(self._process.communicate)
            self._process.communicate()

    def run(self, order: Order, tell: Callable[[News], object]) -> None:
        orders, answers = self._process.stdin, self._process.stdout
        assert orders is not None
        assert answers is not None
        try:
            pickle.dump(order, orders)
            orders.flush()
            while not isinstance(answer := pickle.load(answers), Done):
                tell(answer)
        except (EOFError, BrokenPipeError):
            raise order.failure(self._why_ended(order)) from None
        if not answer.succeeded:
            raise JobFailedError(f"See {order.log}.")

    def _why_ended(self, order: Order) -> str:
        code = self._process.wait()
        if code == -signal.SIGINT:
            return INTERRUPTED
        return f"{order.log}: its process ended with code {code}. Was memory short?"


class Workers:
    """Grows to as many workers as there are jobs at once."""

    def __init__(self) -> None:
        self._idle: LifoQueue[Worker] = LifoQueue()

    def run(self, order: Order, tell: Callable[[News], object]) -> None:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = Worker()
        try:
            worker.run(order, tell)
        finally:
            worker.end_if_large()
            if worker.alive:
                self._idle.put(worker)
