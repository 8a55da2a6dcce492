"""Filling the cache. Downloads are retried, resumed and checked, and never used half-written."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from ists.atomic import atomic_folder, folder_lock
from ists.errors import ResourceError

_CONNECT_SECONDS = 8
_READ_SECONDS = 60
_FIRST_WAIT_SECONDS = 0.5  # it doubles
_ATTEMPTS = 5
# Being offline has to show soon, since other sources are waiting.
_ATTEMPTS_TO_CONNECT = 2
_MD5_DIGITS = 32


def download(urls: Sequence[str], destination: Path, checksum: str | None = None) -> None:
    """Fetch the first URL that gives the file. The error lists what each one did instead.

    With a `checksum` (SHA-256 or MD5), a later call goes on from what an earlier one received.
    """
    import requests

    partial = destination.with_name(f".{destination.name}.partial")
    failures = []
    with folder_lock(destination):
        if checksum and destination.is_file() and _matches(destination, checksum):
            return  # another run fetched it while this one waited
        for url in urls:
            try:
                _fetch(url, partial, checksum)
            except requests.HTTPError as error:
                failures.append(f"{url} ({str(error).split(':')[0]})")
            except requests.exceptions.ChunkedEncodingError:
                failures.append(f"{url} (cut short)")
            except requests.RequestException:
                failures.append(f"{url} (no connection)")
            except ResourceError as error:
                failures.append(f"{url} ({error})")
            else:
                partial.replace(destination)
                return
    raise ResourceError(f"{destination.name} can't be downloaded. Tried {'; '.join(failures)}.")


def fill_once(
    folder: Path, is_whole: Callable[[Path], bool], fill: Callable[[Path], object]
) -> Path:
    """A folder of the cache, which `fill` has filled now or in an earlier run."""
    try:
        if not is_whole(folder):
            with folder_lock(folder):
                if not is_whole(folder):  # or another run filled it while this one waited
                    with atomic_folder(folder) as scratch:
                        fill(scratch)
    except OSError as error:
        raise ResourceError(
            f"{folder} can't be written ({error.strerror or error}). "
            "Free some space, or set ISTS_CACHE to a folder that you can write to."
        ) from error
    return folder


def with_retries(attempt: Callable[[], object]) -> None:
    """Call it again, after growing waits, while it fails in a way that may pass."""
    import tenacity

    def is_last(state: tenacity.RetryCallState) -> bool:
        error = state.outcome.exception() if state.outcome else None
        return state.attempt_number >= _attempts_for(error)

    tenacity.Retrying(
        stop=is_last,
        wait=tenacity.wait_exponential(_FIRST_WAIT_SECONDS),
        reraise=True,
    )(attempt)


def _attempts_for(error: BaseException | None) -> int:
    import requests
    from urllib3.exceptions import MaxRetryError

    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return _ATTEMPTS if status >= 500 or status in (408, 429) else 1
    if isinstance(error, requests.RequestException):
        unreachable = any(isinstance(cause, MaxRetryError) for cause in error.args)
        return _ATTEMPTS_TO_CONNECT if unreachable else _ATTEMPTS
    # Stanza saves an error page as the file, and then raises this for its checksum.
    return _ATTEMPTS if isinstance(error, ValueError) else 1


def _fetch(url: str, partial: Path, checksum: str | None) -> None:
    if not checksum:
        partial.unlink(missing_ok=True)
    # What an earlier run or another server left may be the fault, so then start once more.
    for _ in range(2 if partial.exists() else 1):
        with_retries(lambda: _stream_while_growing(url, partial))
        if not checksum or _matches(partial, checksum):
            return
        partial.unlink()
    raise ResourceError("wrong checksum")


def _stream_while_growing(url: str, partial: Path) -> None:
    """A cut counts as a failed attempt only if it came no further than the one before."""
    import requests

    while True:
        before = _size(partial)
        try:
            return _stream(url, partial)
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            if _size(partial) <= before:
                raise


def _stream(url: str, partial: Path) -> None:
    import requests
    from tqdm import tqdm

    start = _size(partial)
    # A range counts bytes as they are sent, so they must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    timeout = (_CONNECT_SECONDS, _READ_SECONDS)
    with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
        if start and response.status_code == requests.codes.range_not_satisfiable:
            return  # it is all here
        response.raise_for_status()
        resumed = response.status_code == requests.codes.partial_content
        left = int(response.headers.get("content-length", 0)) or None
        name = url.rpartition("/")[2]
        bar = tqdm(desc=name, total=left, unit="B", unit_scale=True, leave=False, disable=None)
        with bar, partial.open("ab" if resumed else "wb") as out:
            for block in response.iter_content(1 << 16):
                bar.update(out.write(block))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _matches(path: Path, checksum: str) -> bool:
    algorithm = "md5" if len(checksum) == _MD5_DIGITS else "sha256"
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest() == checksum
