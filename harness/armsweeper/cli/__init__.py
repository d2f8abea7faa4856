"""The `armsweeper` command. Each subcommand is a module, imported only when it runs."""

import os
import sys


def main(argv: list[str] | None = None) -> int:
    """Run a command line, and give its exit status. Every way out passes here."""
    try:
        # Imported in here, so that Ctrl-C during start-up is as quiet as at any other time.
        from armsweeper.cli.dispatch import dispatch

        try:
            return dispatch(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        if sys.stderr is not None and sys.stderr.isatty():
            print(file=sys.stderr)
        return 130
    except BrokenPipeError:
        _abandon_output()
        return 0
    except (OSError, MemoryError) as error:
        _abandon_output()
        cause = getattr(error, "strerror", None) or str(error) or "out of memory"
        print(f"armsweeper: error: {cause.lower()}", file=sys.stderr)
        return 2


def _abandon_output() -> None:
    """Python would try again to write what is buffered as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
