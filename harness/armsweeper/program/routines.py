"""Where each routine lies, and what the header over it promises.

    @ toggle_flag: plant a flag on a covered square, or pull it up again.
    @   in:       r0  index of the square
    @   out:      r0  MOVE_DONE, or why not
    @   clobbers: r1-r2

Code without headers is divided at the targets of its calls.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from armsweeper.program.image import Image

_COMMENT = re.compile(r"(?:@|;|//)")
_TITLE = re.compile(r"(?:@|;|//) ?([\w.$]+): +\S")
_FIELD = re.compile(r"\s*(in|out|clobbers):(.*)")
_REGISTER = r"(?:r1[0-5]|r[0-9]|fp|ip|sp|lr)\b"
_RANGE = re.compile(rf"\s*,?\s*({_REGISTER})(?:-({_REGISTER}))?", re.IGNORECASE)
_NUMBERS = {"fp": 11, "ip": 12, "sp": 13, "lr": 14} | {f"r{n}": n for n in range(16)}


class Routine(NamedTuple):
    name: str
    start: int
    end: int  # past its last instruction
    header: tuple[str, ...] = ()  # the lines of the comment, without their `@`
    inputs: frozenset[int] = frozenset()
    outputs: frozenset[int] = frozenset()
    may_change: frozenset[int] | None = None  # `out` and `clobbers`; None if there are no fields


class Routines:
    """Every instruction of the image is in exactly one."""

    def __init__(self, image: Image) -> None:
        code = [span for span in image.spans if span.is_code]
        addresses = {span.address for span in code}
        described = {
            image.labels[name]: (name, header)
            for name, header in _headers(image)
            if image.labels[name] in addresses
        }
        entries = {image.labels[name] for name in ("_start", "main") if name in image.labels}
        starts = {*described, *entries, *_call_targets(image)}
        self._routines: list[Routine] = []
        for span in code:
            end = span.address + span.size
            if self._routines and span.address not in starts:
                self._routines[-1] = self._routines[-1]._replace(end=end)
            else:
                name, header = described.get(span.address, (image.symbolic(span.address), ()))
                self._routines.append(_routine(name, span.address, end, header))
        self._starts = [routine.start for routine in self._routines]

    def __iter__(self) -> Iterator[Routine]:
        return iter(self._routines)

    def at(self, address: int) -> Routine | None:
        index = bisect_right(self._starts, address) - 1
        return self._routines[index] if index >= 0 and address < self._routines[index].end else None

    def named(self, name: str) -> Routine | None:
        return next((routine for routine in self._routines if routine.name == name), None)


@lru_cache(maxsize=4)
def routines_of(image: Image) -> Routines:
    return Routines(image)


def _headers(image: Image) -> Iterator[tuple[str, tuple[str, ...]]]:
    for lines in image.sources.values():
        for index, line in enumerate(lines):
            if (title := _TITLE.match(line)) and title[1] in image.labels:
                comment = takewhile(_COMMENT.match, islice(lines, index, None))
                header = (_COMMENT.sub("", text, count=1).removeprefix(" ") for text in comment)
                yield title[1], tuple(header)


def branch_target(address: int, word: int) -> int:
    return address + 8 + 4 * ((word & 0x7FFFFF) - (word & 0x800000)) & 0xFFFFFFFF


def _call_targets(image: Image) -> Iterator[int]:
    labelled = set(image.labels.values())
    for address, word in image.instructions():
        is_call = word >> 24 & 0xF == 0xB
        if is_call and (target := branch_target(address, word)) in labelled:
            yield target


def _routine(name: str, start: int, end: int, header: tuple[str, ...]) -> Routine:
    fields: dict[str, set[int]] = {}
    registers: set[int] = set()
    for line in takewhile(str.strip, header[1:]):
        if field := _FIELD.match(line):
            registers, line = fields.setdefault(field[1], set()), field[2]
        registers.update(_leading_registers(line))
    inputs, outputs, clobbers = (frozenset(fields.get(k, ())) for k in ("in", "out", "clobbers"))
    return Routine(
        name, start, end, header, inputs, outputs, outputs | clobbers if fields else None
    )


def _leading_registers(text: str) -> Iterator[int]:
    position = 0
    while match := _RANGE.match(text, position):
        yield from range(_NUMBERS[match[1].lower()], _NUMBERS[(match[2] or match[1]).lower()] + 1)
        position = match.end()
