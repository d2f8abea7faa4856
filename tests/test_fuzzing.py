import pytest

from fuzzing import READERS, is_accepted, mangled


@pytest.mark.parametrize("name", READERS)
def test_the_fuzzers_samples_are_good_input(name):
    assert all(is_accepted(name, sample) for sample in READERS[name][0])


@pytest.mark.parametrize("name", sorted(READERS.keys() - {"expressions"}))
def test_mangled_input_is_read_or_refused(name):
    assert {is_accepted(name, mangled(name, seed)) for seed in range(100)} == {True, False}
