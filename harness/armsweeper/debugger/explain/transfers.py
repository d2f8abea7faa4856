"""Loads and stores."""

from armsweeper.debugger.encodings import REGISTER_NAMES
from armsweeper.debugger.explain.branches import jump
from armsweeper.debugger.explain.instruction import Instruction, UnknownError
from armsweeper.debugger.explain.shifter import shifted_register
from armsweeper.debugger.names import character
from armsweeper.isa.words import MASK, signed
from armsweeper.machine.cpu import PC, SP
from armsweeper.machine.komodo.transfers import OUTSIDE_VALUE

_LOAD, _WRITE_BACK, _BYTE, _UP, _BEFORE = range(20, 25)
_SIZES = {1: "byte", 2: "halfword", 4: "word"}


def word_or_byte(instruction: Instruction) -> str:
    offset = (
        shifted_register(instruction).value if instruction.bit(25) else instruction.field(0, 12)
    )
    address, moved = _indexed(instruction, offset)
    return _single(instruction, address, 1 if instruction.bit(_BYTE) else 4) + moved


def other_sizes(instruction: Instruction) -> str:
    if instruction.field(8) and not instruction.bit(_BYTE):
        raise UnknownError  # a field that is not used must be zero
    immediate = instruction.field(8) << 4 | instruction.field(0)
    offset = immediate if instruction.bit(_BYTE) else instruction.value(instruction.field(0))
    address, moved = _indexed(instruction, offset)
    is_signed, is_half, first = instruction.bit(6), instruction.bit(5), instruction.field(12)
    if instruction.bit(_LOAD) or not is_signed:
        return _single(instruction, address, 1 + is_half, is_signed=bool(is_signed)) + moved
    if first % 2 or first + 1 == PC or (moved and instruction.field(16) == first + 1):
        raise UnknownError
    return _words(instruction, address, [first, first + 1], loading=not is_half) + moved


def multiple(instruction: Instruction) -> str:
    base, up, loading = instruction.field(16), instruction.bit(_UP), bool(instruction.bit(_LOAD))
    registers = [register for register in range(16) if instruction.bit(register)]
    if not registers or base == PC or (instruction.bit(_WRITE_BACK) and base in registers):
        raise UnknownError
    start = instruction.value(base)
    end = start + 4 * len(registers) * (1 if up else -1)
    lowest = min(start, end) + 4 * (instruction.bit(_BEFORE) == up) & MASK
    moved = _move_base(instruction, end) if instruction.bit(_WRITE_BACK) else ""
    return _words(instruction, lowest, registers, loading=loading) + moved


def _indexed(instruction: Instruction, offset: int) -> tuple[int, str]:
    """The address, and the words for what happens to the base register."""
    base = instruction.field(16)
    moved = instruction.value(base) + (offset if instruction.bit(_UP) else -offset) & MASK
    address = moved if instruction.bit(_BEFORE) else instruction.value(base)
    if instruction.bit(_BEFORE) and not instruction.bit(_WRITE_BACK):
        return address, ""
    if base in (PC, instruction.field(12)):
        raise UnknownError  # the architecture leaves it unpredictable
    return address, _move_base(instruction, moved)


def _move_base(instruction: Instruction, address: int) -> str:
    base = instruction.field(16)
    distance = signed(address - instruction.value(base))
    change = f"{instruction.name(base)} {'−' if distance < 0 else '+'} {abs(distance)}"
    return f"; {instruction.assign(base, address, change)}"


def _trouble(instruction: Instruction, address: int, size: int, *, loading: bool) -> str | None:
    """Why this access will not simply happen."""
    memory = instruction.machine.memory
    instruction.data_address = address
    if memory.extent(address, writing=not loading) >= size:
        must_align = instruction.on_komodo or size > 4 or instruction.field(25, 3) == 0b100
        if must_align and address % min(size, 4):
            return instruction.uncertain(f"the address is not a multiple of {min(size, 4)}")
        return None
    if instruction.on_komodo:
        effect = f"gives {OUTSIDE_VALUE:#x}" if loading else "is lost"
        return instruction.uncertain(f"it is outside memory, and {effect}")
    cause = "it is read-only" if memory.extent(address) >= size else "there is no memory there"
    return instruction.uncertain(f"{cause}, so the program faults")


