"""The `ists` command. Each subcommand's module is imported only when it runs."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name

from ists.cli import console
from ists.cli.parser import parse
from ists.errors import IstsError

BAD_INPUT = 2
_SIGNALLED = 128
_SECONDS_TO_UNWIND = 3
_SIGPIPE = 13  # Windows has no such constant


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: what its function returns, or else 0."""
    console.prepare_streams()
    try:
        with _tidy_termination():
            arguments = parse(argv)
            status: int | None = resolve_name(arguments.run)(arguments)
            sys.stdout.flush()
    except IstsError as error:
        console.tell(f"ists: error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        console.tell("ists: interrupted. No file was left half-written.")
        return _SIGNALLED + signal.SIGINT
    except BrokenPipeError:
        _drop_output()
        return _SIGNALLED + _SIGPIPE
    except OSError as error:
        place = error.filename or "the output"
        console.tell(f"ists: error: {place}: {error.strerror or error}.")
        _drop_output()
        return BAD_INPUT
    return status or 0


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Let `kill` unwind the stack as Ctrl-C does, which removes unfinished files."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _terminate(number: int, _: object) -> None:
    # Compiled code may turn the exit into an error that is caught, so the signal comes again.
    again = threading.Timer(_SECONDS_TO_UNWIND, os.kill, [os.getpid(), number])
    again.daemon = True
    again.start()
    sys.exit(_SIGNALLED + number)


def _drop_output() -> None:
    """Python flushes standard output again on exit, and would report the same failure."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
