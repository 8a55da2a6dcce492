import pytest

from ists.systems.model_file import shipped_models
from ists.systems.neural import load


@pytest.fixture(scope="session")
def shipped():
    return shipped_models()["neural"]


@pytest.fixture(scope="session")
def aligner():
    return load(None)
