"""Bytes under their labels. It follows the program's loads and stores, unless it is pinned."""

from rich.text import Text

from armsweeper.debugger.explain import explain
from armsweeper.debugger.expressions import read_memory
from armsweeper.debugger.names import number
from armsweeper.isa.registers import SP
from armsweeper.ui.debugger.driver import Driver
from armsweeper.ui.debugger.panes.pane import Pane, abridged, change_mark, plain

_ROW = 8  # bytes
_MOST_SCROLLED = 512  # rows at a time


class MemoryPane(Pane):
    """`top` is an address. A row starts at each label, so that every variable has its own."""

    title = "Memory"

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        image = self.session.image
        data = (span.address for span in image.spans if not span.is_code)
        variables = (at for at in data if (section := image.section_at(at)) and section.writable)
        self.top = self._row_start(next(variables, self.session.pc))
        self._pinned = ""
        self._marked: int | None = None
        self._must_show = False
        self.follow()

    def pin(self, expression: str) -> None:
        """Stay at an address, or with none, follow the program again. Raises InputError."""
        if expression:
            address = self.session.address(expression)
            read_memory(self.session.machine, address, 1)
            self.top, self._marked = self._row_start(address), address
        self._pinned = expression
        self.follow()

    def follow(self) -> None:
        if not self._pinned:
            machine = self.session.machine
            address = explain(machine).address
            is_data = address is not None and machine.memory.extent(address) > 0
            on_stack = is_data and self._is_on_stack(address or 0)
            self._marked = address if is_data and not on_stack else None
            self._must_show = self._marked is not None

    def _is_on_stack(self, address: int) -> bool:
        machine = self.session.machine
        stack, is_near_sp = machine.platform.stack, -64 <= address - machine.cpu.register(SP) < 64
        return is_near_sp or (stack is not None and stack.start <= address < stack.end)

    def _row_start(self, address: int) -> int:
        label, section = self.session.image.label_before(address), self.session.image.section_at
        start = address - (label[1] if label else address) % _ROW
        while section(start) is not section(address):
            start += 1
        return start

    def _row_end(self, start: int) -> int:
        return next(
            end for end in range(start + 1, start + _ROW + 1) if self._row_start(end) != start
        )

    def move(self, down: int, right: int) -> None:
        for _ in range(min(abs(down), _MOST_SCROLLED)):
            top = self._row_end(self.top) if down > 0 else self._row_start(max(self.top - 1, 0))
            if self.session.machine.memory.extent(top):
                self.top = top

    def _rows(self, height: int) -> list[range]:
        rows, start = list[range](), self.top
        while len(rows) < height and (room := self.session.machine.memory.extent(start)):
            rows.append(range(start, min(self._row_end(start), start + room)))
            start = rows[-1].stop
        return rows

    def lines(self, width: int, height: int) -> list[Text]:
        if self._must_show and self._marked is not None:
            if not any(self._marked in row for row in self._rows(height)):
                self.top = self._row_start(self._marked)
                self.move(-(height // 4), 0)
            self._must_show = False
        return [self._line(row, width) for row in self._rows(height)]

    def _line(self, row: range, width: int) -> Text:
        data = self.session.machine.memory.read(row.start, len(row))
        has_letters = width >= 4 * _ROW + 14
        room = min(width - 3 * _ROW - 1 - (_ROW + 1) * has_letters, 20)
        name = plain(self.session.image.symbolic(row.start))
        is_label = (self.session.image.label_before(row.start) or ("", 1))[1] == 0
        line = Text.assemble(
            (f" {abridged(name, room):{max(room, 1)}}", "label" if is_label else "faint")
        )
        for address, byte in zip(row, data, strict=True):
            mark, style = change_mark(self.driver.changes.touches(address))
            line.append(mark, style)
            line.append(f"{byte:02x}", "match" if address == self._marked else style)
        if is_label and len(data) == 4 and row.start % 4 == 0:
            line.append(f" = {number(int.from_bytes(data, 'little'))}", "faint")
        elif has_letters:
            letters = "".join(chr(byte) if 32 <= byte < 127 else "·" for byte in data)
            line.append("   " * (_ROW - len(data)) + f" {letters}", "faint")
        return line

    def note(self, width: int) -> str:
        note = f"{self.top:#x}" + (f", held at {plain(self._pinned)}" if self._pinned else "")
        return note if len(note) <= width else ""
