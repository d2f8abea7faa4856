"""Random numbers, and laying the mines with them."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from armsweeper.game.board import COUNT, MINE
from armsweeper.isa.words import MASK
from armsweeper.verify.prove.induction import FIRST_TIME, ONE_ROUND, Loop
from armsweeper.verify.prove.logic import (
    Value,
    all_of,
    implies,
    is_below,
    not_,
    pick,
    select,
    unknown,
    unknown_below,
)
from armsweeper.verify.prove.position import (
    CLASSIC,
    MODERN,
    MOVE_DONE,
    ORIGINAL,
    Position,
    any_empty_board,
)
from armsweeper.verify.prove.proof import Facts, Proof
from armsweeper.verify.prove.squares import Shape, Squares
from armsweeper.verify.prove.state import State
from armsweeper.verify.prove.theorem import NotApplicableError, each, theorem
from armsweeper.verify.prove.theorems.board import LIST, is_counted
from armsweeper.verify.routine.invocation import Invocation

NO_SQUARE = MASK
_LONGEST_CLEARING = 9


def _with_any_seed(proof: Proof, **arguments: Value) -> tuple[State, Value, range]:
    """A state, the seed in it, and the seed's bytes."""
    state, seed, address = proof.new_state(), unknown(), proof.variables.address("seed")
    state.memory.store(address, 4, seed)
    proof.calls.append(
        lambda solver: Invocation(
            proof.routine,
            {name: solver.value(value) for name, value in arguments.items()},
            {"seed": solver.value(seed)},
        )
    )
    return state, seed, range(address, address + 4)


@theorem("random_word")
def random_words(proof: Proof) -> None:
    """The seed goes up by its step, and the result is the lowbias32 hash of that."""
    state, seed, seed_bytes = _with_any_seed(proof)

    state = proof.call(state, writes=[seed_bytes])

    word = counter = seed + 0x9E3779B9
    word = (word ^ word >> 16) * 0x7FEB352D
    word = (word ^ word >> 15) * 0x846CA68B
    proof.claim("the seed goes up by its step", state.memory.load(seed_bytes.start, 4) == counter)
    proof.claim("the result is the hash of the seed", state.register(0) == word ^ word >> 16)


@theorem("random_below")
def fair_draw(proof: Proof) -> None:
    """The result is the top bits of a random word. If those reach the limit, it draws again.

    So each number under the limit comes from as many words as any other.
    """
    limit, word = unknown(31), unknown()
    proof.assume(limit != 0)
    state, _, seed_bytes = _with_any_seed(proof, limit=limit)
    top_bits: Value = 0
    for bits in range(1, 32):
        top_bits = select(limit > 1 << bits - 1, word >> 32 - bits, top_bits)
    draws: list[State] = []

    def draw(state: State) -> Value:
        state.memory.forget(seed_bytes)
        draws.append(state.copy())
        return word

    def is_first_draw(state: State) -> bool:
        """A second draw must find everything as the first did. Then so will a third, and so on."""
        if not draws:
            return True
        again = {
            "it draws again only if the number is too large": top_bits >= limit,
            "each draw is like the first": _is_same_moment(proof, state, draws[0]),
        }
        proof.claim_all(again, when=state.guard.truth)
        return False

    proof.replace("random_word", draw, only_if=is_first_draw)
    state = proof.call(state, limit, writes=[seed_bytes])

    result = {
        "the result is under the limit": state.register(0) < limit,
        "the result is the top bits of the word": state.register(0) == top_bits,
    }
    proof.claim_all(result, when=state.guard.truth)


def _is_same_moment(proof: Proof, now: State, then: State) -> Value:
    """As far as the code after a call of random_word can tell."""
    numbers = (now.registers.keys() | then.registers.keys()) - proof.spoiled_by("random_word")
    registers = all_of(now.register(number) == then.register(number) for number in numbers)
    items = then.memory.items.items()
    memory = all_of(now.memory.load(at, size) == value for at, (size, value) in items)
    return int(now.can_merge(then)) & registers & memory


class Clearing:
    """The list of squares that must stay free, as scatter_mines is given it."""

    def __init__(self, board: Position, length: Value, entries: Sequence[Value]) -> None:
        self.length, self.entries, shape = length, list(entries), board.shape
        self.squares = shape.these([])
        board.proof.size(~self.squares)
        for place, entry in enumerate(entries):  # one at a time, so that the solver can count
            fewer, self.squares = (
                self.squares,
                self.squares | shape.only(entry).when(place < length),
            )
            board.proof.size(~self.squares, near=~fewer)
        pairs = combinations(range(len(entries)), 2)
        self.is_proper: Facts = {
            "the clearing is a short list of different squares": (length <= len(entries))
            & all_of(implies(at < length, entry < shape.size) for at, entry in enumerate(entries))
            & all_of(implies(b < length, entries[a] != entries[b]) for a, b in pairs),
            "the clearing leaves room for the mines": length + board["mines"] <= shape.size,
        }


