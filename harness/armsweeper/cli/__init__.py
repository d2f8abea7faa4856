"""The `armsweeper` command. Each subcommand is a module, imported only when it runs."""

import errno
import os
import sys


def main(argv: list[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    usual_hook, sys.unraisablehook = sys.unraisablehook, _repeat_lost_interrupt
    try:
        # Imported in here, so that Ctrl-C during start-up is as quiet as at any other time.
        from armsweeper.cli.dispatch import dispatch

        try:
            return dispatch(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except (KeyboardInterrupt, RuntimeError) as error:
        # Python 3.11 wraps an interrupt that comes while a class is being made.
        if isinstance(error, RuntimeError) and not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        if sys.stderr is not None and sys.stderr.isatty():
            print(file=sys.stderr)
        return 130
    except BrokenPipeError:
        _discard_output(1, 2)
        return 0
    except (OSError, MemoryError, ImportError) as error:
        _discard_output(1)
        try:
            print(f"armsweeper: error: {_cause(error)}", file=sys.stderr, flush=True)
        except OSError:  # only the status can report it
            _discard_output(2)
        return 2
    finally:
        sys.unraisablehook = usual_hook


def _repeat_lost_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Ctrl-C that lands in a finalizer is printed and dropped. Send it again, once that is over."""
    if unraisable.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(unraisable)
        return
    import signal
    import threading

    timer = threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT))
    timer.daemon = True
    timer.start()


def _cause(error: OSError | MemoryError | ImportError) -> str:
    if isinstance(error, ImportError):
        return f"{error}: install armsweeper again, unless memory is short"
    if isinstance(error, MemoryError):
        return "out of memory"
    cause = (error.strerror or str(error)).lower()
    if error.filename is not None:
        return f"{error.filename!r}: {cause}"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"cannot write the output: {cause}"
    return cause


def _discard_output(*descriptors: int) -> None:
    """Python would try again to write what is buffered as it exits, and complain."""
    for descriptor in descriptors:
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
