"""What a Luigi run gets from this project: its settings, a quick start, and its closing lines."""

import atexit
import gc
import importlib
import logging
import multiprocessing
import sys
from contextlib import suppress
from functools import cache
from types import TracebackType
from typing import Any

import luigi
from luigi import Event, Task, execution_summary
from luigi.cmdline_parser import CmdlineParser
from luigi.configuration import get_config
from luigi.interface import core
from luigi.task_register import TaskClassException

from ists.columns import description
from ists.errors import IstsError
from ists.report.typeset import figures_line
from ists.study.chunking.annotators import SPACY, load_annotator
from ists.study.fetch.language import information_content, wordnet_reader
from ists.study.lexicon import load_lexicon
from ists.study.lexicon.spec import LexiconSpec
from tasks.cache import Stage, journal
from tasks.cache.stage import CHECKED
from tasks.joint.extract_features import ExtractFeatures
from tasks.multichunk.align_tokens import AlignTokens
from tasks.prepare.preprocess import Preprocess
from tasks.study.evaluate import Evaluate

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
    settings += [("core", "local_scheduler", str(not central))]
    settings += [("worker", "keep_alive", str(central))]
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
    """Luigi exits with "not run" if another worker ran a stage, even when the whole run is done.

    It has no public way to change that, so a test pins the private functions that this wraps.
    """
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


def announce_root(checked: luigi.Task) -> None:
    """A stage that is run by name ends with its tables and its folder, computed or cached.

    For the event `CHECKED`: only a running command knows which task it was asked for.
    """
    if command := CmdlineParser.get_instance():
        _at_exit(command)


@cache
def _at_exit(command: CmdlineParser) -> None:
    if isinstance(root := command.get_task_obj(), Stage):
        atexit.register(_announce, root)


def _announce(stage: Stage) -> None:
    """A line for each table, and one for all other files and subfolders."""
    if journal.has_failed() or not (folder := stage.output()).exists():
        return
    lines, rows = [], folder.record()["rows"]
    if isinstance(stage, Evaluate):
        (scores,) = folder.rows("scores")
        title = "{system} on {test_domain}, {chunks} chunks, {pairs} pairs".format_map(scores)
        lines += [title, figures_line(scores), stage.source.caveat]
    width = max(map(len, rows), default=0) + len(".parquet")
    for name, count in rows.items():
        size = f"{count:>7,} {'row ' if count == 1 else 'rows'}"
        lines.append(f"{name + '.parquet':<{width}} {size}  {description(stage.tables[name])}")
    files = {"".join(path.partition("/")[:2]) for path in folder.record()["files"]}
    lines.append(", ".join(sorted(x for x in files if not x.endswith(".parquet"))))
    print(*filter(None, lines), f"Tables: {folder.path}", sep="\n", flush=True)


def preload_for(task: luigi.Task, dependency: luigi.Task) -> None:
    """With several workers, Luigi forks for every stage, and each would load the same resources.

    So the parent loads them first. DEPENDENCY_DISCOVERED tells only of tasks that have yet to run.
    """
    method = multiprocessing.get_start_method(True) or multiprocessing.get_all_start_methods()[0]
    if isinstance(task, Stage) and core().workers > 1 and method == "fork":
        # Stanza's torch threads would not survive a fork.
        with_spacy = isinstance(task, Preprocess) and task.annotator == SPACY
        spec = task.lexicon_spec if isinstance(task, ExtractFeatures | AlignTokens) else None
        preload(spec, with_spacy)


@cache
def preload(spec: LexiconSpec | None, with_spacy: bool) -> None:
    for name in ("pandas", "scipy.optimize", "sklearn.linear_model"):
        importlib.import_module(name)
    with suppress(IstsError, OSError):  # the stage will meet the same error, and report it
        if with_spacy:
            load_annotator(SPACY)
        if spec:
            lexicon = load_lexicon(spec)
            _ = lexicon.vectors, lexicon.ppdb, wordnet_reader(), information_content()
    gc.freeze()  # or each child's collector would touch, and so copy, all of it
