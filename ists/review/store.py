"""What a review keeps on disk: the teacher's marks, and the files that it wrote."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from ists.atomic import atomic_file, folder_lock
from ists.classroom.files import Placing
from ists.digest import sha256
from ists.errors import FormatError, IstsError
from ists.review.marks_file import Contents, Entry, read_contents, serialised


class Conflict(IstsError):
    """The page that asks was drawn before a change, which it would overwrite."""


class NotSaved(IstsError):
    """The disk refused, and nothing has changed."""


def store_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}-marks.sqlite")


@contextmanager
def opened_store(out: Path, place: Placing = atomic_file) -> Iterator["Store"]:
    """The store beside `out`, which one review has at a time."""
    with ExitStack() as stack:
        try:
            stack.enter_context(folder_lock(store_path(out), timeout=0))
        except TimeoutError:
            remedy = "Use its page, or stop it with Ctrl-C."
            raise IstsError(f"Another `ists review` is marking for {out}. {remedy}") from None
        yield Store(out, place)


class Store:
    """Each change writes the whole marks file anew, so none rests on what is left on the disk."""

    def __init__(self, out: Path, place: Placing) -> None:
        self.out, self.path, self._place = out, store_path(out), place
        self._contents = read_contents(self.path) if self.path.exists() else Contents()
        self._digest = _digest(self.path)  # of the file, as this review last read or wrote it
        self.entries = self._contents.latest()
        self.revision = 0  # counts the changes to `entries`
        self.alerts: list[str] = []  # what happened to the file behind the review's back

    @property
    def settings(self) -> Mapping[str, str]:
        return self._contents.settings

    @property
    def next_step(self) -> int:
        return max(self._contents.steps, default=0) + 1

    def add(self, changes: Mapping[str, Entry], settings: Mapping[str, str]) -> int:
        """Save a step, and return its number."""
        self.reconcile()
        step = self.next_step
        self._save(self._with_step(changes, {**self.settings, **settings}))
        return step

    def set_undone(self, step: int, undone: bool) -> None:
        self.reconcile()
        entries = (self.entries.get(answer) for answer in self._contents.steps[step])
        if any(entry and entry.step > step for entry in entries):
            raise Conflict("A later step has changed that answer.")
        others = self._contents.undone - {step}
        self._save(replace(self._contents, undone=others | {step} if undone else others))

    def set(self, name: str, value: str) -> None:
        self.reconcile()
        self._save(replace(self._contents, settings={**self.settings, name: value}))

    def reconcile(self) -> None:
        """If the file was replaced or removed, as a sync client may do, keep the marks of both."""
        if _digest(self.path) == self._digest:
            return
        theirs, damaged = Contents(), False
        try:
            theirs = read_contents(self.path) if self.path.is_file() else theirs
        except FormatError:
            damaged = True
        taken, clashing = self._news_in(theirs)
        alert = f"{self.path} was replaced or removed during the review. Your marks are back in it."
        alert += f" It had marks for {len(taken):,} more answer(s), now taken in." * bool(taken)
        alert += f" For {clashing:,} answer(s) it had others, and yours stand." * bool(clashing)
        with self._saving():
            alert += f" It is kept as {_keep_copy(self.path)}." if clashing or damaged else ""
        self._save(self._with_step(taken, {**theirs.settings, **self.settings}))
        self.alerts.append(alert)

    def claim(self, paths: Iterable[Path]) -> None:
        """Take these files, as they are now, for ones that may be replaced."""
        for path in filter(Path.exists, paths):
            self.set(f"file {path.name}", sha256(path))

    def is_ours(self, path: Path) -> bool:
        """Whether the file is there, as the review left it."""
        return self.settings.get(f"file {path.name}", "") == _digest(path)

    @contextmanager
    def placing(self, notes: list[str], path: Path) -> Iterator[Path]:
        """A scratch file for `path`. What someone else has saved there is kept in a copy."""
        with self._place(path) as scratch:
            yield scratch
            if path.exists() and not self.is_ours(path):
                copy = _keep_copy(path)
                notes.append(f"{path} was changed outside this page. That copy is now {copy}.")
        self.claim([path])

    def _news_in(self, theirs: Contents) -> tuple[dict[str, Entry], int]:
        """The entries that carry on from ours, and how many others differ from ours."""
        our_history, their_history = self._contents.ever(), theirs.ever()
        taken, clashing = {}, 0
        for answer, entry in theirs.latest().items():
            ours = self.entries.get(answer)
            if (answer, entry) in our_history or (ours and replace(ours, step=entry.step) == entry):
                continue
            if ours is None or (answer, ours) in their_history:
                taken[answer] = entry
            else:
                clashing += 1
        return taken, clashing

    def _with_step(self, changes: Mapping[str, Entry], settings: Mapping[str, str]) -> Contents:
        step = self.next_step
        entries = {answer: replace(entry, step=step) for answer, entry in changes.items()}
        steps = {**self._contents.steps, step: entries} if entries else self._contents.steps
        return Contents(steps, self._contents.undone, settings)

    def _save(self, contents: Contents) -> None:
        with self._saving(), self._place(self.path) as scratch:
            with scratch.open("wb") as file:
                file.write(serialised(contents))
                file.flush()
                os.fsync(file.fileno())
            digest = sha256(scratch)
        with suppress(OSError):  # Windows can't open a folder, and needs no such step.
            folder = os.open(self.path.resolve().parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        entries = contents.latest()
        self.revision += entries != self.entries
        self._contents, self._digest, self.entries = contents, digest, entries

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, IstsError) as error:
            problem = f"{self.path} can't be written ({error.__cause__ or error})"
            remedy = "Free some space or put its folder back, and try again."
            raise NotSaved(f"Not saved: {problem}. {remedy}") from None


def _digest(path: Path) -> str | None:
    with suppress(OSError):
        return sha256(path)
    return None


def _keep_copy(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-before-{n}") for n in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
