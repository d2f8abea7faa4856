"""Doing many jobs on several cores, with the results in the order of the jobs."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from armsweeper.diagnostics import InputError
from armsweeper.system import LONGEST_WAIT, MAX_WORKERS, interrupts_held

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
    processes = min(processes, MAX_WORKERS)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(make_worker,))
    waiting: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            with interrupts_held():  # a process that starts here cannot ignore them yet
                waiting.append(pool.submit(_work, job))
            if len(waiting) > 8 * processes:  # so memory does not grow with the run
                yield _result(waiting.popleft())
        while waiting:
            yield _result(waiting.popleft())
    except BrokenProcessPool:
        raise InputError("a worker process was killed: is memory short? Try --jobs 1") from None
    finally:
        with interrupts_held():
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()  # the pool itself would wait for jobs that are under way
        pool.shutdown()


def _result(future: Future[Result]) -> Result:
    while not wait([future], LONGEST_WAIT).done:
        pass
    return future.result()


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
