"""Finding and deleting cached folders that the present code and parameters no longer use."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import ists
from ists.atomic import folder_lock
from ists.paths import outputs_folder
from tasks.cache import Stage, StageFolder
from tasks.cache.stage import IN_USE_FILE

# A stage's folder, or what a killed run left of one.
_FOLDER = re.compile(r"\.?(?P<name>.+-(?P<key>[0-9a-f]{12}))(?P<scratch>\.partial|\.replaced)?")


def is_running(folder: Path) -> bool:
    if not folder.with_name(f".{folder.name}.partial").exists():
        return False
    try:
        with folder_lock(folder, timeout=0):
            return False
    except TimeoutError:
        return True


def is_of_another_release(folder: Path) -> bool:
    """Then this code can't compute it again."""
    try:
        return StageFolder(folder).record().get("release") != ists.__version__
    except (OSError, ValueError, AttributeError):
        return False


def unused_folders(current: Sequence[Stage]) -> list[Path]:
    """Old folders of these stages' kinds and corpus, but no model, running stage or its input."""
    needed = {stage.key for stage in current} | _keys_in_use()
    unused = []
    kinds = {stage.output().path.parent: stage.is_model for stage in current}
    for parent, holds_models in sorted(kinds.items()):
        for path in sorted(parent.glob("*")):
            match = _FOLDER.fullmatch(path.name)
            if not match or not path.is_dir() or is_running(parent / match["name"]):
                continue
            if match["scratch"] or not (match["key"] in needed or holds_models):
                unused.append(path)
    return unused


def delete(path: Path) -> bool:
    """False if a run has taken the folder up meanwhile."""
    try:
        with folder_lock(_owner(path), timeout=0):
            shutil.rmtree(path)
    except TimeoutError:
        return False
    return True


def _owner(path: Path) -> Path:
    match = _FOLDER.fullmatch(path.name)
    return path.with_name(match["name"]) if match else path


def _keys_in_use() -> set[str]:
    keys: set[str] = set()
    for note in outputs_folder().glob(f"*/*/.*.partial/{IN_USE_FILE}"):
        if is_running(_owner(note.parent)):
            with suppress(FileNotFoundError):  # it has just finished
                keys.update(note.read_text(encoding="ascii").split())
    return keys
