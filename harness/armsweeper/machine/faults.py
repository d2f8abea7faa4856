"""A fault in words, at the line that caused it.

Unicorn tells neither the address of a bad access nor where a wild jump came from, unless hooks
slow every run. So a twin of the machine runs the last stretch again, with hooks.
"""

from typing import TYPE_CHECKING

from armsweeper.diagnostics import Diagnostic
from armsweeper.machine.cpu import CPSR, LR, PC, SP, THUMB_BIT, Event
from armsweeper.machine.komodo.transfers import OUTSIDE_VALUE
from armsweeper.machine.linux.platform import STACK
from armsweeper.program.image import PAGE

if TYPE_CHECKING:
    from armsweeper.machine.machine import Machine

_REPLAYED = 100_000  # instructions; more than a program runs astray before it faults


def diagnose(machine: "Machine") -> Diagnostic:
    pc = machine.cpu.register(PC)
    if machine.image.dialect == "komodo" and machine.event is not Event.BREAKPOINT:
        return _komodo_fault(machine)
    if machine.event is Event.BAD_FETCH or not _in_code(machine, pc):
        source, target, thumb = _departure(machine)
        return machine.image.diagnostic(source, _astray(machine, source, target, thumb))
    if machine.event in (Event.BAD_READ, Event.BAD_WRITE):
        message = _bad_access(machine, _faulting_address(machine))
    elif machine.event is Event.MISALIGNED:
        message = "this instruction needs an aligned address: put `.balign 4` before the data"
    elif machine.event is Event.BREAKPOINT:
        message = "the program stopped at a breakpoint instruction"
    else:
        message = "this instruction is undefined, or a user program may not run it"
    return machine.image.diagnostic(pc, message)


def _komodo_fault(machine: "Machine") -> Diagnostic:
    image, pc = machine.image, machine.cpu.register(PC)
    if _in_code(machine, pc):
        return image.diagnostic(pc, "this instruction is undefined on Komodo's processor")
    source, target, _ = _departure(machine)
    if not _in_code(machine, source):
        message = "the program ran into memory that holds no instructions: is `SWI 2` missing?"
        if not _in_code(machine, 0):
            message = "the program starts at address 0, which holds no code: put `B main` first"
    elif target == source + 4:
        message = (
            "the program ran on past this, the last of its instructions here: end a routine with "
            "`MOV PC, LR`, and a program with `SWI 2`"
        )
    elif target == OUTSIDE_VALUE:
        message = f"jumped to {target:#x}, which is what a read outside memory gives: was SP set?"
    else:
        message = (
            f"jumped to {image.symbolic(target)}, where there is no instruction: if this is a "
            "return, check that LR was saved and each push has its pop"
        )
    return image.diagnostic(source, message)


def _in_code(machine: "Machine", address: int) -> bool:
    span = machine.image.span_at(address)
    if span is None or not span.is_code or span.address != address:
        return False
    return not machine.cpu.register(CPSR) & THUMB_BIT


def _departure(machine: "Machine") -> tuple[int, int, bool]:
    """The last real instruction that ran, where it went, and whether that was into Thumb."""
    twin = machine.clone(machine.origin)
    twin.run(max(machine.steps - twin.steps - _REPLAYED, 0))
    source = twin.cpu.register(PC)
    departure: tuple[int, bool] | None = None

    def note(address: int) -> None:
        nonlocal source, departure
        if _in_code(twin, address):
            source, departure = address, None
        elif departure is None:
            departure = address, bool(twin.cpu.register(CPSR) & THUMB_BIT)

    twin.probes.instructions(note)
    twin.run(machine.steps - twin.steps + 1)
    thumb = bool(machine.cpu.register(CPSR) & THUMB_BIT)
    return source, *(departure or (machine.cpu.register(PC), thumb))


def _astray(machine: "Machine", source: int, target: int, thumb: bool) -> str:
    image = machine.image
    if source == target:
        return "the program starts where there is no instruction: is `.text` missing above it?"
    if target == source + 4 and not thumb:
        return (
            "the program ran on past this, the last of its instructions here: end a routine with "
            "`bx lr`, and a program with the exit call (`mov r7, #1`, `svc #0`)"
        )
    section = image.section_at(target)
    if thumb and section and section.executable:
        return f"jumped to the odd address {target + 1:#x}, which selects Thumb; only ARM code runs"
    where = f"{image.symbolic(target)}, which is data" if section else f"{target + thumb:#x}"
    message = f"jumped to {where}" + ("" if section else ", where there is no code")
    if target == machine.cpu.register(LR) == 0:
        return f"{message}: `_start` has no caller to return to; end it with the exit call"
    return f"{message}: if this is a return, check that lr was saved and each push has its pop"


def _faulting_address(machine: "Machine") -> int:
    twin = machine.clone(machine.snapshot())
    addresses: list[int] = []
    twin.probes.bad_accesses(addresses.append)
    twin.run(1)
    return addresses[0] if addresses else 0


def _bad_access(machine: "Machine", address: int) -> str:
    access = "write to" if machine.event is Event.BAD_WRITE else "read from"
    if machine.event is Event.BAD_WRITE and (region := machine.memory.region_at(address)):
        where = machine.image.symbolic(address)
        return f"{access} {where}, in {region.name}, which is read-only: put variables in .data"
    message = f"{access} {address:#x}, where there is no memory"
    sp = machine.cpu.register(SP)
    if STACK.start - 16 * PAGE <= address < STACK.start and sp < STACK.start + PAGE:
        return f"stack overflow ({access} {address:#x}): endless recursion, or a push with no pop?"
    if STACK.end <= address < STACK.end + PAGE:
        return f"{message}: it is above the stack, so was more popped than pushed?"
    if address < PAGE:
        return f"{message}: the register holds a small number, not an address (`ldr r0, =label`)"
    return message
