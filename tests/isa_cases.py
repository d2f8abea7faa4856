"""Random instructions and states, and what Unicorn makes of them."""

import random
import struct

import unicorn
from unicorn import arm_const

from armsweeper.isa.decoding import PATTERNS
from armsweeper.isa.registers import CPSR, FPSCR, PC, S0

START = 0x4000_0000
USER_MODE = 0x10
_EDGES = (0, 1, 2, 31, 32, 33, 255, 256, 0x7FFF, 0x8000, 0xFFFF, 2**31 - 1, 2**31, 2**32 - 1)
# As singles, or as the top words of doubles: halves, limits, infinities and both kinds of NaN.
_FLOAT_EDGES = (
    *(0, 0, 0, 1, 0x80000000, 0x3F000000, 0x3FC00000, 0xC0200000, 0x4F000000, 0x7F7FFFFF),
    *(0x7F800000, 0xFF800000, 0x7FC00001, 0xFF800001, 0x3FE00000, 0xC0040000, 0x7FF00000),
    *(0xFFF80000, 0x41E00000, 0x7FEFFFFF),
)
_IDS = {number: getattr(arm_const, f"UC_ARM_REG_R{number}") for number in range(16)}
_IDS |= {CPSR: arm_const.UC_ARM_REG_CPSR, FPSCR: arm_const.UC_ARM_REG_FPSCR}


def random_words(seed, each):
    """So many from each pattern, a quarter of them with one more bit flipped."""
    rng = random.Random(seed)
    for pattern in PATTERNS:
        mask, value = pattern.fixed
        for _ in range(each):
            condition = rng.choice((14, rng.randrange(15)))
            word = (condition << 28 | rng.getrandbits(28)) & ~mask | value
            yield word ^ (rng.random() < 0.25) << rng.randrange(32)


def random_state(rng):
    def word(edges):
        return rng.choice(edges) if rng.random() < 0.5 else rng.getrandbits(32)

    state = {number: word(_EDGES) for number in range(15)}
    state |= {PC: START, CPSR: rng.getrandbits(5) << 27 | USER_MODE}
    state[FPSCR] = rng.getrandbits(4) << 28
    return state | {S0 + number: word(_FLOAT_EDGES) for number in range(64)}


def load(address, size):
    """Every byte of memory has a value that its address decides."""
    data = bytes((address + n & 0xFFFFFFFF) * 2654435761 >> 13 & 0xFF for n in range(size))
    return int.from_bytes(data, "little")


class Judge:
    """Unicorn, in user mode, with memory everywhere."""

    def __init__(self, model=None):
        self._uc = uc = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
        if model is not None:
            uc.ctl_set_cpu_model(model)
        uc.reg_write(arm_const.UC_ARM_REG_FPEXC, 1 << 30)
        uc.reg_write(arm_const.UC_ARM_REG_CPSR, USER_MODE)
        uc.mem_map(0, 1 << 31)
        uc.mem_map(1 << 31, 1 << 31)
        uc.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._on_access)
        uc.hook_add(unicorn.UC_HOOK_INTR, self._on_exception)

    def _on_access(self, uc, access, address, size, value, _):
        places = [address + n & 0xFFFFFFFF for n in range(size)]
        if access == unicorn.UC_MEM_WRITE:
            self.stored |= {place: value >> 8 * n & 0xFF for n, place in enumerate(places)}
        else:
            self.loaded |= set(places)
            for place in places:
                uc.mem_write(place, bytes([load(place, 1)]))

    def _on_exception(self, uc, number, _):
        self.exception = number
        uc.emu_stop()

    def run(self, word, state):
        """The state after one step. Raises UcError for a word that Unicorn rejects."""
        uc = self._uc
        self.loaded, self.stored, self.exception = set(), {}, None
        uc.mem_write(START, struct.pack("<2I", word, 0xEAFFFFFE))
        uc.ctl_remove_cache(START, START + 8)
        for number, identity in _IDS.items():
            uc.reg_write(identity, state[number])
        for d in range(32):
            value = state[S0 + 2 * d + 1] << 32 | state[S0 + 2 * d]
            uc.reg_write(arm_const.UC_ARM_REG_D0 + d, value)
        uc.emu_start(START, 0xFFFFFFFF, count=1)
        after = {number: uc.reg_read(identity) for number, identity in _IDS.items()}
        for d in range(32):
            value = uc.reg_read(arm_const.UC_ARM_REG_D0 + d)
            after[S0 + 2 * d + 1], after[S0 + 2 * d] = divmod(value, 1 << 32)
        return after
