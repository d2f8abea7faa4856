"""Moving a program through time: on until something stops it, or back to any step."""

import sys
from collections.abc import Iterable
from contextlib import closing
from enum import Enum, auto
from typing import NamedTuple

from armsweeper.debugger.console import Console
from armsweeper.debugger.points import Hit, Point, Triggers
from armsweeper.debugger.trace.calls import Frame, Registers
from armsweeper.debugger.trace.causes import investigate
from armsweeper.debugger.trace.findings import Finding
from armsweeper.debugger.trace.history import Checkpoint
from armsweeper.debugger.trace.tracer import Tracer
from armsweeper.debugger.work import Work
from armsweeper.diagnostics import Diagnostic
from armsweeper.machine import Stop

STRIDE = 8000  # instructions between two yields: some milliseconds
_NEAR = 100  # a seek leaves a checkpoint this far behind it, to make the next steps back cheap
_ALWAYS = range(sys.maxsize)


class Reason(Enum):
    ARRIVED = auto()  # where the command meant to go, or at a breakpoint or watchpoint
    START = auto()  # there is no earlier step
    WAITING = auto()
    EXITED = auto()
    FINDING = auto()
    FAULT = auto()


class Outcome(NamedTuple):
    reason: Reason = Reason.ARRIVED
    hits: tuple[Hit, ...] = ()
    finding: Finding | None = None
    fault: Diagnostic | None = None

    @property
    def is_plain(self) -> bool:
        """Nothing got in the way."""
        return self.reason is Reason.ARRIVED and not self.hits


