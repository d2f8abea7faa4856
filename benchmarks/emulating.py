"""A loop of calls, loads and stores: on our machine, on a default Unicorn and under qemu-arm."""

import tempfile
from pathlib import Path

import unicorn
from measure import ARMSWEEPER, Row, best_time, output_of, peer

from armsweeper.assembler import assemble_text
from armsweeper.machine import Machine, Stop
from armsweeper.machine.uncounted import uncounted

LOOP = """
_start: ldr     r5, ={turns}
        ldr     r6, =total
again:  bl      tally
        subs    r5, r5, #1
        bne     again
done:   mov     r0, #0
        mov     r7, #1
        svc     #0
tally:  push    {{r4, lr}}
        ldr     r4, [r6]
        add     r4, r4, r5
        str     r4, [r6]
        pop     {{r4, pc}}
        .data
total:  .word   0
"""
STEPS_A_TURN = 8


def on_our_machine(image) -> None:
    assert Machine(image).run() is Stop.EXITED


def as_run_does(image) -> None:
    machine = Machine(image)
    with uncounted(machine):
        assert machine.run() is Stop.EXITED


def on_default_unicorn(image) -> None:
    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
    cpu.mem_map(0, 1 << 20)
    for section in image.sections:
        cpu.mem_write(section.address, section.data)
    cpu.reg_write(unicorn.arm_const.UC_ARM_REG_SP, 1 << 20)
    cpu.emu_start(image.labels["_start"], image.labels["done"])


def rows():
    turns = 5_000_000
    image, millions = assemble_text(LOOP.format(turns=turns)), turns * STEPS_A_TURN / 1e6
    ours = millions / best_time(lambda: as_run_does(image))
    counted = millions / best_time(lambda: on_our_machine(image))
    default = millions / best_time(lambda: on_default_unicorn(image))
    yield Row("Calls, loads and stores", "M instr/s", ours, "default Unicorn", default, (">=", 3))
    yield Row("The same, counting instructions", "M instr/s", counted, "default Unicorn", default)

    with tempfile.TemporaryDirectory() as folder:
        source, executable = Path(folder, "loop.s"), f"{folder}/loop"
        source.write_text(LOOP.format(turns=12_500_000))
        output_of([*ARMSWEEPER, "build", str(source), "-o", executable])
        qemu = best_time(lambda: output_of([peer("qemu-arm"), executable]))
        ours = best_time(lambda: output_of([*ARMSWEEPER, "run", str(source)]))
    yield Row("`run` of that loop, 100 M instructions", "s", ours, "qemu-arm", qemu)
