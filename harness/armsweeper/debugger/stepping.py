"""gdb's steps, by instruction or line, into calls or over them, in either direction."""

from armsweeper.debugger.motion import Outcome
from armsweeper.debugger.points import Point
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


def leave_loop(session: Session, loop: range, depth: int) -> Work[Outcome]:
    """As `next`, but on and on while the call at that depth stays among these addresses."""
    while True:
        if session.tracer.frame.depth > depth:
            outcome = yield from session.motion.forward(leaving=depth + 1)
        else:
            outcome = yield from step(session, over_calls=True, by_line=True)
        if not (outcome.is_plain and session.tracer.frame.depth == depth and session.pc in loop):
            return outcome
        yield


def run_to(
    session: Session, addresses: list[int], depth: int, *, in_callees: bool
) -> Work[Outcome]:
    """To one of these addresses, or else to the end of the call at that depth."""
    goal = Point(0, "", addresses=tuple(addresses))
    session.motion.use_points([*session.points.values(), goal])
    try:
        while True:
            outcome = yield from session.motion.forward(leaving=depth)
            outcome = outcome._replace(hits=tuple(h for h in outcome.hits if h.point is not goal))
            if in_callees or not outcome.is_plain or session.tracer.frame.depth <= depth:
                return outcome
            yield
    finally:
        session.refresh_points()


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
