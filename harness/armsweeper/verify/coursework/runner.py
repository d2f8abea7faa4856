"""A machine that gives up on a runaway, after the same amount of work on every computer."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from armsweeper.assembler import Image
from armsweeper.machine import Machine, Snapshot, Stop
from armsweeper.machine.probes import Probe
from armsweeper.machine.streams import StreamPosition
from armsweeper.verify.coursework.contract import SQUARES, Words

# Work is counted in instructions. A SWI, or an access outside memory, takes as long as this many.
SWI_WORK = 1000
MAX_WORK = 30_000_000  # a minute on Komodo; a remainder by repeated subtraction needs a tenth
MAX_PRINTED = 1 << 18


class Runner:
    def __init__(self, image: Image) -> None:
        self.machine = Machine(image)
        self.machine.stop_when = self._is_overdrawn
        self._max_served = 0
        self.reset = self.machine.snapshot()
        self.work = 0  # in all runs so far
        self._max_work = self._max_steps = MAX_WORK
        self._patch: tuple[int, int] | None = None

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, with nothing typed and nothing printed."""
        self.machine.restore(snapshot)
        self.type(b"")
        if self._patch:
            self.machine.memory.set_word(*self._patch)

    def type(self, keys: bytes) -> None:
        """These keys replace any that are unread, and the output so far is forgotten."""
        self.machine.streams.chunks[:] = [keys] if keys else []
        self.machine.streams.rewind(StreamPosition())

    @property
    def unread(self) -> int:
        streams = self.machine.streams
        return sum(map(len, streams.chunks[streams.position.chunk :])) - streams.position.offset

    @property
    def output(self) -> bytes:
        return bytes(self.machine.streams.output)

    def run(self, run: Callable[[int], Stop] | None = None) -> Stop:
        """`run` stands in for the machine's own, as a tracer's does."""
        before = self.machine.steps
        self.machine.served, self._max_served = 0, self._max_work // SWI_WORK
        stop = (run or self.machine.run)(min(self._max_steps, self._max_work))
        self.work += self.machine.steps - before + SWI_WORK * self.machine.served
        return stop

    def _is_overdrawn(self) -> bool:
        machine = self.machine
        return machine.served > self._max_served or len(machine.streams.output) > MAX_PRINTED

    @contextmanager
    def limited(self, work: int = MAX_WORK, steps: int = MAX_WORK) -> Iterator[None]:
        """Give up sooner, on each run within this."""
        before = self._max_work, self._max_steps
        self._max_work, self._max_steps = min(work, before[0]), min(steps, before[1])
        try:
            yield
        finally:
            self._max_work, self._max_steps = before

    @contextmanager
    def patched(self, address: int, word: int) -> Iterator[None]:
        """Every `restore` within this changes one instruction."""
        self._patch = address, word
        try:
            yield
        finally:
            self._patch = None

    def watching(self, visit: Callable[[int], object], at: int | None = None) -> Probe:
        """Call back before the instruction at an address, or before every one."""
        return self.machine.probes.instructions(visit, at)

    def words(self, address: int, count: int = SQUARES) -> Words:
        return struct.unpack(f"<{count}i", self.machine.memory.read(address, 4 * count))

    def set_words(self, address: int, words: Sequence[int]) -> None:
        self.machine.memory.write(address, struct.pack(f"<{len(words)}i", *words))
