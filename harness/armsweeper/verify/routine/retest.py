"""Trying a routine's cases again with a change made, so that blame can look for a repair."""

from __future__ import annotations

from typing import TYPE_CHECKING

from armsweeper.verify.blame.failing_run import Retest

if TYPE_CHECKING:
    from armsweeper.verify.routine.call import Case
    from armsweeper.verify.routine.trial import Fault, Trial


def retest_for(trial: Trial, case: Case, fault: Fault) -> Retest:
    alike = [pair for pair in trial.failed if pair[1].kind == fault.kind]
    failures = [(case, fault), *alike[:: len(alike) // 8 + 1]]

    def share_mended() -> float:
        passes = trial.passed[:: len(trial.passed) // 40 + 1]
        if not trial.is_mended(case, fault) or any(map(trial.fault_in, passes)):
            return 0
        return sum(trial.is_mended(*failure) for failure in failures) / len(failures)

    usual_work = trial.call(trial.passed[-1] if trial.passed else case).work
    return trial.runner.retest(share_mended, usual_work)._replace(suspects=trial.suspects)
