"""Each lesson's verdicts, and the game that the solutions make."""

import re

import pytest

from armsweeper.course.checking import check
from armsweeper.course.curriculum import LESSONS, TOGGLE_MARK, lesson_named
from armsweeper.course.linking import game_with
from armsweeper.game import reference
from armsweeper.machine import Machine
from armsweeper.verify.difftest.campaign import Plan, run_plan
from course_answers import ADVICE, MISTAKES, edited, second_solution

ASSEMBLY = [lesson for lesson in LESSONS if not lesson.is_python]
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)


def verdict_on(name, text):
    lesson = lesson_named(name)
    return check(lesson, (lesson.file, text.encode()))


def told(name, text):
    verdict = verdict_on(name, text)
    assert not verdict.passed
    return "\n".join(verdict.lines)


@pytest.mark.slow
@every_lesson
def test_it_fails_as_it_starts_and_passes_with_a_second_solution(lesson):
    """Our own solutions are tested through the command, in test_learn.py."""
    assert "Line" not in told(lesson.name, lesson.start)
    second = second_solution(lesson.name)
    assert second != lesson.solution
    verdict = verdict_on(lesson.name, second)
    assert verdict.passed, verdict.lines


@pytest.mark.slow
@every_lesson
def test_its_likeliest_mistakes_get_true_advice(lesson):
    for mistake, advice in zip(MISTAKES[lesson.name], ADVICE[lesson.name], strict=True):
        assert advice in told(lesson.name, edited(lesson.name, *mistake))


def as_careless_as_allowed(lesson):
    """Our solution, in a wrapper that spoils each register that its header lets it change."""
    if lesson.name in ("exit_with", "toggle_mark"):
        return lesson.solution
    spoiled = ["r2", "r3", "r12"] + ["r1"] * (lesson.name != "divide")
    spoiled += ["r0"] * ("out:" not in lesson.solution)
    lines = ["push {r4, lr}", "bl inner", *(f"mvn {name}, #77" for name in spoiled), "pop {r4, pc}"]
    label = f"\n{lesson.name}:\n"
    return lesson.solution.replace(label, label + "\n".join([*lines, "inner:\n"]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text_of", "level"),
    [
        (lambda lesson: lesson.solution, None),
        (lambda lesson: second_solution(lesson.name), "beginner"),
        (as_careless_as_allowed, "beginner"),
    ],
    ids=["ours", "second", "careless"],
)
def test_the_game_from_all_the_solutions_passes_difftest(text_of, level, tmp_path):
    image = game_with({lesson: (lesson.file, text_of(lesson).encode()) for lesson in ASSEMBLY})
    rules = tmp_path / "reference.py"
    with open(reference.__file__, encoding="utf-8") as original:
        rules.write_text(original.read() + text_of_rule(text_of), "utf-8")
    plan = Plan(image, str(rules), games=60, level=level)
    tally = run_plan(plan, 1, lambda *_: None)
    assert tally.mismatch is None
    assert tally.games == 60


def text_of_rule(text_of):
    rule = lesson_named("mark_rule")
    return rule.solution if text_of is as_careless_as_allowed else text_of(rule)


def test_a_game_runs_every_lessons_routine():
    image = game_with({TOGGLE_MARK: ("marks.s", TOGGLE_MARK.solution.encode())})
    machine, reached = Machine(image, ["rows=9", "cols=10", "seed=1"]), set()
    machine.streams.feed(b"mark a1\ne5\ne5\nflag i10\nflag a1\n")
    machine.streams.feed(b"".join(b"chord e%d\n" % column for column in range(1, 11)) + b"quit\n")
    machine.probes.instructions(reached.add)
    machine.run()
    assert [each.name for each in ASSEMBLY if image.labels[each.name] not in reached] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("row_letter", ("bx lr", "mov r4, r0; bx lr"), "for now, use only r0, r1, r2, r3 and r12"),
        ("row_letter", ("add r0, r0, #65; bx lr", ""), "no instruction under the label"),
        ("toggle_mark", ("ldr r1, =marks", "mov r1, #0"), "it stopped here\n    ldrb r2, [r1, r0]"),
        ("toggle_mark", ("ldr r1, =marks", "b toggle_mark"), "it is still running"),
    ],
)
def test_other_mistakes(name, edit, message):
    assert message in told(name, edited(name, *edit))


def test_advice_keeps_to_what_has_been_taught():
    advice = told("tens_digit", edited("tens_digit", "bx lr; no_tens:", "no_tens:"))
    assert "with `bx lr` after this line" in advice and "moveq" not in advice


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("divide", ("b again", "b nowhere"), r"Line \d+: `nowhere` is not defined\n"),
        ("divide", (".global divide", ""), "keep the lines `.global divide` and `divide:`"),
        ("row_letter", ("r0, #65", "row, #65"), "only the Python has `row`: here it arrives in r0"),
        ("mark_rule", ("self.opened", "input()"), r"Line 10: EOFError"),
        ("mark_rule", ("self.opened", "self.open"), r"Line 10: AttributeError"),
        ("mark_rule", ("def mark(", "def mark["), r"Line 9: SyntaxError"),
    ],
)
def test_an_error_is_told_in_the_students_own_file(name, edit, message):
    assert re.search(message, told(name, edited(name, *edit)))
