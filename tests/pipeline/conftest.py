import pytest


@pytest.fixture
def studied(finished, monkeypatch):
    """The finished run, as the outputs of this process. Read only."""
    monkeypatch.setenv("ISTS_OUTPUTS", str(finished.outputs))
    return finished
