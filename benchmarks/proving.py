"""The proofs, beside the time that a test of the same routines takes."""

from measure import ARMSWEEPER, Row, best_time, output_of, peak_megabytes

PROVE = [*ARMSWEEPER, "prove"]
JOBS = 2


def rows():
    one_routine = ["--routine", "count_mines"]
    proof = best_time(lambda: output_of([*PROVE, *one_routine]), 2)
    test = best_time(lambda: output_of([*ARMSWEEPER, "difftest", *one_routine]), 2)
    yield Row("prove count_mines", "s", proof, "difftest --routine", test)
    yield Row("prove count_mines", "s", proof, "the budget", 5, ("<=", 1))

    sizes = []
    seconds = best_time(lambda: sizes.append(peak_megabytes([*PROVE, "--jobs", str(JOBS)])), 1)
    yield Row("prove, all theorems, two jobs", "s", seconds, "the budget", 60, ("<=", 1))
    # The figure is the largest process's. There is one for each job, and the command's own.
    at_most = (JOBS + 1) * sizes[0]
    yield Row("prove's memory, at most", "MB", at_most, "the budget", 2000, ("<=", 1))
