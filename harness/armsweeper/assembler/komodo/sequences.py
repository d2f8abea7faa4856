"""Operations that become from one to four instructions, such as ADRL and MOVX."""

from armsweeper.assembler.checks import require
from armsweeper.assembler.encoder import PlainInstruction
from armsweeper.assembler.forms import plain_form
from armsweeper.assembler.komodo.cursor import Cursor
from armsweeper.assembler.komodo.layout import Layout
from armsweeper.assembler.mnemonics import Mnemonic
from armsweeper.assembler.operands import Number, Operand, Register
from armsweeper.isa.registers import PC
from armsweeper.isa.words import MASK, rotated_form, signed

LONGEST = 4


def pieces(value: int) -> list[int]:
    """Immediates that add up to the value: eight bits at a time, from its lowest pair of bits."""
    found = []
    while value:
        lowest_pair = (value & -value).bit_length() - 1 & ~1
        found.append(value & 0xFF << lowest_pair)
        value -= found[-1]
    return found or [0]


def address(mnemonic: Mnemonic, cursor: Cursor, layout: Layout) -> list[PlainInstruction]:
    register = cursor.register()
    cursor.expect(",")
    require(not cursor.rest.startswith("="), "no `=` belongs here: the label stands alone")
    target = cursor.value()
    distance = 0 if target is None else signed(target - layout.address - 8)
    parts = pieces(abs(distance))
    if mnemonic.name == "adrl":
        length = layout.settle_length(LONGEST if target is None else len(parts))
    else:
        length = int(mnemonic.name[3:] or 1)
        if length == 1 and rotated_form(abs(distance)):
            parts = [abs(distance)]
        require(
            len(parts) <= length,
            f"{mnemonic.name.upper()} cannot reach an address {abs(distance)} bytes away; use ADRL",
        )
    step = mnemonic._replace(name="sub" if distance < 0 else "add")
    return _chain(step, step, [register, Register(PC)], parts, length)


def wide(mnemonic: Mnemonic, cursor: Cursor, layout: Layout) -> list[PlainInstruction]:
    name = mnemonic.name.removesuffix("x")
    registers = cursor.registers(1 if name == "mov" else 2)
    cursor.expect(",")
    cursor.expect("#")
    known = cursor.value()
    value = known or 0
    ways = {
        "mov": [("mov", "orr", value), ("mvn", "bic", ~value)],
        "add": [("add", "add", value), ("sub", "sub", -value)],
        "sub": [("sub", "sub", value), ("add", "add", -value)],
        "and": [("bic", "bic", ~value)],
    }.get(name, [(name, name, value)])
    first, others, value = min(ways, key=lambda way: len(pieces(way[2] & MASK)))
    parts = pieces(value & MASK)
    length = layout.settle_length(LONGEST if known is None else len(parts))
    steps = mnemonic._replace(name=first), mnemonic._replace(name=others)
    return _chain(*steps, [*registers], parts, length)


def _chain(
    first: Mnemonic, others: Mnemonic, registers: list[Operand], parts: list[int], length: int
) -> list[PlainInstruction]:
    head, *tail = map(Number, parts + [0] * (length - len(parts)))
    return [
        plain_form(first, [*registers, head]),
        *(plain_form(others, [registers[0], registers[0], part]) for part in tail),
    ]
