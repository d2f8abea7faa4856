"""What the test of each routine has: its cases, a judge, and a way to the line responsible."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeVar

from armsweeper.debugger.work import complete
from armsweeper.machine import Stop
from armsweeper.verify.coursework import blame
from armsweeper.verify.coursework.blame import Blame
from armsweeper.verify.coursework.caller import Caller, Case, Outcome
from armsweeper.verify.coursework.findings import Fault, Kind

Item = TypeVar("Item")

_NOT_RETURNING = {
    Stop.LIMIT: "it never returns: it goes round a loop for ever",
    Stop.EXITED: "it never returns: the program halts first",
    Stop.WAITING: "it never returns: it waits for a key",
    Stop.FAULT: "it never returns: it runs off into memory that holds no instructions",
}


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most about `count`, from all parts of a list."""
    return items[:: len(items) // count + 1]


class Trial(ABC):
    routine: str

    def __init__(self, caller: Caller) -> None:
        self.caller, self.runner, self.program = caller, caller.runner, caller.program
        self.entry = self.program.entries[self.routine]
        self.passed: list[Case] = []
        self.failed: list[tuple[Case, Fault]] = []

    @abstractmethod
    def cases(self) -> Iterable[Case]:
        """The simplest first."""

    @abstractmethod
    def judge(self, case: Case, outcome: Outcome) -> Fault | None:
        """Just after a call that returned."""

    def judge_unfinished(self, case: Case, outcome: Outcome) -> Fault | None:
        return Fault("never-returns", _NOT_RETURNING[outcome.stop])

    def judge_together(self) -> tuple[Case, Fault] | None:
        """A fault that no one case shows."""
        return None

    def cautions(self) -> Iterable[Blame]:
        """What the contract allows, but its author would want to know."""
        return ()

    def has_failed(self, *kinds: Kind) -> bool:
        return any(fault.kind in kinds for _, fault in self.failed)

    def is_symptom(self, fault: Fault) -> bool:
        """Whether this only follows from another fault that was found."""
        return False

    def shrink(self, case: Case, fault: Fault) -> tuple[Case, Fault]:
        return case, fault

    def simplified(self, case: Case) -> Case:
        """The same case, in the form that is easiest to set up in the debugger."""
        return case

    def locate(self, case: Case, fault: Fault) -> Blame:
        return self.cure(case, fault) or Blame(self.entry)

    def cause_of_runaway(self, case: Case) -> Blame | None:
        """Where it is not the way in which the routine loops or returns."""
        return None

    def inspection(self, fault: Fault) -> list[str]:
        """Debugger commands that show the result, where the call itself does not."""
        return []

    def call(self, case: Case) -> Outcome:
        return self.caller.call(self.routine, case)

    def attempt(self, case: Case) -> tuple[Outcome, Fault | None]:
        outcome = self.call(case)
        judge = self.judge if outcome.returned else self.judge_unfinished
        return outcome, judge(case, outcome)

    def fault_in(self, case: Case) -> Fault | None:
        return self.attempt(case)[1]

    def steps(self, case: Case) -> list[blame.Step]:
        self.caller.prepare(self.routine, case)
        return blame.record(self.runner)

    def addresses(self, case: Case) -> list[int]:
        return [step.address for step in self.steps(case)]

    def last_write(self, case: Case, address: int) -> int | None:
        self.caller.prepare(self.routine, case)
        with blame.traced(self.runner) as tracer:
            moment = tracer.last_write(address, 4)
        return moment.pc if moment else None

    def last_change(self, case: Case, register: int, steps: int | None = None) -> int | None:
        """The last instruction to change a register, in the whole call or its first steps."""
        self.caller.prepare(self.routine, case)
        first = self.caller.machine.steps
        with blame.traced(self.runner) as tracer:
            end = self.caller.machine.steps if steps is None else first + steps
            start = max(first, end - blame.MAX_RECORDED)
            changes = complete(tracer.replay.changes(register, start, end))
        return changes[-1].pc if changes else None

    def is_cured(self, case: Case, fault: Fault) -> bool:
        outcome, remaining = self.attempt(case)
        return outcome.returned and remaining is None

    def cure(self, case: Case, fault: Fault) -> Blame | None:
        """The small change that mends the most cases of this kind, and breaks none."""
        others = spread([pair for pair in self.failed if pair[1].kind == fault.kind], 8)
        score = partial(self._mended, [(case, fault), *others])
        work = self.call(self.passed[-1] if self.passed else case).work
        return blame.cure(
            self.program, self.runner, self.addresses(case), work, score, 1 + len(others)
        )

    def _mended(self, failures: list[tuple[Case, Fault]]) -> int:
        if not self.is_cured(*failures[0]) or any(map(self.fault_in, spread(self.passed, 40))):
            return 0
        return sum(self.is_cured(*failure) for failure in failures)
