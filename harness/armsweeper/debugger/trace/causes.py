"""From a violation to its cause: the line that did the damage, and the usual cure."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from armsweeper.assembler import Image
from armsweeper.debugger.encodings import (
    REGISTER_NAMES,
    Flow,
    base_register,
    flow,
    is_push,
    load_address,
    loads_from_stack,
    loads_pc,
    offset_register,
    word_at,
)
from armsweeper.debugger.trace.checks import HEADER, Violation
from armsweeper.debugger.trace.findings import Evidence, Finding, make_finding
from armsweeper.debugger.trace.replay import Change, Replay
from armsweeper.debugger.work import Work
from armsweeper.machine.cpu import LR, PC, SP
from armsweeper.program.routines import routines_of

WINDOW = 100_000  # of a longer call, only this many instructions at each end are searched


def _blame_at(address: int, step: int | None, message: str) -> "_Cause":
    cause, _, advice = message.partition(": ")
    return _Cause(Evidence(cause, address, step), advice)


class _Cause(NamedTuple):
    cause: Evidence
    advice: str = ""


def investigate(violation: Violation, replay: Replay) -> Work[Finding]:
    case = _Case(violation, replay)
    inquiries = {
        "registers": case.changed_register,
        HEADER: case.broken_header,
        "return": case.wrong_return,
        "alignment": case.misaligned,
        "unwritten": case.unwritten,
        "data": case.ran_into_data,
        "stack": case.overflow,
    }
    message, blame = yield from inquiries[violation.kind]()
    symptom = Evidence(message, violation.address, violation.step)
    return make_finding(case.image, violation.kind, symptom, *blame, case.name)


def routine_name(image: Image, entry: int) -> str:
    routine = routines_of(image).at(entry)
    return routine.name if routine and routine.start == entry else image.symbolic(entry)


class _Case:
    def __init__(self, violation: Violation, replay: Replay) -> None:
        self.violation, self.replay, self.frame = violation, replay, violation.frame
        self.image = replay.twin.image
        self.name = routine_name(self.image, self.frame.entry)

    def _word(self, address: int) -> int:
        return word_at(self.replay.twin.memory, address)

    def _blame(self, change: Change | None, message: str) -> _Cause:
        if change is None:
            return _blame_at(self.violation.address, self.violation.step, message)
        return _blame_at(change.pc, change.step, message)

    def _changes(self, register: int, first: int, end: int) -> Work[list[Change]]:
        first = max(first, self.replay.history.start)
        if end - first <= 2 * WINDOW:
            return (yield from self.replay.changes(register, first, end))
        early = yield from self.replay.changes(register, first, first + WINDOW)
        return early + (yield from self.replay.changes(register, end - WINDOW, end))

    def changed_register(self) -> Work[tuple[str, _Cause]]:
        number, value = self.violation.register or 0, self.violation.value
        before = self.frame.registers[number]
        if number == SP:
            side = "lower" if value < before else "higher"
            message = (
                f"`{self.name}` returns with sp {abs(value - before)} bytes {side} than it was"
            )
            return message, (yield from self._unbalanced(value < before))
        name = REGISTER_NAMES[number]
        message = f"`{self.name}` returns with {name} changed from {before:#x} to {value:#x}"
        cure = "push it on entry and pop it before returning"
        if self.violation.kind == HEADER:
            message += ", which its header does not allow"
            cure = "list it under `clobbers:`, or use another register"
        return message, (yield from self._lost(number, self.violation.step + 1, cure))

    def broken_header(self) -> Work[tuple[str, _Cause]]:
        if self.violation.register != SP:
            return (yield from self.changed_register())
        changes = yield from self._changes(SP, self.frame.step, self.violation.step)
        culprit = _last([change for change in changes if change.old % 8 == 0])
        advice = "sp was left so here: push an even number of registers, and take room in eights"
        return "sp is not a multiple of 8 at this call", self._blame(culprit, advice)

    def _lost(self, register: int, end: int, cure: str) -> Work[_Cause]:
        """Why a register does not hold at step `end` what it held on entry."""
        changes = yield from self._changes(register, self.frame.step, end)
        if changes and loads_from_stack(self._word(changes[-1].pc)):
            return (yield from self._badly_restored(register, changes[-1], cure))
        original = self.frame.registers[register]
        culprit = _last([change for change in changes if change.old == original])
        by_call = culprit and register == LR and flow(self._word(culprit.pc)) is Flow.CALL
        what = (
            "this call overwrote lr" if by_call else f"{REGISTER_NAMES[register]} was changed here"
        )
        return self._blame(culprit or _last(changes), f"{what}: {cure}")

    def _badly_restored(self, register: int, load: Change, cure: str) -> Work[_Cause]:
        word, saved = self._word(load.pc), LR if register == PC else register
        name = REGISTER_NAMES[saved]
        registers = yield from self.replay.registers(load.step)
        slot = load_address(word, register, registers[base_register(word)])
        store = yield from self.replay.last_write(slot, 4, load.step)
        if store and store.step >= self.frame.step:
            if store.frame.step > self.frame.step or not is_push(self._word(store.pc)):
                advice = f"this wrote where {name} is saved: check its address and its size"
                return _blame_at(store.pc, store.step, advice)
            pushed = (yield from self.replay.registers(store.step))[saved]
            if pushed == load.new != self.frame.registers[saved]:
                return (yield from self._lost(saved, store.step, f"save {name} before this"))
        advice = f"this loaded {name} from a word where it was not saved: pop just what was pushed"
        return self._blame(load, advice)

    def _unbalanced(self, too_low: bool) -> Work[_Cause]:
        changes = yield from self._changes(SP, self.frame.step, self.violation.step + 1)
        unmatched = _unmatched(changes)
        culprit = _last([change for change in unmatched if (change.new < change.old) == too_low])
        what = "took stack that was not given back" if too_low else "gave back more than was taken"
        return self._blame(culprit, f"this {what}: each push needs a pop of the same registers")

    def wrong_return(self) -> Work[tuple[str, _Cause]]:
        _, step, address, frame, target, *_ = self.violation
        if frame.return_address is None:
            advice = "the program starts here, and must end with the system call that stops it"
            message = f"`{self.name}` returns, but nothing called it"
            return message, _blame_at(frame.entry, frame.step, advice)
        caller = self.image.location_at(frame.call_site) if frame.call_site is not None else None
        message = f"`{self.name}` returns to {self.image.symbolic(target)}, not to its caller"
        message += f" at {caller}" if caller else ""
        cure = "push lr on entry, and pop it to return"
        sp = (yield from self.replay.registers(step + 1))[SP]
        if sp != frame.sp and (loads_pc(self._word(address)) or (yield from self._popped_lr())):
            return message, (yield from self._unbalanced(sp < frame.sp))
        if loads_pc(self._word(address)):
            load = Change(step, address, address, target)
            return message, (yield from self._badly_restored(PC, load, cure))
        return message, (yield from self._lost(LR, step, cure))

    def _popped_lr(self) -> Work[bool]:
        changes = yield from self._changes(LR, self.frame.step, self.violation.step)
        return bool(changes) and loads_from_stack(self._word(changes[-1].pc))

    def misaligned(self) -> Work[tuple[str, _Cause]]:
        _, step, address, _, target, _, size = self.violation
        size = min(size, 4)
        unit, where = "word" if size == 4 else "halfword", self.image.symbolic(target)
        message = f"this uses a {unit} at {where}, whose address is not a multiple of {size}"
        span = self.image.span_at(target)
        if span and span.address % size and (target - span.address) % size == 0:
            directive = "ALIGN" if self.image.dialect == "komodo" else f".balign {size}"
            advice = f"this data is not aligned: put `{directive}` before its label"
            return message, _blame_at(span.address, None, advice)
        word = self._word(address)
        register, offset = base_register(word), offset_register(word)
        if (yield from self.replay.registers(step))[register] % size == 0:
            if offset is None:
                return message, self._blame(None, f"its offset must be a multiple of {size}")
            register = offset
        changes = yield from self._changes(register, step - WINDOW, step)
        culprit = _last([change for change in changes if change.old % size == 0]) or _last(changes)
        advice = f"{REGISTER_NAMES[register]} was set here: {unit}s lie {size} bytes apart"
        return message, self._blame(culprit, advice)

    def unwritten(self) -> Work[tuple[str, _Cause]]:
        step, target = self.violation.step, self.violation.value
        sp = (yield from self.replay.registers(step))[SP]
        if target < sp:
            message = f"this reads the stack {sp - target} bytes below sp, where nothing is kept"
            store = yield from self.replay.last_write(target, self.violation.size, step)
            if store is None:
                return message, self._blame(
                    None, "nothing was ever stored there: check the address"
                )
            advice = "it was stored here, but what lies below sp does not outlast a call or return"
            return message, _blame_at(store.pc, store.step, advice)
        owner = next((frame for frame in self.frame if frame.sp > target), self.frame)
        changes = yield from self._changes(SP, owner.step, step)
        culprit = _last([change for change in changes if change.new <= target < change.old])
        advice = (
            "the room was made here, and holds leftovers: store to it first, or check the offset"
        )
        message = f"this reads the stack at sp+{target - sp}, which this call never wrote"
        return message, self._blame(culprit, advice)

    def ran_into_data(self) -> Work[tuple[str, _Cause]]:
        step, address = self.violation.step, self.violation.address
        message = f"the program runs into data at {self.image.symbolic(address)}"
        if step == self.replay.history.start:
            return message, self._blame(
                None, "it starts here: put an instruction or a branch first"
            )
        source = (yield from self.replay.registers(step - 1))[PC]
        if source + 4 == address:
            advice = "it ran on from here: end the code with a branch, a return or an exit"
        elif flow(self._word(address - 4)) is Flow.CALL:
            source, advice = address - 4, "this call came back, and no instruction follows it"
            return message, _blame_at(source, step - 1, advice)
        else:
            advice = "it jumped there from here: check the label, or the register's value"
        return message, _blame_at(source, step - 1, advice)

    def overflow(self) -> Work[tuple[str, _Cause]]:
        step, target = self.violation.step, self.violation.value
        if (yield from self.replay.registers(step))[SP] == 0:
            first = yield from self.replay.moment(self.replay.history.start)
            advice = "the program starts here: set sp first, as in `MOV SP, #0x10000`"
            return "this uses the stack, but sp is 0", _blame_at(first.pc, first.step, advice)
        message = "the stack overflows"
        if self.image.section_at(target):
            message += f" into {self.image.symbolic(target)}"
        frames = list(islice(self.frame, 1000))
        site, calls = Counter(frame.call_site for frame in frames).most_common(1)[0]
        if site is not None and calls > 2:
            latest = next(frame for frame in frames if frame.call_site == site)
            advice = (
                f"this call recurs, already {self.frame.depth:,} deep: check the case that ends it"
            )
            return message, _blame_at(site, latest.step - 1, advice)
        changes = yield from self._changes(SP, step - WINDOW, step)
        taken = Counter[int]()
        latest_at = {change.pc: change for change in _unmatched(changes) if change.new < change.old}
        for change in _unmatched(changes):
            taken[change.pc] += change.old - change.new
        culprit = max(latest_at.values(), key=lambda change: taken[change.pc], default=None)
        advice = "this took the most: give each push its pop, or give the stack more room"
        return message, self._blame(culprit, advice)


def _last(changes: list[Change]) -> Change | None:
    return changes[-1] if changes else None


def _unmatched(changes: list[Change]) -> list[Change]:
    """The changes to sp that are left when each pop cancels the latest push of its size."""
    left: dict[int, Change] = {}
    pushes: dict[int, list[int]] = {}
    for change in changes:
        growth = change.old - change.new
        if pushes.get(-growth):
            del left[pushes[-growth].pop()]
        else:
            left[change.step] = change
            if growth > 0:
                pushes.setdefault(growth, []).append(change.step)
    return list(left.values())
