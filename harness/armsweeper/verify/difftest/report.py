"""Showing a failure, and saving it for the debugger."""

import os
import re
import zlib
from collections.abc import Iterator
from itertools import zip_longest

from armsweeper.assembler import Image
from armsweeper.debugger.trace.findings import Finding
from armsweeper.diagnostics import printable
from armsweeper.files import file_error, write_atomically
from armsweeper.game.board import VARIABLES, Board
from armsweeper.game.records import Record, fingerprint, record_text
from armsweeper.game.settings import Settings
from armsweeper.shell import not_an_option, shell_line
from armsweeper.verify.boards import side_by_side
from armsweeper.verify.difftest.case import GameCase, arguments_of
from armsweeper.verify.difftest.comparer import STATES
from armsweeper.verify.difftest.routines.tester import CallFailure
from armsweeper.verify.difftest.verdict import Verdict

_DRAWN = (*VARIABLES, "squares", "cells")
_LINE = re.compile(".*\n|.+")


def save(image: Image, verdict: Verdict, folder: str) -> str | None:
    """The record's path. Its name comes from its text, so it replaces only an equal record."""
    case = verdict.mismatch.case
    if case.annotate:
        return None
    settings = (
        case.settings
        if case.settings.layout
        else case.settings._replace(seed=case.settings.seed or 0)
    )
    record = Record(
        settings,
        case.lines,
        note=f"{verdict.mismatch.message}; {verdict.finding.diagnostic.message}",
        stop=None if verdict.step is None else (verdict.step, fingerprint(image)),
        arguments=case.arguments,
    )
    return _saved(record, folder)


def save_call(image: Image, failure: CallFailure, folder: str) -> str:
    step = failure.blame.step
    record = Record(
        Settings(seed=0),  # a record must have some; the call sets its own
        note=failure.finding.diagnostic.message,
        stop=None if step is None else (step, fingerprint(image)),
        call=str(failure.call),
    )
    return _saved(record, folder)


def _saved(record: Record, folder: str) -> str:
    data = record_text(record).encode()
    path = os.path.join(folder, f"failure-{zlib.crc32(data):08x}.txt")
    try:
        os.makedirs(folder, exist_ok=True)
        write_atomically(path, data)
    except (OSError, ValueError) as error:
        raise file_error(path, "save the failure", error) from None
    return path


def next_command(verdict: Verdict, asm: str | None, record: str | None) -> str | None:
    if verdict.mismatch.case.annotate:
        layout = verdict.mismatch.case.settings.layout or ()
        return shell_line("armsweeper", "annotate", *_asm_option(asm), *layout)
    return record and replay_command(asm, record)


def replay_command(asm: str | None, record: str) -> str:
    return shell_line("armsweeper", "debug", *_asm_option(asm), "--replay", not_an_option(record))


def _asm_option(asm: str | None) -> list[str]:
    return [] if asm is None else ["--asm", not_an_option(asm)]


def _place_as_json(image: Image, finding: Finding) -> dict[str, object]:
    address = (finding.cause or finding.symptom).address
    location = None if address is None else image.location_at(address)
    routine = None if address is None else image.routines.at(address)
    return {
        "cause": finding.diagnostic.message,
        "is_cause": finding.cause is not None,
        "advice": finding.advice,
        "routine": routine and routine.name,
        "file": location and location.file,
        "line": location and location.line,
        "source": location and image.text(location).strip(),
    }


def call_as_json(image: Image, failure: CallFailure) -> dict[str, object]:
    return {
        "kind": failure.fault.kind,
        "message": failure.fault.message,
        **_place_as_json(image, failure.finding),
        "call": str(failure.call),
        "rows": failure.board.rows,
        "cols": failure.board.cols,
        "mines": failure.board.mines,
        "arguments": [],
        "moves": [],
    }


def as_json(image: Image, verdict: Verdict) -> dict[str, object]:
    case = verdict.mismatch.case
    return {
        "kind": verdict.mismatch.kind,
        "message": verdict.mismatch.message,
        **_place_as_json(image, verdict.finding),
        "call": verdict.failure and str(verdict.failure.call),
        "rows": case.settings.rows,
        "cols": case.settings.cols,
        "mines": case.settings.mines,
        "arguments": arguments_of(case),
        "moves": case.lines,
    }


