"""Doing many jobs on several cores, with the results in the order of the jobs."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from armsweeper.diagnostics import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

_worker: Callable[[Any], Any]


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # a container may have fewer than there are
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def in_order(
    make_worker: Callable[[], Callable[[Job], Result]], jobs: Iterable[Job], processes: int
) -> Generator[Result, None, None]:
    """Each process makes one worker. Closing the generator stops them all."""
    if processes <= 1:
        yield from map(make_worker(), jobs)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(make_worker,))
    waiting: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            with _interrupts_held():  # a process that starts here cannot ignore them yet
                waiting.append(pool.submit(_work, job))
            if len(waiting) > 8 * processes:  # so memory does not grow with the run
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise InputError("a worker process was killed: is memory short? Try --jobs 1") from None
    finally:
        with _interrupts_held():
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()  # the pool itself would wait for jobs that are under way
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(make_worker: Callable[[], Callable[[Any], Any]]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends us
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = make_worker()


def _end_with_parent() -> None:
    """A parent that is killed cannot end us, and we would wait for its next job for ever."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(job: object) -> Any:
    return _worker(job)
