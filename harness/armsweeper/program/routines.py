"""Where each routine lies, and what the header over it promises.

    @ toggle_flag: plant a flag on a covered square, or pull it up again.
    @   in:       r0  index of the square
    @   out:      r0  MOVE_DONE, or why not
    @   clobbers: r1-r2

A routine starts at the entry, under a header, at a `.type NAME, %function`, and at each label that
is called. Where no header or `.size` says otherwise, so does a label that the code above it neither
runs into nor jumps to: that is a routine for a tail call or a pointer.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from armsweeper.isa import flow as isa_flow
from armsweeper.isa.conditions import is_conditional
from armsweeper.isa.flow import Flow, flow
from armsweeper.isa.registers import REGISTER_NUMBERS
from armsweeper.program.image import Image

_COMMENT = re.compile(r"(?:@|;|//)")
_TITLE = re.compile(r"(?:@|;|//) ?([\w.$]+): +\S")
_FIELD = re.compile(r"\s*(in|out|clobbers|reads|writes):(.*)")
_REGISTER = r"(?:r1[0-5]|r[0-9]|fp|ip|sp|lr)\b"
_RANGE = re.compile(rf"\s*,?\s*({_REGISTER})(?:-({_REGISTER}))?", re.IGNORECASE)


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
        headers = dict(_headers(image))
        names = {s.address: s.name for s in image.declared if s.kind == "function"}
        names |= {image.labels[name]: name for name in headers}
        words = dict(image.instructions())
        addresses = list(words)
        firsts = sorted({bisect_left(addresses, at) for at in _starts(image, words, headers)})
        self._routines: list[Routine] = []
        for first, following in pairwise([*firsts, len(addresses)]):
            start, end = addresses[first], addresses[following - 1] + 4
            name = names.get(start) or image.symbolic(start)
            self._routines.append(_routine(name, start, end, headers.get(name, ())))
        self._starts = [routine.start for routine in self._routines]

    def __iter__(self) -> Iterator[Routine]:
        return iter(self._routines)

    def at(self, address: int) -> Routine | None:
        index = bisect_right(self._starts, address) - 1
        return self._routines[index] if index >= 0 and address < self._routines[index].end else None

    def named(self, name: str) -> Routine | None:
        return next((routine for routine in self._routines if routine.name == name), None)


def routines_of(image: Image) -> Routines:
    return image.routines


def _headers(image: Image) -> Iterator[tuple[str, tuple[str, ...]]]:
    for lines in image.sources.values():
        for index, line in enumerate(lines):
            if (title := _TITLE.match(line)) and title[1] in image.labels:
                comment = takewhile(_COMMENT.match, islice(lines, index, None))
                header = (_COMMENT.sub("", text, count=1).removeprefix(" ") for text in comment)
                yield title[1], tuple(header)


def branch_target(address: int, word: int) -> int:
    return address + 8 + 4 * ((word & 0x7FFFFF) - (word & 0x800000)) & 0xFFFFFFFF


def _starts(image: Image, words: dict[int, int], described: Iterable[str]) -> set[int]:
    """The address of each routine's first instruction."""
    labelled = {symbol.address for symbol in image.declared}
    functions = [symbol for symbol in image.declared if symbol.kind == "function"]
    targets = ((at, isa_flow.branch_target(word, at)) for at, word in words.items())
    branches = {at: target for at, target in targets if target is not None}
    called = {target for at, target in branches.items() if flow(words[at]) is Flow.CALL}
    whole = {image.labels[name] for name in described} | {f.address for f in functions if f.size}
    starts = whole | called & labelled | {function.address for function in functions}
    starts |= {image.labels[name] for name in ("_start", "main") if name in image.labels}
    starts &= words.keys()
    # Every instruction needs a routine: so do the first one, and the next after a stated size.
    addresses = list(words)
    for end in (0, *(function.address + function.size for function in functions if function.size)):
        index = bisect_left(addresses, end)
        starts.update(addresses[index : index + 1])
    return starts | _separate_labels(image, words, branches, starts, whole)


def _separate_labels(
    image: Image, words: dict[int, int], branches: dict[int, int], starts: set[int], whole: set[int]
) -> set[int]:
    """Labels that the routine above them does not reach. Routines in `whole` are not divided."""
    labels = {symbol.address for symbol in image.declared if not symbol.name.startswith(".L")}
    known = sorted(starts)
    candidates = {
        address
        for address in labels & words.keys()
        if known[bisect_right(known, address) - 1] not in whole and not _is_run_into(address, words)
    }
    bounds = sorted(starts | candidates - set(branches.values()))
    reached_from_own_routine = {
        target
        for source, target in branches.items()
        if bisect_right(bounds, source) == bisect_right(bounds, target)
    }
    return candidates - reached_from_own_routine


def _is_run_into(address: int, words: dict[int, int]) -> bool:
    above = words.get(address - 4)
    return above is not None and (flow(above) in (Flow.NEXT, Flow.CALL) or is_conditional(above))


def _routine(name: str, start: int, end: int, header: tuple[str, ...]) -> Routine:
    fields: dict[str, set[int]] = {}
    registers: set[int] = set()
    for line in takewhile(str.strip, header[1:]):
        if field := _FIELD.match(line):
            registers, line = fields.setdefault(field[1], set()), field[2]
        registers.update(_leading_registers(line))
    inputs, outputs, clobbers = (frozenset(fields.get(k, ())) for k in ("in", "out", "clobbers"))
    may_change = outputs | clobbers if fields.keys() - {"reads", "writes"} else None
    return Routine(name, start, end, header, inputs, outputs, may_change)


def _leading_registers(text: str) -> Iterator[int]:
    position = 0
    while match := _RANGE.match(text, position):
        first, last = match[1].lower(), (match[2] or match[1]).lower()
        yield from range(REGISTER_NUMBERS[first], REGISTER_NUMBERS[last] + 1)
        position = match.end()
