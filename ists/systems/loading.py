"""From a `--model` value to an aligner."""

import os
from pathlib import Path

from ists.errors import ModelError
from ists.paths import outputs_folder
from ists.systems import Aligner, system_names, system_package
from ists.systems.model_file import MODEL_FILE, read_model_file

DEFAULT_SYSTEM = "deep"


def load_aligner(name_or_folder: str | os.PathLike[str] = DEFAULT_SYSTEM) -> Aligner:
    """A system by its name, or the trained model in a folder."""
    system, folder = locate_model(name_or_folder)
    try:
        aligner: Aligner = system_package(system).load(folder)
    except (KeyError, TypeError) as error:  # no checksum covers the settings in `model.json`
        raise ModelError(
            f"The model in {folder} is damaged ({error!r}). Train it again."
        ) from error
    return aligner


def locate_model(name_or_folder: str | os.PathLike[str]) -> tuple[str, Path | None]:
    """The system, and its trained model. There is no folder for one that ships or needs none."""
    if isinstance(name_or_folder, str) and name_or_folder in system_names():
        return name_or_folder, published_model(name_or_folder)
    if not (folder := Path(name_or_folder).expanduser()).is_dir():
        raise ModelError(
            f"{str(name_or_folder)!r} is neither a system nor a folder. "
            f"Choose from {', '.join(system_names())}, or name a trained model's folder."
        )
    return read_model_file(folder).system, folder


def published_model(system: str) -> Path | None:
    """The model that `FullExperiment` last published for a system, from a real corpus if any."""
    paths = outputs_folder().glob(f"*/models/{system}/{MODEL_FILE}")
    newest = max(
        paths, key=lambda p: (p.parents[2].name != "sample", p.stat().st_mtime), default=None
    )
    return newest.parent if newest else None


def require_trained(system: str, folder: Path | None) -> Path:
    """For a system that ships no model: the folder, or an error that says how to train one."""
    if folder is None:
        raise ModelError(
            f"No {system} model has been trained in {outputs_folder()}. "
            "Run `luigi --module pipeline FullExperiment`, or name a trained model's folder."
        )
    return folder
