"""Python's integers as a 32-bit CPU sees them."""

MASK = 0xFFFF_FFFF


def signed(value: int, bits: int = 32) -> int:
    value &= (1 << bits) - 1
    return value - (value >> bits - 1 << bits)


def rotated(value: int, places: int) -> int:
    return (value >> places % 32 | value << 32 - places % 32) & MASK
