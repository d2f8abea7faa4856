"""What every routine owes its caller: to come back, with its registers, on every call."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, product
from typing import NamedTuple

from armsweeper.debugger.encodings import REGISTER_NAMES
from armsweeper.debugger.trace.causes import investigate
from armsweeper.debugger.trace.checks import CALLEE_SAVED, Violation
from armsweeper.debugger.trace.findings import Finding as TracedFinding
from armsweeper.debugger.work import complete
from armsweeper.machine import Stop
from armsweeper.machine.cpu import LR, SP
from armsweeper.verify.coursework import blame
from armsweeper.verify.coursework.blame import Blame
from armsweeper.verify.coursework.caller import SPARE_BOARD, SPARE_MASK, SPARE_STACK, Case, Outcome
from armsweeper.verify.coursework.findings import Fault
from armsweeper.verify.coursework.trial import Trial, spread

_SAMPLE = 24
_LARGEST_FRAME = 0x8000
_RUNAWAY_WORK = 3_000_000  # enough to see which way it went
_BYTE_TRANSFER, _STRB = 0x0C500000, 0x04400000


class Failure(NamedTuple):
    case: Case
    fault: Fault
    blame: Blame
    inspection: list[str]


def _mark(register: int) -> int:
    """Wider than a byte, and nothing that a routine would compute."""
    return 0x5A5A5A00 + 0x11 * register


def _changed(outcome: Outcome) -> list[int]:
    kept = CALLEE_SAVED if outcome.returned else ()
    return [number for number in kept if outcome.registers[number] != outcome.before[number]]


def breaches(trial: Trial) -> Iterator[Failure]:
    """Once the trial's own cases have been tried."""
    returning = trial.passed + [case for case, f in trial.failed if f.kind != "never-returns"]
    if not returning:
        return
    work = max(trial.call(case).work for case in spread(returning, 4))
    with trial.runner.limited(20 * work + 1_000_000):
        second_call = _second_call(trial)
        marked = _with_marked_registers(trial, spread(returning, _SAMPLE))
        if all(failure.fault.kind != "saved-as-byte" for failure in marked):
            marked += islice(_arguments_saved_as_bytes(trial, returning[0]), 1)
    if second_call:  # a register that was never set is the same fault, told less plainly
        marked = [failure for failure in marked if failure.fault.kind != "unset-register"]
    yield from filter(None, [second_call, *marked])


def _second_call(trial: Trial) -> Failure | None:
    ends = trial.passed[:2] + trial.passed[-1:]
    for first, second in product(ends, ends):
        outcome = trial.call(first)
        left = {n: outcome.registers[n] for n in range(len(second.arguments), SP)}
        left = {n: value for n, value in left.items() if value != outcome.before[n]}
        second = second._replace(description=f"{second.description}, on a second call", after=first)
        if trial.fault_in(second._replace(registers=left)):
            fewest = ({}, *({n: value} for n, value in left.items()), left)
            cases = (second._replace(registers=registers) for registers in fewest)
            case, fault = next((c, found) for c in cases if (found := trial.fault_in(c)))
            message = f"it works only on its first call; on the second, {fault.message}"
            fault = fault._replace(kind="first-call-only", message=message)
            return Failure(case, fault, _leftover(trial, case), trial.inspection(fault))
    return None


def _leftover(trial: Trial, case: Case) -> Blame:
    """What the first call left behind for the second to trip over."""
    assert case.after
    if case.registers:
        return _first_use(trial, case, next(iter(case.registers)))
    image, memory = trial.program.image, trial.caller.machine.memory
    variables = [at for at in image.labels.values() if at not in trial.program.code]
    variables = [at for at in variables if memory.extent(at) >= 4]
    trial.caller.prepare(trial.routine, case.after)
    before = {at: trial.runner.words(at, 1) for at in variables}
    trial.runner.run()
    for address in [at for at in variables if trial.runner.words(at, 1) != before[at]]:
        reset = case._replace(memory={address: before[address], **case.memory})
        if not trial.fault_in(reset) and (store := trial.last_write(case.after, address)):
            name = image.symbolic(address)
            return Blame(store, f"`{name}` keeps this value for the next call: set it on entry")
    return Blame(trial.entry)


