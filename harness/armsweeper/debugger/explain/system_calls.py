"""The calls of Linux and of Komodo, by name."""

from armsweeper.debugger.explain.instruction import Instruction
from armsweeper.debugger.names import character
from armsweeper.isa.words import signed
from armsweeper.machine.komodo import platform as komodo
from armsweeper.machine.linux import platform as linux

_QUOTED = 32  # bytes
_STREAMS = {0: "standard input", 1: "standard output", 2: "standard error"}


def call(instruction: Instruction) -> str:
    return _komodo(instruction) if instruction.on_komodo else _linux(instruction)


def _linux(instruction: Instruction) -> str:
    first, second, third = instruction.before[:3]
    number, stream = instruction.before[7], _STREAMS.get(first, f"descriptor {signed(first)}")
    if number in (linux.EXIT, linux.EXIT_GROUP):
        return instruction.uncertain(f"exit: end the program with status {first & 0xFF}")
    if number == linux.READ:
        instruction.data_address = second
        text = f"read: up to {_bytes(third)} from {stream} into {instruction.place(second)}"
        return instruction.uncertain(f"{text}; r0 ← how many")
    if number == linux.GETRANDOM:
        instruction.data_address = first
        return instruction.uncertain(f"getrandom: {_bytes(second)} into {instruction.place(first)}")
    if number != linux.WRITE:
        text = f"there is no system call {signed(number)} (r7) here, so"
        return f"{text} {instruction.assign(0, -linux.ENOSYS, f'-{linux.ENOSYS} (ENOSYS)')}"
    if first not in (1, 2) or instruction.machine.memory.extent(second) < third:
        text = f"write: {_bytes(third)} at {instruction.place(second)} to {stream}"
        return instruction.uncertain(f"{text}, which fails; r0 ← an error")
    instruction.data_address = second
    data = instruction.machine.memory.read(second, min(third, _QUOTED + 1))
    return f"write: {_quoted(data)} to {stream}; {instruction.assign(0, third, str(third))}"


def _komodo(instruction: Instruction) -> str:
    number, argument = instruction.field(0, 24), instruction.before[0]
    memory = instruction.machine.memory
    match number:
        case komodo.PRINT_CHARACTER:
            code = argument & 0xFF
            return f"print the character in r0: {character(code) or f'code {code}'}"
        case komodo.READ_KEY:
            return instruction.uncertain("read a key: r0 ← its code")
        case komodo.HALT:
            return instruction.uncertain("halt: end the program")
        case komodo.PRINT_STRING:
            instruction.data_address = argument
            data = memory.read(argument, min(memory.extent(argument), _QUOTED + 1))
            text = _quoted(data.partition(b"\0")[0])
            return f"print the string at {instruction.place(argument)}: {text}"
        case komodo.PRINT_NUMBER:
            return f"print r0 in decimal: {argument}"
    return instruction.uncertain(f"Komodo has only SWI 0 to 4, so SWI {number} jumps to address 8")


def _bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count} bytes"


def _quoted(data: bytes) -> str:
    text = data[:_QUOTED].decode("latin-1").encode("unicode_escape").decode()
    return f'"{text}"' + "…" * (len(data) > _QUOTED)
