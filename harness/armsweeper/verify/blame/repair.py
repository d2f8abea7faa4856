"""Looking for the one small change to an instruction that makes the failing cases pass.

A wrong value was made by some instruction, which the tracer can find. But where something was left
undone, no instruction did it, and only a repair shows where the mistake is.
"""

from collections.abc import Iterable

from armsweeper.isa.conditions import is_conditional
from armsweeper.isa.instructions import DataProcessing, Immediate
from armsweeper.verify.blame.code import Code
from armsweeper.verify.blame.culprit import Blame
from armsweeper.verify.blame.failing_run import FailingRun
from armsweeper.verify.blame.mutator import Mutant, mutants_of

_MAX_WORK = 150_000_000  # instructions, for the whole search
_PATCH_WORK = 100_000  # translating the code again takes as long as this many


def repair(run: FailingRun) -> Blame | None:
    """The instruction whose change mends the most failures, and breaks no case that passed."""
    if run.retest is None:
        return None
    score, work, suspects = run.retest
    last_steps = {} if suspects else {each.pc: each.step for each in run.instructions()}
    best, culprit, end = 0.0, None, work() + _MAX_WORK
    for mutant in _likely_slips(run.code, suspects or last_steps):
        if (share := score(mutant)) > best:
            best, culprit = share, mutant.address
        end -= _PATCH_WORK
        if best >= 1 or work() > end:
            break
    if culprit is None:
        return None
    following = culprit + 4
    is_tested = following in run.code and is_conditional(run.code.words[following])
    advice = "check the number or the condition on this line"
    blame = Blame(culprit, advice, is_cause=True, step=last_steps.get(culprit))
    if run.code.is_comparison(culprit) and is_tested:
        advice = "check the number in the comparison, and the condition after it"
        return blame._replace(advice=advice, advice_at=following)
    return blame


def _likely_slips(code: Code, addresses: Iterable[int]) -> list[Mutant]:
    """The likeliest first: a number in a comparison, a condition, and then any other number."""
    ranked = []
    for address in filter(code.__contains__, dict.fromkeys(addresses)):
        for mutant in mutants_of(address, code.words[address]):
            match mutant.change, code.at(address):
                case "condition", _:
                    ranked.append((1, mutant))
                case "immediate", DataProcessing(operand=Immediate(is_rotated=False)):
                    ranked.append((0 if code.is_comparison(address) else 2, mutant))
    return [mutant for _, mutant in sorted(ranked, key=lambda pair: pair[0])]
