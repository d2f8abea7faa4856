"""Where a load or store keeps its fields, for changing a word that Keystone has encoded."""

from collections.abc import Iterable


def transfer_bits(
    *,
    rd: int = 0,
    rn: int = 0,
    registers: Iterable[int] = (),
    writes_back: bool = False,
    as_user: bool = False,
) -> int:
    """A word with only these fields set. `registers` and `as_user` belong to ldm and stm."""
    listed = sum(1 << number for number in registers)
    return as_user << 22 | writes_back << 21 | rn << 16 | rd << 12 | listed
