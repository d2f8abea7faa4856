"""The old floating-point instructions whose operands changed along with their names."""

import re

from armsweeper.assembler.checks import require, require_range
from armsweeper.assembler.gnu.program import Program
from armsweeper.assembler.gnu.syntax import split_commas
from armsweeper.assembler.mnemonics import CONDITION_SPELLINGS

_OLD = re.compile(
    r"(fmstat|fcmpe?z[sd]|fconst[sd]|fmd[lh]r|fmrd[lh]|fmsrr|fmrrs)"
    rf"({'|'.join(CONDITION_SPELLINGS)})"
)


def modern_spelling(program: Program, word: str, rest: str) -> tuple[str, str]:
    """Any other instruction comes back as it is."""
    match = _OLD.fullmatch(word)
    if match is None:
        return word, rest
    name, condition = match.groups()
    if name == "fmstat":
        require(not rest, "`fmstat` takes no operands")
        return f"vmrs{condition}", "apsr_nzcv, fpscr"
    if name.startswith("fcmp"):
        return name.replace("z", "") + condition, f"{rest}, #0"
    if name in ("fmsrr", "fmrrs"):
        return f"vmov{condition}", re.sub("[{}]", "", rest.replace("-", ","))
    operands = split_commas(rest)
    require(len(operands) == 2, f"`{name}` takes two operands")
    first, second = operands
    if name.startswith("fconst"):
        number = _expand(program.number(second.removeprefix("#")))
        return f"vmov{condition}.f{32 if name == 'fconsts' else 64}", f"{first}, #{number}"
    half = int("h" in name)
    if name.startswith("fmd"):
        return f"vmov{condition}", f"{first}[{half}], {second}"
    return f"vmov{condition}", f"{first}, {second}[{half}]"


def _expand(code: int) -> float:
    """The number that `fconsts` writes as a sign, three bits of exponent and four of fraction."""
    require_range(code, 0, 255, "the code of the number")
    power = ((code >> 4 & 7) ^ 4) - 3
    magnitude = (16 + code % 16) / 16 * 2.0**power
    return -magnitude if code >> 7 else magnitude
