"""Sums, logic, moves, comparisons, products and quotients."""

from collections.abc import Callable

from armsweeper.debugger.explain.branches import jump
from armsweeper.debugger.explain.instruction import Instruction, UnknownError, equation
from armsweeper.debugger.explain.shifter import Operand, constant, shifted_register
from armsweeper.debugger.names import character, is_small, number
from armsweeper.isa.words import MASK, signed
from armsweeper.machine.cpu import PC

AND, EOR, SUB, RSB, ADD, ADC, SBC, RSC, TST, TEQ, CMP, CMN, ORR, MOV, BIC, MVN = range(16)
_COMPARISONS = (TST, TEQ, CMP, CMN)

_LOGIC: dict[int, tuple[str, Callable[[int, int], int]]] = {
    AND: ("{a} & {b}", lambda a, b: a & b),
    TST: ("{a} & {b}", lambda a, b: a & b),
    EOR: ("{a} ^ {b}", lambda a, b: a ^ b),
    TEQ: ("{a} ^ {b}", lambda a, b: a ^ b),
    ORR: ("{a} | {b}", lambda a, b: a | b),
    BIC: ("{a} & ~{b}", lambda a, b: a & ~b),
    MOV: ("{b}", lambda a, b: b),
    MVN: ("~{b}", lambda a, b: ~b),
}
# Each is one addition of three terms: a processor subtracts by adding the inverse, and 1.
_SUMS: dict[int, tuple[str, Callable[[int, int, int], tuple[int, int, int]]]] = {
    ADD: ("{a} + {b}", lambda a, b, c: (a, b, 0)),
    CMN: ("{a} + {b}", lambda a, b, c: (a, b, 0)),
    ADC: ("{a} + {b} + {c}", lambda a, b, c: (a, b, c)),
    SUB: ("{a} − {b}", lambda a, b, c: (a, b ^ MASK, 1)),
    CMP: ("{a} − {b}", lambda a, b, c: (a, b ^ MASK, 1)),
    SBC: ("{a} − {b} − 1 + {c}", lambda a, b, c: (a, b ^ MASK, c)),
    RSB: ("{b} − {a}", lambda a, b, c: (b, a ^ MASK, 1)),
    RSC: ("{b} − {a} − 1 + {c}", lambda a, b, c: (b, a ^ MASK, c)),
}


def operate(instruction: Instruction) -> str:
    operation, source, target = (instruction.field(position) for position in (21, 16, 12))
    second = constant(instruction) if instruction.bit(25) else shifted_register(instruction)
    first, sets_flags = instruction.value(source), instruction.bit(20)
    result, flags = _compute(operation, first, second, instruction.carry)
    if (target and operation in _COMPARISONS) or (source and operation in (MOV, MVN)):
        raise UnknownError  # a field that is not used must be zero
    if target == PC and sets_flags:
        raise UnknownError  # a return from an exception
    if target == PC:
        return jump(instruction, result)
    if operation in (ADD, SUB) and source == PC and not second.text:
        text = instruction.assign(target, result, _address(instruction, result))
    elif operation == CMP:
        text = _comparison(instruction, first, second)
    elif operation == CMN and not second.text and signed(second.value) > 0:
        text = _comparison(instruction, first, Operand(-second.value & MASK))  # as it was written
    elif operation in _COMPARISONS:
        text = f"test {equation(*_workings(instruction, second, result))}"
    else:
        text = instruction.assign(target, result, *_workings(instruction, second, result))
    return f"{text}; {instruction.set_flags(**flags)}" if sets_flags else text


def _compute(operation: int, first: int, second: Operand, carry: int) -> tuple[int, dict[str, int]]:
    if operation in _LOGIC:
        result = _LOGIC[operation][1](first, second.value) & MASK
        return result, _sign_and_zero(result) | (
            {} if second.carry is None else {"C": second.carry}
        )
    terms = _SUMS[operation][1](first, second.value, carry)
    result = sum(terms) & MASK
    overflow = sum(map(signed, terms)) != signed(result)
    return result, _sign_and_zero(result) | {"C": sum(terms) >> 32, "V": overflow}


def _sign_and_zero(result: int, bits: int = 32) -> dict[str, int]:
    return {"N": result >> bits - 1, "Z": result == 0}


def _address(instruction: Instruction, address: int) -> str:
    return equation(f"address of {instruction.place(address)}", f"{address:#x}")


def _bits(value: int) -> str:
    return f"{value:#x}" if value > 9 else str(value)


