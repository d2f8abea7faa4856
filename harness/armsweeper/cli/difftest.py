"""Play the ARM game against the reference engine, and compare the two after every move.

The first mismatch is shrunk, traced to an instruction, and saved for the debugger.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from armsweeper.cli.options import add_asm_option, load_game, number, seed_number
from armsweeper.cli.watch import watch
from armsweeper.debugger.disassembly import instruction_text
from armsweeper.diagnostics import InputError, printable
from armsweeper.files import write_output
from armsweeper.game.settings import LEVELS
from armsweeper.game.source import game_image, main_file
from armsweeper.shell import shell_line
from armsweeper.ui.progress import progress_bar
from armsweeper.verify.blame.mutator import Mutant
from armsweeper.verify.difftest import mutation, report
from armsweeper.verify.difftest.campaign import Plan, Tally, run_plan
from armsweeper.verify.difftest.case import Mismatch
from armsweeper.verify.difftest.coverage import Measured, line_of
from armsweeper.verify.difftest.references import blaming, edited_reference_in, load_reference
from armsweeper.verify.difftest.scope import Omissions, uses_solver
from armsweeper.verify.difftest.verdict import judge
from armsweeper.verify.report import counted
from armsweeper.verify.routine.invocation import why_not_callable
from armsweeper.verify.workers import cores

if TYPE_CHECKING:  # it brings in Hypothesis, which a run that passes can do without
    from armsweeper.verify.difftest.routines.tester import CallFailure, RoutineResult

EXAMPLE = """\
armsweeper difftest
armsweeper difftest --asm mygame --reference mygame/reference.py
armsweeper difftest --asm mygame --routine count_mines --watch
armsweeper difftest --coverage lcov.info --mutate"""
JSON_VERSION = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add, games = parser.add_argument, Plan._field_defaults["games"]
    add("--games", type=number(0, 10**9), default=games, metavar="N", help=f"default: {games}")
    add("--seed", type=seed_number, default=0, metavar="N", help="picks the games (default: 0)")
    add("--level", choices=LEVELS, metavar="NAME", help="only random games, all of this level")
    add(
        "--routine",
        action="append",
        default=[],
        metavar="NAME",
        help="test only this routine, against its contract (may be repeated)",
    )
    add("--watch", action="store_true", help="run again whenever a source file is saved")
    add("--long", action="store_true", help="try every layout and first move up to 4x4")
    add("--jobs", type=number(1, 256), metavar="N", help="processes (default: one for each core)")
    add_asm_option(parser)
    add("--reference", metavar="FILE", help="an edited copy of the reference engine")
    add("--no-solver", action="store_true", help="leave out hints and no-guess boards")
    add(
        "--min-side",
        type=number(1, 8),
        default=1,
        metavar="N",
        help="leave out boards with fewer than N rows or columns",
    )
    add("--out", default="difftest-failures", metavar="DIR", help="where to save a failure")
    add("--coverage", metavar="FILE", help="report coverage by routine, and write it as LCOV")
    add("--mutate", action="store_true", help="count the one-instruction faults that are caught")
    add("--json", action="store_true", help="print one JSON object instead")


def run(options: argparse.Namespace) -> int:
    if options.routine:
        for name in ("level", "long", "coverage", "mutate"):
            if getattr(options, name):
                raise InputError(f"--{name} is for whole games, so it cannot go with --routine")
    if options.watch:
        watch(lambda: _run_once(options), lambda: _sources(options))
    return _run_once(options)


def _sources(options: argparse.Namespace) -> set[str]:
    """All the folder's assembly is watched, since a copy that does not assemble names no files."""
    main = main_file(options.asm)
    paths = {main, *map(str, Path(main).parent.rglob("*.s"))}
    with suppress(InputError):
        paths.update(game_image(options.asm).sources)
    return paths | {options.reference or main}


def _run_once(options: argparse.Namespace) -> int:
    started = time.perf_counter()
    image = load_game(options)
    scope = Omissions(not options.no_solver, options.min_side)
    plan = Plan(
        image, options.reference, options.seed, options.games, options.level, options.long, scope
    )
    jobs = options.jobs or cores()
    results = _routines(plan, options.routine)
    failures = {str(r.failure.call): r.failure for r in results.values() if r.failure}
    tally = Tally()
    if not results or not (failures or all(result.cases for result in results.values())):
        with progress_bar("Comparing") as progress:
            tally = run_plan(plan, jobs, progress)
    facts: dict[str, Any] = {"version": JSON_VERSION, **tally._asdict()}
    facts |= {"mismatches": 0, "findings": []}
    del facts["mismatch"]
    text = list(_routine_table(results, tally, facts))
    for failure in failures.values():
        text += ["", *_call_failure(plan, failure, options, facts)]
    if tally.mismatch:
        text += [""] * bool(text) + _failure(plan, tally.mismatch, options, facts)
    elif not results:
        text += _measures(plan, jobs, options, facts)
    facts["mismatches"] = len(facts["findings"])
    facts["seconds"] = round(time.perf_counter() - started, 3)
    if not facts["findings"] and results and not tally.moves:
        calls = sum(result.cases for result in results.values())
        text.append(f"No mismatches in {counted(calls, 'call')}: {facts['seconds']:.1f} s.")
    elif not facts["findings"]:
        fixed = f" and {tally.fixed_cases:,} fixed cases" if tally.fixed_cases else ""
        text.append(
            f"No mismatches in {tally.games:,} random games{fixed}: "
            f"{tally.moves:,} moves, {facts['seconds']:.1f} s."
        )
    print(json.dumps(facts) if options.json else "\n".join(text))
    return 1 if facts["findings"] else 0


