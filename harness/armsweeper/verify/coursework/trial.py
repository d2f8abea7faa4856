"""What the tests of all the coursework's routines share."""

from collections.abc import Iterable

from armsweeper.verify.blame.culprit import Blame
from armsweeper.verify.blame.failing_run import WrongBits, WrongMemory
from armsweeper.verify.blame.search import find_blame
from armsweeper.verify.coursework.caller import SPARE_BOARD, SPARE_MASK, SPARE_STACK, Caller
from armsweeper.verify.routine.call import Case
from armsweeper.verify.routine.trial import Trial


class CourseworkTrial(Trial):
    routine: str
    spare_stack = SPARE_STACK

    def __init__(self, caller: Caller) -> None:
        super().__init__(caller.callee(self.routine))
        self.caller, self.program = caller, caller.program

    def cautions(self) -> Iterable[Blame]:
        """What the contract allows, but its author would want to know."""
        return ()

    def simplified(self, case: Case) -> Case:
        """The same case, in the form that is easiest to set up in the debugger."""
        return case

    def with_far_addresses(self, case: Case) -> list[tuple[int, Case]]:
        """Data at the top of a file has an address that fits in a byte, which hides a STRB."""
        far = (SPARE_BOARD, SPARE_MASK)[: len(case.arguments)]
        return [
            (register, Case(f"any call with r{register} = {address:#x}", far, keys=case.keys))
            for register, address in enumerate(far)
        ]

    def last_store(self, case: Case, address: int) -> int | None:
        blame = find_blame(self.run_of(case), WrongMemory([WrongBits(address)]))
        return blame and blame.address
