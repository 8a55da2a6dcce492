"""What a person sees of a run: the stage at work, how far it is, and at the very end what failed.

Luigi's workers may be other processes, so all of them append to one scratch file, which the
process that called `open_journal` reads when it exits.
"""

import atexit
import errno
import json
import logging
import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import luigi

from ists.errors import IstsError
from ists.paths import outputs_folder

_FILE, _OWNER = "ISTS_JOURNAL", "ISTS_JOURNAL_OWNER"
_MAX_ERRORS = 3

# Spawned workers import this module and not `pipeline`; without a handler they print tracebacks.
logging.getLogger("luigi-interface").addHandler(logging.NullHandler())


def open_journal() -> None:
    descriptor, path = tempfile.mkstemp(prefix="ists-", suffix=".jsonl")
    os.close(descriptor)
    os.environ.update({_FILE: path, _OWNER: str(os.getpid())})
    atexit.register(_close, Path(path), os.getpid())


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def say_at_end(message: str) -> None:
    _append("warning", message)


def has_failed() -> bool:
    return bool(_entries("error"))


def failed(task: luigi.Task | None, error: BaseException) -> None:
    """Keep the cause and remedy for the last lines. Only a bug gets a traceback, and at once."""
    if isinstance(error, IstsError):
        message = str(error)
    elif isinstance(error, OSError) and error.errno:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some space" if full else "Check the path and its permissions"
        message = (
            f"{error}. {remedy}, or set ISTS_OUTPUTS to move {outputs_folder()}, and run again."
        )
    elif isinstance(error, luigi.parameter.ParameterException):
        message = f"{error} Add --help to see the parameters."
    else:
        message = f"{task.task_family if task else 'The run'} failed with {error!r}."
        if message not in _entries("error"):
            say("".join(traceback.format_exception(error)))
    _append("error", message)


@luigi.Task.event_handler(luigi.Event.DEPENDENCY_DISCOVERED)  # type: ignore[untyped-decorator]
def _discovered(task: luigi.Task, dependency: luigi.Task) -> None:
    _append("needed", task.task_id)
    _append("needed", dependency.task_id)


@luigi.Task.event_handler(luigi.Event.DEPENDENCY_PRESENT)  # type: ignore[untyped-decorator]
def _present(task: luigi.Task) -> None:
    _append("cached", task.task_id)


@luigi.Task.event_handler(luigi.Event.START)  # type: ignore[untyped-decorator]
def _started(task: luigi.Task) -> None:
    if _FILE in os.environ:
        _append("started", task.task_id)
        started = _entries("started")
        waiting = {*_entries("needed"), *started} - set(_entries("cached"))
        number = started.index(task.task_id) + 1 if task.task_id in started else len(started) + 1
        place = f"[{number}/{len(waiting)}]"
        say(f"{place} {task.task_family} {getattr(task, 'label', '')}".rstrip())


@luigi.Task.event_handler(luigi.Event.BROKEN_TASK)  # type: ignore[untyped-decorator]
@luigi.Task.event_handler(luigi.Event.FAILURE)  # type: ignore[untyped-decorator]
def _failure(task: luigi.Task, error: BaseException) -> None:
    failed(task, error)
    # Luigi would go on with all that doesn't depend on the failure. This signal has it stop.
    if _OWNER in os.environ and hasattr(signal, "SIGUSR1"):
        owner = int(os.environ[_OWNER])
        if owner == os.getppid() or callable(signal.getsignal(signal.SIGUSR1)):
            os.kill(owner, signal.SIGUSR1)


@luigi.Task.event_handler(luigi.Event.PROCESS_FAILURE)  # type: ignore[untyped-decorator]
def _died(task: luigi.Task, reason: str) -> None:
    remedy = "Run again, with fewer --workers if memory was short; finished stages are kept."
    _failure(task, IstsError(f"The process for {task.task_family} was killed. {remedy}"))


def _append(kind: str, text: str) -> None:
    if _FILE not in os.environ:
        return
    try:
        with Path(os.environ[_FILE]).open("a", encoding="utf-8") as journal:
            journal.write(json.dumps([kind, text]) + "\n")
    except OSError:  # a full disk must not hide the error that reports it
        if kind in ("warning", "error"):
            say(f"{kind}: {text}")


def _entries(kind: str) -> list[str]:
    """The journal's entries of one kind, in order and without repeats."""
    if _FILE not in os.environ or not (path := Path(os.environ[_FILE])).exists():
        return []
    lines = path.read_text(encoding="utf-8").splitlines()
    whole = (line for line in lines if line.startswith(f'["{kind}"') and line.endswith('"]'))
    return [text for _, text in json.loads(f"[{','.join(dict.fromkeys(whole))}]")]


def _close(path: Path, owner: int) -> None:
    if os.getpid() != owner:
        return
    for warning in _entries("warning"):
        say(f"\nwarning: {warning}")
    for error in _entries("error")[:_MAX_ERRORS]:
        say(f"\nerror: {error}")
    path.unlink(missing_ok=True)
