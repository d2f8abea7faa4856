"""What the assembler makes: bytes at addresses, and the names and lines that they came from."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from armsweeper.diagnostics import Diagnostic, Location

Dialect = Literal["gnu", "komodo"]
PAGE = 0x1000


class Section(NamedTuple):
    name: str
    address: int
    size: int
    data: bytes  # shorter than `size` where the rest is zero, as in .bss
    writable: bool
    executable: bool

    @property
    def end(self) -> int:
        return self.address + self.size


class Span(NamedTuple):
    """One instruction, or the data of one directive or literal."""

    address: int
    size: int
    is_code: bool
    location: Location  # where its text stands: inside the macro, for a line of a macro
    callers: tuple[Location, ...] = ()  # the macro calls that led there, innermost first


class Alias(NamedTuple):
    """A register's name, which holds for the code from `start` up to `end`."""

    name: str
    register: int
    start: int
    end: int


class Image:
    def __init__(
        self,
        *,
        dialect: Dialect,
        sections: list[Section],
        labels: dict[str, int],
        constants: dict[str, int],
        spans: list[Span],
        aliases: list[Alias],
        sources: dict[str, list[str]],
        warnings: list[Diagnostic],
    ) -> None:
        self.dialect = dialect
        self.sections = sections  # by address; none is empty
        self.labels = labels  # in source order; numeric labels are left out
        self.constants = constants
        self.spans = spans  # by address; none is empty
        self.aliases = aliases
        self.sources = sources  # the lines of each file, the main one first
        self.warnings = warnings

    @property
    def path(self) -> str:
        return next(iter(self.sources))

    def section_at(self, address: int) -> Section | None:
        return next((s for s in self.sections if s.address <= address < s.end), None)

    def span_at(self, address: int) -> Span | None:
        index = bisect_right(self.spans, address, key=lambda span: span.address) - 1
        if index >= 0 and address < self.spans[index].address + self.spans[index].size:
            return self.spans[index]
        return None

    def instructions(self) -> Iterator[tuple[int, int]]:
        """The address and the encoding of each."""
        for span in self.spans:
            if span.is_code and (section := self.section_at(span.address)):
                for address in range(span.address, span.address + span.size, 4):
                    offset = address - section.address
                    yield address, int.from_bytes(section.data[offset : offset + 4], "little")

    def location_at(self, address: int) -> Location | None:
        span = self.span_at(address)
        return span.location if span else None

    def text(self, location: Location) -> str:
        return self.sources[location.file][location.line - 1] if location.line else ""

    def diagnostic(
        self, address: int, message: str, severity: Literal["error", "warning", "note"] = "error"
    ) -> Diagnostic:
        """A message about the source line that made the bytes at `address`."""
        span = self.span_at(address)
        if span is None:
            return Diagnostic(message, Location(self.path), severity=severity)
        notes = tuple(
            Diagnostic("in the macro used here", caller, self.text(caller), "note")
            for caller in span.callers
        )
        return Diagnostic(message, span.location, self.text(span.location), severity, notes)

    @cached_property
    def _labels_by_address(self) -> list[tuple[int, str]]:
        # Of several labels at one address the last is kept: the earlier ones mostly mark an end.
        names = {at: name for name, at in self.labels.items() if not name.startswith(".L")}
        return sorted(names.items())

    def label_before(self, address: int) -> tuple[str, int] | None:
        """The nearest label at or below `address` in its section, and the distance from it."""
        section = self.section_at(address)
        index = bisect_right(self._labels_by_address, address, key=lambda entry: entry[0]) - 1
        if section is None or index < 0 or self._labels_by_address[index][0] < section.address:
            return None
        start, name = self._labels_by_address[index]
        return name, address - start

    def symbolic(self, address: int) -> str:
        """`cells+9`, or the bare address where no label is near."""
        found = self.label_before(address)
        if found is None:
            return f"{address:#x}"
        return f"{found[0]}+{found[1]}" if found[1] else found[0]
