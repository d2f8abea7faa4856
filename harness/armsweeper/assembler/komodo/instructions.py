"""From an operation and its operands to instructions for the encoder."""

from collections.abc import Callable
from typing import TypeAlias

from armsweeper.assembler.checks import require, signed
from armsweeper.assembler.encoder import PlainInstruction
from armsweeper.assembler.errors import LineError
from armsweeper.assembler.forms import lower
from armsweeper.assembler.komodo import sequences
from armsweeper.assembler.komodo.cursor import Cursor
from armsweeper.assembler.komodo.layout import Layout
from armsweeper.assembler.komodo.syntax import MASK
from armsweeper.assembler.komodo.vocabulary import ADDRESSES, ARITHMETIC, COPROCESSOR, WIDE
from armsweeper.assembler.mnemonics import SYNTAX, Mnemonic
from armsweeper.assembler.operands import (
    PC,
    SP,
    Immediate,
    MemoryOperand,
    Operand,
    Register,
    RegisterList,
    Target,
    rotated_form,
)
from armsweeper.assembler.transfers import reach

Reader: TypeAlias = Callable[[Mnemonic, Cursor, Layout], PlainInstruction]

_USER_MODE_TRANSFERS = ("ldrt", "ldrbt", "strt", "strbt")
_NO_OFFSET = Immediate(0, minus_zero=True)
_NOP, _UNDEF = 0xE1A00000, 0xE6000010
_STATUS_FIELDS = {"": "fc", "all": "fc", "flg": "f", "ctl": "c"}


def read_instructions(mnemonic: Mnemonic, cursor: Cursor, layout: Layout) -> list[PlainInstruction]:
    name = mnemonic.name
    if name in ADDRESSES:
        return sequences.address(mnemonic, cursor, layout)
    if name in WIDE:
        return sequences.wide(mnemonic, cursor, layout)
    require(name not in COPROCESSOR, "coprocessor instructions are not supported")
    reader = _BY_NAME.get(name) or _BY_FAMILY[SYNTAX[name].family]
    return [reader(mnemonic, cursor, layout)]


def _sources(mnemonic: Mnemonic, cursor: Cursor, count: int) -> list[Register]:
    """The registers before the last operand, and the comma after them."""
    registers = [cursor.register()]
    cursor.expect(",")
    if count == 2:
        given = cursor.rest
        second = cursor.optional_register()
        if given.startswith("#") or (second and not cursor.rest):
            name, first = mnemonic.name.upper(), str(registers[0]).upper()
            raise LineError(f"{name} needs three operands: `{name} {first}, {first}, {given}`")
        registers.append(second or cursor.register())
        cursor.expect(",")
    return registers


