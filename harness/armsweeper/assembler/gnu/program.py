"""The program as it grows, statement by statement."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from armsweeper.assembler.encoder import PlainInstruction
from armsweeper.assembler.errors import LineError, Origin, Problems
from armsweeper.assembler.expressions import Expression
from armsweeper.assembler.gnu.aliases import Aliases
from armsweeper.assembler.gnu.sections import Part, Sections
from armsweeper.assembler.gnu.symbols import StatementPlace, Symbols, SymbolValue
from armsweeper.assembler.gnu.syntax import parse
from armsweeper.assembler.source import SourceReader
from armsweeper.diagnostics import Location
from armsweeper.isa.flow import NOPS
from armsweeper.program.image import SymbolKind

NOP, MOV_R0_R0 = (word.to_bytes(4, "little") for word in NOPS)


class Item(NamedTuple):
    """An instruction, or the data of a directive. `make` fills it in once all names are known."""

    place: StatementPlace
    size: int
    is_code: bool
    make: Callable[[], bytes | PlainInstruction] | None


class PoolEntry:
    def __init__(self, expression: Expression, used_at: StatementPlace) -> None:
        self.expression = expression
        self.used_at = used_at
        self.offset = 0  # in its part, once the pool is written


class Program:
    def __init__(self, reader: SourceReader, guesses: list[int]) -> None:
        self.reader = reader
        self.problems = Problems(reader.sources)
        self.sections = Sections()
        self.symbols = Symbols()
        self.aliases = Aliases()
        self.items: list[Item] = []
        self.pools: dict[Part, dict[Hashable, PoolEntry]] = {}
        self.part = self.previous_part = self.sections.part(".text", ".text")
        self.part_stack: list[tuple[Part, Part]] = []
        self.local_names: set[str] = set()
        self.global_names: set[str] = set()
        self.kinds: dict[str, SymbolKind] = {}  # from `.type`
        self.sizes: dict[str, tuple[str, StatementPlace]] = {}  # from `.size`, not yet evaluated
        self.equated: list[tuple[Expression, Origin]] = []  # by `.eqv` or `==`
        self.has_movw = self.has_nop = True
        self.origin = Origin(Location(reader.path))
        self.guessed: list[tuple[Expression, StatementPlace, int]] = []
        self._guesses = iter(guesses)
        self._order = 0

    def here(self) -> StatementPlace:
        self._order += 1
        return StatementPlace(
            self._order, SymbolValue(self.part.size, self.part, self.part.fragment), self.origin
        )

    def warn(self, message: str) -> None:
        self.problems.warn(self.origin, message)

    def number(self, text: str) -> int:
        """The value of an expression that is needed at once."""
        return self.symbols.number(parse(text), self.here())

    def size(self, text: str) -> int:
        """A size. If it is defined further down, guess the value from the pass before."""
        expression, place = parse(text), self.here()
        if self.symbols.known(expression, place) is not None:
            return self.symbols.number(expression, place)
        guess = next(self._guesses, 0)
        self.guessed.append((expression, place, guess))
        self.part.fragment += 1
        return guess

    def switch_to(self, part: Part) -> None:
        self.previous_part, self.part = self.part, part

    def emit(self, pattern: bytes, count: int = 1, *, is_code: bool = False) -> None:
        place = self.here()
        self._append(pattern, count)
        if pattern and count:
            self.items.append(Item(place, len(pattern) * count, is_code, None))

    def emit_later(
        self,
        place: StatementPlace,
        size: int,
        make: Callable[[], bytes | PlainInstruction],
        *,
        is_code: bool = False,
    ) -> None:
        self._append(b"\0", size)
        self.items.append(Item(place, size, is_code, make))

    def align(self, alignment: int, fill: bytes | None = None, most: int = 0) -> None:
        part = self.part
        part.alignment = max(part.alignment, alignment)
        part.fragment += alignment > 1
        gap = -part.size % alignment
        if 0 < most < gap:
            return
        if fill is None and part.output == ".text":
            self._append(b"\0", gap % 4)
            # GNU as writes fewer than 64 bytes of nops. The zeros after them do nothing either.
            self.emit(NOP if self.has_nop else MOV_R0_R0, gap % 64 // 4, is_code=True)
            self.emit(bytes(64), gap // 64)
        else:
            fill = fill or b"\0"
            self._append(b"\0", gap % len(fill))
            self._append(fill, gap // len(fill))

    def _append(self, pattern: bytes, count: int) -> None:
        if self.part.output == ".bss" and any(pattern):
            raise not_zero_in_bss()
        self.sections.grow(self.part, len(pattern) * count)
        if self.part.output != ".bss":
            self.part.data += pattern * count


def not_zero_in_bss() -> LineError:
    return LineError(".bss holds only zeros; put code in `.text` and other values in `.data`")
