"""gdb's steps, by instruction or line, into calls or over them, in either direction."""

from armsweeper.debugger.motion import Outcome
from armsweeper.debugger.session import Session
from armsweeper.debugger.work import Work


def step(session: Session, *, over_calls: bool, by_line: bool) -> Work[Outcome]:
    while True:
        pc, depth = session.pc, session.tracer.frame.depth
        outcome = yield from session.motion.forward(1)
        if over_calls and outcome.is_plain and session.tracer.frame.depth > depth:
            outcome = yield from session.motion.forward(leaving=depth + 1)
        if not (by_line and outcome.is_plain and session.pc == pc + 4 and _mid_line(session)):
            return outcome
        yield


def step_back(session: Session, *, over_calls: bool, by_line: bool) -> Work[Outcome]:
    while True:
        depth = session.tracer.frame.depth
        outcome = yield from session.motion.backward(session.steps - 1)
        if over_calls and outcome.is_plain and session.tracer.frame.depth > depth:
            call = next(frame for frame in session.tracer.frame if frame.depth == depth + 1)
            outcome = yield from session.motion.backward(call.step - 1)
        if not (by_line and outcome.is_plain and _mid_line(session)):
            return outcome
        yield


def _mid_line(session: Session) -> bool:
    """Whether the next instruction comes from the same line as the one before it in memory."""
    here, before = session.image.span_at(session.pc), session.image.span_at(session.pc - 4)
    if here is None or before is None or not before.is_code:
        return False
    return (here.location, here.callers) == (before.location, before.callers)
