"""Testing one lesson's file, in a game whose other routines are all ours."""

from functools import cache

from armsweeper.course import advice, marks
from armsweeper.course.curriculum import MARK_RULE, TOGGLE_MARK, Lesson
from armsweeper.course.folder import is_untouched
from armsweeper.course.linking import Source, game_with_one, solution_of
from armsweeper.course.specs import ARGUMENTS, spec_of
from armsweeper.course.verdict import Verdict, told
from armsweeper.diagnostics import InputError, printable
from armsweeper.game import reference
from armsweeper.program.image import Image
from armsweeper.verify.boards import side_by_side
from armsweeper.verify.difftest.routines.guest import Guest
from armsweeper.verify.difftest.routines.tester import CONTRACTS
from armsweeper.verify.difftest.routines.trial import ContractSpec, ContractTrial, GameCallee
from armsweeper.verify.difftest.scope import EVERYTHING
from armsweeper.verify.routine.call import Callee, Case
from armsweeper.verify.routine.runner import Runner
from armsweeper.verify.routine.trial import Fault
from armsweeper.verify.spec.trial import SpecTrial, example_of

_SPEC_WORK = 100_000  # instructions: the routines that have specs need a few hundred at most
_CONTRACT_WORK = 40_000_000  # a call on a small board has a lower limit of its own


def check(lesson: Lesson, source: Source, *, with_cause: bool = True) -> Verdict:
    """In a long routine, the search for the cause takes several times as long as the test."""
    path = source[0]
    try:
        if lesson is MARK_RULE:
            return marks.check_rule(source)
        image = game_with_one(lesson, source)
        if lesson is TOGGLE_MARK:
            return marks.check_assembly(image, path)
    except InputError as error:
        lines = [line for each in error.diagnostics for line in told(each, path)]
        return Verdict(False, ["The file has an error, so it cannot be tested.", *lines])
    trial = trial_of(lesson, image)
    trial.suspects = [at for at in trial.code.words if image.file_at(at).path == path]
    # Blame would give away a mistake that is there to be found.
    if is_untouched(lesson, source[1]) and _fails_a_case(trial):
        return _first_failure(trial, "As the file stands,")._replace(lacks_cause=False)
    if not with_cause and _fails_a_case(trial):
        return _first_failure(trial, "Not yet:")
    trial.passed, trial.failed = [], []
    for failure in trial.failures()[:1]:
        case, fault = failure.case, failure.fault
        lines = [f"Not yet: {printable(fault.message)}.", _call_line(trial, case)]
        lines += advice.cause_of(failure, lesson, image, path)
        return Verdict(False, lines + _boards(trial, case, fault), image, case.description)
    return Verdict(True, _praise(lesson, trial), image, _typical(trial).description)


def trial_of(lesson: Lesson, image: Image) -> SpecTrial:
    if lesson.name in ARGUMENTS:
        return SpecTrial(Callee(Runner(image, _SPEC_WORK), lesson.name), spec_of(lesson))
    callee = GameCallee(Runner(image, _CONTRACT_WORK), lesson.name)
    guest = Guest(callee.machine, reference)
    contract = CONTRACTS[lesson.name]._replace(parameters=lesson.parameters)
    spec = ContractSpec(lesson.name, contract, callee, guest, EVERYTHING)
    return ContractTrial(callee, spec)


def _fails_a_case(trial: SpecTrial) -> bool:
    trial.try_cases()
    return bool(trial.failed)


def _first_failure(trial: SpecTrial, opening: str) -> Verdict:
    case, fault = min(trial.failed, key=lambda failed: len(failed[0].description))
    lines = [f"{opening} {printable(fault.message)}.", _call_line(trial, case)]
    return Verdict(False, lines, trial.image, case.description, lacks_cause=True)


def _call_line(trial: SpecTrial, case: Case) -> str:
    call = example_of(case).call
    if isinstance(trial, ContractTrial):
        board = trial.promise_for(case).board
        size = f", on a board of {board.rows} by {board.cols}" * ("squares" in call.variables)
        return f"The call: {call._replace(variables={})}{size}"
    values = [f"{label} = {_plain(value)}" for label, value in call.variables.items()]
    return f"The call: {call._replace(variables={})}" + f", with {' and '.join(values)}" * bool(
        values
    )


def _plain(value: object) -> str:
    if isinstance(value, bytearray):
        return f"[{', '.join(f'{byte:#04x}' for byte in value)}]"
    return str(value)


def _boards(trial: SpecTrial, case: Case, fault: Fault) -> list[str]:
    if not isinstance(trial, ContractTrial) or "squares" not in example_of(case).call.variables:
        return []
    board, after, lines = trial.promise_for(case).board, fault.difference, []
    if any(board.cells):
        lines += side_by_side("before", board.view(), "uncovered", board.truth(), marks=False)
    if after and after.actual != after.expected:
        lines += side_by_side("after, yours", after.actual, "after, right", after.expected)
    return lines


def _typical(trial: SpecTrial) -> Case:
    """Not the first case, in which everything is 0."""
    return trial.passed[len(trial.passed) // 8]


def _praise(lesson: Lesson, trial: SpecTrial) -> list[str]:
    cases = len(trial.passed)
    theirs, ours = trial.instructions / cases, _our_instructions(lesson)
    return [
        f"Passed: all {cases} cases are right.",
        f"Instructions for each call, on average: yours {theirs:,.1f}, ours {ours:,.1f}.",
    ]


@cache
def _our_instructions(lesson: Lesson) -> float:
    trial = trial_of(lesson, game_with_one(lesson, solution_of(lesson)))
    trial.try_cases()
    return trial.instructions / len(trial.passed)
