"""How often difftest names the line of a mistake in the game, and how soon.

Run as a script, it lists each mistake of one half: `python game_mistakes.py tuned` or `aside`.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from measure import ARMSWEEPER, ENVIRONMENT, Row

from armsweeper.game.source import builtin_folder


class Result(NamedTuple):
    mistake: str
    finding: dict
    is_the_line: bool
    is_the_routine: bool
    seconds: float


def halves() -> dict[str, list[str]]:
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    mistakes = [line for line in lines if not line.startswith("#")]
    return {"tuned": mistakes[::2], "aside": mistakes[1::2]}


def plant(folder: Path, routine: str, old: str, new: str) -> tuple[Path, range]:
    """The file, and the lines that count as the cause: for one left out, those on either side."""
    path = next(path for path in folder.glob("*.s") if f"\n{routine}:\n" in path.read_text())
    lines = path.read_text().splitlines()
    code = [" ".join(line.partition("@")[0].split()) for line in lines]
    at = code.index(old.removesuffix(" (2)"), code.index(f"{routine}:"))
    if old.endswith(" (2)"):
        at = code.index(code[at], at + 1)
    lines[at] = f"        {new}"
    path.write_text("\n".join(lines) + "\n")
    if new:
        return path, range(at + 1, at + 2)
    instructions = [number for number, text in enumerate(code) if text and text[-1] != ":"]
    place = instructions.index(at)
    return path, range(instructions[place - 1] + 1, instructions[place + 1] + 2)


def attempt(mistake: str) -> Result:
    routine, old, new = (part.strip() for part in mistake.split("::"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(builtin_folder(), f"{scratch}/asm"))
        path, lines = plant(folder, routine, old, new)
        command = [*ARMSWEEPER, "difftest", "--json", "--asm", str(folder), "--out", scratch]
        run = subprocess.run(command, stdout=subprocess.PIPE, env=ENVIRONMENT, check=False)
    facts = json.loads(run.stdout)
    [finding] = facts["findings"]
    is_the_line = finding["file"] == str(path) and finding["line"] in lines
    return Result(mistake, finding, is_the_line, finding["routine"] == routine, facts["seconds"])


def rows():
    results = {name: list(map(attempt, mistakes)) for name, mistakes in halves().items()}
    for name, half in results.items():
        named = sum(result.is_the_line for result in half)
        what = f"Mistakes in the game whose line is named, {name}"
        yield Row(what, "mistakes", named, "planted", len(half), (">=", 0.8))
    both = [result for half in results.values() for result in half]
    named = sum(result.is_the_routine for result in both)
    yield Row("Those whose routine is named", "mistakes", named, "planted", len(both), (">=", 1))
    slowest = max(result.seconds for result in both)
    yield Row("The slowest of them to be explained", "s", slowest, "budget", 5, ("<=", 1))


if __name__ == "__main__":
    for each in map(attempt, halves()[sys.argv[1]]):
        verdict = "line" if each.is_the_line else "ROUTINE" if each.is_the_routine else "WRONG"
        named = " ".join((each.finding["source"] or "").partition("@")[0].split())
        print(f"{verdict:8}{each.seconds:4.1f} s  {each.mistake}  ->  {named}", flush=True)
