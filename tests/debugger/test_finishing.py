"""A branch to itself is the end of a program."""

import pytest

from armsweeper.assembler import assemble_text
from armsweeper.debugger.commands import Interpreter
from armsweeper.debugger.session import Session

FINISHED = "the program has finished: it branches to itself"
COUNT = "_start: ldr r0, =5000\nloop: subs r0, r0, #1\n beq .\n b loop\n"


def debugger(source, dialect="gnu"):
    return Interpreter(Session(assemble_text(source, dialect=dialect)))


@pytest.mark.parametrize(
    "command", ["continue", "run", "stepi 100000", "next 9", "goto 99999999999"]
)
@pytest.mark.parametrize(
    ("source", "dialect"),
    [
        ("_start: mov r0, #1\n add r0, r0, r0\nend: b end\n", "gnu"),
        (" NOP\n NOP\nend B end\n", "komodo"),
    ],
)
def test_every_way_forwards_stops_on_arrival(source, dialect, command):
    user = debugger(source, dialect)
    for line in (command, "continue", "stepi"):
        assert FINISHED in user.execute(line)
        assert user.session.steps == 2
    assert FINISHED not in user.execute("reverse-stepi")


def test_a_conditional_branch_to_itself_ends_it_only_when_taken():
    user = debugger(COUNT)
    assert FINISHED in user.execute("continue")
    assert (user.session.steps, user.session.address("r0")) == (1 + 3 * 4999 + 1, 0)


def test_the_user_can_move_pc_out_of_the_loop():
    user = debugger("_start: add r0, r0, #1\nend: b end\n")
    for line in ("break end", "continue", "set pc = _start", "continue", "goto 0", "goto 50"):
        user.execute(line)
    assert (user.session.steps, user.session.address("r0")) == (2, 2)
