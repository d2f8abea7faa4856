"""How the time to assemble grows with the source. Each run is a new process with no cache."""

import sys

from measure import Row, output_of

TIMER = """
import sys, time
from armsweeper.assembler import assemble_text
assemble_text("nop")
text = sys.stdin.read()
start = time.perf_counter()
assemble_text(text)
print(time.perf_counter() - start)
"""
TEN_LINES = """\
routine{n}:  @ a comment
        push    {{r4, lr}}
        ldr     r4, ={n} * 0x10001
1:      ldrb    r0, [r4, #{n}]
        subs    r1, r1, #{n} & 0xff
        bne     1b
        bleq    routine0
        pop     {{r4, pc}}
        .ltorg
        .word   routine{n}
"""


def seconds(lines: int) -> float:
    text = "".join(TEN_LINES.format(n=n) for n in range(lines // 10))
    return min(float(output_of([sys.executable, "-c", TIMER], text)) for _ in range(3))


def rows():
    yield Row("Assembling 20,000 lines", "s", seconds(20_000), "2,000 lines", seconds(2_000))
