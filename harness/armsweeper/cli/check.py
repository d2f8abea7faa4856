"""Test Minesweeper coursework, written for Komodo, against the reference.

Each routine that a file defines is called on hundreds of cases, and a whole game is played.
The exit status is 1 if any file has a finding.
"""

import argparse
import json
from contextlib import closing

from armsweeper.cli.options import number
from armsweeper.ui.progress import progress_bar
from armsweeper.verify.coursework import report
from armsweeper.verify.coursework.checker import make_checker
from armsweeper.verify.workers import cores, in_order

EXAMPLE = "armsweeper check minesweeper.s\narmsweeper check --json class/*/*.s > marks.json"
JSON_VERSION = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("programs", nargs="+", metavar="PROGRAM", help="a source file in Komodo's dialect")
    add("--jobs", type=number(1, 256), metavar="N", help="processes (default: one for each core)")
    add("--json", action="store_true", help="print one JSON object instead")


def run(options: argparse.Namespace) -> int:
    paths, reports = options.programs, []
    jobs = min(options.jobs or cores(), len(paths))
    with progress_bar("Checking") as progress, closing(in_order(make_checker, paths, jobs)) as done:
        for checked in done:
            reports.append(checked)
            progress(len(reports), len(paths))
    passed = sum(not checked.findings for checked in reports)
    if options.json:
        print(json.dumps({"version": JSON_VERSION, "files": list(map(report.as_json, reports))}))
    else:
        texts = ["\n".join(report.as_text(checked)) for checked in reports]
        texts += [f"{passed} of {len(paths)} files passed."] * (len(paths) > 1)
        print("\n\n".join(texts))
    return 0 if passed == len(paths) else 1
