"""Where Stanza's English models are, found without importing Stanza and torch."""

import os
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ists.atomic import folder_lock
from ists.errors import ResourceError

REQUIRED_PROCESSORS = ("pos", "lemma", "depparse")
FOLDER_VARIABLE = "STANZA_RESOURCES_DIR"


@cache
def stanza_version() -> str | None:
    """The version of the models that the installed Stanza reads; None without Stanza."""
    spec = find_spec("stanza")
    if spec is None or spec.origin is None:
        return None
    source = Path(spec.origin).with_name("_version.py").read_text(encoding="utf-8")
    match = re.search(r"__resources_version__\s*=\s*['\"](.+?)['\"]", source)
    return match[1] if match else "unknown"


def stanza_folder() -> Path:
    """Stanza's own choice: its variable, else its cache, else the home of older releases."""
    from platformdirs import user_cache_path

    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).expanduser()
    current = user_cache_path("stanza", "StanfordNLP", stanza_version()) / "resources"
    older = Path.home() / "stanza_resources"
    return older if has_english(older) and not has_english(current) else current


def has_model(folder: Path, processor: str) -> bool:
    return any((folder / "en" / processor).glob("*.pt"))


def has_english(folder: Path) -> bool:
    listed = (folder / "resources.json").is_file()
    return listed and all(has_model(folder, processor) for processor in REQUIRED_PROCESSORS)


def fetch_stanza_english() -> Path:
    """The folder of the models, downloaded by Stanza if they are not there."""
    folder = stanza_folder()
    if has_english(folder):
        return folder
    import stanza

    processors = ",".join(("tokenize", *REQUIRED_PROCESSORS, "ner"))
    try:
        with folder_lock(folder):
            if not has_english(folder):
                stanza.download("en", str(folder), processors=processors, logging_level="WARN")
    except (OSError, ValueError, RuntimeError) as error:
        raise ResourceError(
            f"Stanza's English models can't be had. Tried:\n  installed copy: none in {folder}\n"
            f"  stanza.download: {type(error).__name__}\nConnect to the network and run "
            f"`python -m ists.fetch --stanza`, set {FOLDER_VARIABLE} to a folder that holds "
            "them, or use --annotator spacy."
        ) from error
    return folder
