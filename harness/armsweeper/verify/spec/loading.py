"""Reading a file of specs."""

import os
import sys
from contextlib import redirect_stdout
from types import ModuleType

from hypothesis.configuration import set_hypothesis_home_dir

from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import MEBIBYTE, read_lines, user_folder
from armsweeper.verify.spec.mistakes import told_at_its_line
from armsweeper.verify.spec.spec import Spec

MAX_SPEC_BYTES = 4 * MEBIBYTE
_MODULE = "armsweeper_spec"


def load_specs(path: str) -> list[Spec]:
    """Run the file and draw its examples, so that an error in it shows before any marking."""
    source = "\n".join(read_lines(path, MAX_SPEC_BYTES))
    if cache := user_folder("cache"):  # or it leaves its tables in the user's folder
        set_hypothesis_home_dir(cache / "hypothesis")
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = path
    folder = os.path.dirname(os.path.abspath(path))
    if folder not in sys.path:  # it may import its neighbours
        sys.path.append(folder)
    with told_at_its_line(path), redirect_stdout(sys.stderr):  # ours may be JSON
        exec(compile(source.encode("utf-8", "replace"), path, "exec"), vars(module))
        specs = {spec.name: spec for spec in vars(module).values() if isinstance(spec, Spec)}
        for spec in specs.values():
            assert spec.examples
    if not specs:
        message = "it has no routines: put `@routine(...)` above a function"
        raise InputError(Diagnostic(message, Location(path)))
    return list(specs.values())
