"""Instructions as text, by Capstone, with the program's labels in place of addresses."""

import re
from functools import cache, lru_cache
from typing import Any

from armsweeper.debugger.encodings import rotated_immediate
from armsweeper.program.image import Image
from armsweeper.program.routines import branch_target

_ONE_REGISTER_PUSH = re.compile(r"str(\w\w)? (\w+), \[sp, #-4\]!")
_ONE_REGISTER_POP = re.compile(r"ldr(\w\w)? (\w+), \[sp\], #4")


@cache
def _disassembler() -> Any:
    import capstone  # slow to import, and many sessions never show an instruction

    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM)
    disassembler.syntax = capstone.CS_OPT_SYNTAX_NOREGNAME  # r9-r12, and not sb, sl, fp and ip
    return disassembler


@lru_cache(maxsize=4096)
def bare_text(address: int, word: int) -> str | None:
    """The instruction with numbers for addresses, or None if the word is no instruction."""
    for _, _, mnemonic, operands in _disassembler().disasm_lite(
        word.to_bytes(4, "little"), address
    ):
        text = f"{mnemonic} {operands}".rstrip()
        text = _ONE_REGISTER_PUSH.sub(r"push\1 {\2}", text)
        return _ONE_REGISTER_POP.sub(r"pop\1 {\2}", text)
    return None


def instruction_text(image: Image, address: int, word: int) -> str:
    """What this encoding means at this address: `bl reveal`, `ldr r1, [pc, #8]  @ =cells`."""
    text = bare_text(address, word)
    if text is None:
        return f".word {word:#010x}"
    if word >> 25 & 7 == 0b101 and word >> 28 != 0xF:
        return f"{text.split()[0]} {image.symbolic(branch_target(address, word))}"
    note = _note(image, address, word)
    return f"{text}  {';' if image.dialect == 'komodo' else '@'} {note}" if note else text


def _note(image: Image, address: int, word: int) -> str:
    """What an operand that is relative to pc stands for."""
    sign = 1 if word >> 23 & 1 else -1
    if word >> 16 & 0xFFF in (0x28F, 0x24F):  # adr
        return image.symbolic(address + 8 + sign * rotated_immediate(word) & 0xFFFFFFFF)
    if word & 0x0F2F0000 != 0x050F0000:
        return ""
    source = address + 8 + sign * (word & 0xFFF) & 0xFFFFFFFF
    span, section = image.span_at(source), image.section_at(source)
    if word >> 20 & 5 != 1 or span is None or section is None or source in image.labels.values():
        return image.symbolic(source)
    literal = section.data[source - section.address :][:4]
    return f"={image.symbolic(int.from_bytes(literal, 'little'))}"