class Motion:
    def __init__(self, tracer: Tracer, console: Console) -> None:
        self._tracer, self._machine, self._console = tracer, tracer.machine, console
        self._points: list[Point] = []
        self._triggers = Triggers(self._machine, (), self._on_hit)
        self._changes: list[Hit] = []
        self._run_start = 0
        self._leaving = 0  # the depth of the call whose end we wait for
        self._reported: int | None = None  # the step of the finding at which we stand
        self.input_ends = False  # a read finds the end of the input, rather than waiting for more
        tracer.calls.on_return.append(self._on_return)

    def use_points(self, points: Iterable[Point]) -> None:
        self._points = [point for point in points if point.enabled]
        self._triggers.close()
        self._triggers = Triggers(self._machine, self._points, self._on_hit)

    def _on_hit(self, step: int, hit: Hit) -> None:
        if hit.point.watched:
            self._changes.append(hit)
        if step != self._run_start:
            self._machine.cpu.pause()

    def _on_return(self, frame: Frame, _address: int, _registers: Registers) -> None:
        if 0 < frame.depth <= self._leaving:
            self._tracer.calls.on_next_block = self._machine.cpu.pause

    def forward(self, count: int | None = None, leaving: int = 0) -> Work[Outcome]:
        """Run `count` instructions, or until the call at depth `leaving` ends, or for ever."""
        machine, tracer = self._machine, self._tracer
        end = sys.maxsize if count is None else machine.steps + count
        tracer.checks.excused = (machine.steps,) if self._reported == machine.steps else ()
        self._triggers.sample()
        while True:
            stop, hits = self._run(min(STRIDE, end - machine.steps), leaving)
            if violation := tracer.violation:
                yield from self.seek(violation.step)
                finding = yield from investigate(violation, tracer.replay)
                self._reported = violation.step
                return Outcome(Reason.FINDING, finding=finding)
            self._console.settle()
            if stop is Stop.FAULT:
                return Outcome(Reason.FAULT, hits, fault=machine.diagnose())
            if stop is Stop.EXITED:
                return Outcome(Reason.EXITED, hits)
            if hits or machine.steps == end or tracer.frame.depth < leaving:
                return Outcome(Reason.ARRIVED, hits)
            if stop is Stop.WAITING and not self._end_input():
                return Outcome(Reason.WAITING)
            yield

    def _end_input(self) -> bool:
        """Whether a waiting program can go on, having been told that there is no more."""
        ends = self.input_ends and self._machine.image.dialect != "komodo"  # which knows no end
        if ends:
            self._machine.streams.feed(b"")
        return ends

    def from_start(self) -> Work[Outcome]:
        """As `forward`, but a breakpoint on the first instruction counts."""
        if hits := self._triggers.reached():
            return Outcome(Reason.ARRIVED, tuple(hits))
        return (yield from self.forward())

    def _run(self, count: int, leaving: int) -> tuple[Stop, tuple[Hit, ...]]:
        triggers, self._changes, self._run_start = self._triggers, [], self._machine.steps
        triggers.live, self._leaving = True, leaving
        try:
            stop = self._tracer.run(count)
        finally:
            triggers.live, self._leaving = False, 0
        hits = self._changes + triggers.changed()
        if self._machine.steps != self._run_start and stop is not Stop.EXITED:
            hits += triggers.reached()
        ignored = [hit for hit in hits if hit.point.ignored]
        for hit in ignored:
            hit.point.ignored -= 1
            hit.point.hits += 1
        return stop, tuple(hit for hit in hits if hit not in ignored)

    def seek(self, step: int) -> Work[Stop]:
        """Go to a step, whatever lies between, or as far towards it as the program gets."""
        machine, tracer = self._machine, self._tracer
        self._reported, tracer.checks.excused = None, _ALWAYS
        tracer.keep()
        present, nearest = map(tracer.history.at_or_before, (machine.steps, step))
        if nearest is not present:
            self._restore(nearest)
        stop = Stop.LIMIT
        try:
            while machine.steps < step and stop is Stop.LIMIT:
                left = step - machine.steps
                stop = tracer.run(min(STRIDE, left - _NEAR if left > 2 * _NEAR else left))
                if stop is Stop.WAITING and self._end_input():
                    stop = Stop.LIMIT
                if step - machine.steps == _NEAR:
                    tracer.keep()
                if machine.steps < step - _NEAR:
                    yield
        except (GeneratorExit, KeyboardInterrupt):
            if step < present.step:  # half-way there would be somewhere further back still
                self._restore(present)
            raise
        self._console.settle()
        return stop

    def _restore(self, checkpoint: Checkpoint) -> None:
        self._console.remember()
        self._tracer.restore(checkpoint)
        self._console.refill(checkpoint.snapshot.position.written)

    def backward(self, target: int = -1) -> Work[Outcome]:
        """Go back to a step, or to the latest breakpoint or change on the way."""
        start = self._tracer.history.start
        first = max(target, start)
        found = (yield from self._latest_hits(first)) if self._points else None
        step, hits = found or (first, [])
        yield from self.seek(step)
        return Outcome(Reason.ARRIVED if found or target >= start else Reason.START, tuple(hits))

    def _latest_hits(self, first: int) -> Work[tuple[int, list[Hit]] | None]:
        replay, latest, hits = self._tracer.replay, -1, list[Hit]()

        def note(step: int, hit: Hit) -> None:
            nonlocal latest
            if hit.point.watched:  # going back, we stop before the change, and see it undone
                step, hit = step - 1, Hit(hit.point, hit.new, hit.old)
            if step > latest:
                latest, hits[:] = step, []
            if step == latest:
                hits.append(hit)

        breakpoints = [point for point in self._points if not point.watched]
        reads = [compiled.reads for point in self._points for _, compiled in point.watched]
        for start, end in replay.stretches(first, self._machine.steps):
            # Watching is slow, and fixed memory cannot change where nothing stores to it.
            watching = None in reads
            for address, size in (place for places in reads for place in places or ()):
                if not watching:
                    write = yield from replay.last_write_between(address, size, start, end)
                    watching = write is not None
            points = self._points if watching else breakpoints
            if points:
                yield from replay.go_to(start)
                with closing(Triggers(replay.twin, points, note)) as triggers:
                    triggers.live = True
                    yield from replay.play(end)
                    for hit in triggers.changed():
                        note(end, hit)
            if hits:
                return latest, hits
        return None