def _routines(plan: Plan, names: list[str]) -> "dict[str, RoutineResult]":
    if not names:
        return {}
    from armsweeper.verify.difftest.routines.tester import RoutineTester

    for name in names:
        if missing := why_not_callable(plan.image, name):
            raise InputError(missing)
    rules = load_reference(plan.reference)
    with blaming(plan.reference):
        tester = RoutineTester(plan.image, rules, plan.scope)
        return {name: tester.test(name) for name in dict.fromkeys(names)}


def _routine_table(
    results: "dict[str, RoutineResult]", tally: Tally, facts: dict[str, Any]
) -> Iterator[str]:
    for name, (cases, failure, through) in results.items():
        status, how = "failed" if failure else "passed", counted(cases, "call")
        if failure and failure.call.label not in (name, *through):
            how = f"because it calls {failure.call.label}"
        elif through:
            how += f" of {', '.join(through)}"
        elif not cases:
            status = "failed" if tally.mismatch else "passed" if tally.moves else "untested"
            how = "it has no contract, so only whole games test it"
        facts.setdefault("routines", {})[name] = status
        facts.setdefault("cases", {})[name] = cases
        yield f"{printable(name):17} {status:9}{how}"


def _call_failure(
    plan: Plan, failure: "CallFailure", options: argparse.Namespace, facts: dict[str, Any]
) -> list[str]:
    record = _saved(lambda: report.save_call(plan.image, failure, options.out))
    command = record and report.replay_command(options.asm, record)
    finding = report.call_as_json(plan.image, failure)
    facts["findings"].append(finding | {"record": record, "command": command})
    return [*report.call_as_text(failure), *_next_steps(_advice(False, options), record, command)]


def _saved(save: Callable[[], str | None]) -> str | None:
    try:
        return save()
    except InputError as error:  # the mismatch matters more than its record
        print(error, file=sys.stderr)
        return None


def _failure(
    plan: Plan, mismatch: Mismatch, options: argparse.Namespace, facts: dict[str, Any]
) -> list[str]:
    with blaming(plan.reference):
        verdict = judge(plan.image, load_reference(plan.reference), mismatch, plan.scope)
    record = _saved(lambda: report.save(plan.image, verdict, options.out))
    command = report.next_command(verdict, options.asm, record)
    facts["findings"] = [
        report.as_json(plan.image, verdict) | {"record": record, "command": command}
    ]
    advice = _advice(uses_solver(verdict.mismatch.case), options)
    return [*report.as_text(verdict), *_next_steps(advice, record, command)]


def _next_steps(advice: str | None, record: str | None, command: str | None) -> list[str]:
    text = ["", advice] if advice else []
    if command:
        saved = f"Saved as {printable(record)}. " if record else ""
        text += ["", f"{saved}To see it happen:", f"  {command}"]
    return text


def _advice(in_solver: bool, options: argparse.Namespace) -> str | None:
    """For someone who has changed a rule on purpose."""
    if options.reference is not None:
        if in_solver:
            return "If the solver need not follow your rule, add --no-solver."
    elif options.asm and (path := edited_reference_in(options.asm)):
        option = shell_line("--reference", path)
        return f"Your copy of the reference differs from the one that was used: add {option}"
    return None


def _measures(
    plan: Plan, jobs: int, options: argparse.Namespace, facts: dict[str, Any]
) -> list[str]:
    if options.coverage is None and not options.mutate:
        return []
    with progress_bar("Measuring coverage") as progress, blaming(plan.reference):
        measured = Measured(plan, progress)
    text = []
    if options.coverage is not None:
        lcov = "".join(f"{line}\n" for line in measured.lcov())
        sources = [*plan.image.sources, *filter(None, [plan.reference])]
        write_output(options.coverage, os.fsencode(lcov), sources)
        facts["coverage"] = measured.totals()._asdict()
        text += [*measured.table(), ""]
    if options.mutate:
        with progress_bar("Mutating") as progress:
            game, solver = mutation.score(plan, measured.reaches, jobs, progress)
        summaries = []
        for prefix, title, score in (("solver_", "solver", solver), ("", "game", game)):
            survivors = [_survivor(plan, mutant) for mutant in score.survivors]
            facts |= {f"{prefix}mutants": score.mutants, f"{prefix}killed": score.killed}
            facts[f"{prefix}survivors"] = survivors
            shape = "{file}:{line}: survived ({change}): {original}  ->  {mutant}"
            text += [printable(shape.format(**survivor)) for survivor in survivors]
            share = score.killed / max(score.mutants, 1)
            summaries.append(
                f"The {title}: {score.killed:,} of {score.mutants:,} mutants caught ({share:.1%})."
            )
        text += ["", *summaries]
    return text


def _survivor(plan: Plan, mutant: Mutant) -> dict[str, object]:
    span = plan.image.span_at(mutant.address)
    assert span
    return {
        **line_of(span)._asdict(),
        "change": mutant.change,
        "original": " ".join(plan.image.text(span.location).partition("@")[0].split()),
        "mutant": instruction_text(plan.image, mutant.address, mutant.word),
    }
