"""Work that may take long is a generator, which yields every few milliseconds.

A screen does a little of it between two frames, and interrupts it with `close()`.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]


def complete(work: Work[T]) -> T:
    """Do all of it at once."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        work.close()
