"""One call of a routine: the case that goes in, and the outcome that comes out."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from armsweeper.isa.registers import SP
from armsweeper.machine import Snapshot, Stop
from armsweeper.verify.blame.failing_run import Run
from armsweeper.verify.routine.runner import Runner, Words


class Case(NamedTuple):
    description: str
    arguments: tuple[int, ...] = ()
    memory: Mapping[int, Words] = MappingProxyType({})  # what to put at each address first
    keys: bytes = b""  # the input
    answer: int | None = None  # what r0 should be
    registers: Mapping[int, int] = MappingProxyType({})  # set before the arguments are
    after: "Case | None" = None  # a call that is made first
    buffers: Mapping[int, bytes] = MappingProxyType({})  # like `memory`, but bytes


class Outcome(NamedTuple):
    """What the routine stored stays in the machine's memory until the next call."""

    stop: Stop
    returned: bool
    before: tuple[int, ...]  # the registers on entry
    registers: tuple[int, ...]
    output: bytes
    unread: int  # bytes of input
    work: int


class Callee:
    """A routine, and the state of the machine from which each call of it starts."""

    def __init__(
        self, runner: Runner, label: str, start: Snapshot | None = None, sp: int | None = None
    ) -> None:
        """`sp` is for a start that has no stack."""
        self.runner, self.machine, self.label = runner, runner.machine, label
        self.entry = self.machine.address(label)
        self._start, self._sp = start or runner.reset, sp

    def prepare(self, case: Case) -> None:
        """Stop at the routine's first instruction."""
        runner, cpu = self.runner, self.machine.cpu
        if case.after:
            self.call(case.after)
            cpu.restore(self._start.context)
        else:
            runner.restore(self._start)
        if self._sp is not None:
            cpu.set_register(SP, self._sp)
        for address, words in case.memory.items():
            runner.set_words(address, words)
        for address, data in case.buffers.items():
            self.machine.memory.write(address, data)
        for register, value in case.registers.items():
            cpu.set_register(register, value)
        runner.type(case.keys)
        self.machine.enter(self.label, *case.arguments)

    def call(self, case: Case, run: Run | None = None) -> Outcome:
        self.prepare(case)
        runner, cpu = self.runner, self.machine.cpu
        before, work = cpu.registers(), runner.work
        stop = runner.run(run)
        returned, work = self.machine.has_returned, runner.work - work
        return Outcome(stop, returned, before, cpu.registers(), runner.output, runner.unread, work)
