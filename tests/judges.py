"""Outside programs that judge our work. A user may lack them; CI may not."""

import importlib
import os
import shutil

import pytest

from armsweeper.system import WINDOWS

_REQUIRED = os.environ.get("CI") and not WINDOWS  # the judges are installed for Linux


def judge(program):
    path = shutil.which(program)
    if path is None:
        reason = f"{program} is not installed"
        if _REQUIRED:
            pytest.fail(reason)
        pytest.skip(reason)
    return path


def judge_module(name):
    return importlib.import_module(name) if _REQUIRED else pytest.importorskip(name)
