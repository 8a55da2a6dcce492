import shutil
from functools import cache
from pathlib import Path

import pytest

from ists.api import load
from ists.cli import grade
from ists.cli.main import main
from ists.systems.loading import DEFAULT_SYSTEM
from tests.cli.conftest import Outcome, folder, records, save  # noqa: F401

_load_once = cache(load)


@pytest.fixture(scope="session")
def model():
    return _load_once(DEFAULT_SYSTEM)


@pytest.fixture
def ists(folder, capsys, monkeypatch):  # noqa: F811
    """Run a command with the default model, which is loaded once for all tests."""
    monkeypatch.setattr(grade, "load", _load_once)

    def run(*arguments, status=0):
        outcome = Outcome(main([*arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run


@pytest.fixture
def files(folder):  # noqa: F811
    """The working folder, with exports as the quiz tools write them."""
    shutil.copytree(Path(__file__).with_name("files"), folder, dirs_exist_ok=True)
    return folder
