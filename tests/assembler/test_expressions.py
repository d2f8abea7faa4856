"""The expression parser that both dialects and the debugger use."""

from armsweeper.assembler.expressions import Binary, Grammar, Unary, parse, parse_prefix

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
