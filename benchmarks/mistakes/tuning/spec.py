"""What each routine in this folder should do."""

import math

from hypothesis import strategies as st

from armsweeper.testing import length, routine, signed, unsigned

small = st.integers(-100, 100)
words = st.text("aeiouxyz AZ0", max_size=12)
letters = st.text("@AZ[`amz{ ", max_size=12).map(lambda text: bytearray(text.encode() + b"\0"))


@routine(array=st.lists(small), count=length("array"))
def sum_array(array, count):
    return sum(array)


@routine(text=words)
def string_length(text):
    return len(text)


@routine(array=st.lists(signed, max_size=10), count=length("array"))
def bubble_sort(array, count):
    array.sort()


@routine(n=st.integers(0, 12))
def factorial(n):
    return math.factorial(n)


@routine(value=unsigned)
def count_bits(value):
    return value.bit_count()


@routine(a=st.integers(1, 200), b=st.integers(1, 200))
def gcd(a, b):
    return math.gcd(a, b)


@routine(rows=st.integers(0, 6))
def print_triangle(rows):
    for row in range(1, rows + 1):
        print("*" * row)


@routine(text=st.integers(-9999, 9999).map(str))
def parse_number(text):
    return int(text)


@routine(array=st.lists(signed), count=length("array"))
def reverse(array, count):
    array.reverse()


@routine(array=st.lists(small), count=length("array"))
def count_above(array, count):
    return sum(item > 20 for item in array)


@routine(target=st.just(b"?" * 24).map(bytearray), source=words)
def copy_string(target, source):
    target[: len(source) + 1] = source.encode() + b"\0"


@routine(base=st.integers(-9, 9), exponent=st.integers(0, 9))
def power(base, exponent):
    return base**exponent


@routine(size=st.integers(0, 4), matrix=st.lists(small, min_size=16, max_size=16))
def trace(size, matrix):
    return sum(matrix[row * size + row] for row in range(size))


@routine(low=unsigned, high=unsigned, other_low=unsigned, other_high=unsigned)
def add_long(low, high, other_low, other_high):
    total = low + other_low + (high + other_high << 32)
    return total, total >> 32


@routine(n=st.integers(1, 60))
def collatz(n):
    steps = 0
    while n > 1:
        n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
    return steps


@routine(n=st.integers(0, 12), rows=st.integers(0, 4))
def print_table(n, rows):
    for row in range(1, rows + 1):
        print(f"{row} x {n} = {row * n}")


@routine(array=st.lists(signed, max_size=8), count=length("array"))
def selection_sort(array, count):
    array.sort()


@routine(
    text=st.text("abmnyz ", max_size=8).map(lambda t: bytearray(t.encode() + b"\0")),
    by=st.integers(0, 25),
)
def rotate_letters(text, by):
    for index, letter in enumerate(text):
        if letter >= ord("a"):
            text[index] = (letter - ord("a") + by) % 26 + ord("a")


@routine(array=st.lists(st.integers(0, 1)), count=length("array"))
def longest_run(array, count):
    return max(map(len, "".join(map(str, array)).split("0")))
