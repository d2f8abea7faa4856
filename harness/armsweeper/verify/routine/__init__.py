"""Testing one routine: a case goes in, an outcome comes out, and Python says what was right.

    def judge(case: Case, outcome: Outcome) -> Fault | None:
        if outcome.registers[0] != case.answer:
            return Fault("wrong-number", "it returns the wrong sum", wrong=WrongRegister(0))
        return None

    failures = check_routine(image, "add", [Case("1 + 2", (1, 2), answer=3)], judge)

A test that knows more about its routine can be a subclass of `Trial`.
"""
