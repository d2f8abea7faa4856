"""The commands that we share with gdb print the same values as gdb does on qemu-arm."""

import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from armsweeper.assembler import assemble_text
from armsweeper.debugger.commands import Interpreter
from armsweeper.debugger.session import Session
from armsweeper.diagnostics import InputError
from commands import armsweeper
from judges import judge

PROGRAM = """\
        .syntax unified
        .global _start
_start: mov     r0, #5
        mvn     r4, #6
        mov     r5, #'A'
        bl      factorial
back:   ldr     r1, =table
        mov     r2, #0
fill:   str     r0, [r1, r2, lsl #2]
        sub     r0, r0, #50
        add     r2, r2, #1
        cmp     r2, #4
        bne     fill
done:   mov     r7, #1
        svc     #0
        .type   factorial, %function
factorial:
        cmp     r0, #1
        bxeq    lr
        push    {r4, lr}
        mov     r4, r0
        sub     r0, r0, #1
        bl      factorial
        mul     r0, r4, r0
        pop     {r4, pc}
        .size   factorial, . - factorial
        .data
table:  .word   1, -2, 0x80000000, 0x41424344
text:   .asciz  "tab\\t\\"quote\\"\\n"
reals:  .float  0.1, -2.5, 1e20, 0
        .double 0.1, -1e-300
"""

EXPRESSIONS = """\
$r4; $r4 < 0; (unsigned)$r4 < 0; $r4 == -7; $r4 / 2; (unsigned)$r4 / 2; $r4 % 4; $r4 >> 28; -7 >> 1
1 + 2 * 3 << 1; 6 & 3 == 3; 1 | 6 ^ 3 & 2; !$r0 || $r5 && 7; ~$r0; -$r0; 010 + 0x10 + 0b10 + 'a'
$r0 > 4 ? 10 : $r0 > 2 ? 20 : 30; 0 ? 1 : 0 ? 2 : 3; 0xffffffff; (char)0x141; (short)0x18000
*(int*)&table; {short}&text; *(unsigned char *)&text; {int}((char*)&table + 4); $4 + 1
1.5; 0.1; (float)0.1; 1e20; 1.5f * 0.1f; 7 / 2.0; $r4 * .5; (int)-2.7; 1.0 / 0; 0.1 == 0.1f; !0.0
{float}&reals; *(float*)&reals + 1; $r0 ? 1 : 2.5; 2.5 > 2 && 0.5; $s0; 0x1e+2"""
WHERE = "p/x $pc; p $r0; p $r2"
# gdb stops at the end of its recording, so it records the whole run first. Without unwind tables
# it loses its way in stepping over a call, so that is not compared.
MOVES = f"""\
record full; tbreak 14; continue; {WHERE}; tbreak 6; reverse-continue; {WHERE}
break 23 if $r0 == 2; continue; {WHERE}; p/x $cpsr >> 28; delete
si 4; {WHERE}; reverse-stepi 2; {WHERE}
tbreak 7; c; next; {WHERE}; step 2; nexti; {WHERE}; reverse-next; {WHERE}
watch *(int*)((char*)&table + 8); continue; {WHERE}; x/4dw &table
stepi 3; reverse-continue; {WHERE}; x/4dw &table; delete
break 23; reverse-continue; {WHERE}; reverse-continue; {WHERE}; delete
record stop; tbreak *&fill; continue; set $r0 = $r0 * 2 + 1; set {{char}}&text = 66
break *&done; continue; {WHERE}; x/4dw &table; x/s &text"""
SCRIPT = [
    *f"stepi 3; {WHERE}".split("; "),
    *(f"print {text}" for text in re.split("; |\n", EXPRESSIONS)),
    *(f"p/{letter} {value}" for letter in "xdutoz" for value in ("$r4", "$r5", "0", "-1")),
    *("p/c $r5", "p/c 10", "p/c 39", "p/c 1"),
    *(f"x/{form} &table" for form in ("4xw", "4dw", "5uw", "9xb", "3dh", "2tb", "2xg", "10cb")),
    *("p/f 0x3fc00000", "p/f $r4", "p/f (char)3", "p/x 1.5f", "p/c 65.5", "x/4fw &reals"),
    *("x/2fg (char*)&reals + 16", "set $s1 = 2.5", "set $s1 *= 3", "p $s1", "p/x $fpscr"),
    *("x/2xw &table", "x", "x/s &text"),
    *re.split("; |\n", MOVES),
]


