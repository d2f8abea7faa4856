"""The type of the data at each address, as the directive that made it says."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from armsweeper.assembler.komodo.vocabulary import ITEM_SIZES
from armsweeper.program.image import Image, Span


class View(NamedTuple):
    letter: str  # as in `x`: d, u, x, t, a, f or s
    size: int


WORDS, HEX_WORDS, HEX_BYTES, TEXT = View("d", 4), View("x", 4), View("x", 1), View("s", 1)
ADDRESSES = View("a", 4)

_SIZES = ITEM_SIZES | {
    **dict.fromkeys((".byte", ".dc.b"), 1),
    **dict.fromkeys((".hword", ".short", ".2byte", ".dc", ".dc.w", ".ds.w", ".dcb.w"), 2),
    **dict.fromkeys((".word", ".long", ".int", ".4byte", ".dc.l", ".dc.a", ".ds.l", ".dcb.l"), 4),
    **dict.fromkeys((".quad", ".8byte"), 8),
}
_VIEWS: dict[str, View | None] = {
    **{name: View("d", size) for name, size in _SIZES.items()},
    **dict.fromkeys((".float", ".single", ".dc.s"), View("f", 4)),
    **dict.fromkeys((".double", ".dc.d"), View("f", 8)),
    **dict.fromkeys((".ascii", ".asciz", ".string", ".string8"), TEXT),
    **dict.fromkeys((".space", ".skip", ".zero", ".fill", "defs"), None),
}
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'\\?.'?""")
_COMMENTS = {"gnu": re.compile(r"/\*.*?\*/|(?:@|//).*"), "komodo": re.compile(";.*")}
_DIRECTIVE = re.compile(rf"(?<![\w.$])({'|'.join(map(re.escape, _VIEWS))})(?![\w.$:])([^;]*)")
_OUTSIDE = 32  # bytes in a stretch of the stack or the heap


class Stretch(NamedTuple):
    """Addresses with one type, and with no label after the first."""

    addresses: range
    view: View | None  # None if the source only reserves room


def _declared(name: str, operands: str, labels: set[str]) -> View | None:
    view = _VIEWS[name]
    if name == ".fill" and (size := re.match(r"[^,]*,\s*([248])\s*(?:,|$)", operands)):
        return View("d", int(size[1]))
    if view is None or view.letter != "d":
        return view
    first = operands.lstrip()
    if view.size == 1 and first.startswith('"'):
        return TEXT
    if (
        view == WORDS
        and "-" not in operands
        and labels.intersection(re.findall(r"[\w.$]+", operands))
    ):
        return ADDRESSES
    if first.startswith(("0x", "&", "$")):
        return View("x", view.size)
    if first.startswith("0b"):
        return View("t", view.size)
    if re.search(r"(?:^|,)\s*-", operands):
        return view
    numbers = re.findall(r"\b[0-9]{1,20}\b", operands)
    return View("u", view.size) if any(int(n) >> 8 * view.size - 1 for n in numbers) else view


class VariableViews:
    def __init__(self, image: Image) -> None:
        self._image, self._labels = image, {name.lower() for name in image.labels}
        self._views: dict[int, View | None] = {}
        self._lines: dict[str, list[View | None]] = {}
        self.data: list[range] = []  # the stretches that directives made
        before, repeats = None, 0
        for span in image.spans:
            repeats = repeats + 1 if before and before.location == span.location else 0
            if not span.is_code:
                self._add(span, self._view_of(span, repeats))
            before = span
        sections = (range(section.address, section.end) for section in image.sections)
        ends = {
            at for each in (*self.data, *image.code, *sections) for at in (each.start, each.stop)
        }
        self._edges = sorted({0, 1 << 32, *ends, *image.label_addresses})

    def _view_of(self, span: Span, repeats: int) -> View | None:
        """A line may have several statements, each with a span."""
        line = self._image.text(span.location)
        if line not in self._lines:
            bare = _COMMENTS[self._image.dialect].sub("", _QUOTED.sub('""', line)).lower()
            self._lines[line] = [
                _declared(name, operands, self._labels)
                for name, operands in _DIRECTIVE.findall(bare)
            ]
        if views := self._lines[line]:
            return views[repeats % len(views)]
        section = self._image.section_at(span.address)
        is_literal = section is not None and section.executable and span.size == 4
        return ADDRESSES if is_literal else None

    def _add(self, span: Span, view: View | None) -> None:
        """Lines of one type under one label are one array, which has one way to show numbers."""
        last = self.data[-1] if self.data else None
        if last and last.stop == span.address and span.address not in self._image.label_addresses:
            earlier = self._views[last.start]
            if view == earlier or (view and earlier and _are_alike(view, earlier)):
                self.data[-1] = range(last.start, span.end)
                if view and earlier and (view.letter, earlier.letter) == ("u", "d"):
                    self._views[last.start] = view
                return
        self.data.append(range(span.address, span.end))
        self._views[span.address] = view

    def at(self, address: int) -> Stretch:
        index = bisect_right(self._edges, address)
        start, end = self._edges[index - 1 : index + 1]
        if self._image.section_at(address) is None:
            first = address - address % _OUTSIDE
            return Stretch(range(max(start, first), min(end, first + _OUTSIDE)), None)
        is_code = self._image.is_code(start)
        return Stretch(range(start, end), HEX_WORDS if is_code else self._views.get(start))


def _are_alike(one: View, other: View) -> bool:
    return one.size == other.size and {one.letter, other.letter} == {"d", "u"}


@lru_cache(2)
def variables_of(image: Image) -> VariableViews:
    return VariableViews(image)
