"""`TARGET = EXPR` and its kin, which `set` and `print` both take."""

import re

from armsweeper.debugger.expressions import Value
from armsweeper.debugger.session import Session

_ASSIGNMENT = re.compile(r"(.*?)(<<|>>|[-+*/%&|^]|(?<![=!<>']))=(?!=)(.*)", re.DOTALL)


def assign(session: Session, text: str) -> Value | None:
    """The value that was stored, or None if the text is no assignment."""
    match = _ASSIGNMENT.fullmatch(text)
    if match is None:
        return None
    target, sign, value = match.groups()
    compiled = session.compile(target)
    number = session.evaluate(f"({target}) {sign} ({value})" if sign else value).number
    session.assign(compiled, number)
    return Value(compiled.type.wrap(number), compiled.type)
