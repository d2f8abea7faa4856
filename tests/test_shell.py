"""Command lines on Windows: those that we print, and those that we are given."""

import sys

import pytest

from armsweeper.cli.dispatch import parse
from armsweeper.shell import powershell_line
from armsweeper.system import WINDOWS


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("--dialect", "--dialect"),
        (r"C:\mine\main.s", r"C:\mine\main.s"),
        ("my game", "'my game'"),
        ("set $r0 = 1", "'set $r0 = 1'"),
        ("it's", "'it''s'"),
        ("it\u2019s", "'it\u2019\u2019s'"),
        ("a,b", "'a,b'"),
        ("@a", "'@a'"),
        ("-a.b", "'-a.b'"),
        ("", "''"),
    ],
)
def test_powershell_takes_each_word_as_text(word, written):
    assert powershell_line("echo", word) == f"echo {written}"


@pytest.mark.parametrize(("command", "name"), [("check", "programs"), ("run", "files")])
def test_wildcards_are_expanded_where_no_shell_does_it(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in ("b[1].s", "a[1].s", "a1.s"):
        (tmp_path / file).touch()
    _, options = parse([command, "*[1].s", "missing*.s"])
    found = ["a[1].s", "b[1].s"] if WINDOWS else ["*[1].s"]
    assert getattr(options, name) == [*found, "missing*.s"]


def test_the_command_is_found_where_it_is_not_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\python.exe")
    line = powershell_line("armsweeper", "play")
    assert line == r"& 'C:\Program Files\python.exe' -m armsweeper play"
