"""Where a student's file keeps its routines and data, whatever it calls them."""

import re
from collections.abc import Iterable

from armsweeper.assembler import Image
from armsweeper.debugger.encodings import Flow, flow, is_conditional
from armsweeper.machine.komodo.cpu import RAM
from armsweeper.machine.komodo.platform import HALT, READ_KEY
from armsweeper.program.routines import branch_target
from armsweeper.verify.coursework.contract import BOARD_BYTES, ROUTINES

_BYTES = re.compile(r"[^;]*?\b(?:defb|dcb)\b", re.IGNORECASE)


def is_swi(word: int, number: int) -> bool:
    return word & 0x0FFFFFFF == 0x0F000000 | number


def plain(name: str) -> str:
    return name.replace("_", "").lower()


class Submission:
    def __init__(self, image: Image, needs_dialect: bool) -> None:
        self.image = image
        self.needs_dialect = needs_dialect  # it is not recognised as Komodo's unless that is said
        self.code = dict(image.instructions())
        self.calls = self._jumps(Flow.CALL)
        self.branches = self._jumps(Flow.BRANCH)
        self.key_reads = {at for at, word in self.code.items() if is_swi(word, READ_KEY)}
        found = {routine: self._label_of(routine) for routine in ROUTINES}
        self.labels = {routine: label for routine, label in found.items() if label}
        self.entries = {routine: image.labels[label] for routine, label in self.labels.items()}

    def _jumps(self, kind: Flow) -> dict[int, int]:
        """The target of each B, or of each BL."""
        direct = ((at, word) for at, word in self.code.items() if word >> 25 & 7 == 0b101)
        return {at: branch_target(at, word) for at, word in direct if flow(word) is kind}

    def _label_of(self, routine: str) -> str | None:
        """A label that is called comes first: `printboard` may be a loop inside `PrintBoard`."""
        labels = self.image.labels
        names = [n for n in labels if plain(n) == plain(routine) and labels[n] in self.code]
        names.sort(key=lambda name: name != routine)
        called = [name for name in names if labels[name] in self.calls.values()]
        uncalled = [name for name in names if name == routine or not self._is_inline(labels[name])]
        return next(iter(called + uncalled), None)

    def _is_inline(self, address: int) -> bool:
        """Whether other code runs on into this, which is then a part of it."""
        above = self.code.get(address - 4)
        if above is None or (is_swi(above, HALT) and not is_conditional(above)):
            return address == 0
        return flow(above) in (Flow.NEXT, Flow.CALL) or is_conditional(above)

    def is_only_a_place(self, routine: str) -> bool:
        """Whether the program gets to this label by running on or by B, and never calls it."""
        entry = self.entries[routine]
        return not self.calls_to(routine) and (
            self._is_inline(entry) or entry in self.branches.values()
        )

    def calls_to(self, routine: str) -> list[int]:
        return [at for at, target in self.calls.items() if target == self.entries.get(routine)]

    def data_labels(self, word: str) -> list[int]:
        """The addresses of the data whose label contains a word, the closest spelling first."""
        labels = self.image.labels
        names = [n for n in labels if word in plain(n) and labels[n] not in self.code]
        names = [name for name in names if labels[name] <= RAM.end - 4]
        return [labels[name] for name in sorted(names, key=lambda name: len(plain(name)))]

    def array(self, name: str, hint: str, passed: Iterable[int], taken: int | None) -> int | None:
        """64 words: those with this label, those that `main` passes, or some with a like label."""
        labels = self.image.labels
        named = [address for label, address in labels.items() if plain(label) == name]
        alike = [
            address
            for address in self.data_labels(hint)
            if not any(address < other < address + BOARD_BYTES for other in labels.values())
            and (hint == "mask" or address not in self.data_labels("mask"))
        ]
        end = max(section.end for section in self.image.sections)
        passed = [at for at in passed if at in labels.values() or at >= end]
        for address in (*named, *passed, *alike):
            if self.has_room(address) and (taken is None or abs(address - taken) >= BOARD_BYTES):
                return address
        return None

    def has_room(self, address: int) -> bool:
        span, end = self.image.span_at(address), address + BOARD_BYTES
        if span and _BYTES.match(self.image.text(span.location)):
            return False
        return end <= RAM.end and not any(address <= at < end for at in self.code)

    def name_of(self, address: int) -> str:
        """For the debugger: a label that it cannot take for a register, or else the number."""
        names = (name for name, at in self.image.labels.items() if at == address)
        return next((name for name in names if len(name) > 3 and name != "cpsr"), f"{address:#x}")
