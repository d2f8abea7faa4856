"""Blame's finding, for a beginner: one cause, in instructions that the course has taught."""

import re
from collections.abc import Iterator

from armsweeper.course.curriculum import Lesson
from armsweeper.course.verdict import told
from armsweeper.program.image import Image
from armsweeper.verify.blame.body import Liveness, bodies_of
from armsweeper.verify.blame.culprit import Blame
from armsweeper.verify.routine.trial import Failure

_REPAIR = re.compile(r"\bwith `([a-z]+)|\bwithout this line")
_LEFTOVER = "0x5a5a"  # how the numbers begin with which a test fills the unused registers
_MOST_NAMES = 4


def cause_of(failure: Failure, lesson: Lesson, image: Image, path: str) -> list[str]:
    if failure.fault.kind == "exit" and "but should end" in failure.fault.message:
        return ["Only Linux can end the program. Ask it with `svc #0`, before any `bx lr`."]
    blame = failure.blame
    if failure.fault.kind == "registers" and not lesson.has_taught("push"):
        return _at(image, path, blame.address, "for now, use only r0, r1, r2, r3 and r12")
    if blame.is_cause:
        return _cause(blame, lesson, image, path)
    lines = _at(image, path, blame.address, "it shows here, but the cause may be on another line")
    lines.append("`d` opens the debugger on this call, and `h` gives a hint.")
    return [*_signs(failure, lesson, image, path), *lines]


def _signs(failure: Failure, lesson: Lesson, image: Image, path: str) -> Iterator[str]:
    """Where blame has found no cause: how the code plainly differs from the page's Python."""
    names_in_python = list(dict.fromkeys(re.findall(r"\w+", lesson.python.partition("\n")[2])))
    entry = image.labels[lesson.name]
    body = bodies_of(image, [entry], entry)[entry]
    for register, name in enumerate(lesson.parameters):
        if name in names_in_python and register not in body.liveness.before[entry]:
            yield f"`{name}` arrives in r{register}, but your code overwrites or ignores it."
    if _LEFTOVER in failure.fault.message:
        needed = Liveness(body.words, entry, calls_read=False).before[entry]
        for register in sorted(needed & set(failure.case.unset))[:1]:
            yield f"r{register} can be read before it is set. A register does not start at 0."
    unused = _unused_globals(image, path) - set(lesson.parameters)
    if names := [f"`{name}`" for name in names_in_python if name in unused][:_MOST_NAMES]:
        yield f"The Python uses {', '.join(names)}, and your code does not."


def _cause(blame: Blame, lesson: Lesson, image: Image, path: str) -> list[str]:
    """Of several repairs that pass, the later ones often pass by luck, so only one is told."""
    at = blame.address if blame.advice_at is None else blame.advice_at
    remarks = [(at, blame.advice or "look at this line"), *blame.notes]
    if not _REPAIR.search(blame.advice):
        checks = (each for each in remarks if not _REPAIR.search(each[1]))
        return [line for address, text in checks for line in _at(image, path, address, text)]
    for address, text in remarks:
        repair = _REPAIR.search(text)
        if repair and (repair[1] is None or lesson.has_taught(repair[1])):
            return _at(image, path, address, text.replace("they also pass", "all cases pass"))
    return _at(image, path, at, "one small change at this line makes all the cases pass")


def _at(image: Image, path: str, address: int, message: str) -> list[str]:
    diagnostic = image.diagnostic(address, message)
    return told(diagnostic._replace(notes=()), path)


def _unused_globals(image: Image, path: str) -> set[str]:
    lines = (line.partition("@")[0] for line in image.sources[path] if ".global" not in line)
    used = set(re.findall(r"\b\w+\b(?!:)", "\n".join(lines)))
    return {symbol.name for symbol in image.declared if symbol.is_global} - used
