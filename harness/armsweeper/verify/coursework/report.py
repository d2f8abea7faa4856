"""A file's report, for a student to read or for a teacher's script."""

from collections.abc import Iterator

from armsweeper.diagnostics import Diagnostic, printable
from armsweeper.verify.boards import side_by_side
from armsweeper.verify.coursework.contract import GAME
from armsweeper.verify.coursework.findings import Finding, Report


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
    for finding in report.findings:
        yield from ("", *_finding_text(finding))


def _finding_text(finding: Finding) -> Iterator[str]:
    diagnostic = finding.diagnostic
    if finding.routine:
        diagnostic = diagnostic._replace(message=f"{finding.routine}: {diagnostic.message}")
    yield str(diagnostic)
    if finding.case:
        yield f"  Smallest case: {finding.case}"
    if finding.boards:
        yield from side_by_side(
            "yours", finding.boards.actual, "reference", finding.boards.expected
        )
    if finding.command:
        yield from ("  To see it happen:", f"    {finding.command}")


def as_json(report: Report) -> dict[str, object]:
    return {
        "path": report.path,
        "passed": not report.findings,
        "routines": report.routines,
        "findings": list(map(_finding_json, report.findings)),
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


def _finding_json(finding: Finding) -> dict[str, object]:
    return {
        "routine": finding.routine,
        "kind": finding.kind,
        **_diagnostic_json(finding.diagnostic),
        "notes": list(map(_diagnostic_json, finding.diagnostic.notes)),
        "case": finding.case,
        "boards": finding.boards and finding.boards._asdict(),
        "command": finding.command,
    }
