"""The rules of armsweeper in plain Python: the specification that the assembly is tested against.

Nothing is ever played with this. To change a rule, change it in the assembly and in a copy of
this file (`armsweeper init` makes both), and pass the copy to `armsweeper difftest --reference`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

Square = tuple[int, int]  # row and column, from 0

PROMPT = "Enter square to reveal: "
NOT_A_MOVE = "Type a square of this board, such as a1, or flag a1, chord a1 or quit.\n"


@cache
def neighbours(square: Square, rows: int, cols: int) -> frozenset[Square]:
    row, col = square
    block = {(r, c) for r in (row - 1, row, row + 1) for c in (col - 1, col, col + 1)}
    return frozenset((r, c) for r, c in block - {square} if 0 <= r < rows and 0 <= c < cols)


def name(square: Square) -> str:
    return f"{chr(ord('A') + square[0])}{square[1] + 1}"


def random_words(seed: int) -> Iterator[int]:
    """A counter with a golden-ratio step, put through the lowbias32 hash."""
    while True:
        word = seed = (seed + 0x9E3779B9) % 2**32
        word = (word ^ word >> 16) * 0x7FEB352D % 2**32
        word = (word ^ word >> 15) * 0x846CA68B % 2**32
        yield word ^ word >> 16


def random_below(limit: int, words: Iterator[int]) -> int:
    """The top bits of a word, as many as `limit - 1` needs, drawn until they are under `limit`."""
    spare_bits = 32 - (limit - 1).bit_length()
    return next(number for word in words if (number := word >> spare_bits) < limit)


def choose(squares: Sequence[Square], wanted: int, seed: int) -> set[Square]:
    """Each square in turn is chosen with a chance of (still wanted) in (still to come)."""
    words = random_words(seed)
    chosen: set[Square] = set()
    for passed, square in enumerate(squares):
        if random_below(len(squares) - passed, words) < wanted - len(chosen):
            chosen.add(square)
    return chosen


class Game:
    def __init__(
        self,
        rows: int = 8,
        cols: int = 8,
        mines: int = 8,
        rules: str = "modern",
        seed: int = 0,
        layout: Sequence[str] | None = None,
    ) -> None:
        self.rows, self.cols, self.mine_count = rows, cols, mines
        self.modern, self.seed = rules == "modern", seed
        self.squares = [(row, col) for row in range(rows) for col in range(cols)]
        self.mines: set[Square] = set()
        self.counts = dict.fromkeys(self.squares, 0)
        self.opened: set[Square] = set()
        self.flags: set[Square] = set()
        self.mines_laid = self.has_quit = False
        if layout:
            self.set_mines({(row, col) for row, col in self.squares if layout[row][col] == "*"})
        elif not self.modern:
            self.set_mines(choose(self.squares, mines, seed))

    def around(self, square: Square) -> frozenset[Square]:
        return neighbours(square, self.rows, self.cols)

    # The mines.

    def set_mines(self, mines: set[Square]) -> None:
        self.mines, self.mines_laid = mines, True
        self.counts = {square: len(self.around(square) & mines) for square in self.squares}

    def clearing(self, first: Square) -> frozenset[Square]:
        """No mine lies on the first move, nor next to it if there is room elsewhere."""
        block = self.around(first) | {first}
        return block if len(self.squares) - len(block) >= self.mine_count else frozenset({first})

    def lay_mines(self, first: Square) -> None:
        clearing = self.clearing(first)
        others = [square for square in self.squares if square not in clearing]
        self.set_mines(choose(others, self.mine_count, self.seed))

    # The moves. Each gives None, or the reason why it can do nothing.

    def flag(self, square: Square) -> str | None:
        if square in self.opened:
            return "is already open"
        self.flags ^= {square}
        return None

    def reveal(self, square: Square) -> str | None:
        if square in self.opened:
            return "is already open"
        if square in self.flags:
            return "is flagged: take the flag off first"
        if not self.mines_laid:
            self.lay_mines(square)
        self.uncover({square})
        return None

    def chord(self, square: Square) -> str | None:
        if not self.modern:
            return "cannot be chorded: the original rules have no chords"
        if square not in self.opened:
            return "is covered: a chord needs an open square"
        if len(self.around(square) & self.flags) != self.counts[square]:
            return "does not have as many flags around it as its number says"
        if not (others := set(self.around(square)) - self.flags - self.opened):
            return "has nothing left to reveal around it"
        self.uncover(others)
        return None

    def uncover(self, squares: set[Square]) -> None:
        """Under the modern rules, a zero opens its neighbours too, but never a flagged one."""
        while squares:
            self.opened |= squares
            zeros = [s for s in squares - self.mines if self.modern and self.counts[s] == 0]
            squares = {n for zero in zeros for n in self.around(zero)} - self.opened - self.flags

    # The outcome.

    @property
    def squares_left(self) -> int:
        return len(self.squares) - self.mine_count - len(self.opened - self.mines)

    @property
    def state(self) -> str:
        if self.opened & self.mines:
            return "lost"
        return "won" if self.squares_left == 0 else "playing"

    def shown(self) -> set[Square]:
        """What the end gives away: after a win the mines, after a modern loss the mistakes."""
        if self.state == "won":
            return self.mines
        return self.mines ^ self.flags if self.state == "lost" and self.modern else set()

    def cells(self) -> bytes:
        """The guest's byte for each square. The count in a mine's byte is not compared."""
        cells = dict(self.counts)
        bits = {0x10: self.mines, 0x20: self.opened, 0x40: self.flags, 0x80: self.shown()}
        for bit, squares in bits.items():
            for square in squares:
                cells[square] |= bit
        return bytes(cells.values())

    # The dialogue.

    def symbols(self) -> str:
        symbols = dict.fromkeys(self.squares, "*") | dict.fromkeys(self.flags, "F")
        for square in self.opened | self.shown():
            if square in self.mines:
                symbols[square] = "M"
            elif square in self.flags:
                symbols[square] = "X"
            else:
                symbols[square] = " 12345678"[self.counts[square]]
        return "".join(symbols.values())

    def screen(self) -> str:
        """The board, and after it the prompt or the last word."""
        mines_left = self.mine_count - len(self.flags)
        lines = ["", f"Mines left: {mines_left}   Squares left: {self.squares_left}"]
        lines += rulers(self.cols)
        symbols = self.symbols()
        for row in range(self.rows):
            letter = chr(ord("A") + row)
            lines.append(" ".join(letter + symbols[row * self.cols : (row + 1) * self.cols]))
        ending = {"playing": PROMPT, "won": "You win!\n", "lost": "You lose...\n"}[self.state]
        return "\n".join([*lines, ending])

    def play(self, line: str) -> str:
        """All that the game prints in answer to a line."""
        line = re.sub("[\0- ]+", " ", line).strip(" ")
        line = line.lower() if line.isascii() else ""
        if line == "quit":
            self.has_quit = True
            return "\n"
        match = re.fullmatch(r"(?:(f|flag|c|chord) )?([a-z])([1-9][0-9]?)", line)
        square = (ord(match[2]) - ord("a"), int(match[3]) - 1) if match else None
        if match is None or square is None or square not in self.counts:
            return NOT_A_MOVE + PROMPT
        move = {"f": self.flag, "c": self.chord, "r": self.reveal}[(match[1] or "r")[0]]
        why_not = move(square)
        return f"{name(square)} {why_not}.\n{PROMPT}" if why_not else self.screen()


@cache
def rulers(cols: int) -> tuple[str, ...]:
    tens = " " + "".join(f" {column // 10 or ' '}" for column in range(1, cols + 1))
    units = " " + "".join(f" {column % 10}" for column in range(1, cols + 1))
    return (tens, units) if cols > 9 else (units,)


def annotate(rows: Sequence[str]) -> list[str]:
    """Each safe square that has mines next to it becomes their number."""
    mines = {(r, c) for r, row in enumerate(rows) for c, char in enumerate(row) if char == "*"}

    def count(row: int, col: int) -> int:
        return sum(
            (row + down, col + right) in mines for down in (-1, 0, 1) for right in (-1, 0, 1)
        )

    return [
        "".join(char if char == "*" else str(count(r, c) or char) for c, char in enumerate(row))
        for r, row in enumerate(rows)
    ]
