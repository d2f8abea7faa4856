"""The parts that other dialects and the debugger build on."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armsweeper.assembler.encoder import PlainInstruction, encode, encode_all
from armsweeper.assembler.errors import LineError
from armsweeper.assembler.expressions import Binary, Grammar, Unary, parse, parse_prefix
from armsweeper.assembler.forms import lower
from armsweeper.assembler.mnemonics import find_mnemonic
from armsweeper.assembler.operands import Immediate, Register, Target
from armsweeper.assembler.tokens import tokens

WORDY = Grammar(
    levels=[["shl"], ["*"], ["+"]],
    unary=["*"],
    atom=r"\w+",
    read_atom=lambda text: int(text) if text.isdigit() else text,
)


def test_a_grammar_decides_the_tree():
    expected = Binary("+", Binary("*", Unary("*", "p"), Binary("shl", 2, "shlx")), 3)
    assert parse("*p * 2 SHL shlx + 3", WORDY) == expected


def test_a_prefix_ends_where_the_expression_does():
    assert parse_prefix("x (1 + 2) if y", WORDY, 1) == (Binary("+", 1, 2), 9)


def test_one_numeric_instruction():
    assert encode(lower(find_mnemonic("MOVEQS"), [Register(0), Immediate(10)])).hex() == "0a00b003"
    assert encode(lower(find_mnemonic("b"), [Target(0)])).hex() == "feffffea"


@pytest.mark.parametrize("text", [".text", ", nop", "x::", 'mov "', "mov r0, #10", "add r0, r1,"])
def test_text_that_harms_keystone_never_reaches_it(text):
    with pytest.raises(LineError):
        encode(PlainInstruction(text))


def test_a_refused_instruction_does_not_spoil_its_batch():
    good, bad = PlainInstruction("bx r14"), PlainInstruction("ldr r0, [r0], #0x4")
    assert encode_all([bad, good]) == {good: bytes.fromhex("1eff2fe1")}


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("top: add r0, n, #4 @ r1", "label mnemonic register register number comment"),
        ('.ascii "@"; nop /* a */ // b', "directive string mnemonic comment comment"),
        ("n .req r4", "label directive register"),
        ("1: ldr s0, =top", "label mnemonic register"),
    ],
)
def test_token_kinds(line, kinds):
    assert [kind for kind, _ in tokens(line, {"n"}) if kind != "other"] == kinds.split()


@given(st.text("ab1 :;@#'\"\\/*.\n"))
def test_tokens_join_up_to_the_line(line):
    assert "".join(text for _, text in tokens(line)) == line
