"""Downloads that are checked, and never left half-written."""

from collections.abc import Sequence
from pathlib import Path

from ists.atomic import atomic_file
from ists.digest import sha256
from ists.errors import ResourceError

_CONNECT_SECONDS = 8
_READ_SECONDS = 60


def download(urls: Sequence[str], destination: Path, checksum: str | None = None) -> None:
    """Fetch the first URL that gives the file. The error lists what each one did instead."""
    import requests

    destination.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    for url in urls:
        try:
            with atomic_file(destination) as scratch:
                _stream(url, scratch, destination.name)
                if checksum and sha256(scratch) != checksum:
                    raise ResourceError("wrong checksum")
        except requests.HTTPError as error:
            failures.append(f"{url} ({str(error).split(':')[0]})")
        except requests.RequestException:
            failures.append(f"{url} (no connection)")
        except ResourceError as error:
            failures.append(f"{url} ({error})")
        else:
            return
    raise ResourceError(f"{destination.name} can't be downloaded. Tried {'; '.join(failures)}.")


def _stream(url: str, path: Path, name: str) -> None:
    import requests
    from tqdm import tqdm

    with requests.get(url, stream=True, timeout=(_CONNECT_SECONDS, _READ_SECONDS)) as response:
        response.raise_for_status()
        size = int(response.headers.get("content-length", 0)) or None
        bar = tqdm(desc=name, total=size, unit="B", unit_scale=True, leave=False, disable=None)
        with bar, path.open("wb") as out:
            for block in response.iter_content(1 << 16):
                bar.update(out.write(block))
