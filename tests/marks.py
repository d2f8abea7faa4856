"""Leaving the costly cases of a test to `make test-long`."""

import pytest


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def quick_and_slow(names, quick):
    assert set(quick) <= set(names)
    return [name if name in quick else slow(name) for name in names]
