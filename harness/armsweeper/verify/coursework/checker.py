"""Checking one file, from its name to its report."""

from collections.abc import Callable, Iterator

from armsweeper.assembler import Image, assemble
from armsweeper.assembler.source import MAX_SOURCE_BYTES
from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import read_bytes
from armsweeper.verify.coursework import commands, conventions, other_contract, purpose
from armsweeper.verify.coursework.blame import Blame
from armsweeper.verify.coursework.caller import Caller
from armsweeper.verify.coursework.contract import (
    GAME,
    GENERATE,
    PRINT_MASKED,
    ROUTINES,
    square_names,
)
from armsweeper.verify.coursework.conventions import Failure
from armsweeper.verify.coursework.findings import Fault, Finding, Kind, Report, Status
from armsweeper.verify.coursework.generating import GenerateTrial, RanduTrial
from armsweeper.verify.coursework.printing import ClearTrial, MaskedPrintTrial, PrintTrial
from armsweeper.verify.coursework.program import Submission
from armsweeper.verify.coursework.reading import InputTrial
from armsweeper.verify.coursework.trial import Trial
from armsweeper.verify.coursework.whole_game import GameFailure, GameTrial

ROUTINE_WORK = 150_000_000  # a slow routine gets fewer cases
MAX_ERRORS = 5  # of assembly, for one file
_TRIALS = (RanduTrial, GenerateTrial, PrintTrial, MaskedPrintTrial, InputTrial, ClearTrial)
_UNPLAYABLE: set[Kind] = {"never-returns", "wrong-index", "square-refused"}
_SYMPTOMS: set[Kind] = {"wrong-count", "outside-board"}  # where their line has another fault
_MOVES_LISTED = 6


def make_checker() -> Callable[[str], Report]:
    return check_file


def check_file(path: str) -> Report:
    try:
        read_bytes(path, MAX_SOURCE_BYTES)
    except InputError as error:
        return _refusal(path, "unreadable", *error.diagnostics)
    try:
        image, needs_dialect = _assemble(path)
        return check_image(image, needs_dialect=needs_dialect)
    except InputError as error:
        return _refusal(path, "does-not-assemble", *error.diagnostics[:MAX_ERRORS])


def _assemble(path: str) -> tuple[Image, bool]:
    """With whether its dialect had to be named. What is wrong is told in the one it looks like."""
    try:
        image = assemble(path)
        if image.dialect == "komodo":
            return image, False
        refusal = InputError(
            Diagnostic("this is GNU assembly, and the coursework is in Komodo's", Location(path))
        )
    except InputError as error:
        refusal = error
    try:
        return assemble(path, "komodo"), True
    except InputError:
        raise refusal from None


def check_image(image: Image, *, needs_dialect: bool = False) -> Report:
    program, whole_file = Submission(image, needs_dialect), Location(image.path)
    if not program.entries:
        message = f"it defines none of the coursework's routines: {', '.join(ROUTINES)}"
        return _refusal(image.path, "no-routines", Diagnostic(message, whole_file))
    caller = Caller(program)
    trials = {kind.routine: kind(caller) for kind in _TRIALS if kind.routine in program.entries}
    if signs := other_contract.signs(caller, trials):
        message = (
            f"it follows a different contract, a later year's ({', '.join(signs)}), "
            "so it is not checked"
        )
        return _refusal(image.path, "other-contract", Diagnostic(message, whole_file))
    findings, cases, warnings = [], {}, [*image.warnings, *caller.warnings]
    for routine, trial in trials.items():
        found = list(_routine_findings(trial))
        is_inline = len(trials) > 1 and program.is_only_a_place(routine)
        if is_inline and trial.has_failed("never-returns") and not trial.passed:
            message = f"{routine} is not checked: it is never called with BL, and does not return"
            warnings.append(image.diagnostic(trial.entry, message, "warning"))
        else:
            findings += found
            cases[routine] = len(trial.passed) + len(trial.failed)
            warnings += (image.diagnostic(c.address, c.note, "warning") for c in trial.cautions())
    if purpose.is_game(caller):
        generator = trials.get(GENERATE)
        seeds = generator.good_seeds() if isinstance(generator, GenerateTrial) else []
        is_right = all(finding.routine != PRINT_MASKED for finding in findings)
        game = GameTrial(caller, seeds, prints_stars=PRINT_MASKED in cases and is_right)
        findings += _game_findings(caller, game, findings)
        cases[GAME] = game.games
    elif {GENERATE, PRINT_MASKED} <= cases.keys() and (texts := purpose.endings(image)):
        message = "this text is a game's, but `main` plays none, so only the routines are checked"
        warnings.append(image.diagnostic(texts[0], message, "warning"))
    failed = {finding.routine for finding in findings}
    statuses: dict[str, Status] = {
        name: "failed" if name in failed else "passed" if name in cases else "absent"
        for name in (*ROUTINES, GAME)
    }
    return Report(image.path, statuses, cases, findings, warnings)


