"""One line that says what the next instruction will do, with its real values.

Each line is worked out from the instruction's bits, and comes with the state that it predicts, so
that a test can hold the words to what the processor then does.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from armsweeper.debugger.disassembly import bare_text
from armsweeper.debugger.encodings import Flow, condition_holds, flow, is_conditional
from armsweeper.debugger.explain import arithmetic, bits, branches, system_calls, transfers
from armsweeper.debugger.explain.instruction import Describe, Instruction, UnknownError
from armsweeper.machine import Machine
from armsweeper.machine.cpu import CPSR, PC, THUMB_BIT


class Explanation(NamedTuple):
    text: str
    registers: tuple[int, ...] | None = None  # r0 to pc and cpsr afterwards, if they can be known
    stores: Mapping[int, bytes] = {}
    address: int | None = None  # of the data that it reads or writes


def _other(instruction: Instruction) -> str:
    raise UnknownError


# The first whose bits match under its mask.
_FAMILIES: tuple[tuple[int, int, Callable[[Instruction], str]], ...] = (
    (0x0F000000, 0x0F000000, system_calls.call),
    (0x0E000000, 0x0A000000, branches.branch),
    (0x0FFFFFD0, 0x012FFF10, branches.exchange),
    (0x0FFFFFFF, 0x0320F000, bits.nothing),
    (0x0FB00000, 0x03000000, bits.move_half),
    (0x0FFF0FFF, 0x010F0000, bits.read_status),
    (0x0FFF0FF0, 0x016F0F10, bits.count_leading_zeros),
    (0x0FBF0F70, 0x06BF0F30, bits.reverse),
    (0x0FA003F0, 0x06A00070, bits.extend),
    (0x0FA00070, 0x07A00050, bits.extract),
    (0x0FE00070, 0x07C00010, bits.insert),
    (0x0FD0F0F0, 0x0710F010, arithmetic.divide),
    (0x0F8000F0, 0x00800090, arithmetic.multiply_long),
    (0x0FC000F0, 0x00000090, arithmetic.multiply),
    (0x0FF000F0, 0x00600090, arithmetic.multiply),
    (0x0E0000F0, 0x00000090, _other),
    (0x0E000090, 0x00000090, transfers.other_sizes),
    (0x0D900000, 0x01000000, _other),
    (0x0C000000, 0x00000000, arithmetic.operate),
    (0x0E000010, 0x06000010, _other),
    (0x0C000000, 0x04000000, transfers.word_or_byte),
    (0x0E400000, 0x08000000, transfers.multiple),
    (0x00000000, 0x00000000, _other),
)
_PURPOSES = {
    ("bkpt",): "a breakpoint instruction, which stops the program",
    ("udf", "trap"): "undefined on purpose, so the program faults",
    ("v", "f"): "floating point or vector arithmetic",
    ("msr",): "writes the status register",
    ("swp",): "swaps a register with memory",
    ("ldrex", "strex", "clrex"): "an exclusive access, for sharing memory between threads",
    ("dmb", "dsb", "isb", "pld", "pli", "yield"): "no effect on this processor's results",
    ("mrc", "mcr", "cdp", "ldc", "stc"): "talks to a coprocessor",
    ("q", "uq", "ssat", "usat"): "arithmetic that stops at its limits instead of wrapping",
}


def explain(
    machine: Machine, describe: Describe = lambda address: None, *, aliases: bool = True
) -> Explanation:
    """`describe` may give the program's own name for an address; `aliases` are those of `.req`."""
    if machine.status is not None:
        return Explanation(f"the program has ended, with status {machine.status}")
    registers = machine.cpu.registers()
    if registers[CPSR] & THUMB_BIT:
        return Explanation("the processor is in Thumb state, after a jump to an odd address")
    if machine.memory.extent(registers[PC]) < 4:
        return Explanation(f"there is no memory at {registers[PC]:#x}, and so no instruction")
    instruction = Instruction(machine, describe, aliases=aliases)
    text = branches.astray(instruction) or _words(instruction)
    after = tuple(instruction.after) if instruction.is_certain else None
    return Explanation(text, after, instruction.stores, instruction.data_address)


def _words(instruction: Instruction) -> str:
    word, cpsr = instruction.word, instruction.before[CPSR]
    if not is_conditional(word):
        return _effect(instruction)
    reason, jumps = branches.reason(word, cpsr), flow(word) is not Flow.NEXT
    if not condition_holds(word, cpsr):
        return f"{'not taken' if jumps else 'skipped'}: {reason}"
    return f"{'taken: ' if jumps else ''}{reason}, so {_effect(instruction)}"


def _effect(instruction: Instruction) -> str:
    word = instruction.word
    text = bare_text(instruction.address, word)
    if text is None:
        return instruction.uncertain(f"{word:#010x} is not an instruction")
    family = next(family for mask, bits, family in _FAMILIES if word & mask == bits)
    try:
        return (_other if word >> 28 == 0xF else family)(instruction)
    except UnknownError:
        purposes = (purpose for starts, purpose in _PURPOSES.items() if text.startswith(starts))
        return instruction.uncertain(f"{text}: {next(purposes, 'step to see what it changes')}")