def _first_use(trial: Trial, case: Case, register: int) -> Blame:
    """The first instruction that names a register, other than to save it."""
    note = f"r{register} still holds whatever it held before the call: set it first"
    for address in dict.fromkeys(trial.addresses(case)):
        if _reads(trial.program.code.get(address, 0xF << 24), register):
            return Blame(address, note)
    return Blame(trial.entry, note)


def _reads(word: int, register: int) -> bool:
    group, first, last = word >> 25 & 7, word >> 16 & 0xF, word & 0xF
    if group > 0b011:
        return False
    is_move = group <= 0b001 and word >> 21 & 0xD == 0xD
    is_multiply = word & 0x0F0000F0 == 0x90
    if is_multiply:
        return register in (last, word >> 8 & 0xF)
    return (first == register and not is_move) or (last == register and group in (0b000, 0b011))


def _marked(case: Case, registers: Iterable[int]) -> Case:
    return case._replace(registers={number: _mark(number) for number in registers})


def _with_marked_registers(trial: Trial, cases: Sequence[Case]) -> list[Failure]:
    """`main`'s own values, mostly zeros, hide both a register that is lost and one that is read."""
    failures: dict[str, Failure] = {}
    free = list(range(len(cases[0].arguments), SP))
    for case in cases:
        outcome, fault = trial.attempt(_marked(case, free))
        lost = _changed(outcome)
        if not lost and (fault is None or trial.fault_in(case)):
            continue
        if fault or "register" not in failures:
            for register in _relied_on(trial, case, free):
                free.remove(register)
                if not trial.caller.arrival(trial.routine).registers[register]:
                    failures.setdefault("unset", _unset(trial, case, register))
            lost = _changed(trial.call(_marked(case, free)))
        if SP in lost and "stack" not in failures:
            failures["stack"] = _unbalanced(trial, case)
        elif lost and SP not in lost and "register" not in failures:
            failures["register"] = _not_kept(trial, case, lost)
    # A routine that sets SP as `main` does seems to keep it, until it is called from deeper.
    deeper = cases[0]._replace(registers={SP: SPARE_STACK})
    if "stack" not in failures and SP in _changed(trial.call(deeper)):
        failures["stack"] = _unbalanced(trial, deeper)
    return list(failures.values())


def _relied_on(trial: Trial, case: Case, registers: list[int]) -> list[int]:
    """One that `main` has set is the file's own convention, such as a stack pointer in r12."""
    outcome, fault = trial.attempt(case)
    needed = []
    for register in registers:
        marked, marked_fault = trial.attempt(_marked(case, [register]))
        disturbed = set(_changed(marked)) - {register, *_changed(outcome)}
        if (marked_fault and not fault) or (disturbed and outcome.before[register]):
            needed.append(register)
    return needed


def _unset(trial: Trial, case: Case, register: int) -> Failure:
    case = _marked(case, [register])
    case = case._replace(description=f"{case.description}, with r{register} not zero")
    fault = trial.fault_in(case)
    assert fault
    message = f"it works only if r{register} happens to be 0; otherwise, {fault.message}"
    fault = fault._replace(kind="unset-register", message=message)
    return Failure(case, fault, _first_use(trial, case, register), trial.inspection(fault))


def _loss_of(trial: Trial, case: Case, register: int) -> Blame:
    """Why a register differs on return. The tracer's own check would name only the first."""
    trial.caller.prepare(trial.routine, case)
    machine = trial.caller.machine
    with blame.traced(trial.runner) as tracer:
        if machine.status is None:
            return Blame(trial.entry)
        last, value = tracer.moment(machine.steps - 1), machine.cpu.register(register)
        *_, frame = last.frame
        violation = Violation("registers", last.step, last.pc, frame, value, register)
        return _cause_of(complete(investigate(violation, tracer.replay)))


def _cause_of(finding: TracedFinding) -> Blame:
    address = (finding.cause or finding.symptom).address
    return Blame(address or 0, finding.diagnostic.notes[-1].message)


def _wrong_turn(trial: Trial, case: Case) -> Blame | None:
    trial.caller.prepare(trial.routine, case)
    with (
        trial.runner.limited(steps=blame.MAX_RECORDED),
        blame.traced(trial.runner, ["return", "data"]) as tracer,
    ):
        finding = tracer.finding()
    return _cause_of(finding) if finding else None


