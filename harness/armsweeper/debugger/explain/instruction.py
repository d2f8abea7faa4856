"""The instruction at pc: its fields, the state that it will leave, and the words for its values."""

from collections.abc import Callable
from typing import TypeAlias

from armsweeper.debugger.encodings import REGISTER_NAMES
from armsweeper.debugger.names import aliases_at, number, pointer_name
from armsweeper.isa.words import MASK
from armsweeper.machine import Machine
from armsweeper.machine.cpu import CPSR, PC, SP

Describe: TypeAlias = Callable[[int], str | None]
FLAG_BITS = {"N": 31, "Z": 30, "C": 29, "V": 28}
_NEAR_SP = 4096


class UnknownError(Exception):
    """An instruction, or a form of one, that has no words of its own."""


class Instruction:
    def __init__(self, machine: Machine, describe: Describe, *, aliases: bool) -> None:
        self.machine, self.image = machine, machine.image
        self.on_komodo = machine.image.dialect == "komodo"
        self.before = machine.cpu.registers()
        self.address = self.before[PC]
        self.word = machine.memory.word(self.address)
        self.after = list(self.before)
        self.after[PC] += 4
        self.stores: dict[int, bytes] = {}
        self.data_address: int | None = None
        self.is_certain = True
        self.describe = describe
        self._aliases = aliases_at(self.image, self.address) if aliases else {}

    def bit(self, position: int) -> int:
        return self.word >> position & 1

    def field(self, position: int, width: int = 4) -> int:
        return self.word >> position & (1 << width) - 1

    def value(self, register: int) -> int:
        """An instruction that reads pc sees its own address plus 8."""
        return self.before[register] + 8 * (register == PC) & MASK

    @property
    def carry(self) -> int:
        return self.before[CPSR] >> FLAG_BITS["C"] & 1

    def name(self, register: int) -> str:
        return self._aliases.get(register, REGISTER_NAMES[register])

    def show(self, value: int) -> str:
        """A value that may be an address. On Komodo any small number could be, so none is."""
        name = None if self.on_komodo else pointer_name(self.image, value)
        return name or number(value)

    def place(self, address: int, base: int | None = None) -> str:
        """A value that is known to be an address: `cells+9 (B2)`, `sp+4`."""
        distance = address - self.before[SP]
        is_unnamed = self.before[SP] and self.image.section_at(address) is None
        if (base == SP or is_unnamed) and abs(distance) < _NEAR_SP:
            return f"sp{distance:+}" if distance else "sp"
        name, note = self.image.symbolic(address), self.describe(address)
        return f"{name} ({note})" if note else name

    def assign(self, register: int, value: int, *workings: str) -> str:
        """Predict a register, and say `r0 ← r1 + 1 = 4 + 1 = 5`, leaving out what repeats."""
        self.after[register] = value & MASK
        if register == PC:
            self.is_certain = False  # only the branches that have words of their own are followed
        return f"{self.name(register)} ← {equation(*workings)}"

    def set_flags(self, **flags: int) -> str:
        for flag, value in flags.items():
            position = FLAG_BITS[flag]
            self.after[CPSR] = self.after[CPSR] & ~(1 << position) | value << position
        return " ".join(f"{flag}={value:d}" for flag, value in flags.items())

    def uncertain(self, text: str) -> str:
        self.is_certain = False
        return text


def equation(*workings: str) -> str:
    return " = ".join(dict.fromkeys(workings))
