"""`boardSquareInput`. It may echo or not, and drop a bad line at once or at Enter."""

from collections.abc import Iterator
from itertools import takewhile

from armsweeper.isa.words import signed
from armsweeper.machine import Stop
from armsweeper.verify.blame.culprit import Blame
from armsweeper.verify.blame.failing_run import WrongRegister
from armsweeper.verify.coursework import contract
from armsweeper.verify.coursework.caller import SPARE_TEXT
from armsweeper.verify.coursework.contract import SQUARES, square_name
from armsweeper.verify.coursework.trial import CourseworkTrial
from armsweeper.verify.routine.call import Case, Outcome
from armsweeper.verify.routine.trial import Fault

# A routine that starts afresh after a bad key would rightly take `ZA1`, but none of these.
BAD_LINES = (
    *("A12", "H88", "A1A", "b2c", "AA1", "A123456789"),
    *("I1", "i1", "A9", "A0", "h9", "a0", "@1", "`1", "[1", "Z5", "z5", "Q1", "!1", "A:", "A/"),
    *("11", "AA", "1A", "Aq", "A", "1", "", "??", "hello"),
)
_GOOD_SQUARE = 20  # typed after each
_GOOD_LINE = f"{square_name(_GOOD_SQUARE)}\n"
_SPARE_PROMPT = int.from_bytes(b"Go: ", "little")
_RETRIES = 3


def _quoted(keys: bytes) -> str:
    lines = keys.decode().removesuffix("\n").split("\n")
    return ", then ".join(f"`{line}`" if line else "an empty line" for line in lines)


class InputTrial(CourseworkTrial):
    routine = contract.INPUT

    def case(self, typed: str, answer: int | None = None) -> Case:
        keys = typed.encode()
        case = Case(f"type {_quoted(keys)}", keys=keys, answer=answer)
        prompts = self.program.data_labels("prompt")
        if self.caller.is_reached(self.routine):
            prompts.insert(0, self.caller.arrival(self.routine).registers[0])
        if prompts:
            return case._replace(arguments=(prompts[0],))
        return case._replace(arguments=(SPARE_TEXT,), memory={SPARE_TEXT: (_SPARE_PROMPT,)})

    def cases(self) -> Iterator[Case]:
        for spelling in (str.upper, str.lower):
            for square in range(SQUARES):
                yield self.case(f"{spelling(square_name(square))}\n", square)
        if self.fault_in(self.case(_GOOD_LINE, _GOOD_SQUARE)) is None:
            yield from map(self._after_bad_line, BAD_LINES)

    def _after_bad_line(self, line: str) -> Case:
        case = self.case(f"{line}\n{_GOOD_LINE}", _GOOD_SQUARE)
        fault = self.fault_in(case)
        if fault is None or fault.kind != "no-recovery":
            return case
        shortened = self.case(self._typed_until_prompted(case, line), _GOOD_SQUARE)
        return case if self.fault_in(shortened) else shortened

    def _typed_until_prompted(self, case: Case, bad_line: str) -> str:
        """The keys of a player who stops typing a line as soon as a new prompt appears.

        A routine that always reads three keys works only for such a player.
        """
        self.callee.prepare(case._replace(keys=b""))
        self.runner.run()
        typed = ""
        for line in (f"{bad_line}\n", *[_GOOD_LINE] * _RETRIES):
            for key in line:
                typed += key
                self.runner.type(key.encode())
                if self.runner.run() is not Stop.WAITING:
                    return typed
                if len(b"".join(self.runner.output.replace(b"\b", b"").split())) > 1:
                    break
        return typed

    def judge(self, case: Case, outcome: Outcome) -> Fault | None:
        assert case.answer is not None
        result, first = outcome.registers[0], case.keys.decode().partition("\n")[0]
        taken = square_name(result) if result < SQUARES else f"square {signed(result)}"
        if len(case.keys) > len(_GOOD_LINE) <= outcome.unread:
            message = f"{_quoted(first.encode())} is taken as {taken}; it should ask again"
            is_long = len(first) > 2 and first[:2].upper() in map(square_name, range(SQUARES))
            return Fault("long-line-accepted" if is_long else "bad-line-accepted", message)
        if result == case.answer:
            return None
        if len(case.keys) > len(_GOOD_LINE):
            return Fault("no-recovery", f"after a bad line, `{_GOOD_LINE[:2]}` is taken as {taken}")
        message = f"`{first}` gives {signed(result)}, not {case.answer}"
        if self._takes_capitals(case):
            return Fault("lower-case-refused", f"lower case is not understood: {message}")
        return Fault("wrong-index", message, wrong=WrongRegister(0))

    def judge_unfinished(self, case: Case, outcome: Outcome) -> Fault | None:
        if outcome.stop is not Stop.WAITING:
            return super().judge_unfinished(case, outcome)
        if len(case.keys) > len(_GOOD_LINE):
            return Fault("no-recovery", f"after a bad line, `{_GOOD_LINE[:2]}` is refused")
        if self._takes_capitals(case):
            return Fault("lower-case-refused", f"lower case is refused: {_quoted(case.keys)}")
        return Fault("square-refused", f"{_quoted(case.keys)} is refused")

    def _takes_capitals(self, case: Case) -> bool:
        return case.keys.islower() and not self.fault_in(case._replace(keys=case.keys.upper()))

    def is_symptom(self, fault: Fault) -> bool:
        accepts = self.has_failed("bad-line-accepted", "long-line-accepted")
        return fault.kind == "no-recovery" and accepts

    def locate(self, case: Case, fault: Fault) -> Blame:
        if fault.kind != "long-line-accepted" and (found := self.find_blame(case, fault)):
            is_result = fault.kind == "wrong-index" and not found.is_cause
            return found._replace(advice="the result is made here") if is_result else found
        addresses = self.run_of(case).addresses()
        if fault.kind in ("lower-case-refused", "square-refused"):
            good = case.keys.upper() if case.keys.islower() else _GOOD_LINE.encode()
            pairs = zip(addresses, self.run_of(case._replace(keys=good)).addresses(), strict=False)
            shared = [at for at, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
            if decision := self.code.last_comparison(shared):
                return Blame(decision, "this test sends it the wrong way")
        reads = [at for at in addresses if at in self.program.key_reads]
        if not reads:
            return Blame(self.entry)
        if fault.kind == "long-line-accepted":
            return Blame(reads[min(2, len(reads) - 1)], "the key after the digit must be Enter")
        letter_is_good = len(reads) > 1 and case.keys[:1].upper() in b"ABCDEFGH"
        return Blame(reads[letter_is_good], "the key is read here")
