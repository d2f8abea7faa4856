"""Small checks on values, shared by instructions and directives."""

from armsweeper.assembler.errors import LineError
from armsweeper.assembler.operands import Number, Shift
from armsweeper.isa.words import signed


def require(condition: bool, message: str) -> None:
    if not condition:
        raise LineError(message)


def require_range(value: int, least: int, most: int, what: str) -> None:
    if not least <= value <= most:
        raise LineError(f"{what} must be from {least} to {most}, not {value}")


def checked_word(value: int) -> int:
    """A value that fits 32 bits, with or without a sign, as a signed word."""
    if not -(1 << 32) <= value < 1 << 32:
        raise LineError(f"{value:#x} does not fit in 32 bits")
    return signed(value)


def checked_shift(shift: Shift) -> Shift | None:
    """None for a shift by zero: in the encoding, `lsr #0` would mean 32 and `ror #0` rrx."""
    if isinstance(shift.amount, Number):
        most = 32 if shift.kind in ("lsr", "asr") else 31
        require_range(shift.amount.value, 0, most, f"the amount of `{shift.kind}`")
        if shift.amount.value == 0:
            return None
    return shift
