"""Loads and stores as Komodo does them, for the few that Unicorn would do differently.

Nothing faults there: a read outside memory gives a fixed value and a write is lost. A misaligned
load rotates the aligned word, and a misaligned store ignores the low bits of its address.
"""

from armsweeper.isa import words
from armsweeper.machine.cpu import CPSR, PC, THUMB_BIT, Cpu
from armsweeper.machine.komodo.cpu import RAM

OUTSIDE_VALUE = 0x12345678
_CARRY = 29
_LOAD, _WRITE_BACK, _BYTE, _UP, _BEFORE = 20, 21, 22, 23, 24


class Transfer:
    """The ARM instruction at pc, whose condition is known to hold."""

    def __init__(self, cpu: Cpu) -> None:
        self._cpu = cpu
        self._registers = list(cpu.registers())
        self.address = self._registers[PC]
        self._registers[PC] += 8
        self._word = cpu.memory.word(self.address)
        self.base = self._register_at(16)
        self.base_value = self._registers[self.base]
        self.outside: int | None = None  # the first address of each kind
        self.misaligned: int | None = None
        self.writes = not self._bit(_LOAD)

    def carry_out(self) -> bool:
        """False if it is no load or store that Komodo knows."""
        kind = self._word >> 25 & 7
        if self._registers[CPSR] & THUMB_BIT or kind not in (0, 2, 3, 4):
            return False
        self._cpu.set_register(PC, self.address + 4)
        if kind == 4:
            self._multiple()
        elif kind:
            offset = self._shifted_register() if kind == 3 else self._word & 0xFFF
            self._single(self._indexed(offset), 1 if self._bit(_BYTE) else 4)
        elif self._word & 0x60:
            self._other_sizes()
        else:
            self._swap()
        return True

    def _bit(self, position: int) -> int:
        return self._word >> position & 1

    def _register_at(self, position: int) -> int:
        return self._word >> position & 15

    def _shifted_register(self) -> int:
        value, places = self._registers[self._register_at(0)], self._word >> 7 & 31
        match self._word >> 5 & 3:
            case 0:
                return value << places
            case 1:
                return value >> (places or 32)
            case 2:
                return words.signed(value) >> (places or 32)
        carry = self._registers[CPSR] >> _CARRY & 1
        return words.rotated(value, places) if places else carry << 31 | value >> 1

    def _indexed(self, offset: int) -> int:
        moved = self.base_value + (offset if self._bit(_UP) else -offset) & words.MASK
        if self._bit(_WRITE_BACK) or not self._bit(_BEFORE):
            self._set(self.base, moved)
        return moved if self._bit(_BEFORE) else self.base_value

    def _single(self, address: int, size: int, *, signed: bool = False) -> None:
        if self.writes:
            self._write(address, size, self._registers[self._register_at(12)])
        else:
            self._set(self._register_at(12), self._read(address, size, signed=signed))

    def _other_sizes(self) -> None:
        immediate = self._register_at(8) << 4 | self._register_at(0)
        offset = immediate if self._bit(_BYTE) else self._registers[self._register_at(0)]
        address, is_signed, is_half = self._indexed(offset), self._bit(6), self._bit(5)
        if self._bit(_LOAD) or not is_signed:
            self._single(address, 1 + is_half, signed=bool(is_signed))
        else:  # LDRD and STRD
            self.writes, first = bool(is_half), self._register_at(12)
            self._words(address, [first, first + 1 & 15])

    def _swap(self) -> None:
        size = 1 if self._bit(_BYTE) else 4
        self._set(self._register_at(12), self._read(self.base_value, size))
        self._write(self.base_value, size, self._registers[self._register_at(0)])

    def _multiple(self) -> None:
        numbers = [number for number in range(16) if self._bit(number)]
        moved = self.base_value + 4 * len(numbers) * (1 if self._bit(_UP) else -1)
        if self._bit(_WRITE_BACK):
            self._set(self.base, moved & words.MASK)
        lowest = min(self.base_value, moved) + 4 * (self._bit(_BEFORE) == self._bit(_UP))
        self._words(lowest, numbers)

    def _words(self, address: int, numbers: list[int]) -> None:
        if address % 4:
            self.misaligned = address & words.MASK
        for index, number in enumerate(numbers):
            place = (address & -4) + 4 * index & words.MASK
            if self.writes:
                self._write(place, 4, self._registers[number])
            else:
                self._set(number, self._read(place, 4))

    def _set(self, number: int, value: int) -> None:
        self._cpu.set_register(number, value & ~1 if number == PC else value)

    def _is_in_memory(self, address: int, size: int) -> bool:
        if address >= RAM.end:
            self.outside = self.outside or address
        elif address % size:
            self.misaligned = address
        return address < RAM.end

    def _read(self, address: int, size: int, *, signed: bool = False) -> int:
        if not self._is_in_memory(address, size):
            return OUTSIDE_VALUE
        word = words.rotated(self._cpu.memory.word(address & -4), 8 * (address % 4))
        value = word % (1 << 8 * size)
        return words.signed(value, 8 * size) & words.MASK if signed else value

    def _write(self, address: int, size: int, value: int) -> None:
        if self._is_in_memory(address, size):
            self._cpu.memory.write(address & -size, value.to_bytes(4, "little")[:size])
