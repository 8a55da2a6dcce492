"""What a review keeps on disk: the teacher's marks, in SQLite, and the files that it wrote."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import astuple, dataclass, field, replace
from itertools import count
from pathlib import Path

from ists.atomic import atomic_file, destination, folder_lock
from ists.digest import sha256
from ists.errors import FormatError, IstsError
from ists.grading.classroom.records import TeacherMark

VERSION = 2  # Version 1 lacks the column `feedback`.
_OURS = int.from_bytes(b"ists")
_SCHEMA = f"""
CREATE TABLE steps (
    answer TEXT NOT NULL, undone INTEGER NOT NULL, marks REAL, out_of REAL NOT NULL,
    comment TEXT NOT NULL, feedback TEXT, apart TEXT NOT NULL, suggested REAL,
    step INTEGER NOT NULL, PRIMARY KEY (step, answer)
);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {_OURS};
PRAGMA user_version = {VERSION};
"""


class Conflict(IstsError):
    """The page that asks was drawn before a change, which it would overwrite."""


class NotSaved(IstsError):
    """The disk refused, and nothing has changed."""


@dataclass(frozen=True, slots=True)
class Contents:
    """A marks file's contents. A step changes some answers; it can be undone but not deleted."""

    steps: Mapping[int, Mapping[str, TeacherMark]] = field(default_factory=dict)  # in order
    undone: frozenset[int] = frozenset()
    settings: Mapping[str, str] = field(default_factory=dict)

    def latest(self) -> dict[str, TeacherMark]:
        """The marks that are in force, by answer id."""
        current = (marks for step, marks in self.steps.items() if step not in self.undone)
        return {answer: mark for marks in current for answer, mark in marks.items()}

    def ever(self) -> set[tuple[str, TeacherMark]]:
        return {pair for marks in self.steps.values() for pair in marks.items()}


def read_contents(path: Path) -> Contents:
    try:
        with closing(sqlite3.connect(path)) as database:
            maker, version = database.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if maker != _OURS:
                empty = not path.stat().st_size
                raise sqlite3.DatabaseError("the file is empty" if empty else "it is no marks file")
            if version > VERSION:
                problem = f"a later ists wrote it, in version {version} of the format"
                raise FormatError.at(path, None, problem, "Upgrade ists.")
            steps: dict[int, dict[str, TeacherMark]] = {}
            undone = set()
            database.row_factory = sqlite3.Row
            for row in map(dict, database.execute("SELECT * FROM steps ORDER BY step")):
                undone |= {row["step"]} if row.pop("undone") else set()
                answer = row.pop("answer")
                steps.setdefault(row["step"], {})[answer] = TeacherMark(**row)
            settings = dict(database.execute("SELECT * FROM settings"))
    except sqlite3.Error as error:
        remedy = "Restore it from a backup, or remove it to start without marks."
        raise FormatError.at(path, None, f"the marks can't be read ({error})", remedy) from error
    return Contents(steps, frozenset(undone), settings)


def _write_contents(path: Path, contents: Contents) -> None:
    """Write a scratch file, which needs no journal. The commit waits for the disk."""
    rows = (
        (answer, step in contents.undone, *astuple(mark))
        for step, marks in contents.steps.items()
        for answer, mark in marks.items()
    )
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {_SCHEMA}")
        database.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        database.executemany("INSERT INTO settings VALUES (?, ?)", contents.settings.items())


def store_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}-marks.sqlite")


@contextmanager
def opened_store(out: Path) -> Iterator["Store"]:
    """The store beside `out`, which one review has at a time."""
    with ExitStack() as stack:
        try:
            stack.enter_context(folder_lock(store_path(out), timeout=0))
        except TimeoutError:
            remedy = "Use its page, or stop it with Ctrl-C."
            raise IstsError(f"Another `ists review` is marking for {out}. {remedy}") from None
        yield Store(out)


class Store:
    """The marks file. Each change rewrites it whole, so none depends on what is on the disk."""

    def __init__(self, out: Path) -> None:
        self.out, self.path = out, store_path(out)
        self._contents = read_contents(self.path) if self.path.exists() else Contents()
        self._digest = _digest(self.path)  # of the file, as this review last read or wrote it
        self.marks = self._contents.latest()
        self.revision = 0  # counts the changes to `marks`
        self.alerts: list[str] = []  # what happened to the file behind the review's back

    @property
    def settings(self) -> Mapping[str, str]:
        return self._contents.settings

    @property
    def next_step(self) -> int:
        return max(self._contents.steps, default=0) + 1

    def add(self, changes: Mapping[str, TeacherMark], settings: Mapping[str, str]) -> int:
        """Save a step, and return its number."""
        self.reconcile()
        step = self.next_step
        self._save(self._with_step(changes, {**self.settings, **settings}))
        return step

    def set_undone(self, step: int, undone: bool) -> None:
        self.reconcile()
        marks = (self.marks.get(answer) for answer in self._contents.steps[step])
        if any(mark and mark.step > step for mark in marks):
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
        with destination(path) as scratch:
            yield scratch
            if path.exists() and not self.is_ours(path):
                copy = _keep_copy(path)
                notes.append(f"{path} was changed outside this page. That copy is now {copy}.")
        self.claim([path])

    def _news_in(self, theirs: Contents) -> tuple[dict[str, TeacherMark], int]:
        """The marks that carry on from ours, and how many others differ from ours."""
        our_history, their_history = self._contents.ever(), theirs.ever()
        taken, clashing = {}, 0
        for answer, mark in theirs.latest().items():
            ours = self.marks.get(answer)
            if (answer, mark) in our_history or (ours and replace(ours, step=mark.step) == mark):
                continue
            if ours is None or (answer, ours) in their_history:
                taken[answer] = mark
            else:
                clashing += 1
        return taken, clashing

    def _with_step(
        self, changes: Mapping[str, TeacherMark], settings: Mapping[str, str]
    ) -> Contents:
        step = self.next_step
        marks = {answer: replace(mark, step=step) for answer, mark in changes.items()}
        steps = {**self._contents.steps, step: marks} if marks else self._contents.steps
        return Contents(steps, self._contents.undone, settings)

    def _save(self, contents: Contents) -> None:
        with self._saving(), atomic_file(self.path) as scratch:
            _write_contents(scratch, contents)
            digest = sha256(scratch)
        with suppress(OSError):  # Windows can't open a folder, and needs no such step.
            folder = os.open(self.path.resolve().parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        marks = contents.latest()
        self.revision += marks != self.marks
        self._contents, self._digest, self.marks = contents, digest, marks

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            problem = f"{self.path} can't be written ({error})"
            remedy = "Free some space or put its folder back, and try again."
            raise NotSaved(f"Not saved: {problem}. {remedy}") from None


def _digest(path: Path) -> str | None:
    with suppress(OSError):
        return sha256(path)
    return None


def _keep_copy(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-before-{n}") for n in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
