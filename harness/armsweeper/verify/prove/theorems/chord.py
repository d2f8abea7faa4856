"""Revealing around a number."""

from collections.abc import Callable

from armsweeper.game.board import COUNT, OPEN
from armsweeper.verify.prove.logic import Value, implies, not_, pick, total, unknown, unknown_below
from armsweeper.verify.prove.position import CLASSIC, MODERN, ORIGINAL, Position, any_game_in_play
from armsweeper.verify.prove.proof import Proof
from armsweeper.verify.prove.squares import Squares
from armsweeper.verify.prove.state import State
from armsweeper.verify.prove.theorem import each, theorem
from armsweeper.verify.prove.theorems.flood import (
    WRITES,
    has_wrong_flag,
    is_flooded,
    may_flood,
    replace_flood,
    with_any_opened,
)
from armsweeper.verify.prove.theorems.moves import is_made


def _among_neighbours(square: Value, squares: Squares) -> Value:
    """How many of these squares touch this one."""
    counts = [total(map(squares.has, CLASSIC.neighbours(at))) for at in range(CLASSIC.size)]
    return pick(square, counts)


def _refusals(before: Position, square: Value) -> dict[str, Value]:
    flags_differ = _among_neighbours(square, before.flagged) != pick(square, before.cells) & COUNT
    around = CLASSIC.only(square).neighbours()
    return {
        " cannot be chorded: the original rules have no chords.\n": before["rules"] == ORIGINAL,
        " is covered: a chord needs an open square.\n": not_(before.opened.has(square)),
        " does not have as many flags around it as its number says.\n": flags_differ,
        " has nothing left to reveal around it.\n": not_(around.meets(before.openable)),
    }


def _floods_the_neighbours(proof: Proof) -> None:
    """The routine itself changes nothing. It calls flood, for the neighbours alone."""
    before, square = any_game_in_play(proof), unknown_below(CLASSIC.size)
    around, allowed_calls = CLASSIC.only(square).neighbours(), []

    def flood(state: State) -> None:
        start = state.register(0)
        allowed_calls.append((state.guard.truth, around.has(start)))
        opened = before.read(state).with_marks(
            OPEN, (CLASSIC.any_set() | CLASSIC.only(start)) & before.openable
        )
        opened.with_words(squares_left=unknown(), state=unknown()).write(state)

    proof.replace("flood", flood)
    after, result = before.play(square, writes=())

    is_allowed = is_made(before, after, result, _refusals(before, square))
    for is_called, is_neighbour in allowed_calls:
        proof.claim("only neighbours are flooded", implies(is_called, is_allowed & is_neighbour))
    none_left = not_(around.meets(after.openable))
    proof.claim("each neighbour without a flag is opened", implies(is_allowed, none_left))


def _loses_only_by_a_wrong_flag(proof: Proof) -> None:
    """If a number has its flags, and yet a mine beside it has none, one of the flags is wrong."""
    mines, flagged = CLASSIC.any_set(), CLASSIC.any_set()
    for square in range(CLASSIC.size):
        around = CLASSIC.these(CLASSIC.neighbours(square))
        has_its_flags = _among_neighbours(square, flagged) == _among_neighbours(square, mines)
        is_wrong = implies(
            has_its_flags & around.meets(mines - flagged), around.meets(flagged - mines)
        )
        proof.claim("a chord loses only by a wrong flag", is_wrong)


def _floods_add_up(proof: Proof) -> None:
    """Some floods and then one more are together one flood, from all their squares."""
    before, any_region = any_game_in_play(proof, rules=MODERN), CLASSIC.any_set()
    earlier, last = CLASSIC.any_set(), unknown_below(CLASSIC.size)
    starts = earlier | CLASSIC.only(last)
    proof.assume(implies((starts & before.openable).meets(before.mines), has_wrong_flag(before)))
    between = with_any_opened(before)
    proof.assume(is_flooded(before, between, earlier, any_region))
    after = with_any_opened(between)

    proof.assume(is_flooded(between, after, CLASSIC.only(last), any_region))

    proof.claim_all(may_flood(between, last))
    proof.claim_all(is_flooded(before, after, starts, any_region))


@theorem("chord_square", each(_floods_the_neighbours, _loses_only_by_a_wrong_flag, _floods_add_up))
def chord(proof: Proof, step: Callable[[Proof], None]) -> None:
    """Around an open number with that many flags, the other covered squares are flooded.

    Any other chord is refused, and the original rules have none. The proof has three steps.
    """
    step(proof)


@chord.otherwise(each(*range(CLASSIC.size)))
def _chord_that_opens_squares_itself(proof: Proof, square: int) -> None:
    """All in one step, which takes minutes."""
    before, any_region = any_game_in_play(proof), CLASSIC.any_set()
    proof.assume(before.mines.has(square) | before.has_true_count(square))
    replace_flood(proof, before, any_region)
    after, result = before.play(square, WRITES)
    flooded = is_flooded(before, after, CLASSIC.only(square).neighbours(), any_region)
    proof.claim_all(flooded, when=is_made(before, after, result, _refusals(before, square)))
