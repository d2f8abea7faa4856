"""A Komodo loop that stores beside its own code: on our machine and on a default Unicorn."""

import unicorn
from measure import Row, best_time

from armsweeper.assembler import assemble_text
from armsweeper.machine import Machine, Stop
from armsweeper.program.listing import memory_image

TURNS = 4_000_000
STEPS_A_TURN = 5
LOOP = f"""
        LDR     R1, ={TURNS}
again   LDR     R0, total
        ADD     R0, R0, R1
        STR     R0, total
        SUBS    R1, R1, #1
        BNE     again
done    SWI     2
total   DEFW    0
"""


def on_our_machine(image) -> None:
    assert Machine(image).run() is Stop.EXITED


def on_default_unicorn(image) -> None:
    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
    cpu.mem_map(0, 1 << 20)
    cpu.mem_write(0, memory_image(image))
    cpu.emu_start(0, image.labels["done"])


def rows():
    image, millions = assemble_text(LOOP), TURNS * STEPS_A_TURN / 1e6
    ours = millions / best_time(lambda: on_our_machine(image))
    default = millions / best_time(lambda: on_default_unicorn(image))
    what = "Komodo loop, data beside its code"
    yield Row(what, "M instr/s", ours, "default Unicorn", default, (">=", 0.67))
