"""Luigi's settings for this project, for runs outside the checkout, where no `luigi.cfg` is."""

import logging
import multiprocessing
import sys
from types import TracebackType
from typing import Any

from luigi import Event, Task, execution_summary
from luigi.configuration import get_config
from luigi.task_register import TaskClassException

from ists.errors import IstsError
from pipeline.announcing import announce_root
from pipeline.preloading import preload_for
from tasks.cache import journal
from tasks.cache.stage import CHECKED, Stage

SETTINGS = {
    # Stages lock their own folders, so two runs at once are safe.
    "core": {"no_configure_logging": "true", "no_lock": "true"},
    # By default Luigi exits 0 when a task fails.
    "retcode": {
        "already_running": "10",
        "missing_data": "20",
        "not_run": "25",
        "task_failed": "30",
        "scheduling_error": "35",
        "unhandled_exception": "40",
    },
    "worker": {"check_complete_on_run": "true"},
}
_CENTRAL_FLAGS = ("--scheduler-host", "--scheduler-port", "--scheduler-url")


def apply_defaults() -> None:
    """Set what the user's own configuration leaves open."""
    config = get_config()
    central = any(flag.split("=")[0] in _CENTRAL_FLAGS for flag in sys.argv) or any(
        config.has_option("core", name) for name in ("scheduler_host", "scheduler_url")
    )
    settings = [(s, name, value) for s, pairs in SETTINGS.items() for name, value in pairs.items()]
    # With a central scheduler, a worker has to wait for the stages that others are running.
    settings += [
        ("core", "local_scheduler", str(not central)),
        ("worker", "keep_alive", str(central)),
    ]
    settings += [("worker", "max_keep_alive_idle_duration", "30 minutes")]
    for section, name, value in settings:
        if not config.has_option(section, name):
            config.set(section, name, value)
    if multiprocessing.parent_process() is None:
        journal.open_journal()
    _route_logs()
    Task.event_handler(Event.DEPENDENCY_DISCOVERED)(preload_for)
    Stage.event_handler(CHECKED)(announce_root)
    sys.excepthook = _last_words
    if central:
        _count_shared_work_as_done()


def _count_shared_work_as_done() -> None:
    """Luigi exits with "not run" if another worker ran a stage, even when the whole run is done."""
    summarise: Any = execution_summary._summary_dict

    def summary(worker: Any) -> dict[str, set[Any]]:
        sets: dict[str, set[Any]] = summarise(worker)
        root = execution_summary._root_task(worker)
        if root not in sets["failed"] and (root in sets["completed"] or root.complete()):
            sets["already_done"] |= sets["still_pending_not_ext"]
            elsewhere = ("run_by_other_worker", "upstream_run_by_other_worker", "not_run")
            sets |= {status: set() for status in (*elsewhere, "still_pending_not_ext")}
        return sets

    execution_summary._summary_dict = summary


def _last_words(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if isinstance(error, KeyboardInterrupt):
        journal.say("\nInterrupted. Run the same command to go on: finished work is kept.")
    elif isinstance(error, IstsError | TaskClassException):
        journal.say(f"error: {error}")
    else:
        sys.__excepthook__(kind, error, trace)


def _route_logs() -> None:
    logging.getLogger("ists").addHandler(_Warnings(logging.INFO))
    logging.getLogger("ists").setLevel(logging.INFO)
    luigi_log = logging.getLogger("luigi-interface")
    luigi_log.addHandler(_UncaughtErrors(logging.ERROR))
    if any(flag.startswith("--log-level") for flag in sys.argv):
        get_config().set("core", "no_configure_logging", "false")


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        journal.say(prefix + record.getMessage())
        if getattr(record, "repeat_at_end", False):
            journal.say_at_end(record.getMessage())


class _UncaughtErrors(logging.Handler):
    """Bad parameters surface before any task exists, so no event tells of them."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == "Uncaught exception in luigi" and record.exc_info and record.exc_info[1]:
            journal.failed(None, record.exc_info[1])
