"""Conditions, and where a branch, call or return leads."""

from armsweeper.debugger.encodings import Flow, flow
from armsweeper.debugger.explain.instruction import FLAG_BITS, Instruction
from armsweeper.machine.cpu import LR, PC
from armsweeper.machine.platform import HOST_RETURN
from armsweeper.program.routines import branch_target, routines_of


def reason(word: int, cpsr: int) -> str:
    """The flags that decide this condition, and what they mean after a comparison."""
    n, z, c, v = (cpsr >> position & 1 for position in FLAG_BITS.values())
    state = ("clear", "set")
    order = "N equals V" if n == v else "N differs from V"
    return (
        f"Z is {state[z]}",
        f"C is {state[c]} ({'higher or same' if c else 'lower'})",
        f"N is {state[n]} ({'minus' if n else 'plus or zero'})",
        f"V is {state[v]} ({'overflow' if v else 'no overflow'})",
        "Z is set (same)" if z else "C is set, Z clear (higher)" if c else "C is clear (lower)",
        f"{order} ({'greater or equal' if n == v else 'less'})",
        "Z is set (equal)" if z else f"{order} ({'greater' if n == v else 'less'})",
    )[word >> 29]


def branch(instruction: Instruction) -> str:
    return jump(instruction, branch_target(instruction.address, instruction.word))


def exchange(instruction: Instruction) -> str:
    return jump(instruction, instruction.value(instruction.field(0)))


def jump(instruction: Instruction, target: int) -> str:
    kind, image = flow(instruction.word), instruction.image
    instruction.after[PC] = target
    verb = {Flow.CALL: "call", Flow.RETURN: "return to"}.get(kind, "go to")
    if target == HOST_RETURN:
        return instruction.uncertain("return, which ends the program")
    span = image.span_at(target)
    if target & 1 and span and not instruction.on_komodo:
        return instruction.uncertain(f"{verb} {target:#x}, which is odd and so selects Thumb")
    if span is None or not span.is_code or target % 4:
        return instruction.uncertain(f"{verb} {image.symbolic(target)}, which is no instruction")
    text = f"{verb} {image.symbolic(target)}"
    if kind is not Flow.CALL:
        return text
    link = instruction.address + 4
    linking = instruction.assign(LR, link, image.symbolic(link))
    return f"{text}{_arguments(instruction, target)}; {linking}"


def _arguments(instruction: Instruction, target: int) -> str:
    """Those that the routine's header names."""
    routine = routines_of(instruction.image).at(target)
    if routine is None or routine.start != target or not routine.inputs:
        return ""
    values = (f"r{n}={instruction.show(instruction.value(n))}" for n in sorted(routine.inputs))
    return f"({', '.join(values)})"


def astray(instruction: Instruction) -> str | None:
    """Words for a pc that is not on an instruction of the program."""
    image, address = instruction.image, instruction.address
    span = image.span_at(address)
    if span is not None and not span.is_code:
        where = image.symbolic(address)
        return instruction.uncertain(f"{where} is data: is a branch or a return missing above it?")
    if address == HOST_RETURN:
        return instruction.uncertain("`main` has returned, which ends the program")
    if span is None and image.section_at(address) is None:
        return instruction.uncertain(f"{address:#x} is outside the program")
    return None
