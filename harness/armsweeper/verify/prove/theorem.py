"""A theorem: its sentence, and the ways in which it may be proved."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Function = Callable[..., None]  # is given a Proof, and then the values of one case
Cases = Iterable[tuple[Any, ...]]


class Method(NamedTuple):
    function: Function
    cases: tuple[tuple[Any, ...], ...]
    bound: str | None = None  # if it covers only part of the theorem, which part


class NotApplicableError(Exception):
    """The routine is not written in the way that this method is for."""


class Theorem:
    """It has the function's name, and the first paragraph of its docstring is the sentence."""

    def __init__(self, routine: str, function: Function, cases: Cases) -> None:
        self.name, self.routine = function.__name__, routine
        self.sentence = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        self.methods = [Method(function, tuple(cases))]

    def otherwise(
        self, cases: Cases = ((),), bound: str | None = None
    ) -> Callable[[Function], None]:
        """Add a method, which is tried if those before it have not given a proof."""
        return lambda function: self.methods.append(Method(function, tuple(cases), bound))


def theorem(routine: str, cases: Cases = ((),)) -> Callable[[Function], Theorem]:
    return lambda function: Theorem(routine, function, cases)


def each(*values: object) -> Cases:
    return [(value,) for value in values]
