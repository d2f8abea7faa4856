"""Cutting a line into pieces for highlighting."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armsweeper.assembler.tokens import tokens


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
