"""A disk that fills up gives one error, and no traceback from a library's clean-up."""

import subprocess
import sys
from pathlib import Path

import pytest

WRITER = """
import gc, resource, signal, sys
from pathlib import Path
from ists.tables.table import SheetColumn, Sheet
from ists.tables.xlsx_writing import write_xlsx

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
try:
    write_xlsx(Path(sys.argv[1]), [Sheet("a", [SheetColumn("x")], [[str(n)] for n in range(999)])])
except OSError as error:
    print(error.strerror)
gc.collect()
"""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
@pytest.mark.parametrize(
    ("target", "room", "problem"),
    [
        ("/dev/full", 10**9, "No space left on device"),
        ("a.xlsx", 1_000, "File too large"),  # the scratch files fill it first
        ("a.xlsx", 74_000, "File too large"),
    ],
)
def test_a_workbook_on_a_full_disk(tmp_path, target, room, problem):
    command = [sys.executable, "-B", "-X", "dev", "-c", WRITER, tmp_path / target, str(room)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout.strip() == problem and "Traceback" not in run.stderr
