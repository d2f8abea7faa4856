"""Linux, as far as a small static program needs it."""

import os
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from armsweeper.diagnostics import Diagnostic, InputError
from armsweeper.files import MEBIBYTE
from armsweeper.isa.registers import CPSR, LR, PC, SP
from armsweeper.machine.cpu import Cpu, Event
from armsweeper.machine.linux import system_calls
from armsweeper.machine.linux.numbered_calls import call_number
from armsweeper.machine.memory import Region
from armsweeper.machine.platform import HOST_RETURN, NO_ENTRY, Platform, Stop
from armsweeper.machine.streams import Streams
from armsweeper.program.image import PAGE, Image

if TYPE_CHECKING:
    from armsweeper.machine.call_words import CallPreview, Names
    from armsweeper.machine.machine import Machine

STACK = Region("stack", 0x7F000000 - 8 * MEBIBYTE, 0x7F000000, writable=True, executable=False)
MAX_ARGUMENT_BYTES = MEBIBYTE
USER_MODE = 0x10
# Under glibc, start-up code has used the stack above `main`. Programs write there unharmed.
_ROOM_ABOVE_MAIN = 1024

EXIT, READ, WRITE, EXIT_GROUP, GETRANDOM = 1, 3, 4, 248, 384


def _regions(image: Image) -> list[Region]:
    regions: list[Region] = []
    for section in image.sections:
        start, end = section.address & -PAGE, (section.end + PAGE - 1) & -PAGE
        if regions and start < regions[-1].end:  # .bss shares a page with .data
            regions[-1] = regions[-1]._replace(end=end)
        else:
            regions.append(Region(section.name, start, end, section.writable, section.executable))
    if image.imports and regions[-1].writable:
        # The real C library has variables on both sides, so a near miss does not crash.
        regions[-1] = regions[-1]._replace(
            start=regions[-1].start - PAGE, end=regions[-1].end + PAGE
        )
    return [*regions, STACK]


class Linux(Platform):
    name = "Linux"
    stack, stack_top = STACK, STACK.end
    reads_keys = low_addresses = needs_alignment = False
    outside_value = None
    can_run_uncounted = True

    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self.regions = _regions(image)
        if image.imports:
            from armsweeper.machine.linux.libc.library import Library  # the game does without it

            self.library = Library(image, self.warn)
            self.regions += self.library.regions

    def twin(self) -> Self:
        twin = super().twin()
        if self.library and twin.library:
            twin.library.clock = self.library.clock
        return twin

    def save(self) -> object:
        return self.library and self.library.save()

    def restore(self, state: object) -> None:
        if self.library:
            self.library.restore(state)

    def start(self, cpu: Cpu, arguments: Sequence[str]) -> None:
        """The stack holds argc, argv, an empty environment and an empty auxiliary vector."""
        strings = [os.fsencode(text) + b"\0" for text in (self.image.path, *arguments)]
        text = b"".join(strings)
        if len(text) > MAX_ARGUMENT_BYTES:
            raise InputError("the program's arguments are longer than the limit of 1 MiB")
        words, address = [len(strings)], STACK.end - len(text)
        cpu.memory.write(address, text)
        sp = (address - 4 * (len(strings) + 5)) & -16
        for string in strings:
            words.append(address)
            address += len(string)
        cpu.memory.write(sp, struct.pack(f"<{len(words)}I16x", *words))
        cpu.set_register(CPSR, USER_MODE)  # before sp, of which each mode has its own
        cpu.set_register(SP, sp)
        entry = self.image.entry
        cpu.set_register(PC, NO_ENTRY if entry is None else entry)
        if self.image.starts_at_main:
            for register, value in enumerate((len(strings), sp + 4, sp + 8 + 4 * len(strings))):
                cpu.set_register(register, value)
            cpu.set_register(LR, HOST_RETURN)
            if self.library:
                cpu.set_register(SP, sp - _ROOM_ABOVE_MAIN)

    def serve(self, cpu: Cpu, streams: Streams, event: Event) -> Stop | int | None:
        if event is not Event.SYSTEM_CALL:
            return Stop.FAULT
        first, second, third, r7 = cpu.call_registers()
        address = cpu.register(PC) - 4
        number = call_number(cpu, address, r7)
        if number is None:
            cpu.set_register(PC, address)  # as at any fault, the instruction has not run
            cpu.steps -= 1
            return Stop.FAULT
        if number in (EXIT, EXIT_GROUP):
            return first & 0xFF
        if number == WRITE:
            result = system_calls.write(cpu.memory, streams, first, second, third)
        elif number == READ:
            if (count := system_calls.read(cpu.memory, streams, first, second, third)) is None:
                return Stop.WAITING
            result = count
        elif number == GETRANDOM:
            result = system_calls.getrandom(cpu.memory, streams, first, second, third)
        else:
            result = system_calls.unsupported_result(number)
            if not self.has_warned(kind := f"system call {number}"):
                self.warn(kind, address, system_calls.why_unsupported(number))
        cpu.set_register(0, result)
        return None

    def diagnose(self, machine: "Machine") -> Diagnostic:
        from armsweeper.machine.linux.faults import diagnose  # it imports this module

        return diagnose(machine)

    def preview_call(self, cpu: Cpu, names: "Names") -> "CallPreview":
        from armsweeper.machine.linux.call_words import preview  # only the debugger needs it

        return preview(cpu, names)

    def call_arguments(self, number: int, r7: int) -> Sequence[int]:
        counts = {EXIT: 1, EXIT_GROUP: 1, READ: 3, WRITE: 3, GETRANDOM: 3}
        return (*range(counts.get(r7, 0)), 7) if number == 0 else ()

    def call_results(self, number: int) -> Sequence[int]:
        return (0,)

    def encode_input(self, typed: bytes) -> bytes:
        return typed

    def output_text(self, output: bytes | bytearray) -> str:
        return output.decode(errors="surrogateescape")

    def exit_text(self, status: int) -> str:
        return f"The program exited with status {status}."
