"""The guest runs beside the screen, so that a long search or an endless loop cannot freeze it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from armsweeper.game.engine import Engine

T = TypeVar("T")


class GuestThread:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._pool = ThreadPoolExecutor(1, "guest")
        self.job: asyncio.Future[Any] | None = None  # the one whose result is still awaited

    def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        self.job = asyncio.wrap_future(self._pool.submit(work))
        return self.job

    def claim(self, job: asyncio.Future[Any]) -> bool:
        """Take a finished job off the thread. False if it was abandoned."""
        if job is not self.job:
            return False
        self.job = None
        return True

    def abandon(self) -> None:
        """Stop the guest wherever it is. Its game cannot go on."""
        if self.job:
            self.job.cancel()
            self.job = None
            idle = self._pool.submit(lambda: None)
            while not wait([idle], timeout=0.005).done:
                self._engine.machine.cpu.pause(in_code_hook=False)  # lost between two slices

    def close(self) -> None:
        self.abandon()
        self._pool.shutdown()
