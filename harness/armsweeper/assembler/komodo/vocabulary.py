"""The words that aasm reserves. Any other word at the start of a line is a label."""

from functools import cache

from armsweeper.assembler import operands
from armsweeper.assembler.mnemonics import CONDITION_SPELLINGS, TAKES_S, Mnemonic
from armsweeper.isa.instructions import COMPARISONS

REGISTERS = {name: n for name, n in operands.REGISTERS.items() if name not in ("v8", "wr")}
SHIFTS = {name: name for name in operands.SHIFTS} | {"asl": "lsl"}

ITEM_SIZES = {"defb": 1, "dcb": 1, "defh": 2, "dcw": 2, "defw": 4, "dcd": 4}
UNSUPPORTED = {
    *("thumb", "cn", "cp", "record", "struct", "alias", "rec_align"),
    *("byte", "half", "word", "double", "set"),
}
DIRECTIVES = {
    *ITEM_SIZES,
    *UNSUPPORTED,
    *("defs", "align", "equ", "def", "rn", "include", "get", "import", "org", "origin"),
    *("ltorg", "literal", "literals", "pool", "if", "else", "endif", "fi"),
    *("entry", "export", "arch", "arm"),
}

ADDRESSES = ("adr", "adrl", "adr1", "adr2", "adr3", "adr4")
WIDE = ("movx", "addx", "subx", "andx", "orrx", "eorx", "bicx")
COPROCESSOR = ("cdp", "ldc", "stc", "mcr", "mrc", "mcrr", "mrrc")

_HALVES = ("bb", "bt", "tb", "tt")
_MODES = ("ia", "ib", "da", "db", "fd", "fa", "ed", "ea")
_PLAIN = (
    *ADDRESSES,
    *WIDE,
    *COPROCESSOR,
    *("b", "bl", "bx", "blx", "swi", "svc", "push", "pop", "nop", "undef", "mrs", "msr", "clz"),
    *("qadd", "qsub", "qdadd", "qdsub", "smlawb", "smlawt", "smulwb", "smulwt"),
    *(stem + halves for stem in ("smla", "smlal", "smul") for halves in _HALVES),
)
_SUFFIXES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(TAKES_S, ("", "s")),
    **dict.fromkeys(_PLAIN, ("",)),
    "ldr": ("", "b", "h", "sb", "sh", "d", "t", "bt"),
    "str": ("", "b", "h", "d", "t", "bt"),
    "ldm": _MODES,
    "stm": _MODES,
    "swp": ("", "b"),
}


@cache
def mnemonics() -> dict[str, Mnemonic]:
    """Every spelling, in lower case. The order is always stem, condition, suffix."""
    table = {"bkpt": Mnemonic("bkpt"), "pld": Mnemonic("pld")}
    for stem, suffixes in _SUFFIXES.items():
        for written, condition in CONDITION_SPELLINGS.items():
            for suffix in suffixes:
                if suffix == "s":
                    mnemonic = Mnemonic(stem, condition, stem not in COMPARISONS)
                else:
                    mnemonic = Mnemonic(stem + suffix, condition)
                table[stem + written + suffix] = mnemonic
    return table


def is_operation(word: str) -> bool:
    return word.lower() in DIRECTIVES or word.lower() in mnemonics()
