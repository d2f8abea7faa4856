"""The one way in: which search suits what is wrong, and in which order they are tried."""

from armsweeper.verify.blame.culprit import Blame
from armsweeper.verify.blame.failing_run import (
    FailedCheck,
    FailingRun,
    NotKept,
    Unfinished,
    Wrong,
    WrongMemory,
    WrongRegister,
)
from armsweeper.verify.blame.repair import repair
from armsweeper.verify.blame.unfinished import why_unfinished
from armsweeper.verify.blame.values import last_change, last_store, why_not_kept


def find_blame(run: FailingRun, wrong: Wrong | None = None) -> Blame | None:
    """The cause if a search finds one, or else the line of the symptom, or else None.

    With no `wrong`, all that is known is that the run fails, and only a repair can tell why.
    """
    match wrong:
        case Unfinished():
            return why_unfinished(run, wrong.stop)
        case FailedCheck():
            return Blame.of(wrong.finding)
        case NotKept():
            return why_not_kept(run, wrong.register)
        case WrongRegister():
            return repair(run) or last_change(run, wrong)
        case WrongMemory():
            return repair(run) or last_store(run, wrong)
    return repair(run)
