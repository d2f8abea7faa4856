"""What stands between a bare CPU and a program: its memory map, start-up and system calls."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Protocol

from armsweeper.diagnostics import Diagnostic
from armsweeper.machine.cpu import Cpu, Event
from armsweeper.machine.memory import Memory, Region
from armsweeper.machine.streams import Streams
from armsweeper.program.image import PAGE

# A routine that Python calls returns here, to a `bkpt` of ours.
HOST_RETURN = 0x7F100000
HOST_REGION = Region("host", HOST_RETURN, HOST_RETURN + PAGE, writable=False, executable=True)


class Stop(Enum):
    LIMIT = auto()  # it ran as many instructions as it was given
    PAUSED = auto()  # a hook asked
    WAITING = auto()  # for input; pc is at the call, which runs again
    EXITED = auto()  # or returned to Python; `Machine.status` is set
    FAULT = auto()  # `Machine.diagnose` says what happened


class System(Protocol):
    regions: list[Region]
    entry: int
    warnings: list[Diagnostic]

    def make_cpu(self, memory: Memory) -> Cpu:
        """The processor, once the program is in memory."""

    def start(self, cpu: Cpu, arguments: Sequence[str]) -> None:
        """Set the registers, and the stack if there is one, for the first instruction."""

    def serve(self, cpu: Cpu, streams: Streams, event: Event) -> Stop | int | None:
        """Deal with what stopped the CPU: None to go on, a Stop, or the status to exit with."""
