"""Where no cause is known: the short chain of instructions that made the wrong value."""

from bisect import bisect_right

from armsweeper.debugger.chain_text import entry_for, shortened
from armsweeper.debugger.session import Session
from armsweeper.debugger.trace.chain import Chain, Role, trace_back
from armsweeper.debugger.trace.recording import Executed
from armsweeper.debugger.trace.tracer import Tracer
from armsweeper.debugger.work import complete
from armsweeper.isa.registers import REGISTER_NAMES
from armsweeper.verify.blame.culprit import Blame, Note
from armsweeper.verify.blame.failing_run import FailingRun, WrongMemory, WrongOutput, WrongRegister

_LINKS = 6
_WINDOW = 20_000  # instructions
_SYMPTOM = "this is only the symptom"


def chain_behind(run: FailingRun, wrong: WrongRegister | WrongMemory) -> Blame | None:
    """Of several wrong places, the one that went wrong first. The others may follow from it."""
    with run.traced() as tracer:
        end = run.machine.steps if wrong.before is None else wrong.before
        if isinstance(wrong, WrongRegister):
            what, chain = REGISTER_NAMES[wrong.number], _chain(tracer, end, [wrong.number], [])
        else:
            chains = [_chain(tracer, end, [], [place.address]) for place in wrong.places]
            stored = [each for each in chains if _makers(each)]
            what, chain = "it", min(stored, key=lambda c: _makers(c)[0][0], default=chains[0])
        if not _makers(chain):
            return _left_undone(run, tracer, f"nothing changed {what}")
        return _told(tracer, chain, "it made the wrong value")


def _chain(tracer: Tracer, step: int, registers: list[int], memory: list[int]) -> Chain:
    since = max(step - _WINDOW, 0)
    return complete(trace_back(tracer.replay, step, registers, memory, wide=True, since=since))


def _makers(chain: Chain) -> list[tuple[int, int]]:
    return [(link.step, link.pc) for link in chain.links if link.role in (Role.VALUE, Role.CALL)]


def _told(tracer: Tracer, chain: Chain, what: str) -> Blame:
    session = Session(tracer.machine.image, start=lambda *_: tracer)
    step, pc = _makers(chain)[0]
    links = shortened(session, chain.links, _LINKS, is_whole=False)
    effects = {link.pc: complete(entry_for(session, link)).effect for link in links}
    own = effects.pop(pc, "")
    notes = tuple(Note(at, f"earlier: {effect}") for at, effect in effects.items())
    return Blame(pc, f"{_SYMPTOM}: {what}" + f" ({own})" * bool(own), step=step, notes=notes)


def _left_undone(run: FailingRun, tracer: Tracer, what: str) -> Blame | None:
    """The last decision is the best clue to why a line was never reached."""
    end = run.machine.steps
    if end <= tracer.history.start:
        return None
    last = tracer.moment(end - 1)
    advice = f"{_SYMPTOM}: it ends here, and {what}. Look for a line that is missing or skipped"
    return Blame(last.pc, advice, step=last.step) if last.pc in run.code else None


def printer_of(run: FailingRun, wrong: WrongOutput) -> Blame | None:
    executed = run.instructions()
    total = len(run.machine.streams.output)
    this, previous = (
        _printing(executed, offset, total) for offset in (wrong.offset, wrong.offset - 1)
    )
    with run.traced() as tracer:
        for call in filter(None, (this, previous)):
            if (text := _text_printed(tracer, call)) is not None:
                advice = f"{_SYMPTOM}: the output goes wrong in this text, or just after it"
                return Blame(text, advice, notes=(Note(call.pc, "it is printed here"),))
        if this is None:
            return _left_undone(run, tracer, "the rest was never printed")
        chain = _chain(tracer, this.step, [0], [])
        notes = _told(tracer, chain, "").notes if _makers(chain) else ()
    advice = f"{_SYMPTOM}: it printed the first character that is wrong"
    return Blame(this.pc, advice, step=this.step, notes=notes)


def _printing(executed: list[Executed], offset: int, total: int) -> Executed | None:
    """The instruction that printed the byte at this offset."""
    if not 0 <= offset < total:
        return None
    return executed[bisect_right(executed, offset, key=lambda each: each.printed) - 1]


def _text_printed(tracer: Tracer, call: Executed) -> int | None:
    """The address of the program's own string, if that is what the call was given."""
    image = tracer.machine.image
    for address in complete(tracer.replay.registers(call.step))[:2]:
        span = image.span_at(address)
        is_text = span and not span.is_code and '"' in image.text(span.location)
        if is_text and address in image.labels.values():
            return address
    return None
