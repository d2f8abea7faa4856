"""Test an assembly routine against a Python function.

@routine(array=st.lists(signed), count=length("array"))
def sort(array, count):
    array.sort()

sort.check("sort.s")
"""

from armsweeper.verify.spec.spec import Spec, routine
from armsweeper.verify.spec.strategies import derived, length, signed, unsigned, variables

__all__ = ["Spec", "derived", "length", "routine", "signed", "unsigned", "variables"]
