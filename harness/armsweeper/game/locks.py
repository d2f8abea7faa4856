"""Keeping two copies of armsweeper from writing one file."""

import fcntl


def try_lock(descriptor: int) -> bool:
    """False if another process has the lock. Closing the descriptor, or dying, gives it up."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some network file systems have no locks, which is no reason not to play.
        return not isinstance(error, BlockingIOError)
    return True