def as_text(verdict: Verdict) -> Iterator[str]:
    mismatch = verdict.mismatch
    yield f"MISMATCH ({mismatch.kind}): {mismatch.message}"
    yield ""
    yield from _case(mismatch.case)
    if mismatch.boards:
        yield from _boards(*mismatch.boards, show_same=mismatch.kind != "output")
    if mismatch.texts and mismatch.case.annotate:
        ours, theirs = (text.split("\n")[:-1] for text in mismatch.texts)
        yield from ("", *side_by_side("ARM", ours, "reference", theirs))
    elif mismatch.texts:
        both_are_boards = all(text.count("\n") > 1 for text in mismatch.texts)
        if mismatch.kind == "output" or not both_are_boards:
            yield from _texts(*mismatch.texts)
    if verdict.failure:
        yield ""
        yield f"The first call to break its contract leads to {verdict.failure.call.label}."
        yield from _call(verdict.failure)
    yield ""
    yield str(verdict.finding.diagnostic)


def call_as_text(failure: CallFailure) -> Iterator[str]:
    yield f"MISMATCH ({failure.fault.kind}): {failure.call.label} breaks its contract"
    yield ""
    yield from _call(failure)
    yield ""
    yield str(failure.finding.diagnostic)


def _call(failure: CallFailure) -> Iterator[str]:
    """The board's variables are drawn, not listed."""
    call, board = failure.call, failure.board
    has_board = "squares" in call.variables
    others = {k: v for k, v in call.variables.items() if not (has_board and k in _DRAWN)}
    text = printable(str(call._replace(variables=others)))
    size = f", on a board of {board.rows} by {board.cols}" * has_board
    yield f"The smallest call found: {text[:300]}{'...' * (len(text) > 300)}{size}"
    if has_board and any(board.cells):
        yield ""
        yield from side_by_side("before", board.view(), "uncovered", board.truth(), marks=False)
    if (after := failure.fault.difference) and after.actual != after.expected:
        yield from ("", *side_by_side("after, ARM", after.actual, "reference", after.expected))


def _case(case: GameCase) -> Iterator[str]:
    settings = case.settings
    if case.refused:
        yield f"The arguments: {shell_line(*arguments_of(case))}"
        return
    mines = f"{settings.mines} mine{'s' * (settings.mines != 1)}"
    facts = [f"{settings.rows} by {settings.cols} with {mines}"]
    facts += [f"{settings.rules} rules"] * (not case.annotate)
    facts += [f"layout {'/'.join(settings.layout)}" if settings.layout else f"seed {settings.seed}"]
    facts += ["no-guess"] * settings.no_guess
    facts += [f"started as `{shell_line(*arguments_of(case))}`"] * (case.arguments is not None)
    facts += ["all input at once"] * case.piped
    facts += [f"each write takes {case.write_size} bytes"] * (case.write_size is not None)
    yield f"The smallest case found: {', '.join(facts)}"
    if not case.annotate:
        moves = ", ".join(f"`{printable(line)}`" for line in case.lines)
        yield f"Moves: {moves or 'none; it is wrong from the start'}"


def _boards(ours: Board, theirs: Board, *, show_same: bool) -> Iterator[str]:
    if ours.view() != theirs.view() or (show_same and ours.truth() == theirs.truth()):
        yield from ("", *side_by_side("ARM", ours.view(), "reference", theirs.view()))
    if ours.truth() != theirs.truth():
        yield from ("", *side_by_side("ARM, uncovered", ours.truth(), "reference", theirs.truth()))
    for name in VARIABLES:
        our, their = getattr(ours, name), int(getattr(theirs, name))
        if our != their:
            words = dict(enumerate(STATES)) if name == "state" else {}
            in_arm, in_reference = words.get(our, our), words.get(their, their)
            yield f"  {name}: {in_arm} in ARM, {in_reference} in the reference"


def _texts(ours: str, theirs: str) -> Iterator[str]:
    """The first line that differs, after the last that does not."""
    shared = ""
    for our, their in zip_longest(*map(_LINE.findall, (ours, theirs)), fillvalue=""):
        if our != their:
            yield ""
            if shared.strip():
                yield f"  both print:  {_quoted(shared, our)}"
            yield f"  ARM prints:  {_quoted(our, their, ours)}"
            yield f"  reference:   {_quoted(their, our, theirs)}"
            return
        shared = our


def _quoted(line: str, other: str, whole: str = "") -> str:
    if line == "\n":
        return "a board" if whole.startswith(line) and whole.count(line) > 2 else "a blank line"
    words = printable(line.removesuffix("\n")[:300])
    return f'"{words}"' + " with no newline" * (line + "\n" == other) if line else "nothing more"
