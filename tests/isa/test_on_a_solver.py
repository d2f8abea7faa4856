"""The same terms, with Bitwuzla's in place of integers."""

import os
import random

import pytest

from armsweeper.isa.decoding import PATTERNS, decode, find_pattern
from armsweeper.isa.float_decoding import FLOAT_PATTERNS
from armsweeper.isa.integers import Integers
from armsweeper.isa.registers import C, N, V, Z
from armsweeper.isa.semantics import meaning
from armsweeper.isa.terms import Evaluator
from isa_cases import load, random_state, random_words

bitwuzla = __import__("bitwuzla") if os.environ.get("CI") else pytest.importorskip("bitwuzla")
Kind = bitwuzla.Kind
PLAIN = {"lshr": Kind.BV_SHR} | {
    name: getattr(Kind, f"BV_{name.upper()}")
    for name in ("add", "sub", "mul", "and", "or", "xor", "shl", "ashr", "udiv", "sdiv")
}
TRUTHS = {"equal": Kind.EQUAL, "below": Kind.BV_ULT, "less": Kind.BV_SLT}


class Symbols:
    """Every register, and all that is loaded, is unknown."""

    def __init__(self):
        self.terms = bitwuzla.TermManager()
        self.word = self.terms.mk_bv_sort(32)
        self.registers, self.loads = {}, []
        options = bitwuzla.Options()
        options.set(bitwuzla.Option.PRODUCE_MODELS, True)
        self.solver = bitwuzla.Bitwuzla(self.terms, options)

    def constant(self, number):
        return self.terms.mk_bv_value(self.word, number)

    def register(self, number):
        return self.registers.setdefault(number, self.terms.mk_const(self.word))

    def load(self, address, size):
        self.loads.append((address, size, self.terms.mk_const(self.word)))
        return self.loads[-1][2]

    def apply(self, operator, *arguments):
        make, zero, arguments = self.terms.mk_term, self.constant(0), list(arguments)
        if operator in PLAIN:
            return make(PLAIN[operator], arguments)
        if operator in TRUTHS:
            return make(Kind.ITE, [make(TRUTHS[operator], arguments), self.constant(1), zero])
        if operator == "select":
            return make(Kind.ITE, [make(Kind.DISTINCT, [arguments[0], zero]), *arguments[1:]])
        extend = {"umulh": Kind.BV_ZERO_EXTEND, "smulh": Kind.BV_SIGN_EXTEND}[operator]
        product = make(Kind.BV_MUL, [make(extend, [each], [32]) for each in arguments])
        return make(Kind.BV_EXTRACT, [product], [63, 32])

    def assume(self, term, value):
        self.solver.assert_formula(self.terms.mk_term(Kind.EQUAL, [term, self.constant(value)]))

    def is_possible(self):
        return self.solver.check_sat() == bitwuzla.Result.SAT

    def value(self, term):
        assert self.is_possible()
        return int(self.solver.get_value(term).value(10))


def test_the_solver_and_integers_agree():
    rng = random.Random(1)
    words = [
        w for w in random_words(1, 12) if decode(w) and find_pattern(w)[0] not in FLOAT_PATTERNS
    ]
    assert len(words) > 4 * len(PATTERNS)
    for word in words:
        state, symbols, terms = random_state(rng), Symbols(), meaning(word)
        integers = Integers([state[number] for number in range(17)], load, state.get)
        outputs = [terms.condition, *terms.assignments.values()]
        outputs += [term for store in terms.stores for term in (store.address, store.value)]
        formulas = list(map(Evaluator(symbols), outputs))
        for number, unknown in symbols.registers.items():
            symbols.assume(unknown, integers.register(number))
        for address, size, unknown in symbols.loads:
            symbols.assume(unknown, load(symbols.value(address), size))
        expected = list(map(Evaluator(integers), outputs))
        assert list(map(symbols.value, formulas)) == expected, f"{word:08x}"


@pytest.mark.parametrize(
    ("branch", "relation", "always"),
    [(0x3A000000, "below", True), (0xBA000000, "less", True), (0xBA000000, "below", False)],
)
def test_the_solver_knows_what_a_branch_after_cmp_means_for_all_values(branch, relation, always):
    symbols = Symbols()
    value, compare = Evaluator(symbols), meaning(0xE1500001)  # cmp r0, r1
    symbols.registers |= {flag: value(compare.assignments[flag]) for flag in (N, Z, C, V)}
    taken = Evaluator(symbols)(meaning(branch).condition)
    holds = symbols.apply(relation, symbols.register(0), symbols.register(1))
    symbols.assume(symbols.apply("xor", taken, holds), 1)
    assert symbols.is_possible() != always
