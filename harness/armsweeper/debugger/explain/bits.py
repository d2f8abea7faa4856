"""Instructions that move parts of a word about."""

from armsweeper.debugger.explain.instruction import Instruction
from armsweeper.debugger.names import number
from armsweeper.isa.words import MASK, rotated, signed
from armsweeper.machine.cpu import CPSR, PC


def nothing(instruction: Instruction) -> str:
    return "do nothing"


def _from_source(instruction: Instruction, what: str, result: int, shown: str) -> str:
    """For the usual shape: `r0 ← low byte of r1 (0x1234) = 52`."""
    source = instruction.field(0)
    origin = f"{instruction.name(source)} ({instruction.value(source):#x})"
    return instruction.assign(instruction.field(12), result, what.format(origin), shown)


def move_half(instruction: Instruction) -> str:
    target, half = instruction.field(12), instruction.field(16) << 12 | instruction.field(0, 12)
    if not instruction.bit(22):
        return instruction.assign(target, half, number(half))
    result = half << 16 | instruction.value(target) & 0xFFFF
    what = f"{instruction.name(target)} with {half:#x} as its top half"
    return instruction.assign(target, result, what, instruction.show(result))


def read_status(instruction: Instruction) -> str:
    cpsr = instruction.before[CPSR]
    return instruction.assign(instruction.field(12), cpsr, "cpsr", f"{cpsr:#010x}")


def count_leading_zeros(instruction: Instruction) -> str:
    count = 32 - instruction.value(instruction.field(0)).bit_length()
    return _from_source(instruction, "leading zeros of {}", count, str(count))


def reverse(instruction: Instruction) -> str:
    value = instruction.value(instruction.field(0))
    swapped = int.from_bytes(value.to_bytes(4, "little"), "big")
    what, result = {
        (0, 0): ("{} with its bytes reversed", swapped),
        (0, 1): ("{} with the bytes of each half swapped", rotated(swapped, 16)),
        (1, 0): ("{} with its bits reversed", int(f"{value:032b}"[::-1], 2)),
        (1, 1): ("signed low half of {}, bytes swapped", signed(swapped >> 16, 16) & MASK),
    }[instruction.bit(22), instruction.bit(7)]
    return _from_source(instruction, what, result, f"{result:#x}")


def extend(instruction: Instruction) -> str:
    width, start = 8 << instruction.bit(20), 8 * instruction.field(10, 2)
    addend = instruction.field(16)
    result = rotated(instruction.value(instruction.field(0)), start) & (1 << width) - 1
    size = "byte" if width == 8 else "half"
    what = f"{size} at bit {start} of {{}}" if start else f"low {size} of {{}}"
    if not instruction.bit(22):
        result, what = signed(result, width), f"signed {what}"
    if addend != PC:
        result, what = result + instruction.value(addend), f"{instruction.name(addend)} + {what}"
    return _from_source(instruction, what, result, number(result))


def extract(instruction: Instruction) -> str:
    low, width = instruction.field(7, 5), instruction.field(16, 5) + 1
    result = instruction.value(instruction.field(0)) >> low & (1 << width) - 1
    what = f"bits {low}-{low + width - 1} of {{}}"
    if not instruction.bit(22):
        result, what = signed(result, width), f"signed {what}"
    if low + width > 32:
        return instruction.uncertain(f"bit {low + width - 1} is past the end of a register")
    return _from_source(instruction, what, result, number(result))


def insert(instruction: Instruction) -> str:
    low, high = instruction.field(7, 5), instruction.field(16, 5)
    target, source = instruction.field(12), instruction.field(0)
    if high < low:
        return instruction.uncertain("the field of bits ends before it starts")
    mask = (2 << high) - (1 << low)
    result, change = instruction.value(target) & ~mask, "cleared"
    if source != PC:
        result |= instruction.value(source) << low & mask
        change = f"from {instruction.name(source)}"
    what = f"{instruction.name(target)} with bits {low}-{high} {change}"
    return instruction.assign(target, result, what, f"{result:#x}")
