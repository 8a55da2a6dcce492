"""The `meaning` fixture. pytest imports this at every start, so all else waits for its use."""

import sys
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ists.snapshots import Meaning


@pytest.fixture
def meaning(request: pytest.FixtureRequest) -> "Meaning":
    """A snapshot that survives rewording: `assert reply == meaning`."""
    if not request.config.pluginmanager.has_plugin("syrupy"):
        pytest.fail("The meaning fixture needs syrupy: pip install 'ists[pytest]'", pytrace=False)
    from ists.snapshots import Meaning, MeaningExtension

    return Meaning(request.getfixturevalue("snapshot").use_extension(MeaningExtension))


@pytest.hookimpl(tryfirst=True)
def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op != "==" or "ists.snapshots" not in sys.modules:
        return None
    from ists.snapshots import Meaning

    return next((side.failure() for side in (left, right) if isinstance(side, Meaning)), None)
