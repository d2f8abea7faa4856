"""The same lab as tests. Run `pytest` in this folder."""

from pathlib import Path

import pytest
from lab import count_spaces, gcd, sort, stars

ANSWERS = Path(__file__).parent / "class" / "right.s"


@pytest.mark.parametrize("spec", [gcd, sort, count_spaces, stars], ids=lambda spec: spec.name)
def test_routine(spec):
    spec.check(ANSWERS)
