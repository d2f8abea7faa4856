"""Opening a region of zeros."""

from collections.abc import Iterator
from itertools import combinations

from armsweeper.game.board import OPEN, PLAYING, WON
from armsweeper.verify.blame.code import code_of
from armsweeper.verify.prove.induction import FIRST_TIME, ONE_ROUND, Loop
from armsweeper.verify.prove.logic import (
    Value,
    all_of,
    any_of,
    implies,
    not_,
    pick,
    unknown,
    unknown_below,
)
from armsweeper.verify.prove.position import CLASSIC, MODERN, Position, any_position
from armsweeper.verify.prove.proof import Facts, Proof
from armsweeper.verify.prove.squares import Shape, Squares
from armsweeper.verify.prove.state import State
from armsweeper.verify.prove.theorem import NotApplicableError, each, theorem

WRITES = ("cells", "squares_left", "state")
_LONGEST_LIST = 8


def is_closed(board: Position, region: Squares) -> Value:
    """Whether every zero of the region has in it all the neighbours that can be opened."""
    return (region & board.zeros & board.openable).neighbours() & board.openable <= region


def only_opens(before: Position, after: Position) -> Facts:
    return {
        "nothing changes but that squares are opened": after.differs_only_in(before, OPEN)
        & (before.opened <= after.opened),
        "no flagged square is opened": not_(after.opened.meets(after.flagged)),
    }


def is_flooded(before: Position, after: Position, starts: Squares, any_region: Squares) -> Facts:
    """The new squares are the smallest closed region that has the starting squares.

    That is: they are such a region, and they lie inside any other.
    """
    new, starts = after.opened - before.opened, starts & before.openable
    is_other = is_closed(before, any_region) & (starts <= any_region)
    return {
        **only_opens(before, after),
        "the chosen squares are opened": starts <= new,
        "each new zero has its neighbours opened": is_closed(before, new),
        "no other square is opened": implies(is_other, new <= any_region),
        "a mine is opened only if it was chosen": new & before.mines <= starts,
        **after.keeps_score(before),
    }


def has_wrong_flag(board: Position) -> Value:
    return board.flagged.meets(~board.mines)


def may_flood(board: Position, start: Value) -> Facts:
    """A chord goes on after its game has ended. It can lose only through a wrong flag."""
    has_nothing_to_do = (board["state"] == WON) & not_(board.openable.has(start))
    return {
        "flood is given a square of the board": start < board.shape.size,
        "flood is used only under the modern rules": board["rules"] == MODERN,
        "flood is used only once the mines are laid": board["mines_laid"] == 1,
        "flood cannot turn a loss into a win": (board["state"] == PLAYING)
        | has_wrong_flag(board)
        | has_nothing_to_do,
    }


def with_any_opened(board: Position) -> Position:
    return board.with_marks(OPEN, board.shape.any_set() & board.openable).with_score()


def replace_flood(
    proof: Proof, valid: Position, any_region: Squares, *, inner: bool = False
) -> None:
    """`valid` is a position from which the caller has come by opening squares."""

    def flood(state: State) -> None:
        now, start = valid.read(state), state.register(0)
        needs = {**only_opens(valid, now), **now.keeps_score(valid), **may_flood(now, start)}
        if inner:
            needs["it opens a square before it calls itself"] = not_(now.opened == valid.opened)
        after = with_any_opened(now)
        proof.rely_on(state, needs, is_flooded(now, after, now.shape.only(start), any_region))
        after.write(state)

    proof.replace("flood", flood)


