"""Scratch files: a killed run's go, and a living run's stay."""

import subprocess
import sys

import pytest

from ists.atomic import atomic_file

DIES_WRITING = """
import os, pathlib, sys
from ists.atomic import atomic_file
with atomic_file(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("half")
    os._exit(9)
"""


def test_what_a_killed_run_left_goes_with_the_next_output_in_that_folder(tmp_path):
    subprocess.run([sys.executable, "-c", DIES_WRITING, tmp_path / "first.csv"], check=False)
    assert [path.read_text() for path in tmp_path.glob("*.partial")] == ["half"]
    (tmp_path / ".theirs.0123abcd.partial").write_text("without a lock")
    with atomic_file(tmp_path / "second.csv") as scratch:
        scratch.write_text("whole")
    assert {path.name for path in tmp_path.iterdir()} == {"second.csv", ".theirs.0123abcd.partial"}


def test_a_living_runs_scratch_file_stays(tmp_path):
    path, ends_well = tmp_path / "out.csv", DIES_WRITING.replace("os._exit(9)", "")
    with atomic_file(path) as slower:
        slower.write_text("slower")
        subprocess.run([sys.executable, "-c", ends_well, path], check=True)
        assert path.read_text() == "half"
    assert [found.read_text() for found in tmp_path.iterdir()] == ["slower"]


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX links and permissions")
def test_a_replaced_file_keeps_its_permissions_and_a_link_to_it(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_file(link) as scratch:
        scratch.write_text("new")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)
    assert link.is_symlink()
