"""Outside programs that judge our work. A user may lack them; CI may not."""

import os
import shutil

import pytest


def judge(program):
    path = shutil.which(program)
    if path is None:
        reason = f"{program} is not installed"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return path
