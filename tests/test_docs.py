"""The manual's commands, run as it shows them.

In a `console` block, a line after `$ ` is run, and the lines under it must be among what it prints,
in order; `...` stands for anything. Its exit status must be 0, unless the next command is `echo $?`
and shows another. A command in an `sh` block need only be well formed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from armsweeper.cli.dispatch import parse
from marks import slow

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def pages_with(language, slow_pages=()):
    pages = [page for page in PAGES if blocks(page, language)]
    chosen = [slow(page) if page.name in slow_pages else page for page in pages]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def console_commands(page):
    """Each command, with the lines and the exit status that the page shows for it."""
    for entry in re.split(r"\n\$ (?!echo \$\?)", "\n" + "".join(blocks(page, "console")))[1:]:
        entry, _, status = entry.partition("\n$ echo $?\n")
        command, *shown = re.split(r"(?<!\\)\n", entry)
        yield command, shown, int(status or 0)


@pytest.mark.posix
@pages_with("console", slow_pages=("difftest.md", "specs.md"))
def test_commands_print_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command, shown, status in console_commands(page):
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True, cwd=tmp_path, env=environment, timeout=100,
        )  # fmt: skip
        assert result.returncode == status, f"{command}\n{result.stdout}"
        printed = iter(line.rstrip() for line in result.stdout.splitlines())
        for line in shown:
            if line.strip() not in ("", "..."):
                pattern = ".*".join(map(re.escape, line.rstrip().split("...")))
                found = any(re.fullmatch(pattern, candidate) for candidate in printed)
                assert found, f"{command}\nshould print {line!r}, but printed:\n{result.stdout}"


@pages_with("sh")
def test_other_commands_are_well_formed(page):
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "make":
            assert words[0] in targets
        elif program.endswith("armsweeper"):
            words = words[: next((i for i, w in enumerate(words) if w in "<>|"), len(words))]
            assert callable(parse(words)[0].run)


@pages_with("python")
def test_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for example in blocks(page, "python"):
        exec(compile(example, page.name, "exec"), {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert page == PAGES[0] or f"({page.relative_to(ROOT).as_posix()}" in PAGES[0].read_text(
        "utf-8"
    )
