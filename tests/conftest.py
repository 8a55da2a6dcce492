import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def mirror():
    """The public corpora, for the few tests that need them."""
    folder = os.environ.get("ISTS_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("ISTS_MIRROR names no copy of the public corpora")
    return Path(folder).resolve()
