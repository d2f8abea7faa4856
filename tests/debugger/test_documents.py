"""The tutorial is run from its own page, and the reference names every command."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from armsweeper.debugger.commands import Interpreter
from armsweeper.debugger.commands.table import COMMANDS
from armsweeper.debugger.trace.checks import CHECKS
from armsweeper.game.layouts import read_layout
from armsweeper.game.settings import Settings
from armsweeper.game.source import game_image
from armsweeper.ui.sessions import game_session
from commands import ARMSWEEPER
from game_edits import replace_code

DOCS = Path(__file__).parents[2] / "docs"


def set_up(shell_lines):
    *preparation, start = shell_lines.splitlines()
    script = "\n".join(preparation).replace("armsweeper", shlex.join(ARMSWEEPER))
    subprocess.run(["sh", "-ec", script], check=True, capture_output=True)
    folder, board = re.fullmatch(r"armsweeper debug --asm (\S+) --board (\S+)", start).groups()
    settings = Settings().with_layout(read_layout(board))
    return Interpreter(game_session(game_image(folder), settings))


def edit(path, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    replace_code(path, old, new.strip())


def converse(debugger, dialogue):
    for exchange in dialogue.split("(debug) ")[1:]:
        line, *expected = exchange.splitlines()
        answer = debugger.execute(line)
        shown = debugger.session.console.take_new_output().decode() + "\n" + answer
        patterns = (".*".join(map(re.escape, text.split("..."))) for text in expected)
        assert re.search("(?s:.*)".join(f"^{p}$" for p in patterns), shown, re.M), (line, shown)


@pytest.mark.posix  # its first steps are for sh
def test_the_tutorial_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    (_, shell_lines), *blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S)
    debugger = set_up(shell_lines)
    for kind, text in blocks:
        if kind == "diff":
            edit(Path("mine/board.s"), text)
        else:
            converse(debugger, text)
    assert len(debugger.session.values) == page.count("(debug) print")


def test_the_reference_names_every_command_and_check():
    page = (DOCS / "debugger.md").read_text(encoding="utf-8")
    assert [name for name in (*COMMANDS, *CHECKS) if not re.search(rf"`{name}\b", page)] == []