def values(output):
    lines = re.findall(
        r"^(?:\$\d+ = |0x[0-9a-f]+(?: <[^>]*>)?:\t|(?:Old|New) value).*", output, re.M
    )
    return [re.sub(r" <[^>]*>:", ":", line) for line in lines]


def under_gdb(executable, script):
    gdb, qemu = judge("gdb-multiarch"), judge("qemu-arm")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        socket = Path(folder, "gdb")
        with subprocess.Popen([qemu, "-g", socket, executable]) as guest:
            try:
                while not socket.exists() and guest.poll() is None:
                    time.sleep(0.01)
                lines = ["set can-use-hw-watchpoints 0", f"target remote {socket}", *script]
                options = [word for line in lines for word in ("-ex", line)]
                command = [gdb, "-nx", "-batch", *options, executable]
                return subprocess.run(command, capture_output=True, text=True, timeout=100).stdout
            finally:
                guest.kill()


def test_a_script_prints_the_same_values(tmp_path):
    source, executable = tmp_path / "program.s", tmp_path / "program"
    source.write_text(PROGRAM)
    armsweeper("build", source, "-o", executable, check=True)
    theirs = values(under_gdb(executable, SCRIPT))
    script = [word for line in SCRIPT if not line.startswith("record") for word in ("-ex", line)]
    ours = armsweeper("debug", source, "--batch", *script)
    assert (ours.returncode, ours.stderr) == (0, "")
    assert values(ours.stdout) == theirs
    assert len(theirs) > 100


NUMBERS = """$r0 $r4 $r5 0 1 2 3 7 31 32 255 010 'a' 65536 2147483647 2147483648 4294967295
0x7fffffff 0x80000000 0xffffffff"""
CASTS = ("char", "signed char", "short", "unsigned short", "int", "unsigned", "long long")
OPERATORS = "* / % + - << >> < <= > >= == != & ^ | && ||"
ONCE_WRONG = [
    "*((int*)&table+1)",
    "*((char*)&text+1)",
    "-2147483648<0",
    "2**(short*)&table",
    "(int*)&text-(int*)&table",
    "*(&*(short*)&table+2)",
    "-8>>40",
]


def random_pointer(rng, kind):
    start, count = f"({kind}*)&table", rng.randrange(2)
    return rng.choice([f"{start}+{count}", f"{count}+{start}", f"{start}+$r0-{5 - count}"])


def random_expression(rng, depth=3):
    """Brackets are often left out, so that precedence is compared too."""
    if depth == 0:
        kind = rng.choice(CASTS)
        first, second = random_pointer(rng, kind), random_pointer(rng, kind)
        memory = (
            f"*({first})",
            f"({first})[1]",
            f"{{{kind}}}({first})",
            f"(({first})-({second}))",
            f"({first}<{second})",
        )
        return rng.choice(memory if rng.random() < 0.3 else NUMBERS.split())
    left, right = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    operator, prefix = rng.choice(OPERATORS.split()), rng.choice([*"-~!", f"({rng.choice(CASTS)})"])
    joined = f"{left} {operator} {right}"
    return rng.choice([joined, joined, f"({joined})", f"{prefix}({joined})", f"{prefix} {left}"])


@pytest.mark.parametrize("count", [300, pytest.param(10_000, marks=pytest.mark.slow)])
def test_random_expressions_have_the_same_values(tmp_path, count):
    rng, debugger = random.Random(count), Interpreter(Session(assemble_text(PROGRAM)))
    debugger.execute("stepi 3")
    ours = {}
    for text in [*ONCE_WRONG, *(random_expression(rng) for _ in range(count))]:
        try:
            ours[text] = debugger.execute(f"print {text}").partition(" = ")[2]
        except InputError as error:
            assert "division by zero" in str(error)
            ours[text] = ""
    source, executable = tmp_path / "program.s", tmp_path / "program"
    source.write_text(PROGRAM)
    armsweeper("build", source, "-o", executable, check=True)
    script = [line for text in ours for line in ("echo \\n=", f"output {text}")]
    answers = re.findall("^=(.*)", under_gdb(executable, ["stepi 3", *script, "echo \\n"]), re.M)
    different = {
        text: (value, answer)
        for (text, value), answer in zip(ours.items(), answers, strict=True)
        if value != answer
    }
    assert different == {}
