"""The C library: the cost of a call, and of a request that is far too big."""

import subprocess
import tempfile
from pathlib import Path

from measure import ARMSWEEPER, ENVIRONMENT, Row, best_time, output_of, peak_megabytes, peer

PRINTING = """
        .global main
main:   push    {{r4, lr}}
        ldr     r4, ={calls}
again:  ldr     r0, =format
        mov     r1, r4
        ldr     r2, =word
        bl      printf
        subs    r4, r4, #1
        bne     again
        mov     r0, #0
        pop     {{r4, pc}}
format: .asciz  "%6d %s\\n"
word:   .asciz  "bottles"
"""
WIDE = 'main: push {{r4, lr}}; adr r0, f; bl printf; pop {{r4, pc}}; f: .asciz "%{size}d"\n'
ALLOCATING = "main: push {{r4, lr}}; ldr r0, ={size}; bl malloc; pop {{r4, pc}}\n"


def run_command(folder: str, name: str, source: str) -> list[str]:
    path = Path(folder, f"{name}.s")
    path.write_text(source)
    return [*ARMSWEEPER, "run", str(path)]


def seconds(command: list[str]) -> float:
    return best_time(lambda: subprocess.run(command, capture_output=True, env=ENVIRONMENT))


def rows():
    with tempfile.TemporaryDirectory() as folder:
        many = run_command(folder, "many", PRINTING.format(calls=100_000))
        few = run_command(folder, "few", PRINTING.format(calls=1000))
        output_of(few)  # from now on its image comes from the cache
        ours = best_time(lambda: output_of(many), repeats=2)
        yield Row("`run` of 100,000 `printf` calls", "s", ours, "the goal", 5, ("<=", 1))
        megabytes = peak_megabytes(many), "1,000 calls", peak_megabytes(few)
        yield Row("Peak memory of that run", "MB", *megabytes, ("<=", 1.1))
        for what, source in (("A field width", WIDE), ("A `malloc`", ALLOCATING)):
            huge = seconds(run_command(folder, "huge", source.format(size=2_000_000_000)))
            small = seconds(run_command(folder, "small", source.format(size=8)))
            yield Row(f"{what} of 2 GB, refused", "s", huge, "of 8 bytes", small, ("<=", 1.5))
        executable = f"{folder}/many"
        output_of([peer("arm-linux-gnueabihf-gcc"), "-static", "-o", executable, many[-1]])
        qemu = best_time(lambda: output_of([peer("qemu-arm"), executable]))
        yield Row("The 100,000 calls again", "s", ours, "glibc under qemu-arm", qemu)
