"""What a check can find, and what it tells about one file."""

from typing import Literal, NamedTuple

from armsweeper.diagnostics import Diagnostic
from armsweeper.verify.coursework.contract import Rows

Kind = Literal[
    "unreadable",
    "does-not-assemble",
    "no-routines",
    "other-contract",
    "never-returns",
    "register-changed",
    "stack-changed",
    "saved-as-byte",
    "first-call-only",
    "unset-register",
    "wrong-number",
    "seed-not-kept",
    "mine-count",
    "duplicate-mine",
    "fixed-mine",
    "count-on-mine",
    "missed-neighbour",
    "wrapped-count",
    "wrong-count",
    "not-cleared",
    "outside-board",
    "wrong-shape",
    "wrong-cell",
    "changes-board",
    "wrong-index",
    "square-refused",
    "lower-case-refused",
    "long-line-accepted",
    "bad-line-accepted",
    "no-recovery",
    "screen-not-cleared",
    "not-played",
    "halts-at-once",
    "game-stuck",
    "bad-start",
    "square-not-shown",
    "board-not-shown",
    "ends-early",
    "cannot-win",
    "cannot-lose",
    "win-before-mine",
    "wrong-ending",
    "repeat-counted",
    "no-complaint",
]
Status = Literal["passed", "failed", "absent"]


class Boards(NamedTuple):
    actual: Rows
    expected: Rows


class Fault(NamedTuple):
    """What was wrong in one case."""

    kind: Kind
    message: str
    boards: Boards | None = None
    square: int | None = None  # the first that is wrong
    size: int = 0  # of all the faults of a kind, the least is shown


class Finding(NamedTuple):
    """A fault, traced to its line."""

    routine: str | None  # None for the file as a whole
    kind: Kind
    diagnostic: Diagnostic
    case: str | None = None
    boards: Boards | None = None
    command: str | None = None


class Report(NamedTuple):
    path: str
    routines: dict[str, Status]
    cases: dict[str, int]  # how many were tried, for each routine that is there
    findings: list[Finding]
    warnings: list[Diagnostic]