def _data(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    operands: list[Operand] = [*_sources(mnemonic, cursor, 1 + (mnemonic.name in ARITHMETIC))]
    require(not cursor.rest.startswith("="), "only LDR takes `=`; here a number is written `#1`")
    require(not cursor.rest.startswith("["), "only loads and stores reach memory: LDR it first")
    operands.append(cursor.register_or_immediate())
    if shift := cursor.shift():
        require(isinstance(operands[-1], Register), "only a register can be shifted")
        operands.append(shift)
    elif isinstance(operands[-1], Immediate) and cursor.rest != "," and cursor.take(","):
        operands.append(Immediate(cursor.number()))
    return lower(mnemonic, operands, movw=False)


def _shift(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    if mnemonic.name == "rrx":
        return lower(mnemonic, [*cursor.registers(2)])
    return lower(mnemonic, [*_sources(mnemonic, cursor, 2), cursor.register_or_immediate()])


def _registers(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    syntax, name = SYNTAX[mnemonic.name], mnemonic.name.upper()
    count = len(syntax.shapes[0])
    require(
        "#" not in cursor.rest and cursor.rest.count(",") + 1 >= count,
        f"{name} takes {count} registers and no number, as in `{name} {syntax.example.upper()}`",
    )
    return lower(mnemonic, [*cursor.registers(count)])


def _branch(mnemonic: Mnemonic, cursor: Cursor, layout: Layout) -> PlainInstruction:
    distance = signed(cursor.number() - layout.address & MASK)
    require(
        distance % 4 == 0,
        "the distance to the target is not a multiple of 4: put ALIGN between the data and the "
        "code that follows it, above the label",
    )
    return lower(mnemonic, [Target(distance)])


def _trap(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    bare = mnemonic.name == "bkpt" and not cursor.rest
    return lower(mnemonic, [Immediate(0 if bare else cursor.number())])


def _fixed(mnemonic: Mnemonic, _cursor: Cursor, _layout: Layout) -> PlainInstruction:
    nop = lower(mnemonic._replace(name="mov"), [Register(0), Register(0)])
    return nop._replace(flip=_NOP ^ _UNDEF) if mnemonic.name == "undef" else nop


def _status(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    if mnemonic.name == "mrs":
        return lower(mnemonic, [*_sources(mnemonic, cursor, 1), cursor.word().lower()])
    register, _underscore, fields = cursor.word().lower().partition("_")
    cursor.expect(",")
    target = f"{register}_{_STATUS_FIELDS.get(fields, fields)}"
    return lower(mnemonic, [target, cursor.register_or_immediate()])


def _swap(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    registers = _sources(mnemonic, cursor, 2)
    cursor.expect("[")
    return lower(mnemonic, [*registers, cursor.memory()])


def _preload(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    cursor.expect("[")
    return lower(mnemonic, [cursor.memory()])


def _transfer(mnemonic: Mnemonic, cursor: Cursor, layout: Layout) -> PlainInstruction:
    name = mnemonic.name
    (register,) = _sources(mnemonic, cursor, 1)
    if cursor.take("["):
        return _any_registers(mnemonic, register, cursor.memory(), layout)
    require(not cursor.rest.startswith("#"), "a number is loaded with `MOV R0, #1` or `LDR R0, =1`")
    if cursor.take("="):
        require(name.startswith("ldr"), "only a load takes `=`; store to a label without it")
        value = cursor.value()
        if value is not None and (rotated_form(value) or rotated_form(~value)):
            return lower(Mnemonic("mov", mnemonic.condition), [register, Immediate(value)])
        target, cure = layout.literal_address(value, reach(name)), "put LTORG after a nearby branch"
    else:
        target, cure = cursor.number(), "get its address with ADRL, then use [Rn]"
    offset = signed(target - layout.address - 8 & MASK)
    require(
        abs(offset) <= reach(name),
        f"the data is {abs(offset)} bytes away, and {name.upper()} reaches {reach(name)}: {cure}",
    )
    return _any_registers(
        mnemonic, register, MemoryOperand(Register(PC), Immediate(offset)), layout
    )


def _any_registers(
    mnemonic: Mnemonic, register: Register, address: MemoryOperand, layout: Layout
) -> PlainInstruction:
    """aasm takes registers that Keystone refuses as unpredictable: it gets r0 and r2 instead."""
    flip = register.number << 12 | (address.base.number ^ 2) << 16
    if address.offset is None:  # aasm leaves the bit for "add the offset" clear
        address = address._replace(offset=_NO_OFFSET)
    if mnemonic.name in _USER_MODE_TRANSFERS:
        after = address.post_indexed or address.offset == _NO_OFFSET
        require(after, "the offset goes after the brackets")
        address = address._replace(post_indexed=True)
        mnemonic, flip = mnemonic._replace(name=mnemonic.name[:-1]), flip | 1 << 21
    if register == address.base and (address.writeback or address.post_indexed):
        layout.warn(f"R{register.number} is both transferred and updated as the base")
    stand_in = lower(mnemonic, [Register(0), address._replace(base=Register(2))])
    return stand_in._replace(flip=flip)


def _block(mnemonic: Mnemonic, cursor: Cursor, _: Layout) -> PlainInstruction:
    if mnemonic.name in ("push", "pop"):
        mnemonic = mnemonic._replace(name="stmfd" if mnemonic.name == "push" else "ldmfd")
        base, writeback = SP, True
    else:
        base, writeback = cursor.register().number, cursor.take("!")
        cursor.expect(",")
    registers = cursor.register_list()
    # As for single transfers, Keystone gets harmless registers and we put the real ones in.
    stand_in = lower(mnemonic, [Register(0, writeback=writeback), RegisterList((1,))])
    listed = sum(1 << number for number in registers.numbers)
    return stand_in._replace(flip=registers.user_mode << 22 | base << 16 | listed ^ 0b10)


_BY_NAME: dict[str, Reader] = {
    **dict.fromkeys(_USER_MODE_TRANSFERS, _transfer),
    "nop": _fixed,
    "undef": _fixed,
    "pld": _preload,
}
_BY_FAMILY: dict[str, Reader] = {
    "block": _block,
    "branch": _branch,
    "data": _data,
    "exclusive": _swap,
    "multiply": _registers,
    "plain": _registers,
    "registers": _registers,
    "shift": _shift,
    "stack": _block,
    "status": _status,
    "transfer": _transfer,
    "trap": _trap,
}