def _single(instruction: Instruction, address: int, size: int, *, is_signed: bool = False) -> str:
    register, loading = instruction.field(12), bool(instruction.bit(_LOAD))
    if size == 4 and _is_push_or_pop(instruction, loading=loading):
        return _words(instruction, address, [register], loading=loading)
    name, base = instruction.name(register), instruction.field(16)
    cell = f"{'signed ' * is_signed}{_SIZES[size]} at {instruction.place(address, base)}"
    if trouble := _trouble(instruction, address, size, loading=loading):
        return f"{name} ← {cell}: {trouble}" if loading else f"{cell} ← {name}: {trouble}"
    if not loading:
        value = instruction.value(register) % (1 << 8 * size)
        instruction.stores[address] = value.to_bytes(size, "little")
        return f"{cell} ← {name} = {_datum(instruction, address, size, value)}"
    value = int.from_bytes(
        instruction.machine.memory.read(address, size), "little", signed=is_signed
    )
    if register == PC and size == 4:
        return f"{jump(instruction, value)}, from the {cell}"
    if base == PC and size == 4 and address not in instruction.image.labels.values():
        instruction.data_address = None  # the pool is of less interest than what it points to
        return instruction.assign(register, value, _pooled(instruction, value))
    shown = str(value) if is_signed else _datum(instruction, address, size, value)
    return instruction.assign(register, value, cell, shown)


def _pooled(instruction: Instruction, value: int) -> str:
    """For `ldr r0, =value`. Of several labels at one address, the line says which it means."""
    image, location = instruction.image, instruction.image.location_at(instruction.address)
    written = image.text(location).partition("=")[2].replace(";", " ").split() if location else []
    if written and image.labels.get(written[0]) == value:
        return f"address of {written[0]} = {value:#x}"
    return f"{instruction.show(value)}, from the literal pool"


def _datum(instruction: Instruction, address: int, size: int, value: int) -> str:
    if size == 4:
        return instruction.show(value)
    letter = character(value) if size == 1 and not instruction.describe(address) else None
    return f"{value:#0{2 + 2 * size}x}" + (f" {letter}" if letter else "")


def _is_push_or_pop(instruction: Instruction, *, loading: bool) -> bool:
    direction = instruction.bit(_UP), instruction.bit(_BEFORE)
    moves_sp = instruction.field(16) == SP and instruction.after[SP] != instruction.before[SP]
    return moves_sp and direction == ((1, 0) if loading else (0, 1))


def _words(instruction: Instruction, address: int, registers: list[int], *, loading: bool) -> str:
    place = instruction.place(address, instruction.field(16))
    names = [instruction.name(register) for register in registers]
    if _is_push_or_pop(instruction, loading=loading):
        verb = "pop" if loading else "push"
        names = [REGISTER_NAMES[register] for register in registers]  # the values are the caller's
    else:
        verb = f"load from {place}:" if loading else f"store at {place}:"
    if trouble := _trouble(instruction, address, 4 * len(registers), loading=loading):
        return f"{verb} {', '.join(names)}: {trouble}"
    moves, onward = [], ""
    for index, (register, name) in enumerate(zip(registers, names, strict=True)):
        at = address + 4 * index
        value = instruction.machine.memory.word(at) if loading else instruction.value(register)
        if loading and register == PC:
            onward = jump(instruction, value)
            continue
        if loading:
            instruction.after[register] = value
        else:
            instruction.stores[at] = value.to_bytes(4, "little")
        moves.append(f"{name}{'←' if loading else '='}{instruction.show(value)}")
    listed = f"{verb} {', '.join(moves)}" if moves else ""
    return "; ".join(filter(None, [onward, listed]))  # in this order, as a long list may be cut
