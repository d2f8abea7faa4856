"""Sections as the source fills them, and their places in memory."""

from armsweeper.assembler.errors import FatalError
from armsweeper.files import MEBIBYTE
from armsweeper.program.image import PAGE, Section

TEXT_ADDRESS = 0x10000
MAX_CONTENT = 16 * MEBIBYTE
MAX_ZEROED = 256 * MEBIBYTE
OUTPUTS = (".text", ".rodata", ".data", ".bss")
COMMON = "COMMON"
_FIRST_IN_TEXT = (".text.unlikely", ".text.exit", ".text.startup", ".text.hot")  # as ld orders


def align_up(value: int, alignment: int) -> int:
    return value + -value % alignment


class Part:
    """One named section of the source. `.text.startup` and `.text` are parts of one output."""

    def __init__(self, name: str, output: str, subsection: int) -> None:
        self.name = name
        self.output = output
        self.subsection = subsection
        self.data = bytearray()  # stays empty in .bss
        self.size = 0
        self.alignment = 1
        # How many paddings so far. On first reading, GNU as knows no distance across one.
        self.fragment = 0
        self.address = 0


class Sections:
    def __init__(self) -> None:
        self.parts = {(name, 0): Part(name, name, 0) for name in (".text", ".data", ".bss")}
        self._content = self._zeroed = 0

    def part(self, name: str, output: str, subsection: int = 0) -> Part:
        return self.parts.setdefault((name, subsection), Part(name, output, subsection))

    def grow(self, part: Part, size: int) -> None:
        """Call this before making the bytes, so that a huge size is refused at once."""
        if part.output == ".bss":
            self._zeroed += size
            total, limit, what = self._zeroed, MAX_ZEROED, ".bss"
        else:
            self._content += size
            total, limit, what = self._content, MAX_CONTENT, "code and data"
        if total > limit:
            raise FatalError(f"this takes the {what} over the limit of {limit // MEBIBYTE} MiB")
        part.size += size

    def place(self) -> None:
        """Give every part its address."""
        address = TEXT_ADDRESS
        for output in OUTPUTS:
            if output == ".rodata":
                address = align_up(address, PAGE)
            elif output == ".data":
                address = align_up(address, PAGE) + PAGE  # the guard page
            parts = self._parts_of(output)
            address = align_up(address, max((part.alignment for part in parts), default=1))
            for part in parts:
                part.address = align_up(address, part.alignment)
                address = part.address + part.size

    def merged(self) -> list[Section]:
        sections = []
        for output in OUTPUTS:
            parts = self._parts_of(output)
            if not any(part.size for part in parts):
                continue
            start, end = parts[0].address, parts[-1].address + parts[-1].size
            data = bytearray()
            if output != ".bss":
                for part in parts:
                    data += bytes(part.address - start - len(data)) + part.data
            writable, executable = output in (".data", ".bss"), output == ".text"
            sections.append(Section(output, start, end - start, bytes(data), writable, executable))
        return sections

    def _parts_of(self, output: str) -> list[Part]:
        names = dict.fromkeys(name for name, _ in self.parts)
        rank = {name: index for index, name in enumerate([*names, COMMON])}
        rank |= {name: index - len(_FIRST_IN_TEXT) for index, name in enumerate(_FIRST_IN_TEXT)}
        parts = [part for part in self.parts.values() if part.output == output]
        return sorted(parts, key=lambda part: (rank[part.name], part.subsection))
