"""The kind and size of each symbol. Learners' source seldom gives them, so they are worked out."""

from bisect import bisect_right

from armsweeper.program.image import Image, Symbol, SymbolKind


def sized_symbols(image: Image) -> list[Symbol]:
    """Without a `.size`, a routine or data lasts until the next one, or the end of its section."""
    starts = {routine.start for routine in image.routines}
    symbols = [symbol._replace(kind=_kind(image, symbol, starts)) for symbol in image.declared]
    ends = [symbol.address for symbol in symbols if symbol.kind != "label"]
    ends = sorted([*ends, *starts, *(section.end for section in image.sections)])
    for index, symbol in enumerate(symbols):
        if symbol.kind != "label" and not symbol.size:
            end = ends[bisect_right(ends, symbol.address)]
            symbols[index] = symbol._replace(size=end - symbol.address)
    return symbols


def _kind(image: Image, symbol: Symbol, routine_starts: set[int]) -> SymbolKind:
    if symbol.name.startswith(".L") or image.section_at(symbol.address) is None:
        return "label"
    if symbol.kind != "label":
        return symbol.kind
    if symbol.address in routine_starts:
        return "function"
    return "label" if image.is_code(symbol.address) else "object"
