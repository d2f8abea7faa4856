"""Run an assembly program on standard input and output.

The exit status is the program's own, or else: 122 it could not be read or assembled,
123 it waited for a key after the input ended, 124 the step limit, 125 a fault.
"""

import argparse
import os
import sys

from armsweeper.assembler import assemble
from armsweeper.cli.options import number, with_warnings
from armsweeper.diagnostics import InputError
from armsweeper.machine import Machine, Stop, Streams
from armsweeper.machine.cpu import PC
from armsweeper.machine.machine import SLICE

EXAMPLE = "armsweeper run hello.s\narmsweeper run --max-steps 1000000 echo.s -- one two"
TAKES_ARGUMENTS = True
UNREADABLE, STARVED, STEP_LIMIT, FAULT = 122, 123, 124, 125


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] PROGRAM [-- ARG...]"
    parser.add_argument("program", metavar="PROGRAM", help="a source file")
    parser.add_argument("--dialect", choices=("gnu", "komodo"), help="default: detected")
    parser.add_argument(
        "--max-steps", type=number(0, 10**18), metavar="N", help="stop after N instructions"
    )


def run(options: argparse.Namespace) -> int:
    try:
        image = with_warnings(assemble(options.program, options.dialect))
        machine = Machine(image, options.arguments, Streams(sink=_write))
    except InputError as error:
        print(error, file=sys.stderr)
        return UNREADABLE
    limit = sys.maxsize if options.max_steps is None else options.max_steps
    while True:
        stop = machine.run(min(SLICE, limit - machine.steps))
        sys.stdout.flush()
        if machine.status is not None:
            return machine.status
        if stop is Stop.WAITING:
            machine.streams.feed(os.read(sys.stdin.fileno(), 1 << 16))
        elif stop is Stop.FAULT:
            print(machine.diagnose(), file=sys.stderr)
            return FAULT
        elif machine.steps >= limit:
            message = f"stopped here after {limit:,} instructions (--max-steps)"
            print(image.diagnostic(machine.cpu.register(PC), message), file=sys.stderr)
            return STEP_LIMIT


def _write(descriptor: int, data: bytes) -> None:
    if descriptor == 1:
        sys.stdout.buffer.write(data)
    else:
        sys.stdout.flush()  # keep the two streams in order
        sys.stderr.buffer.write(data)
        sys.stderr.flush()
