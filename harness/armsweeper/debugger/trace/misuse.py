"""The words and the cause for the `clobbered` and `bounds` checks."""

from armsweeper.debugger.trace.bounds import Overrun
from armsweeper.debugger.trace.chain import last_set
from armsweeper.debugger.trace.checks import Violation
from armsweeper.debugger.trace.clobbers import Loss
from armsweeper.debugger.trace.findings import Cause, Evidence, routine_name
from armsweeper.debugger.trace.recording import instructions_run
from armsweeper.debugger.trace.replay import Replay
from armsweeper.debugger.work import Work
from armsweeper.isa.conditions import is_conditional
from armsweeper.isa.flow import Flow, flow, load_or_store
from armsweeper.isa.instructions import ShiftedRegister
from armsweeper.isa.registers import FLAGS, S0, register_name
from armsweeper.machine import Machine

_LOOP_WINDOW = 5000  # instructions, in which the turn before this one is looked for


def lost_value(violation: Violation, loss: Loss, machine: Machine) -> tuple[str, Cause]:
    assert violation.register is not None
    register = violation.register if loss.copy_of is None else loss.copy_of
    is_flag = register in FLAGS
    name = "the flags" if is_flag else register_name(register)
    message = f"this reads {name}"
    if register != violation.register:
        message = f"this reads {register_name(violation.register)}, a copy of {name}"
    if loss.call is None:
        here = Evidence("nothing has set the flags", violation.address, violation.step)
        if is_flag:
            advice = "compare first, or add `s` to the instruction that should set them"
            return f"{message}, which were never set", Cause(here, advice)
        here = here._replace(message=f"{name} holds whatever the caller left there")
        return f"{message}, which was never set", Cause(here, "set it first")
    callee = routine_name(machine.image, loss.call.entry)
    if loss.is_call_number:
        what, advice = f"`{callee}` sets r7 for a system call", "push r7 there, and pop it"
    elif is_flag:
        what, advice = "a call does not keep the flags", "compare after the call"
    else:
        what = f"the header of `{callee}` lists {name} under `clobbers:`"
        if not machine.image.is_code(loss.call.entry):
            what = f"a C function may change {'d0-d7' if register >= S0 else 'r0-r3 and r12'}"
        kept = "d8-d15" if register >= S0 else "r4-r11"
        advice = f"keep the value in {kept}, or set {name} again after the call"
    call = Evidence(what, loss.call.call_site, loss.call.step - 1)
    return f"{message}, which the call of `{callee}` destroyed", Cause(call, advice)


def missed_buffer(
    violation: Violation, overrun: Overrun, replay: Replay
) -> Work[tuple[str, Cause]]:
    message = f"this {'writes' if overrun.is_write else 'reads'} {_place(violation, overrun)}"
    here = Evidence("", violation.address, violation.step)
    transfer = load_or_store(replay.twin.memory.word_or_zero(violation.address))
    if transfer is None:
        return message, Cause(here, "check the address and the size")
    if transfer.size > overrun.buffer.item_size and overrun.buffer.item_size == 1:
        return message, Cause(here, "its items are bytes: use `ldrb` and `strb`")
    if branch := (yield from _loop_branch(violation, replay)):
        return message, Cause(branch, "check the test that ends the loop, and the size of a step")
    offset = transfer.offset
    register = offset.register if isinstance(offset, ShiftedRegister) else transfer.base
    since = max(violation.frame.step, violation.step - _LOOP_WINDOW)
    link = yield from last_set(replay, violation.step, [register], since)
    if link is None:
        return message, Cause(here, "check the offset")
    setter = Evidence(f"{register_name(register)} was set here", link.pc, link.step)
    return message, Cause(setter, "check it against both ends before it is used")


def _place(violation: Violation, overrun: Overrun) -> str:
    """`array[4]`, and how that lies to the buffer."""
    buffer, offset = overrun.buffer, violation.value - overrun.buffer.address
    side = "before the start" if offset < 0 else "past the end"
    count, size = buffer.size // buffer.item_size, buffer.item_size
    unit = {1: "byte", 2: "halfword", 4: "word"}.get(size, "item") + "s" * (count != 1)
    index = max(offset, buffer.size) // size if offset >= 0 else offset // size
    return f"`{buffer.name}[{index}]`, {side} of its {count} {unit}"


def _loop_branch(violation: Violation, replay: Replay) -> Work[Evidence | None]:
    """If the access has run before in this call, the last test that let the loop go on."""
    first = max(violation.frame.step, violation.step - _LOOP_WINDOW, replay.history.start)
    yield from replay.go_to(first)
    with instructions_run(replay.twin) as run:
        yield from replay.play(violation.step)
    image, word_at = replay.twin.image, replay.twin.memory.word_or_zero
    routine, branch = image.routines.at(violation.address), None
    for step, pc, _ in reversed(run):
        if step >= violation.step:
            continue
        if pc == violation.address:
            return branch
        is_test = is_conditional(word_at(pc)) and flow(word_at(pc)) is not Flow.NEXT
        if branch is None and is_test and image.routines.at(pc) is routine:
            branch = Evidence("this let the loop go on", pc, step)
    return None
