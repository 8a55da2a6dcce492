import csv
import json
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from ists import api
from ists.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
load_once = cache(api.load_aligner)


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the docs' example files in it."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def ists(folder, capsys, monkeypatch):
    """Run a command. Those that are not listed here get the quick baseline model."""
    monkeypatch.setattr(api, "load_aligner", load_once)

    def run(*arguments, status=0):
        chosen = arguments[0] in ("batch", "compare", "evaluate") or "--model" in arguments
        found = main([*arguments] if chosen else [*arguments, "--model", "baseline"])
        outcome = Outcome(found, *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run


@pytest.fixture
def save(folder):
    def save(name, rows):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    return save


@pytest.fixture
def records(folder):
    """The rows of a CSV or JSON Lines file, as dicts."""

    def records(name):
        with (folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(map(json.loads, file) if name.endswith(".jsonl") else csv.DictReader(file))

    return records