def is_scattered(before: Position, after: Position, free: Squares) -> Facts:
    return {
        "there are exactly `mines` mines": before["mines"] == before.proof.size(after.mines),
        "no mine is in the clearing": not_(after.mines.meets(free)),
        "nothing else on the board changes": after.differs_only_in(before, MINE),
    }


def _start_scattering(proof: Proof, shape: Shape) -> tuple[Position, Clearing, State]:
    """Stop at the first instruction. A draw gives any number under its limit."""
    before, longest = any_empty_board(proof, shape), min(_LONGEST_CLEARING, shape.size)
    entries: list[Value] = [unknown() for _ in range(longest)]
    free = Clearing(before, unknown_below(longest + 1), entries)
    proof.assume(free.is_proper)
    state = before.start(count=free.length, list=entries)
    for place, entry in enumerate(entries):
        state.memory.store(LIST + 4 * place, 4, entry)

    def draw(state: State) -> Value:
        limit, number = state.register(0), unknown(31)
        is_proper = (limit != 0) & (limit < 1 << 31)
        proof.claim_all({"each draw has a limit of 1 or more": is_proper}, when=state.guard.truth)
        proof.assume(number < limit, when=is_proper)
        state.memory.forget(before.extent("seed")[0])
        state.notes |= {"draws": state.note("draws") + 1, "limit": limit, "number": number}
        return number

    proof.replace("random_below", draw)
    return before, free, state


@theorem("scatter_mines", each(FIRST_TIME, ONE_ROUND), has_one_answer=False)
def scatter(proof: Proof, case: str) -> None:
    """Exactly `mines` mines are laid, none in the clearing, and each by its own fair draw.

    A square gets a mine exactly when a draw under the number of squares still to come is less
    than the number of mines still wanted.
    """
    loop = Loop(proof, "scatter_next", "square", "room", "wanted")
    before, free, state = _start_scattering(proof, CLASSIC)

    def still_to_come(square: Value) -> Squares:
        return CLASSIC.from_index(square + 1) - free.squares

    def invariant(state: State, earlier: Position, earlier_square: Value) -> Facts:
        square, room, wanted = (loop.value(state, name) for name in ("square", "room", "wanted"))
        now, ahead = before.read(state), still_to_come(square)
        laid = proof.size(now.mines, near=earlier.mines)
        return {
            "`square` is on the board, or just before it": is_below(square + 1, CLASSIC.size + 1),
            "`room` counts the squares to come": room
            == proof.size(ahead, near=still_to_come(earlier_square)),
            "`wanted` counts the mines to come": (wanted <= room) & (laid + wanted == now["mines"]),
            "mines lie only on squares that were drawn for": not_(
                now.mines.meets(ahead | free.squares)
            ),
            "nothing else on the board changes": now.differs_only_in(before, MINE),
        }

    proof.enter(state, (free.length, LIST), before.extent("cells", "seed"))
    arrived, returned = loop.run(state)
    if arrived is None:
        raise NotApplicableError("`scatter_next` is never reached")
    earlier = before
    square: Value = NO_SQUARE
    if case == FIRST_TIME:
        at_start = (loop.value(arrived, "square") == square) & (arrived.note("draws") == 0)
        proof.claim_all({"it starts before the first square": at_start}, when=arrived.guard.truth)
    else:
        earlier, square = before.with_marks(MINE, CLASSIC.any_set()), unknown_below(65) - 1
        room, wanted = unknown_below(65), unknown_below(65)
        earlier, changing = earlier.with_words(seed=unknown()), before.extent("cells", "seed")
        state = loop.at_any_round(arrived, changing, square=square, room=room, wanted=wanted)
        proof.assume(invariant(earlier.write(state), earlier, square))
        arrived, returned = loop.run(state)
        if arrived:
            is_passed_over = free.squares.has(square + 1)
            is_lucky = not_(is_passed_over) & (arrived.note("number") < wanted)
            due = earlier.mines | CLASSIC.only(square + 1).when(is_lucky)
            fairly = {
                "each round takes the next square": loop.value(arrived, "square") == square + 1,
                "each square outside the clearing has one draw": arrived.note("draws")
                == not_(is_passed_over),
                "the draw is under `room`": is_passed_over | (arrived.note("limit") == room),
                "a mine is laid exactly when the draw is under `wanted`": due
                == before.read(arrived).mines,
            }
            proof.claim_all(fairly, when=arrived.guard.truth)
    if arrived:
        proof.claim_all(invariant(arrived, earlier, square), when=arrived.guard.truth)
    if returned:
        after = before.read(returned)
        done = {"no mine is laid outside the loop": after.mines == earlier.mines}
        proof.claim_all({**done, **is_scattered(before, after, free.squares)}, returned.guard.truth)


