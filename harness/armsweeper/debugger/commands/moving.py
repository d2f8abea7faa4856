"""Commands that move the program, forwards or backwards."""

from collections.abc import Callable
from functools import partial

from armsweeper.debugger import reports, stepping
from armsweeper.debugger.commands.showing import show_displays
from armsweeper.debugger.commands.table import Context, command, count_of
from armsweeper.debugger.motion import Outcome, Reason
from armsweeper.debugger.plugin import Place
from armsweeper.debugger.work import Work
from armsweeper.diagnostics import InputError
from armsweeper.isa.registers import REGISTER_NAMES
from armsweeper.machine import Stop
from armsweeper.program.routines import routines_of


def move(context: Context, work: Work[Outcome]) -> Work[None]:
    session = context.session
    frame, routine, session.outcome = session.tracer.frame, session.routine, Outcome()
    session.selected, context.next_listed = 0, None
    session.outcome = yield from work
    for hit in session.outcome.hits:
        hit.point.hits += 1
    report(context, same_routine=session.tracer.frame is frame and session.routine is routine)
    if spent := [hit.point for hit in session.outcome.hits if hit.point.temporary]:
        session.delete_points(spent)


def report(context: Context, *, same_routine: bool = False) -> None:
    for warning in context.session.machine.warnings:
        if warning not in context.warned:
            context.warned.add(warning)
            context.say(*str(warning).split("\n"))
    context.say(*reports.stop_report(context.session, same_routine=same_routine))
    if context.session.machine.status is None:
        show_displays(context, context.displays)


def _must_be_running(context: Context) -> None:
    if context.session.machine.status is not None:
        raise InputError("the program has ended: go backwards, or `run` it again")


def _repeat(count: int, action: Callable[[], Work[Outcome]]) -> Work[Outcome]:
    outcome = Outcome()
    for done in range(1, count + 1):
        outcome = yield from action()
        if not outcome.is_plain:
            break
        if done < count:
            yield
    return outcome


def _steps(context: Context, text: str, *, over_calls: bool, by_line: bool) -> Work[None]:
    def step() -> Work[Outcome]:
        return stepping.step(context.session, over_calls=over_calls, by_line=by_line)

    _must_be_running(context)
    return move(context, _repeat(count_of(context, text), step))


def _steps_back(context: Context, text: str, *, over_calls: bool, by_line: bool) -> Work[None]:
    def step() -> Work[Outcome]:
        return stepping.step_back(context.session, over_calls=over_calls, by_line=by_line)

    return move(context, _repeat(count_of(context, text), step))


@command("run", "r")
def run(context: Context, _text: str) -> Work[None]:
    """Start again, and run. Input that was typed is forgotten."""
    session = context.session
    session.restart()
    return move(context, session.motion.from_start())


@command("start", "sta", "star")
def start(context: Context, _text: str) -> Work[None]:
    """Start again, and run to `main` if there is one."""
    session = context.session
    session.restart()
    main = session.image.labels.get("main", session.pc)
    if main == session.pc or main not in session.tracer.calls.code:
        report(context)
    else:
        yield from move(context, stepping.run_to(session, [main], 0, in_callees=True))


@command("starti")
def starti(context: Context, _text: str) -> None:
    """Start again, stopped at the first instruction."""
    context.session.restart()
    report(context)


@command("continue [N]", "c", "cont", "fg", repeats=True)
def continue_(context: Context, text: str) -> Work[None]:
    """Run until something stops the program. With N, until the Nth hit of this breakpoint."""
    _must_be_running(context)
    if text:
        count = count_of(context, text)
        for hit in context.session.outcome.hits:
            hit.point.ignored = max(count - 1, 0)
    return move(context, context.session.motion.forward())


@command("stepi [N]", "si", repeats=True)
def stepi(context: Context, text: str) -> Work[None]:
    """Run one instruction, or N."""
    _must_be_running(context)
    return move(context, context.session.motion.forward(count_of(context, text)))


@command("step [N]", "s", repeats=True)
def step(context: Context, text: str) -> Work[None]:
    """Run one line, following a call."""
    return _steps(context, text, over_calls=False, by_line=True)


@command("nexti [N]", "ni", repeats=True)
def nexti(context: Context, text: str) -> Work[None]:
    """Run one instruction, or the whole of a call."""
    return _steps(context, text, over_calls=True, by_line=False)


@command("next [N]", "n", repeats=True)
def next_(context: Context, text: str) -> Work[None]:
    """Run one line, with the whole of any call in it."""
    return _steps(context, text, over_calls=True, by_line=True)


def _run_to(context: Context, text: str, *, in_callees: bool) -> Work[None]:
    session = context.session
    _must_be_running(context)
    addresses, depth = session.addresses_named(text), session.selected_call.frame.depth
    context.journey = partial(stepping.run_to, session, addresses, depth, in_callees=in_callees)
    return move(context, context.journey())


