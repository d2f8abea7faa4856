"""Printed commands, read back by the shells that they are for."""

import sys

import pytest

from armsweeper.shell import powershell_line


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


def test_the_command_is_found_where_it_is_not_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\python.exe")
    line = powershell_line("armsweeper", "play")
    assert line == r"& 'C:\Program Files\python.exe' -m armsweeper play"