@scatter.otherwise(each(Shape(1, 2), Shape(2, 2)), "the number and the clearing, up to 2 by 2")
def _scatter_on_small_boards(proof: Proof, shape: Shape) -> None:
    before, free, state = _start_scattering(proof, shape)
    state = proof.call(state, free.length, LIST, writes=before.extent("cells", "seed"))
    proof.claim_all(is_scattered(before, before.read(state), free.squares))


def clearing_of(board: Position, first: Value) -> Squares:
    """The first square, and its neighbours too if the mines have room elsewhere."""
    shape = board.shape
    block_size = pick(first, [1 + len(shape.neighbours(index)) for index in range(shape.size)])
    has_room = block_size + board["mines"] <= shape.size
    return shape.only(first) | shape.only(first).neighbours().when(has_room)


def is_laid(before: Position, after: Position, first: Value) -> Facts:
    facts = {**is_scattered(before, after, clearing_of(before, first)), **is_counted(before, after)}
    facts["nothing else on the board changes"] = after.differs_only_in(before, MINE | COUNT)
    return facts


def with_any_counts(board: Position) -> Position:
    return board.with_cells([cell | unknown(4) for cell in board.cells]).with_words(mines_laid=1)


@theorem("lay_mines", each(MODERN, ORIGINAL))
def clearing(proof: Proof, rules: int) -> None:
    """The mines are scattered outside the first square and, if they fit, its neighbours.

    Then they are counted. The original rules have no first square.
    """
    before, first = any_empty_board(proof, rules=rules), unknown_below(CLASSIC.size)
    if rules == ORIGINAL:
        first = NO_SQUARE
        proof.assume(before.flagged.is_empty & (before["no_guess"] == 0))
    answer = select(before["no_guess"], unknown(), MOVE_DONE)  # only the solver can fail

    def scatter(state: State, no_guess: int) -> Value | None:
        now, address = before.read(state), state.register(1)
        places = (address + 4 * place for place in range(_LONGEST_CLEARING))
        free = Clearing(now, state.register(0), [proof.executor.load(state, a, 4) for a in places])
        is_the_clearing = free.squares == clearing_of(before, first)
        needs = {
            **free.is_proper,
            "the board is still empty": now.is_unchanged(before),
            "every square outside the clearing may get a mine": is_the_clearing,
            "the solver is asked exactly if `no_guess` is set": now["no_guess"] == no_guess,
            "the solver is told the first square": implies(no_guess, free.entries[0] == first),
        }
        mines = CLASSIC.any_set().when(answer == MOVE_DONE)
        after = now.with_marks(MINE, mines).with_words(seed=unknown())
        gives = is_scattered(now, after, free.squares).items()
        proof.rely_on(
            state, needs, {key: implies(answer == MOVE_DONE, fact) for key, fact in gives}
        )
        after.write(state)
        return answer if no_guess else None

    def count_mines(state: State) -> None:
        now = before.read(state)
        needs = {
            "the counts start at 0": now.differs_only_in(before, MINE),
            "the mines are counted once": now["mines_laid"] == 0,
            "the mines are laid before they are counted": now["mines"] == proof.size(now.mines),
        }
        after = with_any_counts(now)
        proof.rely_on(state, needs, is_counted(now, after))
        after.write(state)

    proof.replace("scatter_mines", partial(scatter, no_guess=0))
    proof.replace("scatter_solvably", partial(scatter, no_guess=1))  # it has no theorem
    proof.replace("count_mines", count_mines)
    after, result = before.play(first, writes=("cells", "seed", "mines_laid"))

    proof.claim("it returns MOVE_DONE, or why the solver failed", result == answer)
    proof.claim_all(is_laid(before, after, first), when=answer == MOVE_DONE)
    is_empty = after.with_words(seed=before["seed"]).is_unchanged(before)
    proof.claim("a failure leaves the board empty", (answer == MOVE_DONE) | is_empty)