@command("until [WHERE]", "u", repeats=True)
def until(context: Context, text: str) -> Work[None]:
    """As `next`, but run to the end of a loop.

    With a place, run until this call gets there or returns. Recursive calls are passed over.
    """
    if text:
        return _run_to(context, text, in_callees=False)
    session, routine = context.session, context.session.routine
    _must_be_running(context)
    loop = range(routine.start if routine else session.pc, session.pc + 4)
    context.journey = partial(stepping.leave_loop, session, loop, session.tracer.frame.depth)
    return move(context, context.journey())


@command("advance WHERE", repeats=True)
def advance(context: Context, text: str) -> Work[None]:
    """Run to a place, in any call, or until this routine returns."""
    return _run_to(context, text, in_callees=True)


@command("finish", "fin", repeats=True)
def finish(context: Context, _text: str) -> Work[None]:
    """Run until this routine returns."""
    session, frame = context.session, context.session.selected_call.frame
    _must_be_running(context)
    if frame.return_address is None:
        raise InputError("nothing called this code, so it has nowhere to return to")
    yield from move(context, session.motion.forward(leaving=frame.depth))
    if session.outcome.reason is Reason.ARRIVED and session.tracer.frame.depth < frame.depth:
        routine = routines_of(session.image).at(frame.entry)
        results = routine.outputs if routine and routine.may_change is not None else {0}
        for number in sorted(results):
            value = session.machine.cpu.register(number)
            context.say(f"Returned {REGISTER_NAMES[number]} = {value} ({value:#x})")


@command("reverse-continue", "rc", repeats=True)
def reverse_continue(context: Context, _text: str) -> Work[None]:
    """Go back to the last breakpoint or watched change. Without one, to the start."""
    return move(context, context.session.motion.backward())


@command("reverse-stepi [N]", "rsi", repeats=True)
def reverse_stepi(context: Context, text: str) -> Work[None]:
    """Undo one instruction, or N."""
    session = context.session
    return move(context, session.motion.backward(session.steps - count_of(context, text)))


@command("reverse-step [N]", "rs", repeats=True)
def reverse_step(context: Context, text: str) -> Work[None]:
    """Undo one line, going back into a call."""
    return _steps_back(context, text, over_calls=False, by_line=True)


@command("reverse-nexti [N]", "rni", repeats=True)
def reverse_nexti(context: Context, text: str) -> Work[None]:
    """Undo one instruction, or the whole of a call."""
    return _steps_back(context, text, over_calls=True, by_line=False)


@command("reverse-next [N]", "rn", repeats=True)
def reverse_next(context: Context, text: str) -> Work[None]:
    """Undo one line, with the whole of any call in it."""
    return _steps_back(context, text, over_calls=True, by_line=True)


@command("reverse-finish", "rf", repeats=True)
def reverse_finish(context: Context, _text: str) -> Work[None]:
    """Go back to the call of this routine."""
    frame = context.session.selected_call.frame
    if frame.parent is None:
        raise InputError("nothing in the program called this code")
    return move(context, context.session.motion.backward(frame.step - 1))


def _seek(context: Context, step: int) -> Work[Outcome]:
    machine = context.session.machine
    stop = yield from context.session.motion.seek(step)
    if machine.status is not None:
        return Outcome(Reason.EXITED)
    if stop is Stop.FAULT:
        return Outcome(Reason.FAULT, fault=machine.diagnose())
    return Outcome(Reason.WAITING if stop is Stop.WAITING else Reason.ARRIVED)


@command("goto STEP")
def goto(context: Context, text: str) -> Work[None]:
    """Go to the moment when STEP instructions had run.

    It passes breakpoints and checks. `print $steps` gives the present one.
    """
    step = int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None
    return move(context, _seek(context, count_of(context, text) if step is None else step))


@command("who ADDRESS", repeats=True)
def who(context: Context, text: str) -> Work[None]:
    """Go back to the last write of the byte at an address.

    `who *ADDRESS` asks about the whole word, and `who square b1` about a square of the board.
    """
    session = context.session
    places = session.places(text)
    if not places:
        compiled = session.compile(text)
        address = compiled.address(session.machine) if compiled.address else session.address(text)
        size = compiled.type.size if compiled.address else 1
        places = [Place(session.describe(address), address, size)]
    writes = []
    for name, address, size in places:
        if session.machine.memory.extent(address) < size:
            raise InputError(f"cannot access memory at address {address:#x}")
        if write := (yield from session.tracer.replay.last_write(address, size, session.steps)):
            writes.append((write.step, name))
    if not writes:
        context.say(f"No instruction has written {' or '.join(place.name for place in places)}.")
        return
    step, name = max(writes)
    context.say(f"{name} was last written by this instruction, at step {step}:")
    yield from _go_and_name(context, step)


def _go_and_name(context: Context, step: int) -> Work[None]:
    context.session.selected, context.next_listed = 0, None
    context.session.outcome = yield from _seek(context, step)
    report(context)


@command("damage")
def damage(context: Context, _text: str) -> Work[None]:
    """Go back to the instruction that did the damage which a check has found."""
    finding = context.session.outcome.finding
    if finding is None:
        raise InputError("no check has just stopped the program")
    if finding.cause_step is None:
        raise InputError("the cause is a line of data, and not an instruction")
    return _go_and_name(context, finding.cause_step)
