"""From a finding to the instruction that is to blame for it."""

from itertools import pairwise
from types import ModuleType
from typing import NamedTuple

from armsweeper.assembler import Image
from armsweeper.debugger.trace.calls import Frame
from armsweeper.debugger.trace.replay import Moment
from armsweeper.diagnostics import Diagnostic, Location
from armsweeper.game.board import FLAG, MINE, OPEN, Board
from armsweeper.game.moves import square_name
from armsweeper.machine import Stop
from armsweeper.machine.cpu import PC
from armsweeper.verify.difftest.case import Finding, GameCase, Wrong
from armsweeper.verify.difftest.comparer import Comparer
from armsweeper.verify.difftest.scope import EVERYTHING, Omissions
from armsweeper.verify.difftest.shrink import shrink
from armsweeper.verify.difftest.traced import TracedComparer

_SHRINK_STEPS, _TRACED_SHRINK_STEPS = 400_000_000, 2_000_000  # each some seconds
_TRACED_LOOP_STEPS = 300_000  # enough of an endless loop to see where it turns
_LOOP_SAMPLE = 3000
_MOST_TRACED_BYTES = 12  # of those that are wrong


class Verdict(NamedTuple):
    finding: Finding  # shrunk
    diagnostic: Diagnostic  # the guilty line, and notes on how the program came there
    address: int | None = None  # of the guilty instruction, if there is one
    step: int | None = None  # the instructions before it


def judge(
    image: Image, rules: ModuleType, finding: Finding, scope: Omissions = EVERYTHING
) -> Verdict:
    def attempt(case: GameCase) -> Finding | None:
        return comparer.compare(case) if scope.admits(case) else None

    traced = TracedComparer(image, rules)
    comparer = traced if finding.traced else Comparer(image, rules)
    budget = _TRACED_SHRINK_STEPS if finding.traced else _SHRINK_STEPS
    finding = shrink(finding, attempt, lambda: comparer.steps > budget)

    if finding.kind == "endless loop":
        traced.ceiling = _TRACED_LOOP_STEPS
    traced.compare(finding.case)
    blame = _Blame(traced, finding)
    if broken := traced.tracer.finding():  # it comes before the symptom, and so is its cause
        cause = broken.cause or broken.symptom
        step = broken.symptom.step if cause.step is None else cause.step
        symptom = finding._replace(message=broken.symptom.message) if finding.traced else finding
        return Verdict(symptom, broken.diagnostic, cause.address, step)
    if finding.kind == "fault":
        return blame.fault()
    if finding.kind == "endless loop":
        return blame.loop()
    if finding.wrong:
        return blame.with_deeper_cause(blame.store())
    return blame.output() if finding.kind == "output" else blame.last_instruction()


def _uncounted(board: Board) -> tuple[int, int]:
    """How far `squares_left` and `flags` are from what the board's own squares add up to."""
    safe_and_covered = sum(not cell & (MINE | OPEN) for cell in board.cells)
    flagged = sum(bool(cell & FLAG) for cell in board.cells)
    return board.squares_left - safe_and_covered, board.flags - flagged