def _unbalanced(trial: Trial, case: Case) -> Failure:
    outcome = trial.call(case)
    moved = (outcome.registers[SP] - outcome.before[SP] + 2**31) % 2**32 - 2**31
    message = f"it returns with SP {abs(moved)} bytes {'lower' if moved < 0 else 'higher'}"
    fault = Fault("stack-changed", f"{message} than it was")
    culprit = _loss_of(trial, case, SP)
    if abs(moved) > _LARGEST_FRAME:
        message = f"it returns with SP at {outcome.registers[SP]:#x}, and not where it was"
        fault = fault._replace(message=message)
        culprit = culprit._replace(note="only `main` should set SP")
    return Failure(case, fault, culprit, ["print/x $sp"])


def _byte_store(trial: Trial, case: Case, register: int) -> int | None:
    """A STRB of the value that the register had on entry."""
    trial.caller.prepare(trial.routine, case)
    cpu, stores = trial.caller.machine.cpu, []
    original = cpu.register(register)

    def visit(address: int) -> None:
        word = trial.program.code.get(address, 0)
        is_store = word & _BYTE_TRANSFER == _STRB and word >> 12 & 0xF == register
        if is_store and cpu.register(register) == original:
            stores.append(address)

    with trial.runner.watching(visit), trial.runner.limited(steps=blame.MAX_RECORDED):
        trial.runner.run()
    return stores[0] if stores else None


def _saved_as_byte(case: Case, register: int, store: int) -> Failure:
    message = f"{REGISTER_NAMES[register]} is saved with STRB, which keeps only its lowest byte"
    inspection = [f"print/x ${REGISTER_NAMES[register]}"]
    return Failure(
        case, Fault("saved-as-byte", message), Blame(store, "use STR and LDR"), inspection
    )


def _arguments_saved_as_bytes(trial: Trial, case: Case) -> Iterator[Failure]:
    """Data at the top of a file has an address that fits in a byte, so this goes unnoticed."""
    far = (SPARE_BOARD, SPARE_MASK)[: len(case.arguments)]
    for register, address in enumerate(far):
        moved = Case(f"any call with r{register} = {address:#x}", far, keys=case.keys)
        if store := _byte_store(trial, moved, register):
            yield _saved_as_byte(moved, register, store)


def _not_kept(trial: Trial, case: Case, lost: list[int]) -> Failure:
    for register in lost:
        marked = _marked(case, [register])
        if store := _byte_store(trial, marked, register):
            return _saved_as_byte(marked, register, store)
    alone = _marked(case, lost[:1])
    case = alone if lost[0] in _changed(trial.call(alone)) else _marked(case, lost)
    names = ", ".join(REGISTER_NAMES[number] for number in lost)
    fault = Fault("register-changed", f"it returns with {names} changed; r4-r11 must be kept")
    return Failure(case, fault, _loss_of(trial, case, lost[0]), [f"print/x $r{lost[0]}"])


def never_returns(trial: Trial, case: Case, fault: Fault) -> Failure:
    with trial.runner.limited(_RUNAWAY_WORK):
        return _runaway(trial, case, fault)


def _jump_to_main(trial: Trial, addresses: list[int]) -> Blame | None:
    """A B to the start of `main`, or to the line after its call."""
    program = trial.program
    places = {program.image.labels.get("main"), *(at + 4 for at in program.calls_to(trial.routine))}
    for address, target in pairwise(addresses):
        if target in places and program.branches.get(address) == target:
            return Blame(address, "this jumps into the caller: leave only by `MOV PC, LR`")
    return None


def _runaway(trial: Trial, case: Case, fault: Fault) -> Failure:
    if store := _byte_store(trial, case, LR):
        return _saved_as_byte(case, LR, store)
    stop, addresses = trial.call(case).stop, trial.addresses(case)
    own = [address for address in addresses if address in trial.program.code]
    culprit = _jump_to_main(trial, own) or _wrong_turn(trial, case)
    if culprit is None and stop is Stop.LIMIT:
        loop = blame.endless_loop(trial.program, addresses)
        culprit = Blame(loop, "this loop never ends: check what should end it") if loop else None
    return Failure(case, fault, culprit or Blame(own[-1]), [])
