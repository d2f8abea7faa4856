"""A file's report, for a student to read or for a teacher's script."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from armsweeper.debugger.trace.findings import Finding
from armsweeper.diagnostics import Diagnostic, printable
from armsweeper.verify.boards import side_by_side
from armsweeper.verify.coursework.contract import GAME
from armsweeper.verify.routine.trial import Difference

Status = Literal["passed", "failed", "absent"]


class ReportEntry(NamedTuple):
    """A finding, and how to make it happen."""

    finding: Finding
    case: str | None = None
    boards: Difference | None = None
    command: str | None = None


class Report(NamedTuple):
    path: str
    routines: dict[str, Status]
    cases: dict[str, int]  # how many were tried, for each routine that is there
    entries: list[ReportEntry]
    warnings: list[Diagnostic]

    @property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.entries]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def as_text(report: Report) -> Iterator[str]:
    verdict = f"FAILED, {counted(len(report.findings), 'finding')}" if report.findings else "passed"
    yield f"{printable(report.path)}: {verdict}"
    if report.cases:
        for routine, status in report.routines.items():
            count = report.cases.get(routine)
            tried = counted(count, "game" if routine == GAME else "case") if count else ""
            yield f"  {routine:18}{status:8}{tried}".rstrip()
    for warning in report.warnings:
        yield from ("", str(warning))
    for entry in report.entries:
        yield from ("", *_entry_text(entry))


def _entry_text(entry: ReportEntry) -> Iterator[str]:
    finding = entry.finding
    diagnostic = finding.diagnostic
    if finding.routine:
        diagnostic = diagnostic._replace(message=f"{finding.routine}: {diagnostic.message}")
    yield str(diagnostic)
    if entry.case:
        yield f"  Smallest case: {entry.case}"
    if entry.boards:
        yield from side_by_side("yours", entry.boards.actual, "reference", entry.boards.expected)
    if entry.command:
        yield from ("  To see it happen:", f"    {entry.command}")


def as_json(report: Report) -> dict[str, object]:
    return {
        "path": report.path,
        "passed": not report.findings,
        "routines": report.routines,
        "findings": list(map(_entry_json, report.entries)),
        "warnings": list(map(_diagnostic_json, report.warnings)),
    }


def _diagnostic_json(diagnostic: Diagnostic) -> dict[str, object]:
    location = diagnostic.location
    return {
        "file": location and location.file,
        "line": (location and location.line) or None,
        "source": diagnostic.source.strip() or None,
        "message": diagnostic.message,
    }


def _entry_json(entry: ReportEntry) -> dict[str, object]:
    finding = entry.finding
    return {
        "routine": finding.routine,
        "kind": finding.kind,
        **_diagnostic_json(finding.diagnostic),
        "notes": list(map(_diagnostic_json, finding.diagnostic.notes)),
        "case": entry.case,
        "boards": entry.boards and entry.boards._asdict(),
        "command": entry.command,
    }