class _Blame:
    def __init__(self, traced: TracedComparer, finding: Finding) -> None:
        self.traced, self.finding = traced, finding
        self.tracer, self.machine = traced.tracer, traced.machine
        self.image = traced.machine.image

    def _name(self, address: int) -> str:
        routine = self.image.routines.at(address)
        return routine.name if routine else self.image.symbolic(address)

    def _at(self, moment: Moment, message: str) -> Verdict:
        error = self.image.diagnostic(moment.pc, f"{self._name(moment.pc)}: {message}")
        sites = [frame.call_site for frame in moment.frame if frame.call_site is not None][:4]
        calls = [self.image.diagnostic(s, f"called from {self._name(s)}", "note") for s in sites]
        diagnostic = error._replace(notes=(*error.notes, *calls))
        return Verdict(self.finding, diagnostic, moment.pc, moment.step)

    def fault(self) -> Verdict:
        diagnostic, steps = self.machine.diagnose(), self.machine.steps
        moment = self.tracer.moment(steps)
        if self.image.location_at(moment.pc) != diagnostic.location:  # it jumped astray
            moment = self.tracer.moment(max(steps - 1, 0))
        return self._at(moment, diagnostic.message)

    def last_instruction(self) -> Verdict:
        return self._at(self.tracer.moment(max(self.machine.steps - 1, 0)), "it stopped here")

    def loop(self) -> Verdict:
        """The loop that never ends is the outermost one of the call that never returns."""
        moments = []
        for _ in range(_LOOP_SAMPLE):
            moments.append(
                Moment(self.machine.steps, self.machine.cpu.register(PC), self.tracer.frame)
            )
            if self.tracer.run(1) is not Stop.LIMIT:
                break
        depth = min(moment.frame.depth for moment in moments)
        outermost = [moment for moment in moments if moment.frame.depth == depth]
        turns = [a for a, b in pairwise(outermost) if b.pc <= a.pc]
        return self._at(max(turns or outermost, key=lambda m: m.pc), "this loop never ends")

    def store(self) -> Verdict:
        """Of the wrong values, the one that went wrong first. The rest may follow from it."""
        suspects = self._suspects()
        wrong = suspects[:_MOST_TRACED_BYTES]
        stores = [(moment, each) for each in wrong if (moment := self._writer(each))]
        if fresh := [entry for entry in stores if entry[0].step >= self.traced.line_began]:
            moment, each = min(fresh, key=lambda entry: entry[0].step)
            return self._at(moment, f"this wrote the wrong value of {each.name}")
        names = ", ".join(each.name for each in wrong) + " and more" * (wrong != suspects)
        when = "in this move" if self.finding.case.lines else "at all"
        message = f"nothing wrote {names} {when}: look for a store that is missing or skipped"
        error = Diagnostic(message, Location(self.image.path))
        return Verdict(self.finding, error, None, self.traced.line_began)

    def _suspects(self) -> list[Wrong]:
        """The wrong values, less those that only follow from a wrong mine or a wrong square."""
        wrong, labels = self.finding.wrong, self.image.labels
        if self.finding.boards is None:
            return list(wrong)
        ours, theirs = self.finding.boards
        cells = range(labels["cells"], labels["cells"] + len(ours.cells))
        squares = [each for each in wrong if each.address in cells]
        if mines := [each._replace(bits=MINE) for each in squares if each.bits & MINE]:
            return sorted(mines, key=lambda each: not ours.cells[each.address - cells.start] & MINE)
        counters = zip(("squares_left", "flags"), _uncounted(ours), _uncounted(theirs), strict=True)
        faithful = {labels[name] for name, our, their in counters if squares and our == their}
        return [each for each in wrong if each.address not in faithful]

    def _writer(self, wrong: Wrong) -> Moment | None:
        """The last store that changed the wrong bits, or else the last that left them wrong."""
        size = 4 if wrong.bits > 0xFF else 1
        twin = self.tracer.replay.twin

        def bits(memory_bytes: bytes) -> int:
            return int.from_bytes(memory_bytes, "little") & wrong.bits

        now = bits(self.machine.memory.read(wrong.address, size))
        last = moment = self.tracer.last_write(wrong.address, size)
        for _ in range(20):
            if moment is None or moment.step < self.traced.line_began:
                break
            if bits(twin.memory.read(wrong.address, size)) != now:  # the twin is just before it
                return moment
            moment = self.tracer.last_write(wrong.address, size, moment.step)
        return last

    def output(self) -> Verdict:
        printed, expected = self.finding.texts or ("", "")
        differing = (i for i, char in enumerate(printed) if char != expected[i : i + 1])
        offset = next(differing, len(printed) - 1)
        for step, addresses in self.traced.written:
            if 0 <= offset < len(addresses):
                moment = self.tracer.last_write(addresses[offset], 1, step)
                return self._printer(moment or self.tracer.moment(step - 1))
            offset -= len(addresses)
        return self.last_instruction()

    def _printer(self, moment: Moment) -> Verdict:
        """Every character goes through put_char, so the line that asked for it says more."""
        frame = moment.frame
        while self._name(moment.pc).startswith("put_") and frame.parent:
            moment = self.tracer.moment(frame.step - 1)
            frame = moment.frame
        return self._at(moment, "this printed the first character that differs")

    def with_deeper_cause(self, verdict: Verdict) -> Verdict:
        """A wrong list of neighbours shows only when some innocent routine acts on it."""
        if "list_neighbours" not in self.image.labels or self.finding.case.annotate:
            return verdict
        if (deeper := self._wrong_neighbours()) is None:
            return verdict
        symptom = verdict.diagnostic._replace(severity="note", notes=())
        notes = (*deeper.diagnostic.notes, symptom)
        return deeper._replace(diagnostic=deeper.diagnostic._replace(notes=notes))

    def _wrong_neighbours(self) -> Verdict | None:
        rows, cols = self.finding.case.settings[:2]
        game, entry = self.traced.rules.Game(rows, cols, 0), self.image.labels["list_neighbours"]
        faults: list[tuple[int, int | None, str]] = []

        def on_return(frame: Frame, _address: int, registers: tuple[int, ...]) -> None:
            square, start = frame.registers[:2]
            size = min(4 * registers[0], 256, self.machine.memory.extent(start))
            if frame.entry != entry or faults or square >= rows * cols:
                return
            listed = [self.machine.memory.word(start + 4 * index) for index in range(size // 4)]
            due = {row * cols + col for row, col in game.around(divmod(square, cols))}
            step, of = self.machine.cpu.steps_begun, f"a neighbour of {square_name(square, cols)}"
            for index, each in enumerate(listed):
                if each not in due or each in listed[:index]:
                    name = (
                        square_name(each, cols) if each < rows * cols else "a square off the board"
                    )
                    twice = " twice" * (each in due)
                    faults.append((step, start + 4 * index, f"this listed {name}{twice} as {of}"))
            for each in sorted(due - set(listed)):
                faults.append((step, None, f"it returns without {square_name(each, cols)}, {of}"))

        self.tracer.calls.on_return.append(on_return)
        self.traced.compare(self.finding.case)
        if not faults:
            return None
        step, address, message = faults[0]
        store = None if address is None else self.tracer.last_write(address, 4, step)
        return self._at(store or self.tracer.moment(step - 1), message)
