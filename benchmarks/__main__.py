"""`python -m benchmarks [SECTION ...] [--quick] [--write-docs]`."""

import argparse
import importlib
import platform
import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from joblib import cpu_count

import ists
from benchmarks.markdown import rewrite
from benchmarks.process import ROOT, others_seconds
from benchmarks.workload import FULL, QUICK, Workload
from ists.errors import IstsError
from ists.study.fetch.corpora import SEMEVAL

SECTIONS = ("fastest", "deep", "documents", "peers", "batch", "shard", "solvers")
_OF_DEEP = ("deep", "documents")
# PyTorch's threads wait for one another, so a busy machine slows the peers most and flatters us.
_MOST_OTHER_CORES = 0.25
PAGE = ROOT / "docs" / "speed.md"


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", allow_abbrev=False)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--model", help="a system or a model's folder; default: each section's own")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="check the harness on a few pairs")
    mode.add_argument("--write-docs", action="store_true", help="put the figures in docs/speed.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
    model = arguments.model or ""
    model = str(Path(model).resolve()) if model and Path(model).is_dir() else model
    try:
        work = Workload.load(QUICK if arguments.quick else FULL, model)
        if arguments.write_docs and work.corpus.spec != SEMEVAL:
            raise IstsError("The docs take figures on the SemEval data only. Set ISTS_MIRROR.")
    except IstsError as error:
        parser.exit(2, f"error: {error}\n")
    others = others_seconds()
    time.sleep(1)
    if others_seconds() - others > _MOST_OTHER_CORES:
        print("warning: the machine is busy, so this will be slow and unfair.", file=sys.stderr)
    sections = arguments.sections or SECTIONS
    return max(_run(section, work, arguments.write_docs) for section in sections)


def _run(section: str, work: Workload, write_docs: bool) -> int:
    """A section that fails does not cost the others their figures."""
    print(f"## {section}\n", flush=True)
    started, others = time.monotonic(), others_seconds()
    work = replace(work, model=work.model or ("deep" if section in _OF_DEEP else "neural"))
    try:
        setting = _setting(work)
        with tempfile.TemporaryDirectory(prefix="ists-bench-") as scratch:
            tables = importlib.import_module(f"benchmarks.{section}").run(work, Path(scratch))
        busy = (others_seconds() - others) / (time.monotonic() - started)
        if busy > _MOST_OTHER_CORES:
            setting += f" **Unreliable: other programs were using {busy:.1f} cores.**"
        print(f"{tables}\n\n{setting}\n", flush=True)
        if write_docs and section != "documents":  # its figures stand in docs/documents.md
            rewrite(PAGE, section, f"{tables}\n\n{setting}")
    except IstsError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"({section} took {time.monotonic() - started:.0f} s)", file=sys.stderr)
    return 0


def _setting(work: Workload) -> str:
    described = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", described.read_text()) if described.exists() else None
    processor = named[1] if named else platform.processor() or platform.machine()
    real = work.sizes is FULL and work.corpus.spec == SEMEVAL
    return (
        f"*{ists.load(work.model).name}; {work.corpus.label} pairs; {cpu_count()} cores of "
        f"{processor}; {platform.system()}, Python {platform.python_version()}."
        f"{'' if real else ' Not a benchmark: a quick run, or the sample corpus.'}*"
    )


if __name__ == "__main__":
    sys.exit(main())
