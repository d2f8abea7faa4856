"""`armsweeper debug --batch` and `armsweeper run --check`."""

import pytest

from armsweeper.game.records import Record, fingerprint, record_text
from armsweeper.game.settings import Settings
from armsweeper.game.source import game_image
from commands import armsweeper

CAT = """\
_start: sub sp, sp, #8
again:  mov r0, #0
        mov r1, sp
        mov r2, #8
        mov r7, #3
        svc #0
        movs r2, r0
        moveq r7, #1
        movne r0, #1
        movne r7, #4
        svc #0
        b again
"""


def batch(*arguments, commands=(), **options):
    script = [word for line in commands for word in ("-ex", line)]
    return armsweeper("debug", "--batch", *arguments, *script, **options)


def test_input_ends_where_its_file_does_and_output_is_printed_once(tmp_path):
    (tmp_path / "cat.s").write_text(CAT)
    (tmp_path / "in").write_text("a line of input")
    result = batch("cat.s", "--input", "in", commands=["c", "rc", "c"], cwd=tmp_path)
    assert result.stdout.startswith("a line of input\nThe program exited with status 0.\n")
    assert (result.stdout.count("a line"), result.stdout.count("exited")) == (1, 2)
    assert result.returncode == 0


def test_a_failed_command_ends_its_script_and_sets_the_status(tmp_path):
    (tmp_path / "script").write_text("# first\np 1\n\np nosuch\np 2\n")
    result = batch("--seed", 1, "-x", "script", commands=["p 3", "quit", "p 4"], cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "$1 = 1\n$2 = 3\n")
    assert result.stderr.startswith("script:4: error: there is no register or symbol `nosuch`")


def test_a_failure_opens_at_its_guilty_instruction_unless_the_source_has_changed(tmp_path):
    record = Record(Settings(seed=1), ("d4",), "D4 is wrong", (5000, fingerprint(game_image())))
    (tmp_path / "failure").write_text(record_text(record))
    output = batch("--replay", tmp_path / "failure", commands=["p $steps"]).stdout
    assert output.startswith("D4 is wrong\n") and output.endswith("$1 = 5000\n")
    (tmp_path / "failure").write_text(record_text(record._replace(stop=(5000, 0))))
    output = batch("--replay", tmp_path / "failure", commands=["p $steps"]).stdout
    assert "has changed since" in output and output.endswith("$1 = 0\n")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--seed", "1"], "needs a terminal: add --batch"),
        (["p.s", "--level", "expert"], "--level is for the game"),
        (["--replay", "r", "--seed", "1"], "contradict each other"),
        (["-x", "missing"], "missing: error: cannot read it"),
    ],
)
def test_bad_usage_is_refused(arguments, complaint):
    result = armsweeper("debug", *arguments)
    assert result.returncode == 2 and complaint in result.stderr


def test_run_checks_only_on_request(tmp_path):
    (tmp_path / "p.s").write_text("main: mov r4, #3\nmov r0, r4\nbx lr\n")
    assert armsweeper("run", "p.s", cwd=tmp_path).returncode == 3
    result = armsweeper("run", "--check", "p.s", cwd=tmp_path)
    assert result.returncode == 125
    assert (
        "p.s:3: error: `main` returns with r4" in result.stderr and "p.s:1: note" in result.stderr
    )
