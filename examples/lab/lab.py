"""A lab of four routines. Each function says what the routine of the same name must do."""

import math

from hypothesis import strategies as st

from armsweeper.testing import length, routine, signed

text = st.text(st.characters(min_codepoint=32, max_codepoint=126))


@routine(a=st.integers(1, 1000), b=st.integers(1, 1000))
def gcd(a, b):
    return math.gcd(a, b)


@routine(array=st.lists(signed), count=length("array"))
def sort(array, count):
    array.sort()


@routine(string=text, examples=[{"string": " two  spaces "}])
def count_spaces(string):
    return string.count(" ")


@routine(n=st.integers(0, 20))
def stars(n):
    print("*" * n)
