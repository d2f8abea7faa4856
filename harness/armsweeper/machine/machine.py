"""A program, loaded and ready to run."""

from collections.abc import Sequence
from typing import NamedTuple

from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.machine.cpu import LR, PC, SP, Event
from armsweeper.machine.komodo.cpu import RAM
from armsweeper.machine.komodo.platform import Komodo
from armsweeper.machine.linux.platform import Linux
from armsweeper.machine.memory import Memory, Pages
from armsweeper.machine.platform import HOST_REGION, HOST_RETURN, Stop, System
from armsweeper.machine.probes import Probes
from armsweeper.machine.streams import StreamPosition, Streams
from armsweeper.program.image import Image

SLICE = 2_000_000  # instructions between looks at Ctrl-C: some 20 ms
CALL_LIMIT = 100_000_000
_BKPT = bytes.fromhex("700020e1")


class Snapshot(NamedTuple):
    steps: int
    context: object
    pages: Pages
    position: StreamPosition
    status: int | None


class GuestError(InputError):
    """The program faulted, or did not come back."""


class Machine:
    def __init__(
        self, image: Image, arguments: Sequence[str] = (), streams: Streams | None = None
    ) -> None:
        self.image = image
        self.streams = streams or Streams()
        self.system: System = Komodo(image) if image.dialect == "komodo" else Linux(image)
        self.memory = Memory([*self.system.regions, HOST_REGION])
        for section in image.sections:
            self.memory.load(section.address, section.data)
        self.memory.load(HOST_RETURN, _BKPT)
        self.cpu = self.system.make_cpu(self.memory)
        self.probes = Probes(self.cpu)
        self.status: int | None = None  # once the program has exited
        self.event = Event.COUNTED  # why the CPU last stopped
        self._blank = self.origin = self.snapshot()  # `diagnose` replays from the origin
        self._start(arguments)

    def _start(self, arguments: Sequence[str]) -> None:
        self.system.start(self.cpu, arguments)
        self.origin = self.snapshot()

    def restart(self, arguments: Sequence[str] = ()) -> None:
        """Start again with no input. A new Machine would cost a hundred times as much."""
        self.restore(self._blank)
        self.streams.chunks.clear()
        self._start(arguments)

    @property
    def steps(self) -> int:
        """The instructions run so far. It is the guest's clock."""
        return self.cpu.steps

    @property
    def warnings(self) -> list[Diagnostic]:
        """Mistakes that did not stop the program. Each kind is listed once, until it is cleared."""
        return self.system.warnings

    def run(self, limit: int | None = None) -> Stop:
        """Run `limit` instructions, or for ever, unless something stops the program first."""
        cpu = self.cpu
        end = None if limit is None else cpu.steps + limit
        while self.status is None:
            count = SLICE if end is None else min(SLICE, end - cpu.steps)
            if count <= 0:
                return Stop.LIMIT
            if cpu.steps - self.origin.steps >= SLICE:
                self.origin = self.snapshot()
            event = self.event = cpu.run(count)
            if event is Event.COUNTED:
                continue
            if event is Event.PAUSED:
                return Stop.PAUSED
            if event is Event.BREAKPOINT and cpu.register(PC) == HOST_RETURN:
                self.status = cpu.register(0) & 0xFF
                break
            outcome = self.system.serve(cpu, self.streams, event)
            if outcome is Stop.WAITING:
                cpu.set_register(PC, cpu.register(PC) - 4)
                cpu.steps -= 1
            if isinstance(outcome, Stop):
                return outcome
            self.status = outcome
        return Stop.EXITED

    def address(self, label: str) -> int:
        if label not in self.image.labels:
            raise InputError(Diagnostic(f"it has no label `{label}`", Location(self.image.path)))
        return self.image.labels[label]

    def push(self, data: bytes) -> int:
        """Put bytes on the stack, to pass to a routine, and give their address."""
        address = (self._stack_pointer() - len(data)) & -8
        self.memory.write(address, data)
        self.cpu.set_register(SP, address)
        return address

    def _stack_pointer(self) -> int:
        """Komodo starts with none, and a routine that we call needs one."""
        return self.cpu.register(SP) or RAM.end

    def enter(self, routine: str, *arguments: int) -> None:
        """Set up a call as the AAPCS says. `run` then stops with EXITED when it returns."""
        self.cpu.set_register(SP, self._stack_pointer())
        if len(arguments) > 4:
            self.push(b"".join((a & 0xFFFFFFFF).to_bytes(4, "little") for a in arguments[4:]))
        for register, value in enumerate(arguments[:4]):
            self.cpu.set_register(register, value)
        self.cpu.set_register(LR, HOST_RETURN)
        self.cpu.set_register(PC, self.address(routine))
        self.status = None
        self.origin = self.snapshot()

    def call(self, routine: str, *arguments: int, limit: int = CALL_LIMIT) -> int:
        """Call a routine and give its r0. Memory keeps its changes; the registers are put back."""
        context, status = self.cpu.save(), self.status
        self.enter(routine, *arguments)
        stop = self.run(limit)
        if stop is not Stop.EXITED or self.cpu.register(PC) != HOST_RETURN:
            raise self.failure(stop, f"`{routine}` did not return")
        result = self.cpu.register(0)
        self.cpu.restore(context)
        self.status = status
        return result

    def failure(self, stop: Stop, expectation: str) -> GuestError:
        """The error for a stop that the caller did not expect."""
        if stop is Stop.FAULT:
            return GuestError(self.diagnose())
        pc = self.cpu.register(PC)
        if stop is Stop.EXITED:
            cause, pc = f"the program exited with status {self.status}", pc - 4
        elif stop is Stop.WAITING:
            cause = "it waits for input"
        else:
            cause = f"it is still running here after {self.steps:,} instructions (an endless loop?)"
        return GuestError(self.image.diagnostic(pc, f"{expectation}: {cause}"))

    def diagnose(self) -> Diagnostic:
        """After a FAULT: what happened, at the line that did it."""
        from armsweeper.machine.faults import diagnose

        return diagnose(self)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.cpu.steps, self.cpu.save(), self.memory.save(), self.streams.position, self.status
        )

    def restore(self, snapshot: Snapshot) -> None:
        self.cpu.steps, context, pages, position, self.status = self.origin = snapshot
        self.cpu.restore(context)
        self.memory.restore(pages)
        self.streams.rewind(position)

    def clone(self, snapshot: Snapshot) -> "Machine":
        """A silent twin at that moment, with no hooks, on which to try things out."""
        twin = Machine(self.image, streams=self.streams.silent_copy())
        for region, buffer in self.memory.buffers.items():
            if not region.writable:  # it may have been patched
                twin.memory.load(region.start, buffer[:])
        twin.restore(snapshot)
        return twin
