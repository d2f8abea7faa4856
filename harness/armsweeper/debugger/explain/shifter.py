"""The second operand: a constant, or a register on its way through the barrel shifter."""

from typing import NamedTuple

from armsweeper.debugger.encodings import rotated_immediate
from armsweeper.debugger.explain.instruction import Instruction, UnknownError
from armsweeper.isa.words import MASK, rotated, signed
from armsweeper.machine.cpu import PC

LSL, LSR, ASR, ROR = range(4)
_SIGNS = ("<<", ">>", "signed >>", "rotated right")


class Operand(NamedTuple):
    value: int
    text: str = ""  # empty for a constant
    carry: int | None = None  # the last bit shifted out, if any was
    shift: str = ""  # `<< 2`, with a register's value for its name


def constant(instruction: Instruction) -> Operand:
    value = rotated_immediate(instruction.word)
    return Operand(value, carry=value >> 31 if instruction.field(8) else None)


def shifted_register(instruction: Instruction) -> Operand:
    register, kind = instruction.field(0), instruction.field(5, 2)
    value, name = instruction.value(register), instruction.name(register)
    if instruction.bit(4):
        if PC in (instruction.field(position) for position in (0, 8, 12, 16)):
            raise UnknownError  # the architecture leaves it unpredictable
        places = instruction.value(instruction.field(8)) & 0xFF
        by = instruction.name(instruction.field(8))
    elif (places := instruction.field(7, 5)) or kind in (LSR, ASR):
        places = places or 32
        by = str(places)
    elif kind == LSL:
        return Operand(value, name)
    else:
        shift = "rotated right through C"
        return Operand(instruction.carry << 31 | value >> 1, f"{name} {shift}", value & 1, shift)
    result, carry = _shift(value, kind, places)
    sign = _SIGNS[kind]
    return Operand(result, f"{name} {sign} {by}", carry if places else None, f"{sign} {places}")


def _shift(value: int, kind: int, places: int) -> tuple[int, int]:
    if kind == LSL:
        return value << places & MASK, value << places >> 32 & 1
    if kind == ROR:
        return rotated(value, places), rotated(value, places) >> 31
    value = signed(value) if kind == ASR else value
    return value >> places & MASK, value << 1 >> places & 1