def _refusal(path: str, kind: Kind, *diagnostics: Diagnostic) -> Report:
    statuses: dict[str, Status] = dict.fromkeys((*ROUTINES, GAME), "absent")
    located = (d._replace(location=d.location or Location(path)) for d in diagnostics)
    return Report(path, statuses, {}, [Finding(None, kind, d) for d in located], [])


def _try_cases(trial: Trial) -> None:
    end = trial.runner.work + ROUTINE_WORK
    for case in trial.cases():
        outcome, fault = trial.attempt(case)
        if fault:
            trial.failed.append((case, fault))
        elif outcome.returned:
            trial.passed.append(case)
        if trial.runner.work > end or (fault and fault.kind == "never-returns"):
            break


def _failures(trial: Trial) -> Iterator[Failure]:
    """The smallest of each kind."""
    _try_cases(trial)
    faults = sorted(trial.failed, key=lambda pair: (pair[1].kind in _SYMPTOMS, pair[1].size))
    if together := trial.judge_together():
        faults.append(together)
    for kind in dict.fromkeys(fault.kind for _, fault in faults):
        case, fault = next(failure for failure in faults if failure[1].kind == kind)
        if kind == "never-returns" and (culprit := trial.cause_of_runaway(case)):
            yield Failure(case, fault, culprit, [])
        elif kind == "never-returns":
            yield conventions.never_returns(trial, case, fault)
        elif not trial.is_symptom(fault):
            case, fault = trial.shrink(case, fault)
            yield Failure(case, fault, trial.locate(case, fault), trial.inspection(fault))
    yield from conventions.breaches(trial)


def _routine_findings(trial: Trial) -> Iterator[Finding]:
    lines = set()
    for failure in _failures(trial):
        case, fault, blame, _ = failure
        if fault.kind not in _SYMPTOMS or blame.address not in lines:
            lines.add(blame.address)
            command = commands.for_routine(trial, failure._replace(case=trial.simplified(case)))
            diagnostic = _diagnostic(trial.program.image, fault, blame)
            yield Finding(
                trial.routine, fault.kind, diagnostic, case.description, fault.boards, command
            )


def _game_findings(caller: Caller, game: GameTrial, earlier: list[Finding]) -> list[Finding]:
    """A game that fails through a routine's fault has none of its own to report."""
    failures = list(game.failures())
    has_moved = any(failure.moves for failure in failures)
    blocking = _UNPLAYABLE if has_moved else {"never-returns"}
    causes = [finding for finding in earlier if finding.kind in blocking]
    if any(failure.fault.kind == "mine-count" for failure in failures):
        causes += [finding for finding in earlier if finding.routine == GENERATE]
    if failures and causes:
        return [_not_played(causes[0])]
    return [_game_finding(caller, failure) for failure in failures]


def _not_played(cause: Finding) -> Finding:
    message = f"it cannot be played until {cause.routine} is mended"
    return Finding(GAME, "not-played", Diagnostic(message, cause.diagnostic.location))


def _game_finding(caller: Caller, failure: GameFailure) -> Finding:
    moves = failure.moves
    case = f"type {square_names(moves)}" if moves else "start the game"
    if len(moves) > _MOVES_LISTED:
        case = f"type {square_names(moves[:3])} ... {square_names(moves[-2:])} ({len(moves)} moves)"
    if failure.seed is not None:
        case = f"seed {failure.seed:#x}, {case}"
    diagnostic = _diagnostic(caller.program.image, failure.fault, failure.blame)
    return Finding(
        GAME,
        failure.fault.kind,
        diagnostic,
        case,
        failure.fault.boards,
        commands.for_game(caller, failure),
    )


def _diagnostic(image: Image, fault: Fault, blame: Blame) -> Diagnostic:
    error = image.diagnostic(blame.address, fault.message)
    if not blame.note:
        return error
    if blame.noted is None:
        return error._replace(notes=(Diagnostic(blame.note, error.location, severity="note"),))
    return error._replace(notes=(image.diagnostic(blame.noted, blame.note, "note"),))
