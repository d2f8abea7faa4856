"""What the tracer must know of an A32 instruction, read from its bits.

Capstone would cost more to import than most traces take, and does not class returns as such.
"""

from enum import Enum, auto

from armsweeper.isa.words import rotated
from armsweeper.machine.cpu import LR, PC, SP
from armsweeper.machine.memory import Memory, UnmappedError

ALWAYS = 14
NOPS = (0xE320F000, 0xE1A00000)
REGISTER_NAMES = (*(f"r{number}" for number in range(13)), "sp", "lr", "pc", "cpsr")
_FP = 11
_MOV_LR_PC = 0x01A0E00F


class Flow(Enum):
    NEXT = auto()
    BRANCH = auto()  # to a fixed address
    CALL = auto()
    RETURN = auto()  # to lr, or to a word of the stack
    JUMP = auto()  # to any other register or word: a tail call, a table, or a return after all


def word_at(memory: Memory, address: int) -> int:
    """Zero where there is no memory."""
    try:
        return memory.word(address)
    except UnmappedError:
        return 0


def is_conditional(word: int) -> bool:
    return word >> 28 < ALWAYS


def condition_holds(word: int, cpsr: int) -> bool:
    n, z, c, v = (bool(cpsr >> bit & 1) for bit in (31, 30, 29, 28))
    holds = (z, c, n, v, c and not z, n == v, n == v and not z, True)[word >> 29]
    return holds != bool(word >> 28 & 1 and is_conditional(word))


def flow(word: int) -> Flow:
    if word >> 28 == 0xF:
        return Flow.NEXT
    if word >> 25 & 7 == 0b101:
        return Flow.CALL if word >> 24 & 1 else Flow.BRANCH
    if word & 0x0FFFFFF0 == 0x012FFF30:  # blx
        return Flow.CALL
    if word & 0x0FFFFFF0 == 0x012FFF10 or word & 0x0FEFFFF0 == 0x01A0F000:  # bx, mov pc
        return Flow.RETURN if word & 0xF == LR else Flow.JUMP
    if word & 0x0E108000 == 0x08108000:  # ldm with pc
        return Flow.RETURN if base_register(word) in (SP, _FP) else Flow.JUMP
    if word & 0x0C10F000 == 0x0410F000 and _is_single_transfer(word):  # ldr pc
        return Flow.RETURN if is_pop(word) else Flow.JUMP
    if word & 0x0C00F000 == 0x0000F000 and word >> 23 & 3 != 0b10 and word & 0x02000090 != 0x90:
        return Flow.JUMP  # arithmetic on pc
    return Flow.NEXT


def rotated_immediate(word: int) -> int:
    return rotated(word & 0xFF, word >> 7 & 0x1E)


def link_value(memory: Memory, address: int) -> int | None:
    """What this puts in lr, if it is `mov lr, pc`, `adr lr, label` or `ldr lr, =label`."""
    word = word_at(memory, address) & 0x0FFFFFFF
    if word == _MOV_LR_PC:
        return address + 8
    if word >> 12 in (0x028FE, 0x024FE):
        distance = rotated_immediate(word)
        return address + 8 + (distance if word >> 23 & 1 else -distance)
    if word >> 12 in (0x059FE, 0x051FE):
        return word_at(memory, address + 8 + (word & 0xFFF) * (1 if word >> 23 & 1 else -1))
    return None


def base_register(word: int) -> int:
    return word >> 16 & 0xF


def offset_register(word: int) -> int | None:
    """The second register of a load's or store's address."""
    if word >> 25 & 7 == 0b011 or word & 0x0E400090 == 0x00000090:
        return word & 0xF
    return None


def _is_single_transfer(word: int) -> bool:
    return word >> 26 & 3 == 0b01 and word & 0x02000010 != 0x02000010


def _is_multiple_transfer(word: int) -> bool:
    return word >> 25 & 7 in (0b100, 0b110)  # core registers, or floating-point ones


def _moves_sp(word: int) -> bool:
    if base_register(word) != SP:
        return False
    if _is_single_transfer(word) or (word & 0x0E000090 == 0x90 and word & 0x60):
        return not word >> 24 & 1 or bool(word >> 21 & 1)
    return _is_multiple_transfer(word) and bool(word >> 21 & 1)


def is_push(word: int) -> bool:
    return _moves_sp(word) and not word >> 23 & 1


def is_pop(word: int) -> bool:
    return _moves_sp(word) and bool(word >> 23 & 1)


def loads_several(word: int) -> bool:
    return _is_multiple_transfer(word) or word & 0x0E1000F0 == 0x000000D0  # or ldrd


def loads_from_stack(word: int) -> bool:
    loads = (_is_single_transfer(word) or _is_multiple_transfer(word)) and word >> 20 & 1
    return bool(loads) and base_register(word) == SP


def loads_pc(word: int) -> bool:
    """Of a return: whether its address comes from memory, and not from lr."""
    return word >> 26 & 3 != 0


def load_address(word: int, register: int, base: int) -> int:
    """Where an `ldm`, or an `ldr` with a constant offset, finds `register`."""
    before, up = word >> 24 & 1, word >> 23 & 1
    if _is_single_transfer(word):
        return base + before * (word & 0xFFF) * (1 if up else -1)
    lowest = (
        base + 4 * before if up else base - 4 * ((word & (2 << PC) - 1).bit_count() - 1 + before)
    )
    return lowest + 4 * (word & (1 << register) - 1).bit_count()
