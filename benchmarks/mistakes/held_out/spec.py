"""What each routine in this folder should do."""

from hypothesis import strategies as st

from armsweeper.testing import length, routine, signed, unsigned

small = st.integers(-100, 100)
words = st.text("aeiouxyz AZ0", max_size=12)
letters = st.text("@AZ[`amz{ ", max_size=12).map(lambda text: bytearray(text.encode() + b"\0"))


@routine(array=st.lists(signed, min_size=1), count=length("array"))
def largest(array, count):
    return max(array)


@routine(text=letters)
def upper_case(text):
    text[:] = text.upper()


@routine(array=st.lists(signed, max_size=10), count=length("array"))
def insertion_sort(array, count):
    array.sort()


@routine(n=st.integers(0, 12))
def fibonacci(n):
    this, following = 0, 1
    for _ in range(n):
        this, following = following, this + following
    return this


@routine(word=unsigned, index=st.integers(0, 7), digit=st.integers(0, 15))
def set_field(word, index, digit):
    return word & ~(15 << 4 * index) | digit << 4 * index


@routine(a=st.integers(0, 300), b=st.integers(1, 20))
def remainder(a, b):
    return a % b


@routine(array=st.lists(st.integers(0, 999), max_size=6), count=length("array"))
def print_list(array, count):
    print("[" + ", ".join(map(str, array)) + "]")


@routine(text=st.text("ab", max_size=7))
def is_palindrome(text):
    return int(text == text[::-1])


@routine(
    array=st.sets(st.integers(-8, 8)).map(sorted), count=length("array"), key=st.integers(-8, 8)
)
def binary_search(array, count, key):
    return array.index(key) if key in array else -1


@routine(n=st.integers(0, 130))
def is_prime(n):
    return int(n > 1 and all(n % d for d in range(2, n)))


@routine(text=words)
def count_vowels(text):
    return sum(letter in "aeiou" for letter in text)


@routine(value=unsigned)
def print_hex(value):
    print(f"{value:08X}")


@routine(array=st.lists(small), count=length("array"))
def keep_even(array, count):
    kept = [item for item in array if item % 2 == 0]
    array[: len(kept)] = kept
    return len(kept)


@routine(value=small, low=st.integers(-50, 0), high=st.integers(1, 50))
def clamp(value, low, high):
    return max(low, min(value, high))


@routine(left=st.text("ab", max_size=4), right=st.text("ab", max_size=4))
def compare_strings(left, right):
    return (left > right) - (left < right)


@routine(text=words)
def print_backwards(text):
    print(text[::-1], end="")


@routine(counts=st.just([7] * 10).map(list), text=st.text("0123456789", max_size=12))
def histogram(counts, text):
    counts[:] = [text.count(str(digit)) for digit in range(10)]


@routine(a=small, b=small, c=small, d=small, e=small, f=small)
def sum_of_six(a, b, c, d, e, f):
    return abs(a - b) + c * d + e - f


@routine(n=st.integers(0, 99999))
def digit_sum(n):
    return sum(map(int, str(n)))
