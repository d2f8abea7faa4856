"""Small changes to one A32 instruction, made on its encoding."""

from typing import NamedTuple

from armsweeper.assembler import Image
from armsweeper.debugger.encodings import ALWAYS

NOP = 0xE320F000
_AND, _EOR, _SUB, _RSB, _ADD, _ADC, _SBC, _RSC, _TST, _TEQ, _CMP, _CMN, _ORR, _MOV, _BIC, _MVN = (
    range(16)
)
_OTHER_OPERATION = {
    _AND: _ORR, _EOR: _ORR, _SUB: _ADD, _RSB: _SUB, _ADD: _SUB, _ADC: _SBC, _SBC: _ADC, _RSC: _SBC,
    _TST: _TEQ, _TEQ: _TST, _CMP: _CMN, _CMN: _CMP, _ORR: _AND, _MOV: _MVN, _BIC: _AND, _MVN: _MOV,
}  # fmt: skip
_LOAD_BIT = 1 << 20
_RN, _RD, _RM = 16, 12, 0  # where the register fields start


class Mutant(NamedTuple):
    address: int
    change: str  # condition, immediate, register, operation or removal
    word: int


def mutants(image: Image) -> list[Mutant]:
    return [
        Mutant(address, change, mutated)
        for address, word in image.instructions()
        for change, mutated in changes(word).items()
        if mutated != word
    ]


def changes(word: int) -> dict[str, int]:
    """One change of each kind that the instruction allows."""
    found = {"condition": word ^ 1 << 28} if word >> 28 < ALWAYS else {}
    return found | _operand_changes(word) | {"removal": NOP}


def _operand_changes(word: int) -> dict[str, int]:
    group = word >> 25 & 7
    if group == 0b101:  # a call becomes a jump
        return {"operation": word & ~(1 << 24)}
    if group == 0b100:  # ldm, stm: the lowest register gives way to its neighbour
        lowest = (word & -word).bit_length() - 1 if word & 0xFFFF else 0
        swapped = word & ~(1 << lowest) | 1 << _neighbour(lowest)
        return {"register": swapped, "operation": word ^ _LOAD_BIT}
    if group in (0b010, 0b011):  # ldr, str, and their byte forms
        step = 1 if word & 1 << 22 else 4
        offset = {"immediate": _bump(word, 0xFFF, step)} if group == 0b010 else _shift(word)
        return offset | {"register": _swap(word, _RD), "operation": word ^ _LOAD_BIT}
    if group > 0b001:
        return {}
    if word & 0x0F0000F0 == 0x00000090:  # multiplies, with or without adding
        return {"register": _swap(word, _RM), "operation": word ^ 1 << 21}
    if group == 0 and word & 0x90 == 0x90:  # halfwords and signed bytes
        offset = {"immediate": _bump(word, 0xF, 2)} if word & 1 << 22 else {}
        other = word ^ 1 << 5 if word & 1 << 6 else word ^ _LOAD_BIT
        return offset | {"register": _swap(word, _RD), "operation": other}
    operation = word >> 21 & 0xF
    if _TST <= operation <= _CMN and not word & 1 << 20:  # these encodings hold bx, clz, movw...
        return {"immediate": word ^ 1} if group else {"register": _swap(word, _RM)}
    has_first = operation not in (_MOV, _MVN)
    other = _OTHER_OPERATION[operation]
    if other == _CMN and group and not word & 0xFF:  # `cmn r0, #0` would be the very same test
        other = _TST
    return {
        **({"immediate": _bump(word, 0xFF, 1)} if group else _shift(word)),
        "register": _swap(word, _RN if has_first else _RD if group else _RM),
        "operation": word & ~(0xF << 21) | other << 21,
    }


def _bump(word: int, field: int, step: int) -> int:
    return word & ~field | (word + step) & field


def _shift(word: int) -> dict[str, int]:
    by_constant = word & 0xF80 and not word & 1 << 4
    return {"immediate": _bump(word, 0xF80, 1 << 7)} if by_constant else {}


def _neighbour(register: int) -> int:
    """r0 and r1 change places, r2 and r3, and so on; r12, sp, lr and pc give way to r0."""
    return register ^ 1 if register < 12 else 0


def _swap(word: int, field: int) -> int:
    return word & ~(0xF << field) | _neighbour(word >> field & 0xF) << field
