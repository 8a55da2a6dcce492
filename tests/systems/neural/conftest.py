import pytest

from ists.paths import data_folder
from ists.systems.neural import load


@pytest.fixture(scope="session")
def shipped():
    return data_folder() / "model"


@pytest.fixture(scope="session")
def aligner():
    return load(None)