def _workings(instruction: Instruction, second: Operand, result: int) -> tuple[str, ...]:
    """The operation in names, the same in values, and the result."""
    operation, source = instruction.field(21), instruction.field(16)
    form = (_LOGIC[operation] if operation in _LOGIC else _SUMS[operation])[0]
    show = _bits if operation in _LOGIC and operation not in (MOV, MVN) else instruction.show
    if operation == MOV and second.shift:
        value = instruction.value(instruction.field(0))
        show = number if is_small(value) and is_small(result) else _bits
        return second.text, f"{show(value)} {second.shift}", show(result)
    if operation == MOV and not second.text:
        return (_literal(instruction, result),)
    name = f"({second.text})" if second.shift else second.text or show(second.value)
    in_names = form.format(a=instruction.name(source), b=name, c="C")
    in_values = form.format(
        a=show(instruction.value(source)), b=show(second.value), c=instruction.carry
    )
    return in_names, in_values, show(result)


def _literal(instruction: Instruction, value: int) -> str:
    """A constant, as a character too if the source wrote it as one."""
    location, letter = instruction.image.location_at(instruction.address), character(value)
    if location and letter and letter[:-1] in instruction.image.text(location):
        return f"{letter} ({value})"
    return instruction.show(value)


def _comparison(instruction: Instruction, first: int, second: Operand) -> str:
    def relation(left: int, right: int) -> str:
        return "<" if left < right else ">" if left > right else "="

    right = instruction.show(second.value) if second.text else _literal(instruction, second.value)
    as_signed = relation(signed(first), signed(second.value))
    as_unsigned = relation(first, second.value)
    outcome = f"{instruction.show(first)} {as_signed} {instruction.show(second.value)}"
    if as_signed != as_unsigned:
        outcome += f" (unsigned: {as_unsigned})"
    return (
        f"compare {instruction.name(instruction.field(16))} with {second.text or right}: {outcome}"
    )


def _product(instruction: Instruction, show: Callable[[int], str]) -> tuple[str, str]:
    """In names, and in values."""
    if PC in (instruction.field(position) for position in (0, 8, 12, 16)):
        raise UnknownError
    factors = instruction.field(0), instruction.field(8)
    values = (show(instruction.value(factor)) for factor in factors)
    return " × ".join(map(instruction.name, factors)), " × ".join(values)


def multiply(instruction: Instruction) -> str:
    names, values = _product(instruction, number)
    result = instruction.value(instruction.field(0)) * instruction.value(instruction.field(8))
    if instruction.bit(21):
        addend, sign = instruction.field(12), "−" if instruction.bit(22) else "+"
        result = instruction.value(addend) + (-result if instruction.bit(22) else result)
        names = f"{instruction.name(addend)} {sign} {names}"
        values = f"{instruction.show(instruction.value(addend))} {sign} {values}"
    elif instruction.field(12):
        raise UnknownError
    result &= MASK
    text = instruction.assign(
        instruction.field(16), result, names, values, instruction.show(result)
    )
    return (
        f"{text}; {instruction.set_flags(**_sign_and_zero(result))}"
        if instruction.bit(20)
        else text
    )


def multiply_long(instruction: Instruction) -> str:
    high, low = instruction.field(16), instruction.field(12)
    if high == low:
        raise UnknownError
    read = signed if instruction.bit(22) else int
    names, values = _product(instruction, number if instruction.bit(22) else _bits)
    pair = f"{instruction.name(high)}:{instruction.name(low)}"
    left, right = (read(instruction.value(instruction.field(position))) for position in (0, 8))
    result = left * right
    if instruction.bit(21):
        addend = instruction.value(high) << 32 | instruction.value(low)
        result, names, values = result + addend, f"{pair} + {names}", f"{_bits(addend)} + {values}"
    result &= (1 << 64) - 1
    instruction.after[high], instruction.after[low] = divmod(result, 1 << 32)
    text = f"{pair} ← {names} = {values} = {_bits(result >> 32)}:{_bits(result & MASK)}"
    flags = _sign_and_zero(result, 64)
    return f"{text}; {instruction.set_flags(**flags)}" if instruction.bit(20) else text


def divide(instruction: Instruction) -> str:
    read = int if instruction.bit(21) else signed
    registers = instruction.field(0), instruction.field(8)
    dividend, divisor = (read(instruction.value(register)) for register in registers)
    size = abs(dividend) // abs(divisor) if divisor else 0
    quotient = -size if (dividend < 0) != (divisor < 0) else size
    names = " ÷ ".join(map(instruction.name, registers))
    text = instruction.assign(
        instruction.field(16), quotient, names, f"{dividend} ÷ {divisor}", str(quotient)
    )
    if not divisor:
        return f"{text}: dividing by zero gives 0"
    return f"{text}, and the remainder is dropped" if dividend % divisor else text