class _Work:
    """What flood has still to do, when it is at `flood_next_square`."""

    def __init__(self, proof: Proof, loop: Loop, state: State) -> None:
        load, pending = state.memory.load, proof.variables.address("pending")
        self.listed, self.pending_bytes = loop.value(state, "listed"), loop.value(state, "waiting")
        self.pending_bytes -= pending
        self.waiting = self.pending_bytes >> 1
        self.pending = [load(pending + 2 * place, 2) for place in range(CLASSIC.size)]
        self.list = [load(state.sp + 4 * place, 4) for place in range(_LONGEST_LIST)]
        self.squares = CLASSIC.these([])
        for place, entry in enumerate(self.list):
            self.squares |= CLASSIC.only(entry).when(place < self.listed)

    @property
    def is_proper(self) -> Value:
        entries = enumerate(self.list)
        on_board = all_of(implies(at < self.listed, entry < CLASSIC.size) for at, entry in entries)
        return on_board & (self.listed <= _LONGEST_LIST) & (self.pending_bytes & 1 == 0)

    def is_pending(self, square: Value) -> Value:
        return any_of((at < self.waiting) & (e == square) for at, e in enumerate(self.pending))


@theorem("flood", each(FIRST_TIME, ONE_ROUND))
def flood(proof: Proof, case: str) -> None:
    """The square is opened, and so is each unflagged neighbour of a new zero, and nothing else.

    An open mine loses, and otherwise the last safe square wins.
    """
    loop = Loop(proof, "flood_next_square", "listed", "waiting", "square")
    before, start = any_position(proof, rules=MODERN), unknown_below(CLASSIC.size)
    proof.assume(may_flood(before, start))
    starts, region = CLASSIC.only(start), CLASSIC.any_set()
    region_holds = is_closed(before, region) & (starts & before.openable <= region)
    # What is proved of one square and one place, which may be any, is proved of them all.
    any_square, any_place = unknown_below(CLASSIC.size), unknown_below(CLASSIC.size)

    def invariant(state: State, earlier: Position, place: Value, square: Value) -> Facts:
        now, work = before.read(state), _Work(proof, loop, state)
        new, around = now.opened - before.opened, CLASSIC.only(square).neighbours()
        new_zeros, to_open = new & now.zeros, work.squares & now.openable
        has_mine = (now.opened | to_open).meets(now.mines)
        is_last = (work.waiting == 0) & (work.listed == not_(now.opened.meets(now.mines)))
        return {
            **only_opens(before, now),
            **now.keeps_score(earlier),
            "the list has up to 8 squares of the board": work.is_proper,
            "`pending` has room": (work.waiting <= CLASSIC.size)
            & (work.waiting + now["squares_left"] <= CLASSIC.size),
            "the first square is open, flagged or listed": starts & now.openable <= work.squares,
            "new and listed squares are in the region": implies(
                region_holds, new | to_open <= region
            ),
            "only the first square can be a mine": (new | to_open) & now.mines <= starts,
            "each pending square is a new zero": implies(
                place < work.waiting, new_zeros.has(pick(place, work.pending))
            ),
            "each new zero is pending, or has its neighbours open, flagged or listed": implies(
                new_zeros.has(square), work.is_pending(square) | (around & now.openable <= to_open)
            ),
            "a mine is the last square to be opened, unless a flag is wrong": implies(
                has_mine, is_last | has_wrong_flag(now)
            ),
        }

    state = before.start(square=start)
    proof.enter(state, [start], before.extent(*WRITES))
    arrived, returned = loop.run(state)
    if arrived is None:
        raise NotApplicableError("`flood_next_square` is never reached")
    earlier = before
    if case == ONE_ROUND:
        earlier = with_any_opened(before)
        state = earlier.write(_any_round(proof, loop, before, arrived))
        work = _Work(proof, loop, state)
        for place in (any_place, work.waiting - 1):
            proof.assume(invariant(state, earlier, place, any_square))
        arrived, returned = loop.run(state)
        if arrived:
            less = _has_less_to_do(before.read(arrived), _Work(proof, loop, arrived), earlier, work)
            proof.claim_all({"each round leaves less to do": less}, when=arrived.guard.truth)
    if arrived:
        proof.claim_all(invariant(arrived, earlier, any_place, any_square), arrived.guard.truth)
    if returned:
        after = before.read(returned)
        facts = dict(is_flooded(before, after, starts, region))
        zero = CLASSIC.only(any_square) & after.opened - before.opened & before.zeros
        facts["each new zero has its neighbours opened"] = not_(
            zero.neighbours().meets(after.openable)
        )
        proof.claim_all(facts, when=returned.guard.truth)


