"""Where things live. Nothing is ever written inside the installed package."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def data_folder() -> Path:
    """What the library needs at run time: the shipped model and word lists."""
    return _PACKAGE / "data"


def resources_folder() -> Path:
    """What the experiments need. It is inside the package in a wheel, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return installed if installed.is_dir() else _PACKAGE.parent / "resources"


def outputs_folder() -> Path:
    """Cached stages, trained models and reports: `ISTS_OUTPUTS`, else `./outputs`."""
    return Path(os.environ.get("ISTS_OUTPUTS") or "outputs").expanduser().absolute()


def cache_folder() -> Path:
    """Downloads, shared by all projects of a user: `ISTS_CACHE`, else the system's cache folder."""
    from platformdirs import user_cache_path

    chosen = os.environ.get("ISTS_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("ists")
