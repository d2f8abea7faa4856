"""Line mode: Python stands between the keyboard and the guest's `read`."""

import io
import sys
from collections.abc import Iterator

from armsweeper.files import encoding_of
from armsweeper.game.moves import MoveError
from armsweeper.game.session import GameSession
from armsweeper.game.words import Words

MAX_LINE = 1000
HELP = """\
Reveal every square but the mines. A number counts the mines next to it.
  b1          reveal the square in row B, column 1
  flag b1     plant a flag there, or pull it up (f b1 for short)
  chord b1    reveal around a number that has all its flags (c b1)
  hint        name a square that must be safe, and say why
  odds b1     the chance of a mine there; odds alone names the safest
  quit        leave the game
"""


def help_text(words: Words) -> str:
    own = ", ".join(word.example for word in words.listed if word.is_own)
    return f"{HELP}This copy of the game also knows: {own}\n" if own else HELP


def typed_lines() -> Iterator[str]:
    """The lines of standard input, typed or from a file. A very long one is cut short."""
    raw = sys.stdin.buffer
    assert isinstance(raw, io.BufferedReader)
    if not (start := raw.peek(2)):
        return  # on a terminal, reading again would ask for a second Ctrl-D
    text = io.TextIOWrapper(raw, encoding_of(start), "backslashreplace")
    while line := text.readline(MAX_LINE):
        rest = line
        while len(rest) == MAX_LINE and not rest.endswith("\n"):
            rest = text.readline(MAX_LINE)
            line = line[:MAX_LINE] + "..."
        yield line.removeprefix("\N{BYTE ORDER MARK}")


def play(session: GameSession, lines: Iterator[str] | None = None) -> None:
    """Ask for moves and print the answers, until the game or the input ends."""
    lines, answer = lines or typed_lines(), session.picture
    while True:
        report_warnings(session)
        print(answer, end="", flush=True)
        if session.over:
            break
        try:
            move = session.parse(next(lines, "quit"))
            if move == "help" and not session.words.is_own(move):
                answer = help_text(session.words) + session.prompt
            else:
                answer = session.send(move)
        except MoveError as complaint:
            answer = f"{complaint}\n{session.prompt}"
    best = ", your best at this level" if session.is_best_time else ""
    print(f"Time: {session.clock.seconds:.1f} s{best}", file=sys.stderr)


def report_warnings(session: GameSession) -> None:
    for warning in session.take_warnings():
        print(warning, file=sys.stderr)
