"""Trying a routine on all its cases, and picking the failures that are worth telling."""

from collections.abc import Iterator

from armsweeper.verify.routine import conventions
from armsweeper.verify.routine.call import Case
from armsweeper.verify.routine.shrinking import shrink
from armsweeper.verify.routine.trial import NEVER_RETURNS, Failure, Fault, Trial

ROUTINE_WORK = 150_000_000  # a slow routine gets fewer cases
_RUNAWAY_WORK = 3_000_000  # enough to see which way it went


def failures(trial: Trial) -> Iterator[Failure]:
    """The smallest of each kind, and then those of the calling convention."""
    _try_cases(trial)
    faults = sorted(trial.failed, key=lambda f: (f[1].kind in trial.side_effects, f[1].size))
    if together := trial.judge_together():
        faults.append(together)
    blamed = set()
    for kind in dict.fromkeys(fault.kind for _, fault in faults):
        failure = _explained(trial, *next(pair for pair in faults if pair[1].kind == kind))
        if failure and not (kind in trial.side_effects and failure.blame.address in blamed):
            blamed.add(failure.blame.address)
            yield failure
    yield from conventions.breaches(trial)


def _try_cases(trial: Trial) -> None:
    end = trial.runner.work + ROUTINE_WORK
    for case in trial.cases():
        outcome, fault = trial.attempt(case)
        if fault:
            trial.failed.append((case, fault))
        elif outcome.returned:
            trial.passed.append(case)
        if trial.runner.work > end or (fault and fault.kind == NEVER_RETURNS):
            break


def _explained(trial: Trial, case: Case, fault: Fault) -> Failure | None:
    if fault.kind == NEVER_RETURNS:
        with trial.runner.limited(_RUNAWAY_WORK):
            lost_way = conventions.lost_way_back(trial, case, fault)
            return lost_way or Failure(case, fault, trial.locate(case, fault))
    if trial.is_symptom(fault):
        return None

    def attempt(smaller: Case) -> tuple[Case, Fault] | None:
        found = trial.fault_in(smaller)
        return (smaller, found) if found and found.kind == fault.kind else None

    case, fault = trial.refine(*shrink((case, fault), lambda f: trial.smaller(f[0]), attempt))
    return Failure(case, fault, trial.locate(case, fault), trial.inspection(fault))