def _any_round(proof: Proof, loop: Loop, before: Position, first: State) -> State:
    pending, frame = proof.variables.address("pending"), first.sp
    changing = [*before.extent(*WRITES), range(frame, frame + 4 * _LONGEST_LIST)]
    listed, waiting = unknown_below(_LONGEST_LIST + 1), unknown_below(CLASSIC.size + 1)
    state = loop.at_any_round(first, changing, listed=listed, waiting=pending + 2 * waiting)
    for place in range(_LONGEST_LIST):
        state.memory.store(frame + 4 * place, 4, unknown())
    for place in range(CLASSIC.size):
        state.memory.store(pending + 2 * place, 2, unknown(16))
    return state


def _has_less_to_do(now: Position, work: _Work, earlier: Position, earlier_work: _Work) -> Value:
    """Fewer squares are left, or as many and fewer are pending, or else fewer are listed."""

    def amount(position: Position, work: _Work) -> Value:
        return position["squares_left"] << 16 | work.waiting << 8 | work.listed

    return amount(now, work) < amount(earlier, earlier_work)


@flood.otherwise()
def _flood_that_calls_itself(proof: Proof) -> None:
    """The theorem is assumed of the inner calls, which have fewer squares to open."""
    entry, routines = proof.variables.address("flood"), proof.image.routines
    callers = (at for at, target in code_of(proof.image).calls.items() if target == entry)
    if routines.at(entry) not in map(routines.at, callers):
        raise NotApplicableError
    before, start = any_position(proof, rules=MODERN), unknown_below(CLASSIC.size)
    proof.assume(may_flood(before, start))
    region = CLASSIC.any_set()
    replace_flood(proof, before, region, inner=True)
    after, _ = before.play(start, WRITES)
    proof.claim_all(is_flooded(before, after, CLASSIC.only(start), region))


def _regions(shape: Shape, most_zeros: int) -> Iterator[tuple[Shape, int, tuple[int, ...]]]:
    """Each first square, with each set of zeros that a flood from it could open."""
    for count in range(most_zeros + 1):
        for zeros in combinations(range(shape.size), count):
            reached = list(zeros[:1])
            for zero in reached:
                reached += [n for n in shape.neighbours(zero) if n in zeros and n not in reached]
            if len(reached) == count:
                yield from ((shape, start, zeros) for start in zeros or range(shape.size))


@flood.otherwise(
    [*_regions(Shape(1, 3), 3), *_regions(Shape(2, 3), 6), *_regions(CLASSIC, 1)],
    "all of 1 by 3 and 2 by 3, and on 8 by 8 each flood that opens at most one zero",
)
def _flood_to_a_bound(proof: Proof, shape: Shape, start: int, zeros: tuple[int, ...]) -> None:
    """Once the zeros are chosen, any flood takes much the same path, whatever else is there."""
    before = any_position(proof, shape, known=dict.fromkeys(zeros, 0), rules=MODERN)
    proof.assume(may_flood(before, start))
    due = (shape.only(start) | shape.these(zeros).neighbours()) & before.openable
    proof.assume(due & before.zeros == shape.these(zeros))
    proof.executor.is_choosy = True
    after, _ = before.play(start, WRITES)
    covered = before.safe_and_covered
    for index in sorted({start}.union(*map(shape.neighbours, zeros))):
        more, covered = covered, covered - (due & shape.only(index))
        proof.size(covered, near=more)  # one at a time, so that the solver can count
    proof.claim_all({**only_opens(before, after), **after.keeps_score(before)})
    proof.claim("exactly the region is opened", after.opened == before.opened | due)
