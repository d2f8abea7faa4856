import random

import pytest
from unicorn import UcError, arm_const

from armsweeper.isa.decoding import PATTERNS, decode, decode_loosely, find_pattern
from armsweeper.isa.instructions import LoadStore, SupervisorCall, Swap
from armsweeper.isa.integers import predict
from armsweeper.isa.registers import CPSR, FLAG_BITS, FP_FLAGS, FPSCR, PC, THUMB_BIT
from isa_cases import START, Judge, load, random_state, random_words

REMEMBERED_EXCEPTIONS = 0x9F  # in FPSCR, and not modelled


def state_after(state, effects):
    after = dict(state)
    for number, value in effects.registers.items():
        if number in FLAG_BITS:
            after[CPSR] = after[CPSR] & ~(1 << FLAG_BITS[number]) | value << FLAG_BITS[number]
        elif number == FP_FLAGS:
            after[FPSCR] = after[FPSCR] & 0x0FFFFFFF | value << 28
        else:
            after[number] = value
    after[PC] = effects.next_pc & ~1
    after[CPSR] |= THUMB_BIT * (effects.next_pc & 1)
    return after


def disagreement(judge, word, state):
    instruction = decode_loosely(word)
    if isinstance(instruction, LoadStore | Swap):  # some need an aligned base
        state[instruction.base] &= ~3
    effects = predict(word, [state[number] for number in range(17)], load, state.get)
    loaded, stored = (
        {a.address + n & 0xFFFFFFFF: a.value >> 8 * n & 0xFF for a in each for n in range(a.size)}
        for each in (effects.loads, effects.stores)
    )
    if any(abs(place - START) < 16 for place in loaded | stored):
        return None  # the instruction itself is there
    try:
        actual = judge.run(word, state)
    except UcError as error:
        return str(error)
    if bool(judge.exception) != (isinstance(instruction, SupervisorCall) and effects.holds):
        return f"exception {judge.exception}"
    expected = state_after(state, effects)
    for each in expected, actual:
        each[FPSCR] &= ~REMEMBERED_EXCEPTIONS
    if (judge.loaded, judge.stored) != (set(loaded), stored):
        return "memory"
    return {n: (hex(v), hex(actual[n])) for n, v in expected.items() if v != actual[n]}


@pytest.mark.parametrize("each", [30, pytest.param(1000, marks=pytest.mark.slow)])
def test_what_decodes_runs_on_unicorn_and_does_what_is_predicted(each):
    judge, rng = Judge(), random.Random(each)
    words = [word for word in random_words(each, each) if decode(word)]
    words += filter(decode, (rng.getrandbits(32) for _ in range(10 * each)))
    assert {find_pattern(word)[0] for word in words} == set(PATTERNS)
    wrong = [(f"{w:08x}", why) for w in words if (why := disagreement(judge, w, random_state(rng)))]
    assert not wrong


@pytest.mark.parametrize(
    "word",
    [
        0xE8B00003,  # ldm r0!, {r0, r1}
        0xE8A10003,  # stm r1!, {r0, r1}
        0xE4900004,  # ldr r0, [r0], #4
        0xE5A00004,  # str r0, [r0, #4]!
        0xE4B10004,  # ldrt r0, [r1], #4
        0xE0800291,  # umull r0, r0, r1, r2
    ],
)
def test_unpredictable_forms_decode_only_loosely_and_do_what_komodos_cpu_does(word):
    assert decode(word) is None
    assert not disagreement(
        Judge(arm_const.UC_CPU_ARM_926), word, random_state(random.Random(word))
    )
