"""The wall time and peak memory of a command."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ists.errors import IstsError
from ists.tables.bulk.pools import THREAD_VARIABLES

ROOT = Path(__file__).resolve().parent.parent
MB = 1e6

# Without cached bytecode every start compiles its libraries, which costs the peers most.
_UNSET = (*THREAD_VARIABLES, "PYTHONDONTWRITEBYTECODE")


@dataclass(frozen=True)
class Cost:
    started: float  # by the clock that `time.time` reads
    seconds: float
    peak_bytes: int


def others_seconds() -> float:
    """Processor time that has gone to anything but this process and its finished children."""
    system = psutil.cpu_times()
    return float(system.user + system.nice + system.system - sum(os.times()[:4]))


def script(name: str) -> Path:
    """A command of the environment that the benchmark runs in."""
    return Path(sys.executable).with_name(name)


def measure(*command: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Run it with every library's own choice of threads, whatever the shell has set."""
    plain = {name: value for name, value in os.environ.items() if name not in _UNSET}
    words = [str(word) for word in command]
    peaks: dict[int, int] = {}
    over = threading.Event()
    with tempfile.TemporaryFile() as log:
        started, clock = time.time(), time.perf_counter()
        process = subprocess.Popen(
            words, cwd=ROOT, env=plain | dict(environment or {}), stdout=log, stderr=log
        )
        watcher = threading.Thread(target=_watch, args=(process.pid, peaks, over), daemon=True)
        watcher.start()
        status = process.wait()
        seconds = time.perf_counter() - clock
        over.set()
        watcher.join()
        if status:
            log.seek(0)
            output = log.read().decode(errors="replace")[-2000:]
            raise IstsError(f"`{' '.join(words)}` exited with {status}:\n{output}")
    return Cost(started, seconds, sum(peaks.values()))


def _watch(pid: int, peaks: dict[int, int], over: threading.Event) -> None:
    # `getrusage` won't do: a child's figure starts from its parent's, and leaves out its workers.
    while not over.wait(0.05):
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            for process in (parent, *parent.children(recursive=True)):
                peaks[process.pid] = max(peaks.get(process.pid, 0), _resident(process))


def _resident(process: psutil.Process) -> int:
    """Linux keeps the high-water mark, so a spike between two looks is not missed."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
    return int(process.memory_info().rss)
