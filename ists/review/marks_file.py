"""The marks file: the teacher's steps and the review's settings, in SQLite."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from ists.errors import FormatError

VERSION = 1
_OURS = int.from_bytes(b"ists")
_SCHEMA = f"""
CREATE TABLE steps (
    answer TEXT NOT NULL, marks REAL, out_of REAL NOT NULL, comment TEXT NOT NULL, suggested REAL,
    apart TEXT NOT NULL, step INTEGER NOT NULL, undone INTEGER NOT NULL, PRIMARY KEY (step, answer)
);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {_OURS};
PRAGMA user_version = {VERSION};
"""


@dataclass(frozen=True, slots=True)
class Entry:
    """All that the teacher has said of one answer."""

    marks: float | None  # as they were typed
    out_of: float  # the question's marks at the time
    comment: str = ""
    suggested: float | None = None  # when it was first marked
    apart: str = ""  # shared by answers that left their group together
    step: int = 0


@dataclass(frozen=True, slots=True)
class Contents:
    """A step changes some answers at once. It may be undone, but is never deleted."""

    steps: Mapping[int, Mapping[str, Entry]] = field(default_factory=dict)  # in order
    undone: frozenset[int] = frozenset()
    settings: Mapping[str, str] = field(default_factory=dict)

    def latest(self) -> dict[str, Entry]:
        """By answer id."""
        standing = (entries for step, entries in self.steps.items() if step not in self.undone)
        return {answer: entry for entries in standing for answer, entry in entries.items()}

    def ever(self) -> set[tuple[str, Entry]]:
        return {pair for entries in self.steps.values() for pair in entries.items()}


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
            steps: dict[int, dict[str, Entry]] = {}
            undone = set()
            for answer, *cells, is_undone in database.execute("SELECT * FROM steps ORDER BY step"):
                entry = Entry(*cells)
                steps.setdefault(entry.step, {})[answer] = entry
                undone |= {entry.step} if is_undone else set()
            settings = dict(database.execute("SELECT * FROM settings"))
    except sqlite3.Error as error:
        remedy = "Restore it from a backup, or remove it to start without marks."
        raise FormatError.at(path, None, f"the marks can't be read ({error})", remedy) from error
    return Contents(steps, frozenset(undone), settings)


def serialised(contents: Contents) -> bytes:
    rows = (
        (answer, e.marks, e.out_of, e.comment, e.suggested, e.apart, step, step in contents.undone)
        for step, entries in contents.steps.items()
        for answer, e in entries.items()
    )
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        database.executemany("INSERT INTO settings VALUES (?, ?)", contents.settings.items())
        return database.serialize()
