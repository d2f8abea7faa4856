"""Checking what a player typed, before the guest sees it."""

import re

from armsweeper.diagnostics import printable

_VERBS = {"flag": "flag", "f": "flag", "chord": "chord", "c": "chord"}
_WORDS = ("hint", "help", "quit")


class MoveError(ValueError):
    """Its text is one line for the player."""


def row_letter(row: int) -> str:
    return chr(ord("A") + row)


def square_name(index: int, cols: int) -> str:
    row, col = divmod(index, cols)
    return f"{row_letter(row)}{col + 1}"


def parse_square(text: str, rows: int, cols: int) -> int:
    """The index of a square such as `b7`."""
    if match := re.fullmatch(r"([A-Za-z]) ?(0|[1-9][0-9]{0,8})", text):
        letter, column = match[1].upper(), int(match[2])
        row = ord(letter) - ord("A")
        if row >= rows:
            raise MoveError(f"There is no row {letter}: rows go from A to {row_letter(rows - 1)}.")
        if not 1 <= column <= cols:
            raise MoveError(f"There is no column {column}: columns go from 1 to {cols}.")
        return row * cols + column - 1
    if match := re.fullmatch(r"([0-9]{1,2}) ?([A-Za-z])", text):
        raise MoveError(f"The row's letter comes first: {match[2].upper()}{match[1]}.")
    shown = printable(text if len(text) <= 20 else text[:20] + "...")
    raise MoveError(f"'{shown}' is not a square: type one such as a1, or help or quit.")


def parse_move(line: str, rows: int, cols: int) -> str:
    """The line in its plain spelling: `b1`, `flag b1`, `chord b1`, `hint`, `help` or `quit`."""
    words = line.split()
    if not words:
        raise MoveError("The line was empty: type a square, such as a1, or help.")
    first = words[0].lower()
    if len(words) == 1 and first in _WORDS:
        return first
    verb = _VERBS.get(first)
    if verb is None:
        return square_name(parse_square(" ".join(words), rows, cols), cols).lower()
    if len(words) == 1 or words[1].isdecimal():
        # `f 1` may be square F1, or a slip for `f b1`. A wrong guess could lose the game.
        square_too = f", or {first}1 for a square of row {first.upper()}" if len(first) == 1 else ""
        raise MoveError(f"Say which square to {verb}: {first} a1{square_too}.")
    return f"{verb} {square_name(parse_square(' '.join(words[1:]), rows, cols), cols).lower()}"
