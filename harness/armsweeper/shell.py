"""Commands that we print for the user to paste."""

import shlex

from armsweeper.diagnostics import printable


def shell_line(*words: str) -> str:
    return printable(shlex.join(words))


def not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
