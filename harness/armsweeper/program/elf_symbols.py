"""What an executable's symbol table says of an image: which labels are routines, which are data.

The source need not say, and learners' source seldom does, so the code itself is asked.
"""

from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from armsweeper.program.image import Image, Section


class Kind(IntEnum):
    """Numbered as ELF's symbol types."""

    PLAIN = 0
    OBJECT = 1
    FUNCTION = 2


class Symbol(NamedTuple):
    name: str
    value: int
    section: Section | None  # None for a constant
    kind: Kind = Kind.PLAIN
    size: int = 0


class Branch(NamedTuple):
    source: int
    target: int
    is_call: bool


def symbols(image: Image, entry: int) -> Iterator[Symbol]:
    yield from _mapping_symbols(image)
    yield from _labels(image, entry)
    for name, value in image.constants.items():
        if not name.startswith(".L"):
            yield Symbol(name, value & 0xFFFF_FFFF, None)


def _mapping_symbols(image: Image) -> Iterator[Symbol]:
    """`$a` and `$d` tell disassemblers where ARM code and data begin."""
    previous = None
    for span in image.spans:
        section = image.section_at(span.address)
        if (section, span.is_code) != previous:
            yield Symbol("$a" if span.is_code else "$d", span.address, section)
        previous = section, span.is_code


def _labels(image: Image, entry: int) -> Iterator[Symbol]:
    labels = {name: at for name, at in image.labels.items() if not name.startswith(".L")}
    addresses = set(labels.values())
    code = addresses & {span.address for span in image.spans if span.is_code}
    routines = _routines(code, entry, list(_branches(image)))
    # A routine or an object lasts until the next one, or to the end of its section.
    ends = sorted(routines | (addresses - code) | {section.end for section in image.sections})
    for name, address in labels.items():
        section = image.section_at(address)
        if section is None:
            just_ended = image.section_at(address - 1)
            yield Symbol(name, address, just_ended)
        elif address in code and address not in routines:
            yield Symbol(name, address, section)
        else:
            kind = Kind.FUNCTION if address in routines else Kind.OBJECT
            yield Symbol(name, address, section, kind, ends[bisect_right(ends, address)] - address)


def _routines(labelled: set[int], entry: int, branches: list[Branch]) -> set[int]:
    """The labelled instructions, less those that are only jumped to from their own routine."""
    called = {entry} | {branch.target for branch in branches if branch.is_call}
    jumps = [branch for branch in branches if branch.target not in called]
    starts = sorted(labelled - {jump.target for jump in jumps})
    tail_called = {
        jump.target
        for jump in jumps
        if bisect_right(starts, jump.source) != bisect_right(starts, jump.target)
    }
    return {*starts} | (tail_called & labelled)


def _branches(image: Image) -> Iterator[Branch]:
    """Every `b` and `bl`: four bits of condition, 101, the link bit, and an offset in words."""
    for span in image.spans:
        if span.is_code and (section := image.section_at(span.address)):
            start = span.address - section.address
            instruction = section.data[start : start + 4].ljust(4, b"\0")
            if instruction[3] & 0b1110 == 0b1010:
                offset = 4 * int.from_bytes(instruction[:3], "little", signed=True)
                yield Branch(span.address, span.address + 8 + offset, bool(instruction[3] & 1))
