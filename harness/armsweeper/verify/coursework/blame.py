"""Finding the instruction that is responsible for a fault.

A wrong value was stored or printed by some instruction, which the tracer finds. But where
something was left undone, no instruction did it. Then we look for a cure: the one slip of the
usual sorts (a constant out by one, a wrong condition) whose undoing makes the case pass.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise, takewhile
from typing import NamedTuple

from armsweeper.debugger.encodings import is_conditional
from armsweeper.debugger.trace.tracer import Tracer
from armsweeper.machine.cpu import PC
from armsweeper.verify.coursework.program import Submission
from armsweeper.verify.coursework.runner import Runner

MAX_RECORDED = 100_000  # instructions
MAX_TRACED = 5_000_000
_CURE_WORK = 150_000_000
_RETRANSLATION_WORK = 100_000

_CONDITIONS = "EQ NE HS LO MI PL VS VC HI LS GE LT GT LE".split()  # noqa: SIM905
_NEAR_CONDITIONS = [("LT", "LE"), ("GT", "GE"), ("LO", "LS"), ("HI", "HS"), ("GT", "PL")]


class Blame(NamedTuple):
    address: int
    note: str = ""
    noted: int | None = None  # another instruction, which the note is about


class Step(NamedTuple):
    address: int
    printed: int  # bytes, before it


class Store(NamedTuple):
    address: int  # of the instruction
    offset: int
    value: int


def record(runner: Runner) -> list[Step]:
    """Run on, and list the instructions."""
    steps: list[Step] = []
    output = runner.machine.streams.output
    with (
        runner.watching(lambda address: steps.append(Step(address, len(output)))),
        runner.limited(steps=MAX_RECORDED),
    ):
        runner.run()
    return steps


def stores(runner: Runner, start: int, size: int) -> list[Store]:
    """Run on, and list what is stored in an array."""
    cpu, made = runner.machine.cpu, []

    def note(target: int, _size: int, value: int) -> None:
        if target >= start:
            made.append(Store(cpu.register(PC), target - start, value))

    with runner.machine.probes.writes(note, start, size):
        runner.run()
    return made


@contextmanager
def traced(runner: Runner, checks: Iterable[str] = ()) -> Iterator[Tracer]:
    """Run on under the tracer."""
    with closing(Tracer(runner.machine, checks)) as tracer:
        with runner.limited(steps=MAX_TRACED):
            runner.run(tracer.run)
        yield tracer


def is_comparison(word: int) -> bool:
    return word & 0x0D900000 == 0x01100000


def last_decision(program: Submission, addresses: list[int]) -> int | None:
    """The latest comparison in a run."""
    return next((at for at in reversed(addresses) if is_comparison(program.code.get(at, 0))), None)


def parting(one: list[int], other: list[int]) -> list[int]:
    """The instructions that two runs share before they go different ways."""
    return [
        at for at, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    ]


def endless_loop(program: Submission, addresses: list[int]) -> int | None:
    """The branch that closes the outermost loop in which a run ended."""
    late = addresses[len(addresses) // 2 :]
    taken = Counter(pairwise(late))
    loops = [
        (count, target - at, at)
        for (at, target), count in taken.items()
        if target <= at and program.branches.get(at) == target
    ]
    return min(loops)[2] if loops else None


def _near_constants(word: int) -> Iterator[int]:
    if word & 0x0E000F00 == 0x02000000:  # arithmetic with a plain immediate
        for step in (1, -1):
            if 0 <= (word & 0xFF) + step <= 0xFF:
                yield word + step


def _near_conditions(word: int) -> Iterator[int]:
    if is_conditional(word):
        condition = _CONDITIONS[word >> 28]
        for pair in _NEAR_CONDITIONS:
            if condition in pair:
                other = pair[1 - pair.index(condition)]
                yield _CONDITIONS.index(other) << 28 | word & 0x0FFFFFFF
        yield word ^ 1 << 28


def cure(
    program: Submission,
    runner: Runner,
    addresses: Iterable[int],
    work: int,
    score: Callable[[], int],
    enough: int,
) -> Blame | None:
    """The instruction whose change scores best, above zero, or first `enough`.

    A right run takes about `work`.
    """
    code = {at: program.code[at] for at in addresses if at in program.code}
    constants = [(at, word) for at in code for word in _near_constants(code[at])]
    changes = [change for change in constants if is_comparison(change[1])]
    changes += [(at, word) for at in code for word in _near_conditions(code[at])]
    changes += [change for change in constants if not is_comparison(change[1])]
    best, culprit, end = 0, None, runner.work + _CURE_WORK
    with runner.limited(3 * work + 100_000):
        for address, word in changes:
            with runner.patched(address, word):
                points = score()
            if points > best:
                best, culprit = points, address
            end -= _RETRANSLATION_WORK
            if best >= enough or runner.work > end:
                break
    if culprit is None:
        return None
    if is_comparison(code[culprit]) and is_conditional(program.code.get(culprit + 4, 0xF << 28)):
        return Blame(culprit, "check the number above, and the condition here", culprit + 4)
    return Blame(culprit, "check the number or the condition on this line")
