"""Lists of what a machine does, which fill up while it runs inside a `with`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from armsweeper.isa.registers import PC
from armsweeper.machine import Machine


class Executed(NamedTuple):
    step: int  # the number of instructions before it
    pc: int
    printed: int  # the number of bytes of output before it


class Store(NamedTuple):
    step: int
    pc: int
    address: int
    size: int
    value: int


@contextmanager
def instructions_run(machine: Machine) -> Iterator[list[Executed]]:
    cpu, output, run = machine.cpu, machine.streams.output, list[Executed]()

    def note(pc: int) -> None:
        run.append(Executed(cpu.steps_begun - 1, pc, len(output)))

    with machine.probes.instructions(note):
        yield run


@contextmanager
def stores_to(machine: Machine, start: int, size: int) -> Iterator[list[Store]]:
    """Those that touch any of these bytes, whether an instruction or a system call makes them."""
    cpu, memory, stores = machine.cpu, machine.memory, list[Store]()
    earlier_listener = memory.on_write

    def by_instruction(address: int, length: int, value: int) -> None:
        stores.append(Store(cpu.steps_begun - 1, cpu.register(PC), address, length, value))

    def by_platform(address: int, length: int) -> None:
        if address < start + size and start < address + length:
            value = int.from_bytes(memory.read(address, length), "little")
            call = cpu.register(PC) - 4  # pc has moved on already
            stores.append(Store(cpu.steps_begun - 1, call, address, length, value))
        if earlier_listener:
            earlier_listener(address, length)

    memory.on_write = by_platform
    try:
        with machine.probes.writes(by_instruction, start, size):
            yield stores
    finally:
        memory.on_write = earlier_listener
