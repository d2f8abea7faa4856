import json
import subprocess
import sys
from pathlib import Path

from armsweeper.assembler import assemble_text
from armsweeper.verify.coursework.checker import MAX_ERRORS, check_file, check_image
from armsweeper.verify.coursework.report import as_text
from commands import armsweeper

EXAMPLES = Path(__file__).parents[2] / "examples"
SOLUTIONS = [EXAMPLES / "coursework" / name for name in ("minesweeper.s", "boxed.s")]
FAULTY = EXAMPLES / "coursework" / "miscounts.s"


def test_both_examples_pass_whole():
    result = armsweeper("check", "--json", *SOLUTIONS)
    first, second = json.loads(result.stdout)["files"]
    assert result.returncode == 0
    assert set(first["routines"].values()) == {"passed"}
    assert second["routines"] == first["routines"] | {"printBoard": "absent"}
    assert first["findings"] == first["warnings"] == second["warnings"] == []


def test_a_bad_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "broken.s").write_text("randu MOV R0, 1\n" + "DEFW nowhere\n" * 9)
    (tmp_path / "other.s").write_text("main MOV R0, #1\n SWI 2\n")
    paths = ["missing.s", "broken.s", "other.s", EXAMPLES / "hello.s", FAULTY]
    result = armsweeper("check", "--json", *paths, cwd=tmp_path)
    files = json.loads(result.stdout)["files"]
    assert result.returncode == 1
    assert [(file["path"], file["passed"]) for file in files] == [(str(p), False) for p in paths]
    assert [(file["findings"][0]["kind"], file["findings"][0]["line"]) for file in files] == [
        ("unreadable", None),
        ("does-not-assemble", 1),
        ("no-routines", None),
        ("does-not-assemble", None),
        ("missed-neighbour", 38),
    ]
    assert len(files[1]["findings"]) <= MAX_ERRORS


def test_the_printed_command_runs_in_a_shell_whatever_the_file_is_called(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "-it's $mine.s"
    Path(name).write_bytes(FAULTY.read_bytes())
    report = check_file(name)
    *_, command = as_text(report)
    shell = f'armsweeper() {{ "$0" -m armsweeper "$@"; }}; {command}'
    shown = subprocess.run(["sh", "-c", shell, sys.executable], capture_output=True, text=True)
    assert shown.stdout.endswith("(A6)>:\t0\n")
    assert check_file(name) == report


def test_control_characters_are_escaped():
    source = "clearScreen MOV PC, LR ; \x1b[2J\n DEFW 0"
    text = "\n".join(as_text(check_image(assemble_text(source, "\x07.s"))))
    assert "\\x07.s:1: error: clearScreen: " in text
    assert "\x1b" not in text and "\x07" not in text


def test_a_stack_that_is_never_set_is_a_warning(variant):
    report = check_file(variant(("MOV SP, #0x10000", "NOP"), only=["generateBoard"]))
    assert report.findings == []
    assert "SP was never set" in report.warnings[0].message


def test_a_game_is_not_blamed_for_its_routine(variant):
    edit = "CMP R1, #SIDE", "CMP R1, #7"
    report = check_file(variant(edit, only=["game", "generateBoard", "boardSquareInput"]))
    assert [finding.kind for finding in report.findings] == ["square-refused", "not-played"]


def test_a_game_without_generate_board_has_its_counts_judged(variant):
    edit = "CMP R3, #SIDE", "CMP R3, #7"
    report = check_file(variant(edit, only=["game", "printMaskedBoard", "boardSquareInput"]))
    assert [(f.routine, f.kind) for f in report.findings] == [("game", "missed-neighbour")]


def test_a_game_must_pass_its_mask(variant):
    edit = "MOV R1, R5\nBL printMaskedBoard", "ADRL R1, noMask\nBL printMaskedBoard"
    report = check_file(variant(edit, only=["game", "printMaskedBoard", "boardSquareInput"]))
    found = [(finding.kind, finding.diagnostic.source) for finding in report.findings]
    assert found == [("board-not-shown", "BL printMaskedBoard")]


def test_a_game_that_never_halts_is_stuck(variant):
    edit = "SWI HALT", "spin NOP\nB spin"
    report = check_file(variant(edit, only=["game", "generateBoard", "boardSquareInput"]))
    assert {(f.kind, f.diagnostic.source) for f in report.findings} == {("game-stuck", "B spin")}
