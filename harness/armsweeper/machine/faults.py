"""The facts about a fault, which each platform then puts into words.

Unicorn tells neither the address of a bad access nor where a wild jump came from, unless probes
slow every run. So a twin of the machine runs the last stretch again, with probes.
"""

from typing import NamedTuple

from armsweeper.isa.registers import CPSR, PC, THUMB_BIT
from armsweeper.machine.machine import Machine

_REPLAYED = 100_000  # instructions; more than a program runs astray before it faults


class Departure(NamedTuple):
    """Where a program left its code."""

    source: int  # the last real instruction that ran
    target: int
    into_thumb: bool


def runs_as_code(machine: Machine, address: int) -> bool:
    return machine.image.is_instruction(address) and not _in_thumb(machine)


def _in_thumb(machine: Machine) -> bool:
    return bool(machine.cpu.register(CPSR) & THUMB_BIT)


def find_departure(machine: Machine) -> Departure:
    twin = machine.clone(machine.origin)
    twin.run(max(machine.steps - twin.steps - _REPLAYED, 0))
    source = twin.cpu.register(PC)
    departure: Departure | None = None

    def note(address: int) -> None:
        nonlocal source, departure
        if runs_as_code(twin, address):
            source, departure = address, None
        elif departure is None:
            departure = Departure(source, address, _in_thumb(twin))

    twin.probes.instructions(note)
    twin.run(machine.steps - twin.steps + 1)
    return departure or Departure(source, machine.cpu.register(PC), _in_thumb(machine))


def faulting_address(machine: Machine) -> int:
    twin = machine.clone(machine.snapshot())
    addresses: list[int] = []
    twin.probes.bad_accesses(addresses.append)
    twin.run(1)
    return addresses[0] if addresses else 0
