"""The floating-point operators of terms.py, on the bits of their numbers.

Each is named with its type, as in `add.f32`, and a conversion with two: `truncate.f64.s32`.
Doubles are 64 bits wide: `pair` makes one from two words, and `low` and `high` take it apart.
"""

import math
import operator
import struct
from collections.abc import Callable

from armsweeper.isa.words import MASK, signed

_FORMATS = {"f32": struct.Struct("<f"), "f64": struct.Struct("<d")}
_SIGN = {"f32": 1 << 31, "f64": 1 << 63}
_QUIET = {"f32": 1 << 22, "f64": 1 << 51}  # the top bit of the fraction, in a NaN
_LIMITS = {"s32": (-(1 << 31), (1 << 31) - 1), "u32": (0, MASK)}


def float_value(bits: int, kind: str) -> float:
    layout = _FORMATS[kind]
    return float(layout.unpack(bits.to_bytes(layout.size, "little"))[0])


def float_bits(value: float, kind: str) -> int:
    """Rounded to the nearest."""
    if math.isnan(value):
        return float_bits(math.inf, kind) | _QUIET[kind]
    try:
        return int.from_bytes(_FORMATS[kind].pack(value), "little")
    except OverflowError:
        return float_bits(math.copysign(math.inf, value), kind)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _fused(addend: float, a: float, b: float, kind: str) -> float:
    """addend + a × b, rounded only once."""
    from fractions import Fraction  # slow to import, and rarely needed

    if not (math.isfinite(a) and math.isfinite(b) and a and b):
        return addend + a * b
    if math.isinf(addend):
        return addend
    exact = Fraction(addend) + Fraction(a) * Fraction(b)
    try:
        result = float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf
    # A double whose last bit is odd still rounds to the right single.
    if kind == "f32" and result != exact and float_bits(result, "f64") % 2 == 0:
        return math.nextafter(result, math.inf if exact > result else -math.inf)
    return result


_ARITHMETIC: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _divide,
    "sqrt": lambda a: math.sqrt(a) if a >= 0 else math.nan,
}


def _convert(bits: int, source: str, to: str, *, truncates: bool) -> int:
    if source in _LIMITS:
        return float_bits(signed(bits) if source == "s32" else bits, to)
    value = float_value(bits, source)
    if to in _LIMITS:
        least, most = _LIMITS[to]
        value = 0 if math.isnan(value) else max(least, min(most, value))
        return (int(value) if truncates else round(value)) & MASK
    if math.isnan(value):  # it keeps its sign and the top of its fraction
        fraction = bits % _QUIET[source] * _QUIET[to] // _QUIET[source]
        return float_bits(value, to) | fraction | _SIGN[to] * (bits >= _SIGN[source])
    return float_bits(value, to)


def calculate(name: str, *arguments: int) -> int:
    operation, kind, *to = name.split(".")
    if to:
        return _convert(arguments[0], kind, to[0], truncates=operation == "truncate")
    if operation in ("neg", "abs"):
        return arguments[0] ^ _SIGN[kind] if operation == "neg" else arguments[0] & ~_SIGN[kind]
    values = [float_value(bits, kind) for bits in arguments]
    if operation == "compare":  # as N, Z, C and V
        a, b = values
        return 0b1000 if a < b else 0b0110 if a == b else 0b0010 if a > b else 0b0011
    if nans := [bits for bits, value in zip(arguments, values, strict=True) if math.isnan(value)]:
        first = min(nans, key=lambda bits: bits & _QUIET[kind])  # a signalling one comes first
        is_invalid = operation == "fma" and {abs(values[1]), abs(values[2])} == {0, math.inf}
        return float_bits(math.nan, kind) if is_invalid else first | _QUIET[kind]
    if operation == "fma":
        return float_bits(_fused(values[0], values[1], values[2], kind), kind)
    return float_bits(_ARITHMETIC[operation](*values), kind)
