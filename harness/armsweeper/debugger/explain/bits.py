"""Instructions that move parts of a word about."""

from collections.abc import Callable

from armsweeper.debugger.explain.situation import Situation
from armsweeper.debugger.names import number
from armsweeper.isa import instructions as i
from armsweeper.isa.registers import CPSR

_ONE_SOURCE = {
    "clz": "leading zeros of {}",
    "rev": "{} with its bytes reversed",
    "rev16": "{} with the bytes of each half swapped",
    "rbit": "{} with its bits reversed",
    "revsh": "signed low half of {}, bytes swapped",
}


def words_for(now: Situation, instruction: i.Decoded | None) -> str | None:
    def source(register: int) -> str:
        return f"{now.name(register)} ({now.value(register):#x})"

    def assignment(rd: int, what: str, show: Callable[[int], str]) -> str:
        return now.assignment(rd, what, show(now.result(rd)))

    match instruction:
        case i.MoveWide("movw", rd, half):
            return now.assignment(rd, number(half))
        case i.MoveWide(_, rd, half):
            return assignment(rd, f"{now.name(rd)} with {half:#x} as its top half", now.show)
        case i.ReadStatus(status, int(rd)) if status == CPSR:
            return assignment(rd, "cpsr", "{:#010x}".format)
        case i.OneSource(name, rd, rm):
            return assignment(
                rd, _ONE_SOURCE[name].format(source(rm)), str if name == "clz" else hex
            )
        case i.Extend(is_signed, width, rd, rn, operand):
            size = "byte" if width == 8 else "half"
            part = f"{size} at bit {operand.places}" if operand.places else f"low {size}"
            what = f"{'signed ' * is_signed}{part} of {source(operand.register)}"
            return assignment(rd, what if rn is None else f"{now.name(rn)} + {what}", number)
        case i.BitField(name, rd, rn, lowest, width):
            field = f"bits {lowest}-{lowest + width - 1}"
            if rn is not None and name != "bfi":
                return assignment(
                    rd, f"{'signed ' * (name == 'sbfx')}{field} of {source(rn)}", number
                )
            change = "cleared" if rn is None else f"from {now.name(rn)}"
            return assignment(rd, f"{now.name(rd)} with {field} {change}", hex)
    return None
